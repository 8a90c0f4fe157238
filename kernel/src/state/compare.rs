//! How two states differ.

use super::State;
use crate::{Change, Difference, Kind, Table};

impl State {
    /// The changes that turn this state into another of the same schema.
    pub fn changes_to(&self, other: &Self) -> Vec<Change> {
        let mut changes = Vec::new();
        for ((table, ours), (_, theirs)) in self.tables().zip(other.tables()) {
            ours.edits_to(theirs, |row, edit| {
                changes.push(Change { table, row, edit, cause: None })
            });
        }
        changes
    }

    /// Every field that differs between two states, in tables of kinds up to `up_to`.
    ///
    /// Tables and fields are matched by name. Those that only one side has are left out, so that
    /// recordings from different versions can be compared on what they share.
    pub fn differences(&self, other: &Self, up_to: Kind) -> Vec<Difference> {
        self.differences_with(other, up_to, Difference::between)
    }

    /// The [differences](Self::differences) when rows that have a `name` are matched by that, whatever their ids.
    pub fn differences_by_name(&self, other: &Self, up_to: Kind) -> Vec<Difference> {
        self.differences_with(other, up_to, Difference::by_name)
    }

    fn differences_with(
        &self,
        other: &Self,
        up_to: Kind,
        between: fn(&Table, &Table) -> Vec<Difference>,
    ) -> Vec<Difference> {
        let mut differences = Vec::new();
        for (id, ours) in self.tables().filter(|(_, table)| table.schema().kind <= up_to) {
            // This runs for every tick of a diff, and mostly both have the same tables.
            let in_place =
                other.table(id).filter(|_| other.keys[id.index()] == self.keys[id.index()]);
            let Some(theirs) = in_place.or_else(|| other.counterpart(ours.schema())) else {
                continue;
            };
            if ours.hash() != theirs.hash() {
                differences.extend(between(ours, theirs));
            }
        }
        differences
    }
}
