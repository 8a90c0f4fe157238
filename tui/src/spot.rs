//! The place whose writes a search or a track looks for.

use tintype_kernel::{Change, Edit, RowId, TableId};

/// A field, or a whole row, as one recording's changes name it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Spot {
    pub table: TableId,
    pub row: RowId,
    pub field: Option<usize>,
}

impl Spot {
    pub(crate) fn is_touched_by(self, change: &Change) -> bool {
        (change.table, change.row) == (self.table, self.row)
            && match (&change.edit, self.field) {
                (Edit::Set { field, .. }, Some(wanted)) => usize::from(*field) == wanted,
                _ => true,
            }
    }
}
