//! The three things that can happen to a row.

use crate::{Cells, Value};

/// What a [`Change`](crate::Change) does to its row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Adds the row.
    Insert(Cells),
    /// Changes one field.
    Set {
        /// The field's index.
        field: u16,
        /// Its new value.
        value: Value,
    },
    /// Removes the row.
    Remove,
}

impl Edit {
    /// The values that it writes.
    pub fn values(&self) -> &[Value] {
        match self {
            Self::Insert(cells) => cells,
            Self::Set { value, .. } => std::slice::from_ref(value),
            Self::Remove => &[],
        }
    }

    pub(crate) fn assignment(&self) -> Option<(u16, &Value)> {
        if let Self::Set { field, value } = self { Some((*field, value)) } else { None }
    }

    pub(crate) fn between<'a>(old: &'a [Value], new: &'a [Value]) -> impl Iterator<Item = Self> {
        let differing = old.iter().zip(new).zip(0..=u16::MAX).filter(|((old, new), _)| old != new);
        differing.map(|((_, new), field)| Self::Set { field, value: new.clone() })
    }
}
