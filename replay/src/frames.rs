//! Finding the frames of a file, which may be growing, cut off or damaged.

use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::format::{Frame, FrameHead, MAGIC, Malformed, Part, Preamble, Unpacked};
use crate::medium::Medium;
use crate::{FORMAT_VERSION, RecordError};

/// The magic number and the format version.
const PREFIX_BYTES: usize = MAGIC.len() + 4;
/// Small frames come in runs, and one read of this size finds all their heads.
const PEEK_BYTES: usize = 1024;
/// Each takes some memory while the file is open. It is enough for 250 hours.
const MAX_FRAMES: usize = 4_000_000;
const SEARCH_BYTES: usize = 1 << 16;

/// A frame that has been found but not read.
#[derive(Clone)]
pub(crate) struct FileFrame {
    file: Arc<Medium>,
    pub head: FrameHead,
    /// Where its compressed bytes start.
    pub offset: u64,
}

impl FileFrame {
    /// Writes a frame's compressed bytes at the end of a file.
    pub(crate) fn append(file: &Arc<Medium>, frame: &Frame) -> io::Result<Self> {
        let offset = file.append(&frame.stored)?;
        Ok(Self { file: file.clone(), head: frame.head, offset })
    }

    pub(crate) fn read(&self) -> Result<Frame, Malformed> {
        let mut stored = self.head.room(self.head.stored_bytes)?;
        stored.resize(self.head.stored_bytes as usize, 0);
        self.file.read_at(self.offset, &mut stored).map_err(|e| e.to_string())?;
        Ok(Frame { head: self.head, stored: stored.into() })
    }

    pub(crate) fn decode<T>(
        &self,
        decode: impl FnOnce(&Unpacked) -> Result<T, Malformed>,
    ) -> Result<T, RecordError> {
        self.read().and_then(|frame| decode(&frame.unpack()?)).map_err(|cause| self.damaged(cause))
    }

    pub(crate) fn json<T: serde::de::DeserializeOwned>(&self) -> Result<T, RecordError> {
        self.decode(|raw| serde_json::from_slice(&raw.bytes).map_err(|e| e.to_string()))
    }

    pub(crate) fn damaged(&self, cause: Malformed) -> RecordError {
        RecordError::Damaged {
            part: format!("{} (at byte {})", self.head.part, self.offset),
            cause,
        }
    }
}

/// How far a file has been looked through.
pub(crate) struct Scanner {
    file: Arc<Medium>,
    pub format: u32,
    pub file_bytes: u64,
    pub modified: Option<std::time::SystemTime>,
    position: u64,
    frames: usize,
    /// The stretches that were passed over, as no frame's head could be read there.
    pub rubble: Vec<Range<u64>>,
    window: Vec<u8>,
    window_start: u64,
}

impl Scanner {
    pub(crate) fn open(path: &Path) -> Result<Self, RecordError> {
        Self::over(crate::source::open(path)?.into())
    }

    pub(crate) fn over(file: Medium) -> Result<Self, RecordError> {
        let start = file.start(PREFIX_BYTES + FrameHead::SIZE)?;
        let has_magic =
            !start.is_empty() && start.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic);
        let head =
            start.get(PREFIX_BYTES..).and_then(<[u8]>::first_chunk).and_then(FrameHead::parse);
        if !has_magic && head.is_none_or(|head| head.part != Part::Preamble) {
            return Err(RecordError::NotARecording);
        }
        let version = start.get(MAGIC.len()..).and_then(<[u8]>::first_chunk);
        let format = match u32::from_le_bytes(*version.ok_or(RecordError::Empty)?) {
            0 => return Err(RecordError::NotARecording),
            found if found > FORMAT_VERSION => return Err(RecordError::NewerFormat { found }),
            format => format,
        };
        let rubble = Vec::from_iter((!has_magic).then_some(0..MAGIC.len() as u64));
        Ok(Self {
            file: Arc::new(file),
            format,
            file_bytes: 0,
            modified: None,
            position: PREFIX_BYTES as u64,
            frames: 0,
            rubble,
            window: Vec::new(),
            window_start: 0,
        })
    }

    /// The header, and every whole frame so far.
    pub(crate) fn start(&mut self) -> Result<(Preamble, Vec<FileFrame>), RecordError> {
        let frames = self.advance()?;
        let mut preambles = frames.iter().take_while(|frame| frame.head.part == Part::Preamble);
        let first = preambles.next().ok_or(RecordError::Empty)?.json();
        let preamble =
            first.or_else(|error| preambles.next().map_or(Err(error), FileFrame::json))?;
        Ok((preamble, frames))
    }

    /// Whether a path now leads to another file than the one that is open.
    pub(crate) fn is_replaced_at(&self, path: &Path) -> bool {
        self.file.is_replaced_at(path)
    }

    /// The whole frames that have not been found before.
    pub(crate) fn advance(&mut self) -> io::Result<Vec<FileFrame>> {
        (self.file_bytes, self.modified) = self.file.stamp()?;
        let mut frames = Vec::new();
        while let Some((start, head)) = self.next_head()? {
            let offset = start + FrameHead::SIZE as u64;
            if offset + u64::from(head.stored_bytes) > self.file_bytes {
                break;
            }
            self.rubble.extend((start > self.position).then_some(self.position..start));
            self.position = offset + u64::from(head.stored_bytes);
            frames.push(FileFrame {
                file: self.file.clone(),
                head: FrameHead { format: self.format, ..head },
                offset,
            });
            self.frames += 1;
            if self.frames > MAX_FRAMES {
                return Err(io::Error::other(format!("it has over {MAX_FRAMES} frames")));
            }
        }
        Ok(frames)
    }

    /// The head that comes next, or after damage, the first of a known kind that passes its check.
    fn next_head(&mut self) -> io::Result<Option<(u64, FrameHead)>> {
        for start in self.position..(self.file_bytes + 1).saturating_sub(FrameHead::SIZE as u64) {
            let expected = start == self.position;
            if !(self.window_start
                ..=(self.window_start + self.window.len() as u64)
                    .saturating_sub(FrameHead::SIZE as u64))
                .contains(&start)
            {
                let size =
                    (self.file_bytes - start)
                        .min(if expected { PEEK_BYTES } else { SEARCH_BYTES } as u64);
                self.window.resize(size as usize, 0);
                self.window_start = start;
                self.file.read_at(start, &mut self.window)?;
            }
            let bytes = self.window[(start - self.window_start) as usize..].first_chunk();
            let head = bytes
                .filter(|bytes| expected || bytes[..4].iter().all(u8::is_ascii_uppercase))
                .and_then(FrameHead::parse);
            if let Some(head) = head {
                return Ok(Some((start, head)));
            }
        }
        Ok(None)
    }
}
