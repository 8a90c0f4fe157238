//! Conditions that a level has written, tested while it is played.

use std::collections::BTreeMap;
use std::sync::Arc;

use tintype_kernel::{Schema, State, Text};
use tintype_replay::Condition;

/// A cache. A condition that names what this world lacks, as an inner world may, never holds.
#[derive(Default)]
pub struct Conditions(BTreeMap<Text, Option<Condition>>);

impl Conditions {
    /// Whether one holds in a state.
    pub fn holds(&mut self, text: &Text, state: &State) -> bool {
        let parse = || {
            let mut schema = Schema::default();
            schema.tables.extend(state.tables().map(|(_, table)| Arc::new(table.schema().clone())));
            Condition::parse_for_play(text, &schema).ok()
        };
        self.0
            .entry(text.clone())
            .or_insert_with(parse)
            .as_ref()
            .is_some_and(|condition| condition.holds(state))
    }
}
