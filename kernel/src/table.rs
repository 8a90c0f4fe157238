//! Ordered rows with a hash that follows every write.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use imbl::OrdMap;
use imbl::ordmap::DiffItem;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{Cells, Edit, RowId, TableSchema, Text, Value};

/// One table at one moment. Clones share their rows, so keeping an old one costs only what has
/// changed since.
#[derive(Clone, Debug)]
pub struct Table {
    layout: Arc<Layout>,
    rows: OrdMap<RowId, Cells>,
    /// The wrapping sum of every cell's hash, which a write can update without reading the rest.
    hash: u64,
    size_bytes: usize,
    /// What [`Self::find`] has answered. Versions share it for as long as they have the same rows and texts.
    found: Arc<Mutex<Answers>>,
}

type Answers = BTreeMap<usize, BTreeMap<Text, Option<RowId>>>;

/// What a row takes beside its cells.
const ROW_BYTES: usize = 64;

#[derive(Debug)]
struct Layout {
    schema: Arc<TableSchema>,
    /// From its path.
    seed: u64,
    /// One for each field, from its full name: the hash does not depend on the fields' order.
    seeds: Vec<u64>,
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
        Self::empty(Arc::new(Layout { seed: table_seed, seeds: seeds.collect(), schema }))
    }

    fn empty(layout: Arc<Layout>) -> Self {
        Self { layout, rows: OrdMap::new(), hash: 0, size_bytes: 0, found: Arc::default() }
    }

    /// One of the same fields, with no rows.
    pub fn emptied(&self) -> Self {
        Self::empty(self.layout.clone())
    }

    /// The table's name and fields.
    #[inline]
    pub fn schema(&self) -> &TableSchema {
        &self.layout.schema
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
        match &self.get(id)?[self.schema().name_field()?] {
            Value::Text(name) => Some(name),
            _ => None,
        }
    }

    /// The hash of its rows.
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// The most memory that its rows can take.
    pub fn size_bytes(&self) -> usize {
        self.size_bytes
    }

    /// The first row that has some text in a field. Asking again is quick, until a row or a text changes.
    pub fn find(&self, field: usize, text: &str) -> Option<RowId> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let answers = found.entry(field).or_default();
        answers.get(text).copied().unwrap_or_else(|| {
            let has_it =
                |cells: &Cells| matches!(cells.get(field), Some(Value::Text(it)) if **it == *text);
            let row = self.iter().find(|(_, cells)| has_it(cells)).map(|(id, _)| id);
            *answers.entry(text.into()).or_insert(row)
        })
    }

    pub(crate) fn insert(&mut self, id: RowId, cells: Cells) {
        self.hash = self.hash.wrapping_add(self.layout.row_hash(id, &cells));
        self.size_bytes += ROW_BYTES + Value::bytes_of(cells.iter());
        let old = self.rows.insert(id, cells);
        self.account_for_removal(id, old.as_ref());
    }

    pub(crate) fn remove(&mut self, id: RowId) -> Option<Cells> {
        let old = self.rows.remove(&id);
        self.account_for_removal(id, old.as_ref());
        old
    }

    fn account_for_removal(&mut self, id: RowId, old: Option<&Cells>) {
        self.found = Arc::default();
        if let Some(old) = old {
            self.hash = self.hash.wrapping_sub(self.layout.row_hash(id, old));
            self.size_bytes -= ROW_BYTES + Value::bytes_of(old.iter());
        }
    }

    /// Gives the row's new cells, unless it or one of the fields does not exist.
    pub(crate) fn set<'a>(
        &mut self,
        id: RowId,
        fields: impl IntoIterator<Item = (u16, &'a Value)>,
    ) -> Option<&Cells> {
        let row = self.rows.get_mut(&id)?;
        let cells = Arc::make_mut(row);
        for (field, new) in fields {
            let old = std::mem::replace(cells.get_mut(usize::from(field))?, new.clone());
            let [added, gone] = self.layout.cell_hashes(id, field.into(), [new, &old]);
            self.hash = self.hash.wrapping_add(added).wrapping_sub(gone);
            self.size_bytes = self.size_bytes + new.held_bytes() - old.held_bytes();
            if matches!((new, &old), (Value::Text(_), _) | (_, Value::Text(_))) {
                self.found = Arc::default();
            }
        }
        Some(row)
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
        let (own, mut table) = (self.schema(), Self::new(schema.clone()));
        if own.has_fields_of(schema) && own.world == schema.world {
            return Self { layout: table.layout, ..self.clone() };
        }
        let conform = schema.conforming(&own.field_names());
        self.iter().for_each(|(id, cells)| table.insert(id, conform(cells)));
        table
    }
}

impl Layout {
    fn row_hash(&self, id: RowId, cells: &[Value]) -> u64 {
        let cells = cells.iter().take(self.seeds.len()).enumerate();
        let hashes = cells.flat_map(|(field, value)| self.cell_hashes(id, field, [value]));
        // An inferred row may have nothing set.
        let presence =
            self.schema.inferred.then(|| xxh3_64_with_seed(&id.0.to_le_bytes(), self.seed));
        hashes.fold(presence.unwrap_or(0), u64::wrapping_add)
    }

    /// What one cell adds to the hash, for each of some values.
    fn cell_hashes<const N: usize>(
        &self,
        id: RowId,
        field: usize,
        values: [&Value; N],
    ) -> [u64; N] {
        let seed = xxh3_64_with_seed(&id.0.to_le_bytes(), self.seeds[field]);
        values.map(|value| match value {
            Value::None if self.schema.inferred => 0,
            _ => value.hash_with(seed),
        })
    }
}
