//! The record: every tick of a session, and the state after it, without simulating.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tintype_kernel::{Lineage, Schema, State, Tick, TickRecord};

use crate::RecordError;
use crate::format::{self, Depth, Frame, Label, Malformed, Part, timings};
use crate::frames::FileFrame;
use crate::text::suggest;

/// Ticks in a chunk. A killed process loses the unfinished one.
const CHUNK_TICKS: usize = Tick::RATE as usize;

const CACHED_CHUNKS: usize = 4;

/// A keyframe follows about this many changes, which bounds the cost of a seek and the reach of
/// damage, or twice as many as the state has cells, which bounds the keyframes' share of a file.
const KEYFRAME_CHANGES: usize = 4096;
/// What reading a tick costs, beside its changes, counted in changes.
const TICK_WEIGHT: usize = 8;

/// One tick, and the tables after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What happened.
    pub record: Arc<TickRecord>,
    /// What it led to.
    pub state: State,
}

pub(crate) enum Stored<T> {
    InMemory(T),
    OnDisk(FileFrame),
}

pub(crate) struct Chunk {
    pub first: Tick,
    pub last: Tick,
    /// `None` if damage has hidden where it is.
    pub frame: Option<Stored<Arc<Frame>>>,
    pub timings: Option<Stored<Arc<Frame>>>,
}

/// The state at the last tick of a chunk.
pub(crate) struct Keyframe {
    pub tick: Tick,
    pub state: Stored<State>,
}

/// A chunk that has just been completed, for the file.
pub(crate) struct Sealed {
    pub frame: Arc<Frame>,
    pub timings: Arc<Frame>,
    pub entries: Arc<[Entry]>,
    pub ends_in_keyframe: bool,
}

/// A name for a tick that a timeline does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TickError {
    #[error("there is no tick {asked}: the last is {last}")]
    PastTheEnd { asked: Tick, last: Tick },
    #[error("`{name}` is not a tick number, `end` or a mark; among the marks, {suggestion}")]
    NoSuchMark { name: String, suggestion: String },
}

/// Every tick of a session, in memory or in a file.
pub struct Timeline {
    pub(crate) schema: Arc<Schema>,
    pub(crate) lineage: Lineage,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) keyframes: Vec<Keyframe>,
    pub(crate) marks: Vec<Label>,
    pub(crate) moments: Vec<Label>,
    /// The ticks after the last chunk.
    open: Vec<Entry>,
    /// For each of those, a byte for each service.
    open_timings: Vec<u8>,
    weight_since_keyframe: usize,
    /// Decoded chunks, most recently used first.
    cache: Mutex<VecDeque<Arc<[Entry]>>>,
}

impl Timeline {
    pub(crate) fn new(schema: Arc<Schema>) -> Self {
        Self {
            schema,
            lineage: Lineage::default(),
            chunks: Vec::new(),
            keyframes: Vec::new(),
            marks: Vec::new(),
            moments: Vec::new(),
            open: Vec::new(),
            open_timings: Vec::new(),
            weight_since_keyframe: 0,
            cache: Mutex::default(),
        }
    }

    /// The names of the services, tables and fields.
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// The two clocks, and the rewinds.
    pub fn lineage(&self) -> &Lineage {
        &self.lineage
    }

    /// The last tick; tick 0 if there is none yet.
    pub fn last(&self) -> Tick {
        self.lineage.latest().unwrap_or_default()
    }

    /// The marks, in order.
    pub fn marks(&self) -> &[Label] {
        &self.marks
    }

    /// The key moments, in order, on every branch.
    pub fn moments(&self) -> &[Label] {
        &self.moments
    }

    /// The tick that a number, `end`, or the name of a mark stands for. Failing those, it is the
    /// first moment of that name.
    pub fn resolve(&self, name: &str) -> Result<Tick, TickError> {
        let last = self.last();
        if let Some(mark) = self.marks.iter().rfind(|mark| &*mark.name == name) {
            return Ok(mark.tick);
        }
        match name.parse().map(Tick) {
            Ok(asked) if asked > last => Err(TickError::PastTheEnd { asked, last }),
            Ok(tick) => Ok(tick),
            Err(_) if name.eq_ignore_ascii_case("end") => Ok(last),
            Err(_)
                if let Some(moment) = self.moments.iter().find(|moment| &*moment.name == name) =>
            {
                Ok(moment.tick)
            }
            Err(_) => {
                let suggestion = suggest(name, self.marks.iter().map(|mark| &mark.name));
                Err(TickError::NoSuchMark { name: name.to_owned(), suggestion })
            }
        }
    }

    /// One tick. Its neighbours are cheap afterwards, in both directions.
    pub fn at(&self, tick: Tick) -> Result<Entry, RecordError> {
        if let Some(entry) = entry_of(&self.open, tick) {
            return Ok(entry);
        }
        let entries = match self.cached(tick) {
            Some(entries) => entries,
            None => self
                .decode(self.chunk_index(tick), tick)
                .map_err(|error| self.with_reach(error, tick))?,
        };
        entry_of(&entries, tick).ok_or(RecordError::NoSuchTick(tick))
    }

