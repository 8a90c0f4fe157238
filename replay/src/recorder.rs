//! Writes a session to a file as it goes, on a thread of its own.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use crossbeam_channel::{Receiver, Sender, TrySendError};
use tintype_kernel::{BlobId, Blobs, Kernel, Schema, State, StoredBlob, Tick};

use crate::format::{self, Crash, Events, Frame, Header, Label, MAGIC, Part, Preamble, Rewind};
use crate::needs::{blobs_of_inputs, blobs_of_tick};
use crate::timeline::Sealed;
use crate::{FORMAT_VERSION, RecordError, RecordingError};

/// Batches that may wait for the disk. One is a second of play.
const QUEUED_BATCHES: usize = 4096;

/// What a session does when the disk has fallen far behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pace {
    /// It waits, as suits a run at full speed.
    Patient,
    /// It gives up the recording, so that a player never waits.
    RealTime,
}

enum Item {
    Blob(BlobId, StoredBlob),
    Events(Events),
    Packed(Arc<Frame>),
    Snapshot(Tick, State),
    Crash(Crash),
    End,
}

/// A recording that is being written. Give it to a [`Session`](crate::Session).
pub struct Recorder {
    path: PathBuf,
    pace: Pace,
    blobs: Blobs,
    /// The blobs that the file has, or is about to.
    written: BTreeSet<BlobId>,
    /// Those that a replica's store did not have yet.
    late: Vec<BlobId>,
    batch: Vec<Item>,
    marks: Vec<Label>,
    queue: Sender<Vec<Item>>,
    writer: Option<JoinHandle<io::Result<()>>>,
    /// The copy of the file that this one replaces.
    replaced: Option<PathBuf>,
}

impl Recorder {
    /// Creates the file for a session of this kernel.
    ///
    /// A recording can be read as it grows, so it is written in place. A file that is there is first
    /// copied to `PATH.old`, which is removed when the new one is complete.
    pub fn create(
        path: &Path,
        header: Header,
        kernel: &Kernel,
        pace: Pace,
    ) -> Result<Self, RecordingError> {
        let schema = kernel.schema().clone();
        let (queue, batches) = crossbeam_channel::bounded(QUEUED_BATCHES);
        let replaced =
            set_aside(path).map_err(|e| RecordingError { path: path.into(), cause: e.into() })?;
        let start = || {
            let preamble = serde_json::to_vec(&Preamble { header, schema: (*schema).clone() })?;
            let mut out = BufWriter::new(File::create(path)?);
            out.write_all(&MAGIC)?;
            out.write_all(&FORMAT_VERSION.to_le_bytes())?;
            // Twice, as nothing can be read without it.
            let preamble = Frame::pack(Part::Preamble, &preamble)?;
            [&preamble; 2].into_iter().try_for_each(|frame| frame.write_to(&mut out))?;
            out.flush()?;
            let thread = std::thread::Builder::new().name("recorder".into());
            thread.spawn(move || write_all(out, &batches, &schema))
        };
        let writer = start().map_err(|e| failure(path, replaced.as_deref(), e.into()))?;
        Ok(Self {
            path: path.into(),
            pace,
            blobs: kernel.blobs().clone(),
            written: BTreeSet::new(),
            late: Vec::new(),
            batch: Vec::new(),
            marks: Vec::new(),
            queue,
            writer: Some(writer),
            replaced,
        })
    }

    pub(crate) fn mark(&mut self, mark: Label) {
        self.marks.push(mark);
    }

    /// Writes a chunk behind all that it needs, so that a file cut off anywhere is whole up to there.
    pub(crate) fn chunk(&mut self, chunk: &Sealed) -> Result<(), RecordingError> {
        let mut events = Events::default();
        let mut needed = Vec::new();
        for record in &chunk.records {
            let tick = record.tick;
            events.rewinds.extend(record.equals.map(|equals| Rewind { tick, equals }));
            events
                .moments
                .extend(record.moments.iter().map(|name| Label { name: name.clone(), tick }));
            needed.extend(blobs_of_tick(record));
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
        self.batch.extend([&chunk.timings, &chunk.frame].map(|frame| Item::Packed(frame.clone())));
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

    /// Marks the file complete, and waits until it is written.
    pub(crate) fn finish(mut self) -> Result<(), RecordingError> {
        self.add_events(Events::default());
        self.batch.push(Item::End);
        self.pace = Pace::Patient;
        self.send()?;
        self.join()?;
        self.replaced.iter().for_each(|copy| drop(std::fs::remove_file(copy)));
        Ok(())
    }

    fn add_events(&mut self, events: Events) {
        let events = Events { marks: std::mem::take(&mut self.marks), ..events };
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
        let sent = match self.pace {
            Pace::Patient => self.queue.send(batch).map_err(TrySendError::from),
            Pace::RealTime => self.queue.try_send(batch),
        };
        match sent {
            Ok(()) => Ok(()),
            Err(TrySendError::Full(_)) => Err(self.error(RecordError::Overrun)),
            // The writer hangs up only when it has failed, and joining it says why.
            Err(TrySendError::Disconnected(_)) => self.join(),
        }
    }

    fn join(&mut self) -> Result<(), RecordingError> {
        let outcome = self.writer.take().and_then(|writer| writer.join().ok());
        let outcome = outcome.unwrap_or_else(|| Err(io::Error::other("the writer has stopped")));
        outcome.map_err(|e| self.error(e.into()))
    }

    pub(crate) fn error(&self, cause: RecordError) -> RecordingError {
        failure(&self.path, self.replaced.as_deref(), cause)
    }
}

/// Copies a file to the first free name of `PATH.old`, `PATH.old.old` and so on, if it has anything to lose.
fn set_aside(path: &Path) -> io::Result<Option<PathBuf>> {
    if !path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
        return Ok(None);
    }
    // One that cannot be replaced needs no copy.
    File::options().write(true).open(path)?;
    let mut copy = path.with_added_extension("old");
    while copy.symlink_metadata().is_ok() {
        copy.add_extension("old");
    }
    std::fs::copy(path, &copy).inspect_err(|_| drop(std::fs::remove_file(&copy)))?;
    Ok(Some(copy))
}

fn failure(path: &Path, replaced: Option<&Path>, cause: RecordError) -> RecordingError {
    let cause = match replaced {
        Some(copy) => RecordError::Replacing { cause: cause.into(), copy: copy.into() },
        None => cause,
    };
    RecordingError { path: path.into(), cause }
}

fn write_all(
    mut out: BufWriter<File>,
    batches: &Receiver<Vec<Item>>,
    schema: &Schema,
) -> io::Result<()> {
    for batch in batches {
        for item in batch {
            let frame = match item {
                Item::Packed(frame) => {
                    frame.write_to(&mut out)?;
                    continue;
                }
                Item::Blob(id, blob) => Frame::pack(Part::Blob(id), &blob.to_bytes()),
                Item::Events(events) => Frame::pack(Part::Events, &serde_json::to_vec(&events)?),
                Item::Snapshot(tick, state) => {
                    Frame::pack(Part::Snapshot(tick), &format::encode_snapshot(&state, schema)?)
                }
                Item::Crash(crash) => {
                    Frame::pack(Part::Crash(crash.tick), &format::encode_crash(&crash)?)
                }
                Item::End => {
                    Frame::pack(Part::End, &[])?.write_to(&mut out)?;
                    return out.flush();
                }
            };
            frame?.write_to(&mut out)?;
        }
        out.flush()?;
    }
    Ok(())
}
