//! Reads a `.ttr` file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rkyv::util::AlignedVec;
use serde::Serialize;
use tintype_kernel::{BlobError, BlobId, BlobSource, Blobs, Tick};

use crate::format::{
    self, Crash, Events, Frame, FrameHead, Header, MAGIC, Malformed, Part, Preamble,
};
use crate::timeline::{Chunk, Keyframe, Stored};
use crate::{Entry, FORMAT_VERSION, RecordError, RecordingError, Timeline};

/// The magic number and the format version.
const PREFIX_BYTES: usize = MAGIC.len() + 4;

/// More ticks in one chunk than any writer puts there.
const MAX_CHUNK_TICKS: u64 = 1 << 16;

/// A frame that has been found but not read.
#[derive(Clone)]
pub(crate) struct FileFrame {
    file: Arc<Mutex<File>>,
    head: FrameHead,
    /// Where its compressed bytes start.
    offset: u64,
}

impl FileFrame {
    pub(crate) fn read(&self) -> Result<Frame, Malformed> {
        let mut stored = vec![0; self.head.stored_bytes as usize];
        read_at(&self.file, self.offset, &mut stored).map_err(|e| e.to_string())?;
        Ok(Frame { head: self.head, stored: stored.into() })
    }

    fn decode<T>(
        &self,
        decode: impl FnOnce(&AlignedVec) -> Result<T, Malformed>,
    ) -> Result<T, RecordError> {
        self.read().and_then(|frame| decode(&frame.unpack()?)).map_err(|cause| self.damaged(cause))
    }

    fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, RecordError> {
        self.decode(|raw| serde_json::from_slice(raw).map_err(|e| e.to_string()))
    }

    fn damaged(&self, cause: Malformed) -> RecordError {
        RecordError::Damaged {
            part: format!("{} (at byte {})", self.head.part, self.offset),
            cause,
        }
    }
}

fn read_at(file: &Mutex<File>, offset: u64, bytes: &mut [u8]) -> io::Result<()> {
    let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(bytes)
}

struct BlobFrames(BTreeMap<BlobId, FileFrame>);

impl BlobSource for BlobFrames {
    fn fetch(&self, id: BlobId) -> Result<Vec<u8>, BlobError> {
        let frame = self.0.get(&id).ok_or(BlobError::Missing(id))?;
        let raw = frame.read().and_then(|frame| frame.unpack());
        raw.map(|raw| raw.to_vec()).map_err(|cause| BlobError::Unreadable { id, cause })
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
    format: u32,
    header: Header,
    timeline: Timeline,
    blobs: Blobs,
    crashes: Vec<Crash>,
    frames: Vec<FileFrame>,
    sizes: Sizes,
}

impl Recording {
    /// Opens a file. One that is cut off opens with every chunk that is complete.
    pub fn open(path: &Path) -> Result<Self, RecordingError> {
        Self::read(path).map_err(|cause| RecordingError { path: path.into(), cause })
    }

    /// The file's path, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's format version.
    pub fn format(&self) -> u32 {
        self.format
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

    /// The ticks in which a service broke down.
    pub fn crashes(&self) -> &[Crash] {
        &self.crashes
    }

    /// How its bytes are spent.
    pub fn sizes(&self) -> Sizes {
        self.sizes
    }

    /// Whether it was written to its end. If not, it is cut off, damaged, or still being written.
    pub fn is_complete(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.head.part == Part::End)
    }

    /// Reads the whole file and compares every checksum.
    pub fn check(&self) -> Result<(), RecordingError> {
        self.frames.iter().try_for_each(|frame| {
            frame.read().and_then(|f| f.check()).map_err(|cause| self.error(frame.damaged(cause)))
        })
    }

    fn error(&self, cause: RecordError) -> RecordingError {
        RecordingError { path: self.path.clone(), cause }
    }

