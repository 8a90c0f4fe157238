//! Writes a session to a file as it goes.

use std::collections::BTreeSet;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tintype_kernel::{BlobId, Blobs, Kernel, Schema, WorldTick};

use crate::backup::{self, Backup};
use crate::format::{
    Crash, Ending, Events, Frame, Header, Label, MAGIC, Part, Preamble, Replaced, Rewind,
};
use crate::liveness::blobs_of_inputs;
use crate::output::Output;
use crate::seal::Sealed;
use crate::writer::{self, Item, Sink, Writer};
use crate::{FORMAT_VERSION, RecordError, RecordingError};

/// What a session does when the disk has fallen far behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// It waits, as suits a run at full speed. The file has no [timings](Recorder::with_timings), so the
    /// same run gives the same bytes.
    Patient,
    /// It gives up the recording, so that a player never waits.
    RealTime,
}

/// A recording that is being written. Give it to a [`Session`](crate::Session).
pub struct Recorder {
    path: PathBuf,
    pub(crate) pace: Pace,
    blobs: Blobs,
    /// The blobs that the file has, or is about to.
    written: BTreeSet<BlobId>,
    /// Those that a replica's store did not have yet.
    late: Vec<BlobId>,
    batch: Vec<Item>,
    marks: Vec<Label>,
    /// The last confirmed frame, if the file has yet to hear of it.
    pub(crate) confirmed: Option<WorldTick>,
    keeps_timings: bool,
    writer: Writer,
    /// Where the file that this one replaces is kept.
    backup: Option<PathBuf>,
}

impl Recorder {
    /// Creates the file for a session of this kernel.
    ///
    /// It can be read as it grows, so it takes its path at once. A file that is there becomes
    /// `PATH.old` until the session [ends well](crate::Session::finish). A file that is read-only,
    /// or that another recorder is writing, is refused.
    pub fn create(
        path: &Path,
        header: Header,
        kernel: &Kernel,
        pace: Pace,
    ) -> Result<Self, RecordingError> {
        Self::of_schema(path, header, kernel.schema(), kernel.blobs().clone(), pace)
    }

    /// Records into any writer, on the session's own thread, for where there are neither files nor threads. Errors
    /// call it by `name`. It is flushed after each second of play, and is then whole up to there.
    pub fn writing_to(
        name: &Path,
        out: impl Write + Send + Sync + 'static,
        header: Header,
        kernel: &Kernel,
    ) -> Result<Self, RecordingError> {
        let mut out = BufWriter::new(Box::new(out) as Sink);
        write_start(&mut out, header, kernel.schema(), Replaced::default())
            .map_err(|e| failure(name, None, e.into()))?;
        Ok(Self::new(name, kernel.blobs().clone(), Pace::Patient, Writer::AtOnce(out)))
    }

    /// Makes a complete recording of a copy of what has been [written](Self::writing_to) so far, while that goes on.
    pub fn complete_copy(copy: &mut impl Write) -> io::Result<()> {
        writer::write(copy, vec![Item::End(Ending { failed: false })]).map(drop)
    }

    /// Records how long each service worked, as [`Pace::RealTime`] does anyway.
    #[must_use]
    pub fn with_timings(self) -> Self {
        Self { keeps_timings: true, ..self }
    }

    pub(crate) fn of_schema(
        path: &Path,
        header: Header,
        schema: &Schema,
        blobs: Blobs,
        pace: Pace,
    ) -> Result<Self, RecordingError> {
        let (out, backup) =
            begin(path, header, schema).map_err(|e| failure(path, None, e.into()))?;
        let writer =
            Writer::on_thread(out).map_err(|e| failure(path, backup.as_deref(), e.into()))?;
        Ok(Self { backup, ..Self::new(path, blobs, pace, writer) })
    }

    fn new(path: &Path, blobs: Blobs, pace: Pace, writer: Writer) -> Self {
        Self {
            path: path.into(),
            pace,
            blobs,
            written: BTreeSet::new(),
            late: Vec::new(),
            batch: Vec::new(),
            marks: Vec::new(),
            confirmed: None,
            keeps_timings: pace == Pace::RealTime,
            writer,
            backup: None,
        }
    }

    pub(crate) fn mark(&mut self, mark: Label) {
        self.marks.push(mark);
    }

    /// Puts a schema that has grown before the next chunk. It goes in twice, as the header does.
    pub(crate) fn grow(&mut self, schema: &Schema) {
        self.batch.extend([schema, schema].map(|schema| Item::Schema(schema.clone())));
    }

