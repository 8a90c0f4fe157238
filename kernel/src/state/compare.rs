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
    /// recordings from different versions can be compared on what they share, unless they are
    /// [inferred](crate::TableSchema::inferred).
    pub fn differences(&self, other: &Self, up_to: Kind) -> Vec<Difference> {
        let mut differences = Vec::new();
        self.unequal_tables(other, up_to, |a, b| differences.extend(Difference::between(a, b)));
        differences
    }

    /// Shows `visit` each two tables that have [differences](Self::differences).
    pub fn unequal_tables(&self, other: &Self, up_to: Kind, mut visit: impl FnMut(&Table, &Table)) {
        let (own, others) = (&self.tables.labels, &other.tables.labels);
        for (id, ours) in self.tables().filter(|(id, _)| own.kinds[id.index()] <= up_to) {
            // This runs for every tick of a diff, and mostly both have the same tables.
            let in_place =
                other.table(id).filter(|_| others.keys[id.index()] == own.keys[id.index()]);
            match in_place.or_else(|| other.counterpart(ours.schema())) {
                Some(theirs) if ours.hash() != theirs.hash() => visit(ours, theirs),
                None if ours.schema().inferred => visit(ours, &ours.emptied()),
                _ => {}
            }
        }
        for (_, theirs) in other.tables().filter(|(_, table)| table.schema().inferred) {
            if self.counterpart(theirs.schema()).is_none() {
                visit(&theirs.emptied(), theirs);
            }
        }
    }
}