    fn read(path: &Path) -> Result<Self, RecordError> {
        let mut file = File::open(path)?;
        let mut sizes = Sizes { file_bytes: file.metadata()?.len(), ..Sizes::default() };
        let format = read_version(&mut file)?;
        let frames = scan(&Arc::new(Mutex::new(file)), sizes.file_bytes)?;
        let preamble = frames.first().filter(|frame| frame.head.part == Part::Preamble);
        let Preamble { header, schema } = preamble.ok_or(RecordError::Empty)?.json()?;

        let mut timeline = Timeline::new(Arc::new(schema));
        let (mut blobs, mut crashes, mut events) = (BTreeMap::new(), Vec::new(), Vec::new());
        let mut next = Tick(0);
        for frame in &frames {
            let bytes = u64::from(frame.head.stored_bytes) + FrameHead::SIZE as u64;
            match frame.head.part {
                Part::Ticks { first, last } => {
                    if first != next || last < first || last.0 - first.0 >= MAX_CHUNK_TICKS {
                        return Err(frame.damaged(format!("tick {next} should come next")));
                    }
                    timeline.chunks.push(Chunk {
                        first,
                        last,
                        frame: Stored::OnDisk(frame.clone()),
                    });
                    sizes.tick_bytes += bytes;
                    next = Tick(last.0 + 1);
                }
                Part::Snapshot(tick) if Some(tick.0) == next.0.checked_sub(1) => {
                    timeline
                        .keyframes
                        .push(Keyframe { tick, state: Stored::OnDisk(frame.clone()) });
                    sizes.snapshot_bytes += bytes;
                }
                Part::Blob(id) => {
                    blobs.insert(id, frame.clone());
                    sizes.blob_bytes += bytes;
                }
                Part::Events => events.push(frame),
                Part::Crash(tick) => {
                    crashes.push(frame.decode(|raw| format::decode_crash(raw, tick))?)
                }
                Part::Snapshot(_) | Part::Preamble | Part::End | Part::Other => {}
            }
        }
        if timeline.chunks.is_empty() {
            return Err(RecordError::Empty);
        }
        events.into_iter().try_for_each(|frame| add_events(&mut timeline, frame, next))?;
        timeline.lineage.advance_to(next);

        sizes.blobs = blobs.len();
        let blobs = Blobs::backed_by(Arc::new(BlobFrames(blobs)));
        Ok(Self { path: path.into(), format, header, timeline, blobs, crashes, frames, sizes })
    }
}

fn read_version(file: &mut File) -> Result<u32, RecordError> {
    let mut prefix = Vec::new();
    file.take(PREFIX_BYTES as u64).read_to_end(&mut prefix)?;
    if prefix.is_empty() || prefix.iter().zip(MAGIC).any(|(&byte, magic)| byte != magic) {
        return Err(RecordError::NotARecording);
    }
    let version = prefix.get(MAGIC.len()..).and_then(<[u8]>::first_chunk);
    match u32::from_le_bytes(*version.ok_or(RecordError::Empty)?) {
        0 => Err(RecordError::NotARecording),
        found if found > FORMAT_VERSION => Err(RecordError::NewerFormat { found }),
        version => Ok(version),
    }
}

/// Finds the frames, up to the last that is whole.
fn scan(file: &Arc<Mutex<File>>, file_bytes: u64) -> io::Result<Vec<FileFrame>> {
    let mut frames = Vec::new();
    let mut position = PREFIX_BYTES as u64;
    let mut bytes = [0; FrameHead::SIZE];
    while position + bytes.len() as u64 <= file_bytes {
        read_at(file, position, &mut bytes)?;
        let Some(head) = FrameHead::parse(&bytes) else { break };
        let offset = position + bytes.len() as u64;
        position = offset + u64::from(head.stored_bytes);
        if position <= file_bytes {
            frames.push(FileFrame { file: file.clone(), head, offset });
        }
    }
    Ok(frames)
}

/// Events are written before their ticks, so a cut-off file may have some from `end` onwards.
fn add_events(timeline: &mut Timeline, frame: &FileFrame, end: Tick) -> Result<(), RecordError> {
    let Events { rewinds, marks, moments } = frame.json()?;
    timeline.marks.extend(marks.into_iter().filter(|mark| mark.tick < end));
    timeline.moments.extend(moments.into_iter().filter(|moment| moment.tick < end));
    for rewind in rewinds.into_iter().filter(|rewind| rewind.tick < end) {
        timeline.lineage.advance_to(rewind.tick);
        if timeline.lineage.rewind_to(rewind.equals).is_none_or(|jump| jump.tick != rewind.tick) {
            return Err(
                frame.damaged(format!("the rewind in tick {} is out of order", rewind.tick))
            );
        }
    }
    Ok(())
}
