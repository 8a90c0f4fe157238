//! Two views of a write: as the record keeps it, and as a subscriber hears of it.

use std::marker::PhantomData;

use crate::table::RowPair;
use crate::{Cells, Column, Edit, Field, FieldSet, MessageId, Row, RowId, Spot, TableId, Value};

/// One write that changed something.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The table written.
    pub table: TableId,
    /// The row written.
    pub row: RowId,
    /// What happened to it.
    pub edit: Edit,
    /// The message that was being handled. A rewind's changes have none.
    pub cause: Option<MessageId>,
}

impl Change {
    /// Whether it writes a spot.
    pub fn touches(&self, spot: Spot) -> bool {
        (self.table, self.row) == (spot.table, spot.row)
            && match (&self.edit, spot.field) {
                (Edit::Set { field, .. }, Some(wanted)) => *field == wanted,
                _ => true,
            }
    }
}

/// One row before and after a message was handled.
#[derive(Debug)]
pub(crate) struct RowDelta {
    pub id: RowId,
    pub old: Option<Cells>,
    pub new: Option<Cells>,
    pub dirty: FieldSet,
}

impl RowDelta {
    pub(crate) fn of(RowPair { id, ours, theirs }: RowPair) -> Self {
        let dirty =
            ours.zip(theirs).map_or(FieldSet::ALL, |(old, new)| FieldSet::differing(old, new));
        Self { id, old: ours.cloned(), new: theirs.cloned(), dirty }
    }
}

/// The changes that one message caused in a watched table, in the order written.
pub struct Notice<'a, R> {
    pub(crate) deltas: &'a [RowDelta],
    pub(crate) watched: FieldSet,
    pub(crate) marker: PhantomData<fn() -> R>,
}

impl<'a, R: Row> Notice<'a, R> {
    /// The rows that were added or removed, or whose watched fields changed.
    pub fn iter(&self) -> impl Iterator<Item = RowChange<R>> + use<'a, R> {
        self.read_as(R::from_cells)
    }

    /// One field of those rows, which costs far less than all of a wide one.
    pub fn column<T: Field>(
        &self,
        column: Column<R, T>,
    ) -> impl Iterator<Item = RowChange<T>> + use<'a, R, T> {
        self.read_as(move |cells| column.read(cells))
    }

    fn read_as<T, F: Fn(&[Value]) -> T>(
        &self,
        read: F,
    ) -> impl Iterator<Item = RowChange<T>> + use<'a, R, T, F> {
        let watched = self.watched;
        let typed = move |cells: &Option<Cells>| cells.as_deref().map(&read);
        self.deltas.iter().filter(move |delta| delta.dirty.meets(watched)).map(move |delta| {
            let (old, new) = (typed(&delta.old), typed(&delta.new));
            RowChange { id: delta.id, old, new, dirty: delta.dirty }
        })
    }
}

/// One row of a [`Notice`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RowChange<R> {
    /// The row's id.
    pub id: RowId,
    /// The row as it was, unless it has just been added.
    pub old: Option<R>,
    /// The row as it became, unless it was removed.
    pub new: Option<R>,
    /// The fields that changed; all of them for a row that was added or removed.
    pub dirty: FieldSet,
}