    /// Writes a chunk behind all that it needs, so that a file cut off anywhere is whole up to there.
    pub(crate) fn chunk(&mut self, chunk: &Sealed) -> Result<(), RecordingError> {
        let mut events = Events { inherited: chunk.inherited.clone(), ..Events::default() };
        let mut needed = chunk.blobs.clone();
        for record in &chunk.records {
            let tick = record.tick;
            events.rewinds.extend(record.equals.map(|equals| Rewind { tick, equals }));
            events
                .moments
                .extend(record.moments.iter().map(|name| Label { name: name.clone(), tick }));
        }
        if chunk.records.iter().any(|record| record.inputs.mirrored().is_some()) {
            needed.append(&mut self.late);
            needed.sort();
            needed.dedup();
            self.late.extend(needed.extract_if(.., |&mut id| {
                !self.written.contains(&id) && self.blobs.stored(id).is_err()
            }));
        }
        self.add_blobs(needed)?;
        self.add_events(events);
        let timings = chunk.timings.iter().filter(|_| self.keeps_timings);
        self.batch.extend(timings.chain([&chunk.frame]).cloned().map(Item::Packed));
        if let Some((last, state)) = chunk.records.last().zip(chunk.snapshot.clone()) {
            self.batch.push(Item::Snapshot(last.tick, state));
        }
        self.send()
    }

    pub(crate) fn crash(&mut self, crash: Crash) -> Result<(), RecordingError> {
        self.add_blobs(blobs_of_inputs(&crash.inputs))?;
        self.add_events(Events::default());
        self.batch.push(Item::Crash(crash));
        self.send()
    }

    /// Waits until the file has all that it has been sent.
    pub(crate) fn catch_up(&mut self) -> Result<(), RecordingError> {
        let (receipt, dropped) = crossbeam_channel::bounded(0);
        self.add_events(Events::default());
        self.batch.push(Item::Receipt(receipt));
        self.send()?;
        _ = dropped.recv();
        Ok(())
    }

    /// Marks the file complete, and waits until it is written. If the run has `failed`, it says where
    /// the backup is, and otherwise it removes that.
    pub(crate) fn finish(mut self, failed: bool) -> Result<Option<PathBuf>, RecordingError> {
        self.add_events(Events::default());
        self.batch.push(Item::End(Ending { failed }));
        self.pace = Pace::Patient;
        self.send()?;
        self.writer.join().map_err(|e| self.error(e.into()))?;
        if let Some(backup) = self.backup.take_if(|_| !failed) {
            // If it cannot be removed, there is only one file too many.
            _ = backup::discard(&backup, &self.path);
        }
        Ok(self.backup)
    }

    fn add_events(&mut self, events: Events) {
        let (marks, confirmed) = (std::mem::take(&mut self.marks), self.confirmed.take());
        let events = Events { marks, confirmed, ..events };
        if events != Events::default() {
            self.batch.push(Item::Events(events));
        }
    }

    fn add_blobs(&mut self, mut needed: Vec<BlobId>) -> Result<(), RecordingError> {
        while let Some(id) = needed.pop() {
            if self.written.insert(id) {
                let blob =
                    self.blobs.stored(id).map_err(|e| self.error(io::Error::other(e).into()))?;
                needed.extend(blob.references());
                self.batch.push(Item::Blob(id, blob));
            }
        }
        Ok(())
    }

    fn send(&mut self) -> Result<(), RecordingError> {
        let batch = std::mem::take(&mut self.batch);
        self.writer.send(batch, self.pace == Pace::Patient).map_err(|cause| self.error(cause))
    }

    pub(crate) fn error(&self, cause: RecordError) -> RecordingError {
        failure(&self.path, self.backup.as_deref(), cause)
    }
}

/// Writes the header, and only then touches the old file. Also says where that is kept.
fn begin(
    path: &Path,
    header: Header,
    schema: &Schema,
) -> io::Result<(Box<dyn Write + Send>, Option<PathBuf>)> {
    let output = Output::claim(path)?;
    let backup = output.replaced().map(Backup::of).transpose()?;
    let replaces = backup.as_ref().map(|backup| backup.entry).unwrap_or_default();
    let mut draft = output.begin()?;
    write_start(&mut draft, header, schema, replaces)?;
    let moved = backup.as_ref().filter(|backup| backup.is_new);
    let out = draft.publish(moved.map(|backup| &*backup.path))?;
    Ok((out, backup.map(|backup| backup.path)))
}

fn write_start(
    out: &mut impl Write,
    header: Header,
    schema: &Schema,
    replaces: Replaced,
) -> io::Result<()> {
    let preamble = serde_json::to_vec(&Preamble { header, schema: schema.clone() })?;
    let preamble = Frame::pack(Part::Preamble, &preamble)?;
    out.write_all(&MAGIC)?;
    out.write_all(&FORMAT_VERSION.to_le_bytes())?;
    // Twice, as nothing can be read without it.
    [&preamble; 2].into_iter().try_for_each(|frame| frame.write_to(out))?;
    Frame::pack(Part::Replaces(replaces), &[])?.write_to(out)
}

fn failure(path: &Path, replaced: Option<&Path>, cause: RecordError) -> RecordingError {
    let cause = match replaced {
        Some(copy) => RecordError::Replacing { cause: cause.into(), copy: copy.into() },
        None => cause,
    };
    RecordingError { path: path.into(), cause }
}
