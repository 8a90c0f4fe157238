//! Consecutive ticks in memory, with the states after them.
//!
//! A state costs a copy of each row that its tick wrote. With a thousand bodies awake that is a
//! megabyte a tick, and touching so much fresh memory takes a third as long as their physics. So
//! the state after a heavy tick is dropped when the next comes, and made again if it is asked for.

use std::sync::Arc;

use tintype_kernel::{State, Tick, TickRecord};

use crate::memory;

/// A tick with more changes than this is heavy.
const LIGHT_CHANGES: usize = 256;

/// A stretch whose states could take more than this keeps only its first, its last, and the one last asked for.
const ALL_STATES_BYTES: usize = 256 << 20;

/// One tick, and the tables after it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// What happened.
    pub record: Arc<TickRecord>,
    /// What it led to.
    pub state: State,
}

#[derive(Default)]
pub(crate) struct Stretch {
    records: Vec<Arc<TickRecord>>,
    /// One for each record. The first and the last are always there.
    states: Vec<Option<State>>,
    changes: usize,
    /// The most that keeping all its states could take, if it has been decoded.
    bytes: usize,
}

impl Stretch {
    pub(crate) fn records(&self) -> &[Arc<TickRecord>] {
        &self.records
    }

    /// How many its ticks have in all.
    pub(crate) fn changes(&self) -> usize {
        self.changes
    }

    /// Whether it takes too much memory to be kept beside others.
    pub(crate) fn is_large(&self) -> bool {
        self.bytes + self.last_state().map_or(0, State::size_bytes) > ALL_STATES_BYTES
    }

    pub(crate) fn last_state(&self) -> Option<&State> {
        self.states.last()?.as_ref()
    }

    pub(crate) fn index_of(&self, tick: Tick) -> Option<usize> {
        let index = usize::try_from(tick.0.checked_sub(self.records.first()?.tick.0)?).ok()?;
        (index < self.records.len()).then_some(index)
    }

    /// Adds a tick that has just been run, and forgets the state before it if that was dear.
    pub(crate) fn push(&mut self, entry: Entry) {
        let was_heavy = self.records.last().is_some_and(|it| it.changes.len() > LIGHT_CHANGES);
        self.append(entry, was_heavy);
    }

    /// Adds a tick that has been decoded, and forgets nothing while there is room.
    pub(crate) fn push_decoded(&mut self, entry: Entry) {
        let changes = entry.record.changes.iter().map(|change| memory::cost(change, &entry.state));
        self.bytes += changes.sum::<usize>() + entry.state.tables().count() * size_of::<usize>();
        self.append(entry, self.bytes > ALL_STATES_BYTES);
    }

    fn append(&mut self, Entry { record, state }: Entry, forgets: bool) {
        if let ([_, .., last], true) = (&mut self.states[..], forgets) {
            *last = None;
        }
        self.changes += record.changes.len();
        self.records.push(record);
        self.states.push(Some(state));
    }

    /// The states that are made on the way are kept, since a rewind asks for them next.
    pub(crate) fn entry(&mut self, tick: Tick) -> Option<Entry> {
        let index = self.index_of(tick)?;
        let known = self.states[..=index].iter().rposition(Option::is_some)?;
        let (mut state, has_room) = (self.states[known].clone()?, self.bytes <= ALL_STATES_BYTES);
        if !has_room && known < index {
            let last = self.states.len() - 1;
            self.states[1..last].fill(None);
        }
        for next in known + 1..=index {
            self.records[next].changes.iter().try_for_each(|change| state.apply(change)).ok()?;
            self.states[next] = (has_room || next == index).then(|| state.clone());
        }
        Some(Entry { record: self.records[index].clone(), state })
    }
}
