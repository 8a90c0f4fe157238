//! What a condition is tested on.

use std::cell::OnceCell;
use std::sync::Arc;

use tintype_kernel::{MessageRecord, Schema, State, Tick, TickRecord};

use crate::Timeline;
use crate::path::about;

/// The tables after a tick, and perhaps how they came about. A `&State` is one with no past, in which
/// `changed`, `previous` and `sent` never hold.
pub struct Scene<'a> {
    pub(super) state: &'a State,
    past: Option<(&'a Timeline, Tick)>,
    schema: Option<&'a Schema>,
    before: OnceCell<Option<State>>,
    record: OnceCell<Option<Arc<TickRecord>>>,
}

impl<'a> From<&'a State> for Scene<'a> {
    fn from(state: &'a State) -> Self {
        Self { state, past: None, schema: None, before: OnceCell::new(), record: OnceCell::new() }
    }
}

impl<'a> Scene<'a> {
    /// One of a timeline's ticks, given its state. The rest is read only if a condition asks for it.
    pub fn at(timeline: &'a Timeline, tick: Tick, state: &'a State) -> Self {
        Self { past: Some((timeline, tick)), ..state.into() }
    }

    /// A timeline's last tick.
    pub fn at_end(timeline: &'a Timeline, state: &'a State) -> Self {
        Self::at(timeline, timeline.last(), state)
    }

    /// Says that its state has been [conformed](State::conformed) to another schema than the timeline's.
    #[must_use]
    pub fn under(self, schema: &'a Schema) -> Self {
        Self { schema: Some(schema), ..self }
    }

    /// Tick 0 is its own past, so nothing has changed in it.
    pub(super) fn before(&self) -> Option<&State> {
        let read = || {
            let (timeline, tick) = self.past?;
            let state = timeline.at(Tick(tick.0.saturating_sub(1))).ok()?.state;
            Some(self.schema.map_or_else(|| state.clone(), |schema| state.conformed(schema)))
        };
        self.before.get_or_init(read).as_ref()
    }

    pub(super) fn about(&self, message: &MessageRecord) -> String {
        let schema = self.past.map(|(timeline, _)| timeline.schema());
        schema.map(|schema| about(message, schema, &[self.state])).unwrap_or_default()
    }

    pub(super) fn messages(&self) -> Option<&[MessageRecord]> {
        let read = || self.past.and_then(|(timeline, tick)| timeline.record(tick).ok());
        self.record.get_or_init(read).as_ref().map(|record| &record.messages[..])
    }
}
