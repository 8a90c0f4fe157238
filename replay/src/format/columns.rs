//! Values laid out so that they compress: like beside like, and each as the difference from what
//! its past predicts.
//!
//! The archive's layout names no table or field, so it never has to change.

use rkyv::rancor;
use rkyv::util::AlignedVec;
use rustc_hash::FxHashMap;
use tintype_kernel::{BlobId, RowId, TableId, Text, Value};

use super::Malformed;

/// Lists may hold lists, to this depth.
const MAX_DEPTH: usize = 16;
/// The most memory that one frame's values may take. A byte of it can stand for a hundred.
const MAX_DECODED_MIB: usize = 512;

/// Every series has room for the widest vector.
const LANES: usize = 4;

#[derive(rkyv::Archive, rkyv::Serialize, Default)]
struct Columns {
    /// Variable-length integers, in one stream for each [`Stream`].
    streams: [Vec<u8>; 4],
    /// Each is its length, and then its UTF-8.
    texts: Vec<u8>,
    /// Bits that cannot be predicted: hashes and blob addresses.
    words: Vec<u64>,
    /// Every lane's residuals, end to end: all the lowest bytes, then all the next, and so on.
    floats: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) enum Stream {
    Inputs,
    Messages,
    Changes,
    LaneLengths,
}

/// Values that are likely to resemble one another: one field of one row over time, or, with no
/// row, one field of whole rows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Series {
    table: u16,
    row: Option<u64>,
    field: usize,
}

impl Series {
    pub(super) const COMMANDS: Self = Self { table: u16::MAX, row: None, field: 0 };

    pub(super) fn new(table: TableId, row: Option<RowId>, field: usize) -> Self {
        Self { table: table.0, row: row.map(|row| row.0), field }
    }
}

/// Continues a line through the last two bit patterns, which is close for smooth motion.
fn predict(lane: &[u32]) -> u32 {
    match *lane {
        [] => 0,
        [last] => last,
        [.., before, last] => last.wrapping_add(last.wrapping_sub(before)),
    }
}

fn push_uint(bytes: &mut Vec<u8>, mut n: u64) {
    while n >= 0x80 {
        bytes.push(n as u8 | 0x80);
        n >>= 7;
    }
    bytes.push(n as u8);
}

fn take_uint(bytes: &mut &[u8]) -> Result<u64, Malformed> {
    let mut n = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or_else(short)?;
        n |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(n);
        }
    }
    Err("a number is too long".into())
}

#[derive(Default)]
pub(super) struct Writer {
    columns: Columns,
    text_ids: FxHashMap<String, u64>,
    last_ints: FxHashMap<Series, i64>,
    first_lanes: FxHashMap<Series, usize>,
    lanes: Vec<Vec<u32>>,
}

impl Writer {
    pub(super) fn uint(&mut self, stream: Stream, n: u64) {
        push_uint(&mut self.columns.streams[stream as usize], n);
    }

    pub(super) fn int(&mut self, stream: Stream, n: i64) {
        self.uint(stream, (n << 1 ^ n >> 63).cast_unsigned());
    }

    pub(super) fn count(&mut self, stream: Stream, n: usize) {
        self.uint(stream, n as u64);
    }

    pub(super) fn optional(&mut self, stream: Stream, n: Option<u64>) {
        self.uint(stream, n.map_or(0, |n| n + 1));
    }

    pub(super) fn word(&mut self, word: u64) {
        self.columns.words.push(word);
    }

    pub(super) fn text(&mut self, stream: Stream, text: &str) {
        let id = self.text_ids.get(text).copied().unwrap_or_else(|| {
            let id = self.text_ids.len() as u64;
            push_uint(&mut self.columns.texts, text.len() as u64);
            self.columns.texts.extend(text.as_bytes());
            self.text_ids.insert(text.to_owned(), id);
            id
        });
        self.uint(stream, id);
    }

