//! Three views of a write: as the record keeps it, as a subscriber hears of it, and as two states
//! disagree.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;

use crate::table::RowPair;
use crate::{
    Cells, Column, Edit, Field, FieldSet, MessageId, Row, RowId, ServiceId, Table, TableId,
    TableSchema, Text, Value,
};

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

/// A field on which two states disagree. A row that only one has differs in its `id`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The table's [path](crate::TableSchema::path).
    pub table: String,
    /// The row's id.
    pub row: RowId,
    /// The row's name, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    /// The field's name.
    pub field: Text,
    /// The value in the first state.
    pub a: Value,
    /// The value in the second state.
    pub b: Value,
    /// The service that owns the table, in the first state's schema.
    #[serde(skip)]
    pub owner: ServiceId,
}

impl Difference {
    /// What a table's rows hold that its counterpart in another schema, if it has one, has no place for.
    pub fn left_over(table: &Table, counterpart: Option<&TableSchema>) -> Vec<Self> {
        let schema = table.schema();
        let Some(counterpart) = counterpart else {
            return Self::between(table, &Table::new(schema.clone().into()));
        };
        let mut found = Vec::new();
        for (row, cells) in table.iter() {
            let gone = schema.fields.iter().zip(cells.iter());
            let gone = gone.filter(|(field, _)| counterpart.field_index(&field.name).is_none());
            found.extend(gone.map(|(field, value)| Self {
                table: schema.path(),
                row,
                name: table.row_name(row).map(Text::from),
                field: field.name.clone(),
                a: value.clone(),
                b: Value::None,
                owner: schema.owner,
            }));
        }
        found
    }

    pub(crate) fn between(a: &Table, b: &Table) -> Vec<Self> {
        Self::in_pairs(a, b, a.pairs(b))
    }

    pub(crate) fn by_name(a: &Table, b: &Table) -> Vec<Self> {
        fn key(table: &Table, id: RowId) -> Result<&str, RowId> {
            table.row_name(id).ok_or(id)
        }
        let mut unmatched =
            BTreeMap::from_iter(b.iter().map(|(id, cells)| (key(b, id), (id, cells))));
        let theirs = a.iter().map(|(id, ours)| RowPair {
            id,
            ours: Some(ours),
            theirs: unmatched.remove(&key(a, id)).map(|(_, cells)| cells),
        });
        let mut pairs = Vec::from_iter(theirs);
        pairs.extend(unmatched.into_values().map(|(id, cells)| RowPair {
            id,
            ours: None,
            theirs: Some(cells),
        }));
        Self::in_pairs(a, b, pairs.into_iter())
    }

    fn in_pairs<'a>(a: &Table, b: &Table, pairs: impl Iterator<Item = RowPair<'a>>) -> Vec<Self> {
        let schema = a.schema();
        let mut found = Vec::new();
        let compare = |RowPair { id, ours, theirs }| {
            let name = if ours.is_some() { a } else { b }.row_name(id);
            let mut push = |field: Text, a, b| {
                let (table, name) = (schema.path(), name.map(Text::from));
                found.push(Self { table, row: id, name, field, a, b, owner: schema.owner });
            };
            let (Some(ours), Some(theirs)) = (ours, theirs) else {
                let id_of = |cells: Option<_>| crate::Field::to_value(&cells.map(|_| id));
                return push("id".into(), id_of(ours), id_of(theirs));
            };
            for (field, value) in schema.fields.iter().zip(ours.iter()) {
                let other = b.schema().field_index(&field.name).map(|i| &theirs[i]);
                if let Some(other) = other.filter(|other| *other != value) {
                    push(field.name.clone(), value.clone(), other.clone());
                }
            }
        };
        pairs.for_each(compare);
        found
    }
}

impl Difference {
    /// As `objects[crate].position`.
    pub fn path(&self) -> String {
        let row = self.name.as_deref().map_or_else(|| self.row.to_string(), str::to_owned);
        format!("{}[{row}].{}", self.table, self.field)
    }
}

/// As `objects[crate].position: [0, 1, 0] against [0, 2, 0]`, safe to print on a terminal.
impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {} against {}", self.path().escape_debug(), self.a, self.b)
    }
}