    /// The records of a tick and its neighbours, in order. That is cheaper than [`Self::at`], which
    /// also works out the tables.
    pub fn records_around(&self, tick: Tick) -> Result<Vec<Arc<TickRecord>>, RecordError> {
        let records =
            |entries: &[Entry]| entries.iter().map(|entry| entry.record.clone()).collect();
        match (
            index_of(&self.open, tick),
            self.cached(tick),
            self.chunks.get(self.chunk_index(tick)),
        ) {
            (Some(_), ..) => Ok(records(&self.open)),
            (_, Some(entries), _) => Ok(records(&entries)),
            (.., Some(chunk)) => {
                Ok(chunk.records(Depth::Whole)?.into_iter().map(Arc::new).collect())
            }
            _ => Err(RecordError::NoSuchTick(tick)),
        }
    }

    /// How long each service worked in a tick, by slot, to within a tenth, on the machine that ran it.
    pub fn timings(&self, tick: Tick) -> Option<Vec<Duration>> {
        let services = self.schema.services.len();
        let read = |bytes: &[u8], index: usize| {
            Some(
                bytes
                    .chunks_exact(services.max(1))
                    .nth(index)?
                    .iter()
                    .copied()
                    .map(timings::decode)
                    .collect(),
            )
        };
        if let Some(index) = index_of(&self.open, tick) {
            return read(&self.open_timings, index);
        }
        let chunk = self.chunks.get(self.chunk_index(tick))?;
        read(&chunk.timings.as_ref()?.unpack().ok()?, (tick.0 - chunk.first.0) as usize)
    }

    pub(crate) fn chunk_index(&self, tick: Tick) -> usize {
        self.chunks.partition_point(|chunk| chunk.last < tick)
    }

    /// The last tick that cannot be read if this one's chunk cannot.
    pub(crate) fn last_dependent(&self, tick: Tick) -> Tick {
        let later = &self.keyframes[self.keyframes.partition_point(|key| key.tick < tick)..];
        later
            .iter()
            .find(|key| key.load(&self.schema).is_some())
            .map_or(self.last(), |key| key.tick)
    }

    fn with_reach(&self, error: RecordError, tick: Tick) -> RecordError {
        match error {
            RecordError::Damaged { part, cause } => {
                let last = self.last_dependent(tick);
                let rest = if last < self.last() {
                    format!("; tick {} can be read again", last.0 + 1)
                } else {
                    "; no later tick can be read".into()
                };
                RecordError::Damaged { part, cause: cause + &rest }
            }
            other => other,
        }
    }

    /// Appends a tick, and returns the chunk that it completes, if it does.
    pub(crate) fn push(
        &mut self,
        entry: Entry,
        busy: &[Duration],
    ) -> Result<Option<Sealed>, RecordError> {
        self.open_timings.extend(busy.iter().copied().map(timings::encode));
        let TickRecord { tick, equals, ref moments, ref changes, .. } = *entry.record;
        if equals.and_then(|equals| self.lineage.rewind_to(equals)).is_none() {
            self.lineage.advance_to(Tick(tick.0 + 1));
        }
        self.moments.extend(moments.iter().map(|name| Label { name: name.clone(), tick }));
        self.weight_since_keyframe += TICK_WEIGHT + changes.len();
        self.open.push(entry);
        // Tick 0 fills every table, so it gets a chunk that ordinary seeks need not decode.
        if self.open.len() < CHUNK_TICKS && tick != Tick(0) { Ok(None) } else { self.seal() }
    }

    /// Ends the open chunk, if it has any ticks.
    pub(crate) fn seal(&mut self) -> Result<Option<Sealed>, RecordError> {
        let (Some(first), Some(last)) = (self.open.first(), self.open.last()) else {
            return Ok(None);
        };
        let (first, state, last) = (first.record.tick, last.state.clone(), last.record.tick);
        let raw = format::encode_ticks(self.open.iter().map(|entry| &*entry.record))?;
        let frame = Arc::new(Frame::pack(Part::Ticks { first, last }, &raw)?);
        let timings =
            Arc::new(Frame::pack(Part::Timings(first), &std::mem::take(&mut self.open_timings))?);
        let [kept, kept_timings] =
            [&frame, &timings].map(|frame| Some(Stored::InMemory(frame.clone())));
        self.chunks.push(Chunk { first, last, frame: kept, timings: kept_timings });

        let cells: usize = state.tables().map(|(_, t)| t.len() * t.schema().fields.len()).sum();
        let due = self.weight_since_keyframe >= KEYFRAME_CHANGES.max(2 * cells);
        if due || last == Tick(0) {
            self.keyframes.push(Keyframe { tick: last, state: Stored::InMemory(state) });
            self.weight_since_keyframe = 0;
        }
        let entries = std::mem::take(&mut self.open);
        let entries = self.remember(entries.into());
        Ok(Some(Sealed { frame, timings, entries, ends_in_keyframe: due }))
    }

