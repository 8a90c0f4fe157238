//! Every table at one moment.

mod compare;
mod conform;
mod shelves;

use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::{
    Change, ChangeError, Edit, Kind, Row, RowId, Rows, Schema, Table, TableId, TableSchema, Value,
};
use shelves::{Shelves, extended, key};

/// A hash of the world's tables. Equal worlds have equal hashes, however they came about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateHash(pub u64);

impl fmt::Display for StateHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for StateHash {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Every table at one moment. Cloning one copies a pointer.
#[derive(Clone, Debug)]
pub struct State {
    tables: Arc<Shelves>,
    /// How many of them can be read. Tables are sorted by kind, so this hides the later kinds.
    visible: usize,
}

impl State {
    /// The tables of a schema, with no rows.
    pub fn empty(schema: &Schema) -> Self {
        Self::of(schema.tables.iter().map(|table| Table::new(table.clone())))
    }

    fn of(tables: impl Iterator<Item = Table>) -> Self {
        let tables = Arc::new(Shelves::of(tables));
        Self { visible: tables.labels.keys.len(), tables }
    }

    /// The rows of `R`'s table.
    pub fn rows<R: Row>(&self) -> Rows<'_, R> {
        Rows::new(self.id_of_rows::<R>().map(|id| self.tables.get(id.index())))
    }

    /// One row of `R`'s table.
    pub fn get<R: Row>(&self, id: RowId) -> Option<R> {
        self.rows::<R>().get(id)
    }

    /// Every table, in the schema's order.
    pub fn tables(&self) -> impl Iterator<Item = (TableId, &Table)> {
        (0..=u16::MAX).map(TableId).zip(self.tables.iter().take(self.visible))
    }

    /// One table.
    #[inline]
    pub fn table(&self, id: TableId) -> Option<&Table> {
        (id.index() < self.visible).then(|| self.tables.get(id.index()))
    }

    /// The hash of the world's tables.
    pub fn hash(&self) -> StateHash {
        let world = self
            .tables
            .iter()
            .zip(&self.tables.labels.kinds)
            .filter(|(_, kind)| **kind == Kind::World);
        StateHash(world.map(|(table, _)| table.hash()).fold(0, u64::wrapping_add))
    }

    /// The most memory that its tables can take.
    pub fn size_bytes(&self) -> usize {
        self.tables.iter().map(|table| table.size_bytes()).sum()
    }

    /// Adds or replaces a row, in this copy alone. It is for states that are only shown, such as a prediction.
    pub fn put<R: Row>(&mut self, id: RowId, row: &R) {
        if let Some(table) = self.id_of_rows::<R>() {
            self.table_mut(table).insert(id, row.to_cells());
        }
    }

    /// Removes a row, from this copy alone.
    pub fn remove<R: Row>(&mut self, id: RowId) {
        if let Some(table) = self.id_of_rows::<R>() {
            self.table_mut(table).remove(id);
        }
    }

    /// This state, with the local tables of another of the same schema.
    pub fn with_local(&self, other: &Self) -> Self {
        let mut state = self.clone();
        state.adopt(other, |table| table.kind == Kind::Local);
        state
    }

    /// Replays a recorded change.
    pub fn apply(&mut self, change: &Change) -> Result<(), ChangeError> {
        let misfit = || ChangeError { table: change.table, row: change.row };
        let schema = self.table(change.table).ok_or_else(misfit)?.schema();
        let (fields, may_have_grown) = (schema.fields.len(), schema.inferred);
        let table = self.table_mut(change.table);
        let fits = match &change.edit {
            Edit::Insert(cells) if cells.len() < fields && may_have_grown => {
                let unset = std::iter::repeat_n(Value::None, fields - cells.len());
                table.insert(change.row, cells.iter().cloned().chain(unset).collect());
                true
            }
            Edit::Insert(cells) if cells.len() != fields => false,
            Edit::Insert(cells) => {
                table.insert(change.row, cells.clone());
                true
            }
            Edit::Set { field, value } => table.set(change.row, [(*field, value)]).is_some(),
            Edit::Remove => table.remove(change.row).is_some(),
        };
        if fits { Ok(()) } else { Err(misfit()) }
    }

    pub(crate) fn housed(&self, world: &str, name: &str) -> Option<(TableId, &Table)> {
        let id = self.id_of_key(if world.is_empty() {
            key(name)
        } else {
            extended(extended(key(world), "/"), name)
        })?;
        Some((id, self.tables.get(id.index())))
    }

    /// The table that has the path of one in another schema.
    pub fn counterpart(&self, wanted: &TableSchema) -> Option<&Table> {
        self.housed(&wanted.world, &wanted.name).map(|(_, table)| table)
    }

    pub(crate) fn id_of(&self, name: &str) -> Option<TableId> {
        self.id_of_key(key(name))
    }

    pub(crate) fn id_of_rows<R: Row>(&self) -> Option<TableId> {
        self.id_of_key(const { key(R::TABLE) })
    }

    #[inline]
    fn id_of_key(&self, wanted: u64) -> Option<TableId> {
        self.tables.labels.keys[..self.visible]
            .iter()
            .position(|&key| key == wanted)
            .map(|index| TableId(index as u16))
    }

    pub(crate) fn table_mut(&mut self, id: TableId) -> &mut Table {
        Arc::make_mut(&mut self.tables).get_mut(id.index())
    }

    /// What a service of this kind may read.
    pub(crate) fn seen_by(&self, kind: Kind) -> Self {
        let visible = self.tables.labels.kinds.partition_point(|&own| own <= kind);
        Self { visible, ..self.clone() }
    }

    /// Becomes a copy of itself that has been written to, though that may see fewer tables.
    pub(crate) fn succeed(&mut self, copy: Self) {
        self.tables = copy.tables;
    }

    /// Takes over `other`'s version of the tables that `wanted` picks.
    pub(crate) fn adopt(&mut self, other: &Self, wanted: impl Fn(&TableSchema) -> bool) {
        for (index, table) in self.tables.unshared(&other.tables) {
            if wanted(table.schema()) {
                *Arc::make_mut(&mut self.tables).place(index) = table.clone();
            }
        }
    }
}
