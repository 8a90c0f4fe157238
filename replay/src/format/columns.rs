//! Values laid out so that they compress: like beside like, and each as the difference from what
//! its past predicts.
//!
//! The archive's layout names no table or field, so it never has to change.

use rkyv::rancor;
use rkyv::util::AlignedVec;
use rustc_hash::FxHashMap;
use tintype_kernel::{BlobId, RowId, TableId, Text, Value};

use super::{Frame, Part, lane};
use crate::codec::{Allowance, Decoder, Encoder, Malformed, SHORT, narrow, varint};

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
    /// Every [lane](super::lane), end to end.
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

/// What is remembered of each series in a frame.
#[derive(Default)]
struct Memories {
    all: Vec<Memory>,
    places: FxHashMap<Series, usize>,
    /// The place of the one that was asked for last.
    last: usize,
}

struct Memory {
    series: Series,
    /// The one that followed it last time. One tick mostly writes what the one before did, which spares a search.
    next: usize,
    last_int: i64,
    trend: Trend,
    first_lane: Option<usize>,
}

impl Memories {
    fn of(&mut self, series: Series) -> &mut Memory {
        let guesses = self.all.get(self.last).map(|last| [last.next, self.last]);
        let guessed = guesses.into_iter().flatten().find(|&place| self.all[place].series == series);
        self.last = guessed.unwrap_or_else(|| {
            let place = *self.places.entry(series).or_insert(self.all.len());
            if place == self.all.len() {
                self.all.push(Memory {
                    series,
                    next: place,
                    last_int: 0,
                    trend: Trend::default(),
                    first_lane: None,
                });
            }
            self.all[self.last].next = place;
            place
        });
        &mut self.all[self.last]
    }
}

/// A writer or a reader, while it is at one value.
struct InSeries<'a, C> {
    columns: &'a mut C,
    stream: Stream,
    series: Series,
}

/// Columns as bytes.
pub(crate) struct Archive {
    pub(super) bytes: AlignedVec,
    /// Where the words and the floats start, which are mostly noise.
    noise: usize,
}

impl Archive {
    pub(crate) fn pack(&self, part: Part) -> std::io::Result<Frame> {
        Frame::pack_in_two(part, &self.bytes, self.noise)
    }
}

/// The last two bit patterns of a series' `f64`s, through which a line predicts the next.
#[derive(Clone, Copy, Default)]
struct Trend(Option<[i64; 2]>);

impl Trend {
    fn next(self) -> i64 {
        self.0.map_or(0, |[before, last]| last.wrapping_add(last.wrapping_sub(before)))
    }

    fn push(&mut self, bits: i64) {
        self.0 = Some([self.0.map_or(bits, |[_, last]| last), bits]);
    }
}

#[derive(Default)]
pub(super) struct Writer {
    columns: Columns,
    text_ids: FxHashMap<String, u64>,
    memories: Memories,
    lanes: Vec<Vec<u32>>,
}

impl Writer {
    pub(super) fn uint(&mut self, stream: Stream, n: u64) {
        varint::push(&mut self.columns.streams[stream as usize], n);
    }

    pub(super) fn int(&mut self, stream: Stream, n: i64) {
        varint::push(&mut self.columns.streams[stream as usize], n);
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
            varint::push_text(&mut self.columns.texts, text);
            self.text_ids.insert(text.to_owned(), id);
            id
        });
        self.uint(stream, id);
    }

    pub(super) fn value(&mut self, stream: Stream, series: Series, value: &Value) {
        InSeries { columns: self, stream, series }.value(value);
    }

    pub(super) fn finish(mut self) -> std::io::Result<Archive> {
        for floats in std::mem::take(&mut self.lanes) {
            self.count(Stream::LaneLengths, floats.len());
            if !floats.is_empty() {
                lane::write(&floats, &mut self.columns.floats)?;
            }
        }
        let bytes =
            rkyv::to_bytes::<rancor::Error>(&self.columns).map_err(std::io::Error::other)?;
        let noise = self.columns.streams.iter().chain([&self.columns.texts]).map(Vec::len).sum();
        Ok(Archive { bytes, noise })
    }
}

impl Encoder for InSeries<'_, Writer> {
    fn uint(&mut self, number: impl Into<u64>) {
        self.columns.uint(self.stream, number.into());
    }

    fn int(&mut self, number: i64) {
        let last = std::mem::replace(&mut self.columns.memories.of(self.series).last_int, number);
        self.columns.int(self.stream, number.wrapping_sub(last));
    }

    fn floats(&mut self, floats: &[f32]) {
        let Writer { memories, lanes, .. } = self.columns;
        let first = *memories.of(self.series).first_lane.get_or_insert(lanes.len());
        if first == lanes.len() {
            lanes.resize(first + LANES, Vec::new());
        }
        for (lane, x) in lanes[first..].iter_mut().zip(floats) {
            lane.push(x.to_bits());
        }
    }

    fn double(&mut self, number: f64) {
        let trend = &mut self.columns.memories.of(self.series).trend;
        let (bits, predicted) = (number.to_bits().cast_signed(), trend.next());
        trend.push(bits);
        self.columns.int(self.stream, bits.wrapping_sub(predicted));
    }

    fn text(&mut self, text: &str) {
        self.columns.text(self.stream, text);
    }

    fn blob(&mut self, id: BlobId) {
        id.0.as_chunks().0.iter().for_each(|half| self.columns.word(u64::from_le_bytes(*half)));
    }
}