    pub(super) fn value(&mut self, stream: Stream, series: Series, value: &Value) {
        match value {
            Value::None => self.uint(stream, 0),
            Value::Float(_) | Value::Vec2(_) | Value::Vec3(_) | Value::Vec4(_) => {
                self.count(stream, value.floats().len());
                let first = *self.first_lanes.entry(series).or_insert(self.lanes.len());
                if first == self.lanes.len() {
                    self.lanes.resize(first + LANES, Vec::new());
                }
                for (lane, x) in self.lanes[first..].iter_mut().zip(value.floats()) {
                    lane.push(x.to_bits());
                }
            }
            Value::Bool(b) => self.uint(stream, 5 + u64::from(*b)),
            Value::Int(n) => {
                self.uint(stream, 7);
                let last = self.last_ints.insert(series, *n).unwrap_or(0);
                self.int(stream, n.wrapping_sub(last));
            }
            Value::Text(text) => {
                self.uint(stream, 8);
                self.text(stream, text);
            }
            Value::Blob(id) => {
                self.uint(stream, 9);
                id.0.as_chunks().0.iter().for_each(|half| self.word(u64::from_le_bytes(*half)));
            }
            Value::List(items) => {
                self.uint(stream, 10);
                self.count(stream, items.len());
                items.iter().for_each(|item| self.value(stream, series, item));
            }
        }
    }

    pub(super) fn finish(mut self) -> std::io::Result<AlignedVec> {
        let mut residuals = Vec::new();
        for lane in std::mem::take(&mut self.lanes) {
            self.count(Stream::LaneLengths, lane.len());
            residuals.extend(lane.iter().enumerate().map(|(i, bits)| {
                let miss = bits.wrapping_sub(predict(&lane[..i])).cast_signed();
                (miss << 1 ^ miss >> 31).to_le_bytes()
            }));
        }
        for plane in 0..4 {
            self.columns.floats.extend(residuals.iter().map(|bytes| bytes[plane]));
        }
        rkyv::to_bytes::<rancor::Error>(&self.columns).map_err(std::io::Error::other)
    }
}

pub(super) struct Reader<'a> {
    streams: [&'a [u8]; 4],
    texts: Vec<Text>,
    words: std::slice::Iter<'a, rkyv::Archived<u64>>,
    last_ints: FxHashMap<Series, i64>,
    first_lanes: FxHashMap<Series, usize>,
    floats: Vec<u32>,
    /// For each lane, the part of `floats` that is still to be read.
    lanes: Vec<std::ops::Range<usize>>,
    /// What is left of [`MAX_DECODED_MIB`], in bytes.
    allowance: usize,
}

