//! Reads a `.ttr` file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use serde::Serialize;
use tintype_kernel::{BlobError, BlobId, BlobSource, Blobs, Schema, Tick};

use crate::chunk::{Chunk, Keyframe, Stored};
use crate::format::{self, Crash, Depth, Events, FrameHead, Header, Label, Part, Preamble, Rewind};
use crate::frames::{FileFrame, Scanner};
use crate::memory::Overview;
use crate::{Damage, Entry, RecordError, RecordingError, Timeline};

/// More ticks in one chunk than any writer puts there.
const MAX_CHUNK_TICKS: u64 = 1 << 16;

/// About what a label, a rewind or a command takes in memory.
const ITEM_BYTES: usize = 64;

#[derive(Default)]
struct BlobFrames(RwLock<BTreeMap<BlobId, FileFrame>>);

impl BlobFrames {
    fn get(&self, id: BlobId) -> Option<FileFrame> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(&id).cloned()
    }
}

impl BlobSource for BlobFrames {
    fn fetch(&self, id: BlobId) -> Result<Vec<u8>, BlobError> {
        let raw =
            self.get(id).ok_or(BlobError::Missing(id))?.read().and_then(|frame| frame.unpack());
        raw.map(|raw| raw.bytes).map_err(|cause| BlobError::Unreadable { id, cause })
    }
}

/// How a recording's bytes are spent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Sizes {
    /// The whole file.
    pub file_bytes: u64,
    /// Inputs, changes and messages.
    pub tick_bytes: u64,
    /// The services' timings.
    pub timing_bytes: u64,
    /// Snapshots of the tables.
    pub snapshot_bytes: u64,
    /// Blobs.
    pub blob_bytes: u64,
    /// How many blobs there are.
    pub blobs: usize,
}

/// An open recording. Ticks and blobs are read from the file when they are asked for.
pub struct Recording {
    path: PathBuf,
    scanner: Scanner,
    header: Header,
    timeline: Timeline,
    blob_frames: Arc<BlobFrames>,
    blobs: Blobs,
    crashes: Vec<Crash>,
    frames: Vec<FileFrame>,
    /// How many of those the timeline has. The rest wait for the chunk that they belong to.
    absorbed: usize,
    sizes: Sizes,
    overview: Overview,
    may_lack_marks: bool,
}

impl Recording {
    /// Opens a file. One that is cut off or damaged opens with every chunk that is whole.
    ///
    /// `-` is standard input. That, or a path such as `/dev/fd/3`, is read to its end first.
    pub fn open(path: &Path) -> Result<Self, RecordingError> {
        Self::read(path, Scanner::open(path))
    }

    /// Opens what a file would hold, where there is no file system. Errors call it by `name`.
    pub fn from_bytes(name: &Path, bytes: Vec<u8>) -> Result<Self, RecordingError> {
        Self::read(name, Scanner::over(bytes.into()))
    }

    /// Takes in what has been written to the file since, and says whether there was any.
    pub fn follow(&mut self) -> Result<bool, RecordingError> {
        if self.scanner.is_replaced_at(&self.path) {
            // Until the new one has a tick, the old one is all that there is to show.
            return Ok(Self::open(&self.path).map(|new| *self = new).is_ok());
        }
        let (bytes, modified, absorbed) =
            (self.scanner.file_bytes, self.scanner.modified, self.absorbed);
        let frames = self.scanner.advance().map_err(|error| self.error(error.into()))?;
        // A file that has shrunk, or has changed after its end, is being written anew. One that has
        // gained fields has them in its earlier ticks too.
        if self.scanner.file_bytes < bytes
            || frames.iter().any(|frame| frame.head.part == Part::Schema)
            || self.is_complete() && self.scanner.modified != modified
        {
            *self = Self::open(&self.path).inspect_err(|_| self.scanner.file_bytes = u64::MAX)?;
            return Ok(true);
        }
        self.frames.extend(frames);
        self.absorb().map_err(|cause| self.error(cause))?;
        Ok(self.absorbed > absorbed)
    }

