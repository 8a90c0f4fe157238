//! Naming a field of a row.

use crate::{RowId, TableId};

/// A field, or a whole row, as a record's changes name it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    /// The table.
    pub table: TableId,
    /// The row.
    pub row: RowId,
    /// The field's index; `None` for all of them.
    pub field: Option<u16>,
}

/// A field that a service [went by](crate::Context::because). [`Column::of`](crate::Column::of) makes one.
#[derive(Clone, Copy, Debug)]
pub struct Read {
    pub(crate) table: &'static str,
    pub(crate) row: RowId,
    pub(crate) field: u16,
}