fn short() -> Malformed {
    "it ends too soon".into()
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a AlignedVec) -> Result<Self, Malformed> {
        let columns =
            rkyv::access::<ArchivedColumns, rancor::Error>(bytes).map_err(|e| e.to_string())?;
        let mut reader = Self {
            streams: columns.streams.each_ref().map(|stream| stream.as_slice()),
            texts: Vec::new(),
            allowance: MAX_DECODED_MIB << 20,
            words: columns.words.iter(),
            last_ints: FxHashMap::default(),
            first_lanes: FxHashMap::default(),
            floats: Vec::new(),
            lanes: Vec::new(),
        };
        let mut texts = columns.texts.as_slice();
        while !texts.is_empty() {
            let length: usize = narrow(take_uint(&mut texts)?)?;
            let text = str::from_utf8(texts.split_off(..length).ok_or_else(short)?)
                .map_err(|e| e.to_string())?;
            reader.spend(length + 4 * size_of::<Text>())?;
            reader.texts.push(text.into());
        }
        let total = columns.floats.len() / 4;
        while !reader.streams[Stream::LaneLengths as usize].is_empty() {
            let start = reader.floats.len();
            let end = start.checked_add(reader.number(Stream::LaneLengths)?);
            let lane = start..end.filter(|&end| end <= total).ok_or_else(short)?;
            for i in lane.clone() {
                let zigzag =
                    u32::from_le_bytes([0, 1, 2, 3].map(|p| columns.floats[p * total + i]));
                let miss = zigzag >> 1 ^ (zigzag & 1).wrapping_neg();
                reader.floats.push(predict(&reader.floats[start..]).wrapping_add(miss));
            }
            reader.spend(size_of_val(&lane))?;
            reader.lanes.push(lane);
        }
        Ok(reader)
    }

    pub(super) fn uint(&mut self, stream: Stream) -> Result<u64, Malformed> {
        take_uint(&mut self.streams[stream as usize])
    }

    pub(super) fn int(&mut self, stream: Stream) -> Result<i64, Malformed> {
        self.uint(stream).map(|n| (n >> 1 ^ (n & 1).wrapping_neg()).cast_signed())
    }

    pub(super) fn number<T: TryFrom<u64>>(&mut self, stream: Stream) -> Result<T, Malformed> {
        narrow(self.uint(stream)?)
    }

    pub(super) fn optional<T: TryFrom<u64>>(
        &mut self,
        stream: Stream,
    ) -> Result<Option<T>, Malformed> {
        self.uint(stream)?.checked_sub(1).map(narrow).transpose()
    }

    /// Reads a count, and then that many items. Nothing is reserved on the count's word alone.
    pub(super) fn several<T>(
        &mut self,
        stream: Stream,
        mut item: impl FnMut(&mut Self, usize) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let count: usize = self.number(stream)?;
        self.spend(count.saturating_mul(size_of::<T>()))?;
        (0..count).map(|i| item(self, i)).collect()
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Malformed> {
        self.allowance = self
            .allowance
            .checked_sub(bytes)
            .ok_or_else(|| format!("its values would take over {MAX_DECODED_MIB} MiB"))?;
        Ok(())
    }

    pub(super) fn string(&mut self, stream: Stream) -> Result<String, Malformed> {
        let text = self.text(stream)?;
        self.spend(text.len()).map(|()| text.to_string())
    }

    pub(super) fn word(&mut self) -> Result<u64, Malformed> {
        self.words.next().map(|word| word.to_native()).ok_or_else(short)
    }

    pub(super) fn text(&mut self, stream: Stream) -> Result<Text, Malformed> {
        let id: usize = self.number(stream)?;
        self.texts.get(id).cloned().ok_or_else(short)
    }

    pub(super) fn value(&mut self, stream: Stream, series: Series) -> Result<Value, Malformed> {
        self.nested(stream, series, 0)
    }

    fn nested(&mut self, stream: Stream, series: Series, depth: usize) -> Result<Value, Malformed> {
        Ok(match self.uint(stream)? {
            0 => Value::None,
            1 => Value::Float(self.vector::<1>(series)?[0]),
            2 => Value::Vec2(self.vector(series)?),
            3 => Value::Vec3(self.vector(series)?),
            4 => Value::Vec4(self.vector(series)?),
            tag @ (5 | 6) => Value::Bool(tag == 6),
            7 => {
                let step = self.int(stream)?;
                let last = self.last_ints.entry(series).or_default();
                *last = last.wrapping_add(step);
                Value::Int(*last)
            }
            8 => Value::Text(self.text(stream)?),
            9 => {
                let bits = u128::from(self.word()?) | u128::from(self.word()?) << 64;
                Value::Blob(BlobId(bits.to_le_bytes()))
            }
            10 if depth < MAX_DEPTH => Value::List(
                self.several(stream, |r, _| r.nested(stream, series, depth + 1))?.into(),
            ),
            tag => {
                return Err(format!("a value has the unknown type {tag}, or is nested too deeply"));
            }
        })
    }

    fn vector<const N: usize>(&mut self, series: Series) -> Result<[f32; N], Malformed> {
        let unclaimed = self.first_lanes.len() * LANES;
        let first = *self.first_lanes.entry(series).or_insert(unclaimed);
        let mut vector = [0.0; N];
        for (lane, x) in (first..).zip(&mut vector) {
            let next = self.lanes.get_mut(lane).and_then(Iterator::next).ok_or_else(short)?;
            *x = f32::from_bits(self.floats[next]);
        }
        Ok(vector)
    }
}

pub(super) fn narrow<T: TryFrom<N>, N>(n: N) -> Result<T, Malformed> {
    T::try_from(n).map_err(|_| "a number is out of range".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_would_take_too_much_memory_is_refused_before_its_items() {
        let mut writer = Writer::default();
        writer.count(Stream::Changes, 30_000_000);
        let bytes = writer.finish().unwrap();
        let read = Reader::new(&bytes).unwrap().several(Stream::Changes, |_, _| Ok(Value::None));
        assert_eq!(read.unwrap_err(), "its values would take over 512 MiB");
    }
}