    /// Takes from a game's schema which values each field can hold and what it is for, where the file does
    /// not say.
    pub fn assume_domains(&mut self, game: &Schema) {
        for table in &mut Arc::make_mut(&mut self.timeline.schema).tables {
            let Some((_, known)) = game.counterpart(table) else { continue };
            for field in &mut Arc::make_mut(table).fields {
                let same =
                    known.fields.iter().find(|f| f.name == field.name && f.holds == field.holds);
                if let Some(same) = same {
                    (field.domain, field.role) =
                        (field.domain.take().or_else(|| same.domain.clone()), same.role);
                }
            }
        }
    }

    /// The file's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's format version.
    pub fn format(&self) -> u32 {
        self.scanner.format
    }

    /// What the game said about it.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Its ticks. There is at least one.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// One tick, as [`Timeline::at`], with the file named in an error.
    pub fn at(&self, tick: Tick) -> Result<Entry, RecordingError> {
        self.timeline.at(tick).map_err(|cause| self.error(cause))
    }

    /// A store that fetches from the file.
    pub fn blobs(&self) -> &Blobs {
        &self.blobs
    }

    /// The ticks in which a service broke down, or a sync test failed.
    pub fn crashes(&self) -> &[Crash] {
        &self.crashes
    }

    /// How its bytes are spent.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// Whether it was written to its end. If not, it is cut off, or still being written.
    pub fn is_complete(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.head.part == Part::End)
    }

    /// Whether it is what a [replica](crate::Session::mirror) saw of another session, so cannot be simulated.
    pub fn is_replica(&self) -> bool {
        self.at(Tick(0)).is_ok_and(|entry| entry.record.inputs.mirrored().is_some())
    }

    /// Whether opening it met damage in which marks may have been.
    pub fn may_lack_marks(&self) -> bool {
        self.may_lack_marks || !self.scanner.rubble.is_empty()
    }

    /// How large a blob is in memory, about.
    pub fn blob_bytes(&self, id: BlobId) -> Option<u64> {
        Some(self.blob_frames.get(id)?.head.raw_bytes.into())
    }

    /// Reads the whole file, and says what fails its checksum.
    pub fn damage(&self) -> Vec<Damage> {
        let reach = |first, last| Some([first, self.timeline.last_dependent(last)]);
        let broken = self
            .frames
            .iter()
            .filter(|frame| frame.read().and_then(|frame| frame.check()).is_err());
        let mut damage = Vec::from_iter(broken.map(|frame| Damage {
            part: frame.head.part.to_string(),
            byte: frame.offset,
            ticks: if let Part::Ticks { first, last } = frame.head.part {
                reach(first, last)
            } else {
                None
            },
        }));
        let first_tick_after = |byte| {
            self.frames.iter().find_map(|frame| match frame.head.part {
                Part::Ticks { first, .. } if frame.offset > byte => Some(first),
                _ => None,
            })
        };
        damage.extend(self.scanner.rubble.iter().map(|rubble| {
            let before = first_tick_after(rubble.start).and_then(|tick| {
                self.timeline.chunks.get(self.timeline.chunk_index(tick).checked_sub(1)?)
            });
            let lost = before.filter(|chunk| chunk.frame.is_none());
            Damage {
                part: "the head of a frame".into(),
                byte: rubble.start,
                ticks: lost.and_then(|chunk| reach(chunk.first, chunk.last)),
            }
        }));
        damage.sort_by_key(|damage| damage.byte);
        damage
    }

    /// Fails if there is any [damage](Self::damage).
    pub fn check(&self) -> Result<(), RecordingError> {
        self.damage()
            .into_iter()
            .next()
            .map_or(Ok(()), |damage| Err(self.error(RecordError::Checksum(damage))))
    }

    /// Fails if a blob is damaged, which is all that playing its level again needs.
    pub fn check_blobs(&self) -> Result<(), RecordingError> {
        let mut blobs = self.frames.iter().filter(|frame| matches!(frame.head.part, Part::Blob(_)));
        blobs.try_for_each(|frame| {
            frame
                .read()
                .and_then(|read| read.check())
                .map_err(|cause| self.error(frame.damaged(cause)))
        })
    }

    pub(crate) fn error(&self, cause: RecordError) -> RecordingError {
        RecordingError { path: self.path.clone(), cause }
    }

    fn read(path: &Path, scanner: Result<Scanner, RecordError>) -> Result<Self, RecordingError> {
        let read = scanner.and_then(|scanner| Self::scan(path, scanner));
        read.map_err(|cause| RecordingError { path: path.into(), cause })
    }

    fn scan(path: &Path, mut scanner: Scanner) -> Result<Self, RecordError> {
        let (Preamble { header, schema }, frames) = scanner.start()?;
        let mut grown = frames.iter().rev().filter(|frame| frame.head.part == Part::Schema);
        let schema = grown.find_map(|frame| frame.json().ok()).unwrap_or(schema);
        let blob_frames = Arc::new(BlobFrames::default());
        let mut recording = Self {
            path: path.into(),
            scanner,
            header,
            timeline: Timeline::new(Arc::new(schema)),
            blobs: Blobs::backed_by(blob_frames.clone()),
            blob_frames,
            crashes: Vec::new(),
            frames,
            absorbed: 0,
            sizes: Sizes::default(),
            overview: Overview::default(),
            may_lack_marks: false,
        };
        recording.absorb()?;
        if recording.timeline.chunks.is_empty() { Err(RecordError::Empty) } else { Ok(recording) }
    }

    /// Adds the frames up to the last that ends a batch.
    fn absorb(&mut self) -> Result<(), RecordError> {
        self.sizes.file_bytes = self.scanner.file_bytes;
        let ends_batch = |frame: &FileFrame| {
            matches!(
                frame.head.part,
                Part::Ticks { .. } | Part::Snapshot(_) | Part::Crash(_) | Part::End
            )
        };
        let end =
            self.frames.iter().rposition(ends_batch).map_or(0, |last| last + 1).max(self.absorbed);
        let (mut timings, mut events, mut events_are_lost) = (None, Events::default(), false);
        for index in std::mem::replace(&mut self.absorbed, end)..end {
            let frame = self.frames[index].clone();
            let bytes = u64::from(frame.head.stored_bytes) + FrameHead::SIZE as u64;
            events_are_lost |= self
                .scanner
                .rubble
                .iter()
                .any(|rubble| rubble.end + FrameHead::SIZE as u64 == frame.offset);
            match frame.head.part {
                Part::Ticks { first, last } => {
                    self.sizes.tick_bytes += bytes;
                    let timings = timings
                        .take()
                        .filter(|frame: &FileFrame| frame.head.part == Part::Timings(first))
                        .map(Stored::OnDisk);
                    let chunk =
                        Chunk { first, last, frame: Some(Stored::OnDisk(frame.clone())), timings };
                    if std::mem::take(&mut events_are_lost) {
                        self.overview
                            .add(events.recover(&chunk))
                            .map_err(|cause| frame.damaged(cause))?;
                    }
                    self.add(chunk, std::mem::take(&mut events))
                        .map_err(|cause| frame.damaged(cause))?;
                }
                Part::Timings(_) => {
                    self.sizes.timing_bytes += bytes;
                    timings = Some(frame);
                }
                Part::Snapshot(tick) => {
                    self.sizes.snapshot_bytes += bytes;
                    if self.timeline.keyframes.last().is_none_or(|last| last.tick < tick) {
                        self.timeline
                            .keyframes
                            .push(Keyframe { tick, state: Stored::OnDisk(frame) });
                    }
                }
                Part::Blob(id) => {
                    self.blob_frames
                        .0
                        .write()
                        .unwrap_or_else(PoisonError::into_inner)
                        .insert(id, frame);
                    (self.sizes.blobs, self.sizes.blob_bytes) =
                        (self.sizes.blobs + 1, self.sizes.blob_bytes + bytes);
                }
                Part::Events => match frame.json::<Events>() {
                    Ok(more) => {
                        self.overview
                            .add(more.size_bytes())
                            .map_err(|cause| frame.damaged(cause))?;
                        events.extend(more);
                    }
                    Err(_) => (events_are_lost, self.may_lack_marks) = (true, true),
                },
                Part::Crash(tick) => {
                    if let Ok(crash) = frame.decode(|raw| format::decode_crash(raw, tick)) {
                        self.overview
                            .add(crash.size_bytes())
                            .map_err(|cause| frame.damaged(cause))?;
                        self.crashes.push(crash);
                    }
                }
                Part::Preamble | Part::Replaces(_) | Part::Schema | Part::End | Part::Other => {}
            }
        }
        let next = self.timeline.lineage.next();
        self.timeline.marks.extend(events.marks.into_iter().filter(|mark| mark.tick < next));
        self.timeline.confirmed = events.confirmed.or(self.timeline.confirmed);
        Ok(())
    }

    fn add(&mut self, chunk: Chunk, events: Events) -> Result<(), String> {
        let (timeline, Chunk { first, last, .. }) = (&mut self.timeline, &chunk);
        let (next, end) = (timeline.lineage.next(), Tick(last.0.saturating_add(1)));
        let skips = *first > next && !self.scanner.rubble.is_empty();
        if *first != next && !skips || last < first || last.0 - next.0 >= MAX_CHUNK_TICKS {
            return Err(format!("tick {next} should come next"));
        }
        timeline.chunks.extend(skips.then(|| Chunk {
            first: next,
            last: Tick(first.0 - 1),
            frame: None,
            timings: None,
        }));
        timeline.chunks.push(chunk);
        timeline.confirmed = events.confirmed.or(timeline.confirmed);
        timeline.marks.extend(events.marks.into_iter().filter(|mark| mark.tick < end));
        timeline.moments.extend(events.moments.into_iter().filter(|moment| moment.tick < end));
        for [first, last] in events.inherited.into_iter().filter(|[_, last]| *last < end) {
            timeline.note_inherited(first..=last);
        }
        for Rewind { tick, equals } in events.rewinds.into_iter().filter(|rewind| rewind.tick < end)
        {
            timeline.lineage.advance_to(tick);
            if timeline.lineage.rewind_to(equals).is_none_or(|jump| jump.tick != tick) {
                return Err(format!("the rewind in tick {tick} is out of order"));
            }
        }
        timeline.lineage.advance_to(end);
        Ok(())
    }
}