pub(super) struct Reader<'a> {
    streams: [&'a [u8]; 4],
    texts: Vec<Text>,
    words: std::slice::Iter<'a, rkyv::Archived<u64>>,
    memories: Memories,
    claimed_lanes: usize,
    floats: Vec<u32>,
    /// For each lane, the part of `floats` that is still to be read.
    lanes: Vec<std::ops::Range<usize>>,
    allowance: Allowance,
}

impl<'a> Reader<'a> {
    pub(super) fn new(bytes: &'a AlignedVec, format: u32) -> Result<Self, super::Malformed> {
        let columns =
            rkyv::access::<ArchivedColumns, rancor::Error>(bytes).map_err(|e| e.to_string())?;
        let mut reader = Self {
            streams: columns.streams.each_ref().map(|stream| stream.as_slice()),
            texts: Vec::new(),
            allowance: Allowance::FULL,
            words: columns.words.iter(),
            memories: Memories::default(),
            claimed_lanes: 0,
            floats: Vec::new(),
            lanes: Vec::new(),
        };
        let mut texts = columns.texts.as_slice();
        while !texts.is_empty() {
            let text = varint::take_text(&mut texts)?;
            reader.allowance.spend::<u8>(text.len() + 4 * size_of::<Text>())?;
            reader.texts.push(text.into());
        }
        let mut unread = columns.floats.as_slice();
        while !reader.streams[Stream::LaneLengths as usize].is_empty() {
            let (start, count) = (reader.floats.len(), reader.number(Stream::LaneLengths)?);
            reader.allowance.spend::<u32>(count)?;
            reader.allowance.spend::<Memory>(1)?;
            let read = match (count, format) {
                (0, _) => Ok(()),
                (_, 1) => lane::read_from_planes(unread, count, &mut reader.floats),
                _ => lane::read(&mut unread, count, &mut reader.floats),
            };
            read.map_err(|_| SHORT)?;
            reader.lanes.push(start..reader.floats.len());
        }
        Ok(reader)
    }

    pub(super) fn uint(&mut self, stream: Stream) -> Result<u64, Malformed> {
        varint::take(&mut self.streams[stream as usize])
    }

    pub(super) fn int(&mut self, stream: Stream) -> Result<i64, Malformed> {
        varint::take(&mut self.streams[stream as usize])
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
        item: impl FnMut(&mut Self, usize) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        let count = self.number(stream)?;
        self.exactly(count, item)
    }

    pub(super) fn exactly<T>(
        &mut self,
        count: usize,
        mut item: impl FnMut(&mut Self, usize) -> Result<T, Malformed>,
    ) -> Result<Vec<T>, Malformed> {
        self.allowance.spend::<T>(count)?;
        (0..count).map(|i| item(self, i)).collect()
    }

    pub(super) fn string(&mut self, stream: Stream) -> Result<String, Malformed> {
        let text = self.text(stream)?;
        self.allowance.spend::<u8>(text.len()).map(|()| text.to_string())
    }

    pub(super) fn word(&mut self) -> Result<u64, Malformed> {
        self.words.next().map(|word| word.to_native()).ok_or(SHORT)
    }

    pub(super) fn text(&mut self, stream: Stream) -> Result<Text, Malformed> {
        let id: usize = self.number(stream)?;
        self.texts.get(id).cloned().ok_or(SHORT)
    }

    pub(super) fn value(&mut self, stream: Stream, series: Series) -> Result<Value, Malformed> {
        InSeries { columns: self, stream, series }.value(0)
    }
}

impl Decoder for InSeries<'_, Reader<'_>> {
    const MAX_DEPTH: u32 = 128;

    fn allowance(&mut self) -> &mut Allowance {
        &mut self.columns.allowance
    }

    fn uint<T: TryFrom<u64>>(&mut self) -> Result<T, Malformed> {
        self.columns.number(self.stream)
    }

    fn int(&mut self) -> Result<i64, Malformed> {
        let step = self.columns.int(self.stream)?;
        let last = &mut self.columns.memories.of(self.series).last_int;
        *last = last.wrapping_add(step);
        Ok(*last)
    }

    fn floats<const N: usize>(&mut self) -> Result<[f32; N], Malformed> {
        let Reader { memories, claimed_lanes, lanes, floats, .. } = self.columns;
        let first = *memories.of(self.series).first_lane.get_or_insert(*claimed_lanes);
        *claimed_lanes = (first + LANES).max(*claimed_lanes);
        let mut vector = [0.0; N];
        for (lane, x) in (first..).zip(&mut vector) {
            let next = lanes.get_mut(lane).and_then(Iterator::next).ok_or(SHORT)?;
            *x = f32::from_bits(floats[next]);
        }
        Ok(vector)
    }

    fn double(&mut self) -> Result<f64, Malformed> {
        let miss = self.columns.int(self.stream)?;
        let trend = &mut self.columns.memories.of(self.series).trend;
        let bits = trend.next().wrapping_add(miss);
        trend.push(bits);
        Ok(f64::from_bits(bits.cast_unsigned()))
    }

    fn text(&mut self) -> Result<Text, Malformed> {
        self.columns.text(self.stream)
    }

    fn blob(&mut self) -> Result<BlobId, Malformed> {
        let bits = u128::from(self.columns.word()?) | u128::from(self.columns.word()?) << 64;
        Ok(BlobId(bits.to_le_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_that_would_take_too_much_memory_is_refused_before_its_items() {
        let mut writer = Writer::default();
        writer.count(Stream::Changes, 30_000_000);
        let bytes = writer.finish().unwrap().bytes;
        let read = Reader::new(&bytes, 2).unwrap().several(Stream::Changes, |_, _| Ok(Value::None));
        assert_eq!(read.unwrap_err().0, "its values would take over 512 MiB");
    }
}
