//! The record: every tick of a session, and the state after it, without simulating.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tintype_kernel::{Lineage, Schema, State, Tick, TickRecord, WorldTick};

use crate::RecordError;
use crate::chores::Chores;
use crate::chunk::{Chunk, Keyframe, Stored};
use crate::format::{Depth, Frame, Label, Part, timings};
use crate::packing::{Backlog, Packing};
use crate::seal::{Sealed, Sealer};
use crate::spill::Spill;
use crate::stretch::{Entry, Stretch};
use crate::text::suggest;

/// The moment on a rollback that gave another state than its frame had.
pub(crate) const NOT_RESTORED: &str = "not restored";

const CACHED_CHUNKS: usize = 4;
/// A chunk with more than this is not cached as it ends, so that the next can have its memory.
const CACHED_CHANGES: usize = 1 << 15;

/// A name for a tick that a timeline does not have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say it")]
pub enum TickError {
    #[error("there is no tick {asked}: the last is {last}")]
    PastTheEnd { asked: Tick, last: Tick },
    #[error("there is no frame {asked}: the last is {last}")]
    NoSuchFrame { asked: WorldTick, last: WorldTick },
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
    inherited: Vec<RangeInclusive<Tick>>,
    pub(crate) confirmed: Option<WorldTick>,
    /// The ticks after the last chunk.
    open: Mutex<Stretch>,
    /// For each of those, a byte for each service.
    open_timings: Vec<u8>,
    sealer: Sealer,
    /// Decoded chunks, most recently used first.
    cache: Mutex<VecDeque<Stretch>>,
    backlog: Backlog,
    spill: Spill,
    pub(crate) chores: Chores,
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
            inherited: Vec::new(),
            confirmed: None,
            open: Mutex::default(),
            open_timings: Vec::new(),
            sealer: Sealer::new(Tick::RATE as usize),
            cache: Mutex::default(),
            backlog: Backlog::default(),
            spill: Spill::default(),
            chores: Chores::default(),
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

    /// Whether it is of a game that [rolls back](crate::StateRecorder::rolled_back), or says what is confirmed.
    pub fn has_rollback(&self) -> bool {
        self.confirmed.is_some() || self.schema.is_inferred() && !self.lineage.jumps().is_empty()
    }

    /// The last frame that its game has [confirmed](crate::StateRecorder::confirm); the last of all, if
    /// it never says.
    pub fn confirmed(&self) -> WorldTick {
        let last = self.lineage.world_tick(self.last());
        self.confirmed.map_or(last, |confirmed| confirmed.min(last))
    }

    /// Whether, in a game that rolls back, a tick is a rollback or was undone by one.
    pub fn is_undone(&self, tick: Tick) -> bool {
        self.has_rollback() && self.kept(self.lineage.world_tick(tick)) != Some(tick)
    }

    /// Whether a tick is a rollback that gave another state than its frame had.
    pub fn is_unrestored(&self, tick: Tick) -> bool {
        let moments = &self.moments[self.moments.partition_point(|moment| moment.tick < tick)..];
        self.schema.is_inferred()
            && moments.first().is_some_and(|it| it.tick == tick && &*it.name == NOT_RESTORED)
    }

    /// The tick that gave the world an age, and that nothing has undone.
    pub fn kept(&self, age: WorldTick) -> Option<Tick> {
        self.lineage.ancestor(self.last(), age)
    }

    /// The marks, in order.
    pub fn marks(&self) -> &[Label] {
        &self.marks
    }

    /// The key moments, in order, on every branch.
    pub fn moments(&self) -> &[Label] {
        &self.moments
    }

    /// The runs of ticks that were [taken over](crate::Session::take_over) from another simulation's
    /// record. Their inputs do not give their tables.
    pub fn inherited(&self) -> &[RangeInclusive<Tick>] {
        &self.inherited
    }

    /// Whether a tick is one of the [inherited](Self::inherited) ones.
    pub fn is_inherited(&self, tick: Tick) -> bool {
        self.inherited.iter().any(|run| run.contains(&tick))
    }

