//! Consecutive ticks in memory, with the states after them.
//!
//! A state costs a copy of each row that its tick wrote. With a thousand bodies awake that is a
//! megabyte a tick, and touching so much fresh memory takes a third as long as their physics. So
//! the state after a heavy tick is dropped when the next comes, and made again if it is asked for.

use std::sync::Arc;

use tintype_kernel::{State, Tick, TickRecord};

/// A tick with more changes than this is heavy.
const LIGHT_CHANGES: usize = 256;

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
}

impl Stretch {
    pub(crate) fn records(&self) -> &[Arc<TickRecord>] {
        &self.records
    }

    /// How many its ticks have in all.
    pub(crate) fn changes(&self) -> usize {
        self.changes
    }

    pub(crate) fn last_state(&self) -> Option<&State> {
        self.states.last()?.as_ref()
    }

    pub(crate) fn index_of(&self, tick: Tick) -> Option<usize> {
        let index = usize::try_from(tick.0.checked_sub(self.records.first()?.tick.0)?).ok()?;
        (index < self.records.len()).then_some(index)
    }

    /// Adds a tick, and forgets the state before it if that was dear.
    pub(crate) fn push(&mut self, entry: Entry) {
        if let ([_, .., record], [.., state]) = (&self.records[..], &mut self.states[..])
            && record.changes.len() > LIGHT_CHANGES
        {
            *state = None;
        }
        self.push_keeping(entry);
    }

    /// Adds a tick, and forgets nothing.
    pub(crate) fn push_keeping(&mut self, Entry { record, state }: Entry) {
        self.changes += record.changes.len();
        self.records.push(record);
        self.states.push(Some(state));
    }

    /// The states that are made on the way are kept, since a rewind asks for them next.
    pub(crate) fn entry(&mut self, tick: Tick) -> Option<Entry> {
        let index = self.index_of(tick)?;
        let known = self.states[..=index].iter().rposition(Option::is_some)?;
        let mut state = self.states[known].clone()?;
        for next in known + 1..=index {
            self.records[next].changes.iter().try_for_each(|change| state.apply(change)).ok()?;
            self.states[next] = Some(state.clone());
        }
        Some(Entry { record: self.records[index].clone(), state })
    }
}
