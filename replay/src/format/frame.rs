//! The container: compressed frames, each with a checksummed head.

use std::fmt;
use std::io::{self, Write};

use tintype_kernel::{BlobId, Tick};
use xxhash_rust::xxh3::xxh3_64;

use super::{FORMAT_VERSION, Malformed, Replaced};

/// What a frame holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Preamble,
    /// Which backup is the file's own. It has no content, so that it can be struck out in place.
    Replaces(Replaced),
    /// One that has grown since the preamble's.
    Schema,
    Blob(BlobId),
    Events,
    Ticks {
        first: Tick,
        last: Tick,
    },
    /// Those of the chunk that starts with this tick.
    Timings(Tick),
    Snapshot(Tick),
    Crash(Tick),
    End,
    /// Something that a later version added, and that readers may skip.
    Other,
}

impl Part {
    /// The most MiB that it may hold, before or after compression.
    fn max_mib(self) -> usize {
        if matches!(self, Self::Blob(_)) { 1024 } else { 256 }
    }

    /// Ticks are most of a file, and their frames are small enough to take trouble over.
    fn compression_level(self) -> i32 {
        if matches!(self, Self::Ticks { .. }) { 6 } else { 3 }
    }

    fn tag_and_key(self) -> ([u8; 4], [u8; 16]) {
        let ticks = |a: Tick, b: Tick| (u128::from(a.0) | u128::from(b.0) << 64).to_le_bytes();
        match self {
            Self::Preamble => (*b"HEAD", [0; 16]),
            Self::Replaces(old) => (*b"BKUP", ticks(Tick(old.number), Tick(old.hash))),
            Self::Schema => (*b"SCHM", [0; 16]),
            Self::Blob(id) => (*b"BLOB", id.0),
            Self::Events => (*b"EVNT", [0; 16]),
            Self::Ticks { first, last } => (*b"TICK", ticks(first, last)),
            Self::Timings(tick) => (*b"TIME", ticks(tick, tick)),
            Self::Snapshot(tick) => (*b"SNAP", ticks(tick, tick)),
            Self::Crash(tick) => (*b"CRSH", ticks(tick, tick)),
            Self::End => (*b"DONE", [0; 16]),
            Self::Other => (*b"SKIP", [0; 16]),
        }
    }

    fn from_tag_and_key(tag: [u8; 4], key: [u8; 16]) -> Self {
        let bits = u128::from_le_bytes(key);
        let (first, last) = (Tick(bits as u64), Tick((bits >> 64) as u64));
        match &tag {
            b"HEAD" => Self::Preamble,
            b"BKUP" => Self::Replaces(Replaced { number: first.0, hash: last.0 }),
            b"SCHM" => Self::Schema,
            b"BLOB" => Self::Blob(BlobId(key)),
            b"EVNT" => Self::Events,
            b"TICK" => Self::Ticks { first, last },
            b"TIME" => Self::Timings(first),
            b"SNAP" => Self::Snapshot(first),
            b"CRSH" => Self::Crash(first),
            b"DONE" => Self::End,
            _ => Self::Other,
        }
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Preamble => write!(f, "the header"),
            Self::Schema => write!(f, "the list of tables"),
            Self::Blob(id) => write!(f, "blob {id}"),
            Self::Events => write!(f, "a list of marks and rewinds"),
            Self::Ticks { first, last } => write!(f, "ticks {first} to {last}"),
            Self::Timings(tick) => write!(f, "the timings from tick {tick}"),
            Self::Snapshot(tick) => write!(f, "the snapshot of tick {tick}"),
            Self::Crash(tick) => write!(f, "the crash in tick {tick}"),
            Self::Replaces(_) | Self::End | Self::Other => write!(f, "a frame"),
        }
    }
}

/// What stands before a frame's compressed bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrameHead {
    pub part: Part,
    pub stored_bytes: u32,
    pub raw_bytes: u32,
    pub checksum: u64,
    /// That of the file in which it is.
    pub format: u32,
}

impl FrameHead {
    pub(crate) const SIZE: usize = 40;

    /// An empty buffer for one of its two sizes, unless that is over the limit.
    pub(crate) fn room(self, bytes: u32) -> Result<Vec<u8>, Malformed> {
        let (mut buffer, limit) = (Vec::new(), self.part.max_mib());
        if bytes as usize > limit << 20 {
            return Err(format!("it claims to hold over {limit} MiB"));
        }
        buffer
            .try_reserve_exact(bytes as usize)
            .map_err(|_| format!("there is no memory for its {bytes} bytes"))?;
        Ok(buffer)
    }