    pub(crate) fn note_inherited(&mut self, ticks: RangeInclusive<Tick>) {
        match self.inherited.last_mut() {
            Some(run) if run.end().0 + 1 == ticks.start().0 => *run = *run.start()..=*ticks.end(),
            _ => self.inherited.push(ticks),
        }
    }

    /// The tick that a number, `end`, `frame:N` or the name of a mark stands for. Failing those, it is the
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
            Err(_) if let Some(asked) = frame_named(name) => {
                let last = self.lineage.world_tick(last);
                self.kept(asked).ok_or(TickError::NoSuchFrame { asked, last })
            }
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
        if let Some(entry) = self.in_memory(tick, |stretch, _| stretch.entry(tick)) {
            return Ok(entry);
        }
        let mut stretch = self
            .decode(self.chunk_index(tick), tick)
            .map_err(|error| self.with_reach(error, tick))?;
        let entry = stretch.entry(tick);
        self.remember(stretch);
        entry.ok_or(RecordError::NoSuchTick(tick))
    }

    /// One tick's record, which may be cheaper than its state.
    pub(crate) fn record(&self, tick: Tick) -> Result<Arc<TickRecord>, RecordError> {
        self.in_memory(tick, |stretch, index| Some(stretch.records()[index].clone()))
            .map_or_else(|| Ok(self.at(tick)?.record), Ok)
    }

    /// The records of a tick and its neighbours, in order. That is cheaper than [`Self::at`], which
    /// also works out the tables.
    pub fn records_around(&self, tick: Tick) -> Result<Vec<Arc<TickRecord>>, RecordError> {
        if let Some(records) = self.in_memory(tick, |stretch, _| Some(stretch.records().to_vec())) {
            return Ok(records);
        }
        let chunk = self.chunks.get(self.chunk_index(tick)).ok_or(RecordError::NoSuchTick(tick))?;
        Ok(chunk.records(Depth::Whole)?.into_iter().map(Arc::new).collect())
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
        if let Some(index) = locked(&self.open).index_of(tick) {
            return read(&self.open_timings, index);
        }
        let chunk = self.chunks.get(self.chunk_index(tick))?;
        read(&chunk.timings.as_ref()?.unpack().ok()?.bytes, (tick.0 - chunk.first.0) as usize)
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
    pub(crate) fn push(&mut self, entry: Entry, busy: &[Duration]) -> Option<Sealed> {
        self.open_timings.extend(busy.iter().copied().map(timings::encode));
        let TickRecord { tick, equals, ref moments, .. } = *entry.record;
        self.lineage.push(equals);
        self.moments.extend(moments.iter().map(|name| Label { name: name.clone(), tick }));
        let is_full = self.sealer.fills(&entry.record);
        locked(&self.open).push(entry);
        if is_full { self.seal() } else { None }
    }

    /// Ends the open chunk, if it has any ticks.
    pub(crate) fn seal(&mut self) -> Option<Sealed> {
        let mut open = locked(&self.open);
        let (records, state) = (open.records().to_vec(), open.last_state()?.clone());
        let (first, last) = (records[0].tick, records[records.len() - 1].tick);
        let (sealed, busy) =
            (self.sealer.seal(records, &state), std::mem::take(&mut self.open_timings));
        let timings = Packing::of(move || Frame::pack(Part::Timings(first), &busy));
        let [kept, kept_timings] =
            [&sealed.frame, &timings].map(|frame| Some(Stored::InMemory(frame.clone())));
        self.chunks.push(Chunk { first, last, frame: kept, timings: kept_timings });
        if sealed.snapshot.is_some() || last == Tick(0) {
            self.keyframes.push(Keyframe { tick: last, state: Stored::InMemory(state.clone()) });
        }
        self.spill.tidy(&mut self.chunks, &mut self.keyframes);
        let weight = open.changes() + sealed.records.len() * Backlog::TICK;
        let (mut stretch, mut uncached) = (std::mem::take(&mut *open), None);
        if stretch.changes() > CACHED_CHANGES {
            // The present is always at hand.
            uncached = Some(std::mem::take(&mut stretch));
            stretch.push(Entry { record: sealed.records[sealed.records.len() - 1].clone(), state });
        }
        let (frame, evicted) = (sealed.frame.clone(), self.remember(stretch));
        self.chores.add(move || {
            _ = frame.frame();
            drop((uncached, evicted));
        });
        self.backlog.add(sealed.frame.clone(), weight);
        let runs = self.inherited.iter().filter(|run| *run.end() >= first);
        let inherited = runs.map(|run| [first.max(*run.start()), *run.end()]).collect();
        Some(Sealed { timings: Some(timings), inherited, ..sealed })
    }

    /// Takes back all after the last chunk that ends at or before a tick, and gives that chunk's last tick.
    pub(crate) fn truncate(&mut self, tick: Tick) -> Result<Entry, RecordError> {
        let kept = self.chunks.partition_point(|chunk| chunk.last <= tick);
        let last = self.chunks[..kept].last().ok_or(RecordError::NoSuchTick(tick))?.last;
        let entry = self.at(last)?;
        self.chunks.truncate(kept);
        self.keyframes.retain(|key| key.tick <= last);
        self.lineage.forget_from(Tick(last.0 + 1));
        [&mut self.marks, &mut self.moments]
            .into_iter()
            .for_each(|all| all.retain(|it| it.tick <= last));
        self.inherited.retain(|run| *run.start() <= last);
        self.inherited.iter_mut().for_each(|run| *run = *run.start()..=last.min(*run.end()));
        locked(&self.cache).retain(|stretch| stretch.records().iter().all(|it| it.tick <= last));
        (self.open, self.open_timings, self.spill) = Default::default();
        self.sealer = Sealer::new(Tick::RATE as usize);
        Ok(entry)
    }

    /// Reads from the open or cached stretch that has a tick, if one does, given its index there.
    fn in_memory<T>(
        &self,
        tick: Tick,
        read: impl FnOnce(&mut Stretch, usize) -> Option<T>,
    ) -> Option<T> {
        let mut open = locked(&self.open);
        if let Some(index) = open.index_of(tick) {
            return read(&mut open, index);
        }
        let mut cache = locked(&self.cache);
        let (found, index) = cache
            .iter()
            .enumerate()
            .find_map(|(found, stretch)| Some((found, stretch.index_of(tick)?)))?;
        cache.make_contiguous()[..=found].rotate_right(1);
        read(&mut cache[0], index)
    }

    /// Gives the one that this has pushed out.
    fn remember(&self, stretch: Stretch) -> Option<Stretch> {
        let mut cache = locked(&self.cache);
        cache.push_front(stretch);
        (cache.len() > CACHED_CHUNKS).then(|| cache.pop_back())?
    }

    fn decode(&self, index: usize, wanted: Tick) -> Result<Stretch, RecordError> {
        let chunk = self.chunks.get(index).ok_or(RecordError::NoSuchTick(wanted))?;
        let (mut state, mut stretch) = (self.state_before(index)?, Stretch::default());
        locked(&self.cache).retain(|cached| !cached.is_large());
        chunk.replay(&mut state, Depth::Whole, |record, state| {
            stretch.push_decoded(Entry { record: Arc::new(record), state: state.clone() });
        })?;
        Ok(stretch)
    }

    fn state_before(&self, index: usize) -> Result<State, RecordError> {
        let Some(tick) = index.checked_sub(1).map(|previous| self.chunks[previous].last) else {
            return Ok(State::empty(&self.schema));
        };
        if let Some(entry) = self.in_memory(tick, |stretch, _| stretch.entry(tick)) {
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

fn frame_named(name: &str) -> Option<WorldTick> {
    let (word, number) = name.split_once([':', ' '])?;
    number.trim().parse().ok().filter(|_| word.eq_ignore_ascii_case("frame")).map(WorldTick)
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
