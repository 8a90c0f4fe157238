//! Ordered rows with a hash that follows every write.

use std::sync::Arc;

use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Cells, Edit, FieldSet, RowId, TableSchema, Value};

/// One table at one moment. Clones share their rows, so keeping an old one costs only what has
/// changed since.
#[derive(Clone, Debug)]
pub struct Table {
    schema: Arc<TableSchema>,
    /// From its path.
    seed: u64,
    /// One for each field, from its full name: the hash does not depend on the fields' order.
    seeds: Arc<[u64]>,
    rows: OrdMap<RowId, Cells>,
    /// The wrapping sum of every cell's hash, which a write can update without reading the rest.
    hash: u64,
}

/// A row that two versions of a table disagree on.
pub(crate) struct RowPair<'a> {
    pub id: RowId,
    pub ours: Option<&'a Cells>,
    pub theirs: Option<&'a Cells>,
}

impl Table {
    pub(crate) fn new(schema: Arc<TableSchema>) -> Self {
        let table_seed = xxh3_64_with_seed(schema.path().as_bytes(), 0);
        let seeds = schema.fields.iter().map(|f| xxh3_64_with_seed(f.name.as_bytes(), table_seed));
        Self { seed: table_seed, seeds: seeds.collect(), schema, rows: OrdMap::new(), hash: 0 }
    }

    /// One of the same fields, with no rows.
    pub fn emptied(&self) -> Self {
        Self { rows: OrdMap::new(), hash: 0, ..self.clone() }
    }

    /// The table's name and fields.
    #[inline]
    pub fn schema(&self) -> &TableSchema {
        &self.schema
    }

    /// One row's cells.
    pub fn get(&self, id: RowId) -> Option<&Cells> {
        self.rows.get(&id)
    }

    /// Every row, by rising id.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (RowId, &Cells)> {
        self.rows.iter().map(|(id, cells)| (*id, cells))
    }

    /// How many rows there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// Whether there are no rows.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// What a row is called, if [anything](TableSchema::name_field).
    pub fn row_name(&self, id: RowId) -> Option<&str> {
        match &self.get(id)?[self.schema.name_field()?] {
            Value::Text(name) => Some(name),
            _ => None,
        }
    }

    /// The hash of its rows.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    pub(crate) fn insert(&mut self, id: RowId, cells: Cells) {
        self.hash = self.hash.wrapping_add(self.row_hash(id, &cells));
        if let Some(old) = self.rows.insert(id, cells) {
            self.hash = self.hash.wrapping_sub(self.row_hash(id, &old));
        }
    }

    pub(crate) fn remove(&mut self, id: RowId) -> Option<Cells> {
        let old = self.rows.remove(&id)?;
        self.hash = self.hash.wrapping_sub(self.row_hash(id, &old));
        Some(old)
    }

    /// Returns whether that row and field exist.
    pub(crate) fn set(&mut self, id: RowId, field: u16, value: Value) -> bool {
        let field = usize::from(field);
        let (Some(&seed), Some(cells)) = (self.seeds.get(field), self.rows.get_mut(&id)) else {
            return false;
        };
        let added = cell_hash(&self.schema, seed, id, &value);
        let old = std::mem::replace(&mut Arc::make_mut(cells)[field], value);
        let gone = cell_hash(&self.schema, seed, id, &old);
        self.hash = self.hash.wrapping_add(added).wrapping_sub(gone);
        true
    }

    /// Replaces the cells of a row that exists, which differ from these in just those `fields`.
    pub(crate) fn replace(&mut self, id: RowId, cells: Cells, fields: FieldSet) {
        let Some(old) = self.rows.get_mut(&id) else { return };
        for field in fields.indices() {
            let [added, gone] = [&cells, &*old]
                .map(|cells| cell_hash(&self.schema, self.seeds[field], id, &cells[field]));
            self.hash = self.hash.wrapping_add(added).wrapping_sub(gone);
        }
        *old = cells;
    }

    /// The rows that differ, by rising id. Parts that the two share in memory are not visited.
    pub(crate) fn pairs<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = RowPair<'a>> {
        self.rows.diff(&other.rows).map(|item| match item {
            DiffItem::Add(&id, theirs) => RowPair { id, ours: None, theirs: Some(theirs) },
            DiffItem::Remove(&id, ours) => RowPair { id, ours: Some(ours), theirs: None },
            DiffItem::Update { old: (&id, ours), new: (_, theirs) } => {
                RowPair { id, ours: Some(ours), theirs: Some(theirs) }
            }
        })
    }

    /// Gives `push` the edits that turn it into another table of the same fields.
    pub(crate) fn edits_to(&self, other: &Self, mut push: impl FnMut(RowId, Edit)) {
        for RowPair { id, ours, theirs } in self.pairs(other) {
            match (ours, theirs) {
                (_, None) => push(id, Edit::Remove),
                (None, Some(cells)) => push(id, Edit::Insert(cells.clone())),
                (Some(old), Some(new)) => Edit::between(old, new).for_each(|edit| push(id, edit)),
            }
        }
    }

    /// These rows under another schema, matching fields by name.
    pub(crate) fn conformed(&self, schema: &Arc<TableSchema>) -> Self {
        if self.schema.has_fields_of(schema) && self.schema.world == schema.world {
            return Self { schema: schema.clone(), ..self.clone() };
        }
        let (mut table, conform) =
            (Self::new(schema.clone()), schema.conforming(&self.schema.field_names()));
        self.iter().for_each(|(id, cells)| table.insert(id, conform(cells)));
        table
    }

    fn row_hash(&self, id: RowId, cells: &[Value]) -> u64 {
        let cells = self.seeds.iter().zip(cells);
        let hashes = cells.map(|(&seed, value)| cell_hash(&self.schema, seed, id, value));
        // An inferred row may have nothing set.
        let presence =
            self.schema.inferred.then(|| xxh3_64_with_seed(&id.0.to_le_bytes(), self.seed));
        hashes.fold(presence.unwrap_or(0), u64::wrapping_add)
    }
}

fn cell_hash(table: &TableSchema, field_seed: u64, id: RowId, value: &Value) -> u64 {
    match value {
        Value::None if table.inferred => 0,
        _ => value.hash_with(xxh3_64_with_seed(&id.0.to_le_bytes(), field_seed)),
    }
}