impl Crash {
    fn size_bytes(&self) -> usize {
        let commands = self
            .inputs
            .commands
            .iter()
            .map(|it| ITEM_BYTES + it.name.len() + it.argument.held_bytes());
        ITEM_BYTES * (4 + self.inputs.players.len()) + self.message.len() + commands.sum::<usize>()
    }
}

impl Events {
    fn size_bytes(&self) -> usize {
        let labels = self.marks.iter().chain(&self.moments).map(|it| ITEM_BYTES + it.name.len());
        ITEM_BYTES * (self.rewinds.len() + self.inherited.len()) + labels.sum::<usize>()
    }

    fn extend(&mut self, more: Self) {
        self.rewinds.extend(more.rewinds);
        self.marks.extend(more.marks);
        self.moments.extend(more.moments);
        self.inherited.extend(more.inherited);
        self.confirmed = more.confirmed.or(self.confirmed);
    }

    /// Takes a chunk's rewinds and moments from its ticks, which have them too. Gives the memory that they take.
    fn recover(&mut self, chunk: &Chunk) -> usize {
        let Ok(records) = chunk.records(Depth::Whole) else { return 0 };
        self.rewinds.retain(|rewind| rewind.tick < chunk.first);
        self.moments.retain(|moment| moment.tick < chunk.first);
        for record in records {
            let tick = record.tick;
            self.rewinds.extend(record.equals.map(|equals| Rewind { tick, equals }));
            self.moments.extend(record.moments.into_iter().map(|name| Label { name, tick }));
        }
        self.size_bytes()
    }
}