    fn to_bytes(self) -> Vec<u8> {
        let (tag, key) = self.part.tag_and_key();
        let (stored, raw) = (self.stored_bytes.to_le_bytes(), self.raw_bytes.to_le_bytes());
        let mut bytes = [&tag[..], &key, &stored, &raw, &self.checksum.to_le_bytes()].concat();
        bytes.extend((xxh3_64(&bytes) as u32).to_le_bytes());
        bytes
    }

    /// `None` if the head's own checksum is wrong.
    pub(crate) fn parse(bytes: &[u8; Self::SIZE]) -> Option<Self> {
        let (fields, check) = bytes.split_last_chunk()?;
        let (tag, rest) = fields.split_first_chunk()?;
        let (key, rest) = rest.split_first_chunk()?;
        let (stored, rest) = rest.split_first_chunk()?;
        let (raw, rest) = rest.split_first_chunk()?;
        (xxh3_64(fields) as u32 == u32::from_le_bytes(*check)).then_some(Self {
            part: Part::from_tag_and_key(*tag, *key),
            stored_bytes: u32::from_le_bytes(*stored),
            raw_bytes: u32::from_le_bytes(*raw),
            checksum: u64::from_le_bytes(*rest.first_chunk()?),
            format: FORMAT_VERSION,
        })
    }
}

/// One frame, still compressed.
#[derive(Debug)]
pub(crate) struct Frame {
    pub head: FrameHead,
    pub stored: Box<[u8]>,
}

/// What a frame holds.
#[derive(Debug)]
pub(crate) struct Unpacked {
    pub bytes: Vec<u8>,
    pub format: u32,
}

impl Frame {
    pub(crate) fn pack(part: Part, raw: &[u8]) -> io::Result<Self> {
        Self::pack_in_two(part, raw, raw.len())
    }

    /// Starts a new block of zstd's at `middle`, so that what follows does not spoil the codes of what came before.
    pub(super) fn pack_in_two(part: Part, raw: &[u8], middle: usize) -> io::Result<Self> {
        if raw.len() > part.max_mib() << 20 {
            return Err(io::Error::other(format!("{part} would take over {} MiB", part.max_mib())));
        }
        let mut zstd = zstd::Encoder::new(Vec::new(), part.compression_level())?;
        zstd.set_pledged_src_size(Some(raw.len() as u64))?;
        zstd.write_all(&raw[..middle])?;
        if middle < raw.len() {
            zstd.flush()?;
            zstd.write_all(&raw[middle..])?;
        }
        let stored = zstd.finish()?;
        let (stored_bytes, raw_bytes) = (stored.len() as u32, raw.len() as u32);
        let head = FrameHead {
            part,
            stored_bytes,
            raw_bytes,
            checksum: xxh3_64(&stored),
            format: FORMAT_VERSION,
        };
        Ok(Self { head, stored: stored.into() })
    }

    pub(crate) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        out.write_all(&self.head.to_bytes())?;
        out.write_all(&self.stored)
    }

    /// rkyv's validation accepts a flipped bit, so every read goes through this.
    pub(crate) fn check(&self) -> Result<(), Malformed> {
        let intact = xxh3_64(&self.stored) == self.head.checksum;
        if intact { Ok(()) } else { Err("its checksum is wrong, so the file is damaged".into()) }
    }

    pub(crate) fn unpack(&self) -> Result<Unpacked, Malformed> {
        self.check()?;
        let mut raw = self.head.room(self.head.raw_bytes)?;
        zstd::bulk::Decompressor::new()
            .and_then(|mut zstd| zstd.decompress_to_buffer(&self.stored, &mut raw))
            .map_err(|e| e.to_string())?;
        Ok(Unpacked { bytes: raw, format: self.head.format })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_claims_too_much_or_too_little_is_refused() {
        let mut frame = Frame::pack(Part::Events, &[0; 5000]).unwrap();
        frame.head.raw_bytes = (256 << 20) + 1;
        assert_eq!(frame.unpack().unwrap_err(), "it claims to hold over 256 MiB");
        frame.head.raw_bytes = 100;
        assert!(frame.unpack().is_err());
    }
}