    fn cached(&self, tick: Tick) -> Option<Arc<[Entry]>> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let holds = |entries: &Arc<[Entry]>| index_of(entries, tick).is_some();
        let found = cache.iter().position(holds)?;
        cache.make_contiguous()[..=found].rotate_right(1);
        cache.front().cloned()
    }

    fn remember(&self, entries: Arc<[Entry]>) -> Arc<[Entry]> {
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        cache.truncate(CACHED_CHUNKS - 1);
        cache.push_front(entries.clone());
        entries
    }

    fn decode(&self, index: usize, wanted: Tick) -> Result<Arc<[Entry]>, RecordError> {
        let chunk = self.chunks.get(index).ok_or(RecordError::NoSuchTick(wanted))?;
        let mut state = self.state_before(index)?;
        let mut entries = Vec::new();
        chunk.replay(&mut state, Depth::Whole, |record, state| {
            entries.push(Entry { record: Arc::new(record), state: state.clone() });
        })?;
        Ok(self.remember(entries.into()))
    }

    fn state_before(&self, index: usize) -> Result<State, RecordError> {
        let Some(tick) = index.checked_sub(1).map(|previous| self.chunks[previous].last) else {
            return Ok(State::empty(&self.schema));
        };
        if let Some(entry) = self.cached(tick).and_then(|entries| entry_of(&entries, tick)) {
            return Ok(entry.state);
        }
        // A damaged snapshot only costs time: the one before it serves as well.
        let earlier = &self.keyframes[..self.keyframes.partition_point(|key| key.tick <= tick)];
        let start = earlier.iter().rev().find_map(|key| Some((key.load(&self.schema)?, key.tick)));
        let (mut state, from) = match start {
            Some((state, at)) => (state, self.chunks.partition_point(|chunk| chunk.last <= at)),
            None => (State::empty(&self.schema), 0),
        };
        self.chunks[from..index]
            .iter()
            .try_for_each(|c| c.replay(&mut state, Depth::WithoutMessages, |_, _| {}))?;
        Ok(state)
    }
}

fn index_of(entries: &[Entry], tick: Tick) -> Option<usize> {
    let index = usize::try_from(tick.0.checked_sub(entries.first()?.record.tick.0)?).ok()?;
    (index < entries.len()).then_some(index)
}

fn entry_of(entries: &[Entry], tick: Tick) -> Option<Entry> {
    index_of(entries, tick).map(|index| entries[index].clone())
}

impl Stored<Arc<Frame>> {
    fn unpack(&self) -> Result<rkyv::util::AlignedVec, Malformed> {
        match self {
            Self::InMemory(frame) => frame.unpack(),
            Self::OnDisk(frame) => frame.read()?.unpack(),
        }
    }
}

impl Chunk {
    /// Equal for chunks with equal records.
    pub(crate) fn checksum(&self) -> Option<u64> {
        Some(match self.frame.as_ref()? {
            Stored::InMemory(frame) => frame.head.checksum,
            Stored::OnDisk(frame) => frame.head.checksum,
        })
    }

    pub(crate) fn records(&self, depth: Depth) -> Result<Vec<TickRecord>, RecordError> {
        let raw = self
            .frame
            .as_ref()
            .ok_or_else(|| "the head of their frame is damaged".to_owned())
            .and_then(Stored::unpack);
        let records = raw
            .and_then(|raw| format::decode_ticks(&raw, self.first, depth))
            .map_err(|cause| self.damaged(cause))?;
        let fits = records.last().is_some_and(|record| record.tick == self.last);
        if fits {
            Ok(records)
        } else {
            Err(self.damaged("it holds other ticks than it says".into()))
        }
    }

    /// Applies each tick's changes to `state`, and shows the result to `visit`.
    fn replay(
        &self,
        state: &mut State,
        depth: Depth,
        mut visit: impl FnMut(TickRecord, &State),
    ) -> Result<(), RecordError> {
        for record in self.records(depth)? {
            record
                .changes
                .iter()
                .try_for_each(|change| state.apply(change))
                .map_err(|error| self.damaged(error.to_string()))?;
            if state.hash() != record.hash {
                return Err(
                    self.damaged(format!("tick {}'s changes do not give its hash", record.tick))
                );
            }
            visit(record, state);
        }
        Ok(())
    }

    fn damaged(&self, cause: Malformed) -> RecordError {
        RecordError::Damaged {
            part: Part::Ticks { first: self.first, last: self.last }.to_string(),
            cause,
        }
    }
}

impl Keyframe {
    fn load(&self, schema: &Schema) -> Option<State> {
        match &self.state {
            Stored::InMemory(state) => Some(state.clone()),
            Stored::OnDisk(frame) => {
                format::decode_snapshot(&frame.read().ok()?.unpack().ok()?, schema).ok()
            }
        }
    }
}
