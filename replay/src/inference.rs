//! Turns a game's own state into tables, and says what has changed in them.
//!
//! A collection that lies within nothing but structs is a table, with a row for each item. All else is
//! in the one row of `state`. Within a row, structs are flattened into fields such as `pos.x`.
//! Tables and fields are added as they first have something in them, and are never taken away.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tintype_kernel::{
    Change, Edit, FieldSchema, FieldType, RowId, Schema, State, Table, TableId, TableSchema, Text,
    Value,
};

use crate::tape::{Node, Shape};

const ROOT: TableId = TableId(0);
/// The table of a state that is itself a collection.
const ITEMS: &str = "items";
/// The field of an item that is not a struct.
pub(crate) const VALUE: &str = "value";
/// The field that is set in an item which is `Some` struct.
const IS_SOME: &str = "$some";

/// The tables as the last state left them.
pub(crate) struct Inference {
    schema: Schema,
    state: State,
    /// For each table, what is known of the paths within its rows. The first is the row itself.
    paths: Vec<Vec<Path>>,
    tables: FxHashMap<String, TableId>,
    /// Whether the schema has changed since that was last asked.
    has_grown: bool,
    is_full: bool,
}

/// A way into a row, such as `pos` or `pos.x`.
#[derive(Default)]
struct Path {
    name: String,
    onward: FxHashMap<Text, usize>,
    /// Where the fields of the last struct here led, in their order. The next has the same, as a rule.
    last_fields: Vec<(Text, usize)>,
    field: Option<usize>,
}

/// A row that is being made.
struct Draft<'a> {
    table: TableId,
    cells: Vec<Value>,
    /// In the root, the collections that have been met, by their tables.
    collections: BTreeMap<TableId, Node<'a>>,
}

/// The row's id for a map's key or an index, and the name that the row needs if that does not say it.
pub(crate) fn row_of_key(key: &Value) -> (RowId, Option<Text>) {
    match *key {
        Value::Int(number @ 0..) => (RowId(number.cast_unsigned()), None),
        Value::Uint(number) => (RowId(number), None),
        // It fits a JSON number.
        _ => (RowId(key.stable_hash() >> 11), Some(key.label().into())),
    }
}

impl Default for Inference {
    fn default() -> Self {
        let schema = Schema::default();
        let (state, paths, tables) = (State::empty(&schema), Vec::new(), FxHashMap::default());
        let mut inference = Self { schema, state, paths, tables, has_grown: false, is_full: false };
        inference.table(TableSchema::ROOT);
        inference
    }
}

impl Inference {
    pub(crate) fn schema(&self) -> &Schema {
        &self.schema
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    pub(crate) fn take_growth(&mut self) -> bool {
        std::mem::take(&mut self.has_grown)
    }

    /// The changes that lead to a state, by table and row. They have yet to be [applied](Self::apply).
    pub(crate) fn changes_to(&mut self, top: Node) -> Result<Vec<Change>, String> {
        let mut root = Draft { table: ROOT, cells: Vec::new(), collections: BTreeMap::new() };
        let (before, mut changes) = (self.state.clone(), Vec::new());
        if let Shape::Collection = top.shape() {
            root.collections.insert(self.table(ITEMS), top);
        } else {
            self.fill_row(&mut root, top);
            let old = before.table(ROOT).and_then(|table| table.get(RowId::ONLY));
            push_edits(&root, RowId::ONLY, old.map(|cells| &cells[..]), &mut changes);
        }
        for table in (1..self.paths.len()).map(|index| TableId(index as u16)) {
            let entries = root.collections.get(&table).map(|node| node.entries());
            self.compare(table, entries.unwrap_or_default(), before.table(table), &mut changes);
        }
        if self.is_full {
            return Err("it would have over 65,535 tables, or fields in one".into());
        }
        let fields = |table: &TableSchema| table.fields.len();
        let known = self.state.tables().map(|(_, table)| fields(table.schema()));
        if !known.eq(self.schema.tables.iter().map(|table| fields(table))) {
            self.state = self.state.conformed(&self.schema);
        }
        Ok(changes)
    }

    pub(crate) fn apply(&mut self, changes: &[Change]) {
        for change in changes {
            self.state.apply(change).expect("the changes were worked out from this state");
        }
    }

    fn compare(
        &mut self,
        table: TableId,
        entries: Vec<(Value, Node)>,
        before: Option<&Table>,
        changes: &mut Vec<Change>,
    ) {
        let mut rows = Vec::from_iter(entries.iter().map(|(key, node)| (row_of_key(key), *node)));
        rows.sort_by_key(|((id, _), _)| *id);
        let mut old = before.into_iter().flat_map(Table::iter).peekable();
        let removal = |(row, _)| Change { table, row, edit: Edit::Remove, cause: None };
        let mut draft = Draft { table, cells: Vec::new(), collections: BTreeMap::new() };
        let mut free = RowId(0);
        for ((id, name), node) in rows {
            // Keys that have one id, as equal ones do, take those after it.
            let id = id.max(free);
            free = RowId(id.0.saturating_add(1));
            draft.cells.fill(Value::None);
            if let Some(name) = name {
                let key = self.step(table, 0, TableSchema::KEY);
                self.set(&mut draft, key, Value::Text(name));
            }
            self.fill_row(&mut draft, node);
            changes.extend(std::iter::from_fn(|| old.next_if(|(row, _)| *row < id)).map(removal));
            let cells = old.next_if(|(row, _)| *row == id).map(|(_, cells)| &cells[..]);
            push_edits(&draft, id, cells, changes);
        }
        changes.extend(old.map(removal));
    }

    fn fill_row<'a>(&mut self, draft: &mut Draft<'a>, node: Node<'a>) {
        match node.shape() {
            Shape::Struct => self.fill(draft, 0, node),
            Shape::Some(inner) if matches!(inner.shape(), Shape::Struct) => {
                self.fill(draft, 0, inner);
                let flag = self.step(draft.table, 0, IS_SOME);
                self.set(draft, flag, Value::Bool(true));
            }
            _ => {
                let path = self.step(draft.table, 0, VALUE);
                self.fill(draft, path, node);
            }
        }
    }

    fn fill<'a>(&mut self, draft: &mut Draft<'a>, path: usize, node: Node<'a>) {
        let table = draft.table;
        match node.shape() {
            Shape::Struct => node.for_each_field(|index, name, part| {
                let path = self.step_into_field(table, path, index, name);
                self.fill(draft, path, part);
            }),
            Shape::Collection if table == ROOT => {
                let name = match &*self.paths[0][path].name {
                    TableSchema::ROOT => format!("{}.{ITEMS}", TableSchema::ROOT),
                    name => name.to_owned(),
                };
                draft.collections.insert(self.table(&name), node);
            }
            Shape::Variant(name, content) => {
                self.set(draft, path, Value::Text(name.clone()));
                let has_names = matches!(content.shape(), Shape::Struct);
                let path = if has_names { path } else { self.step(table, path, VALUE) };
                self.fill(draft, path, content);
            }
            Shape::Some(inner) if !matches!(inner.shape(), Shape::None | Shape::Some(_)) => {
                let is_elsewhere = match inner.shape() {
                    Shape::Collection => table == ROOT,
                    shape => matches!(shape, Shape::Struct),
                };
                if is_elsewhere {
                    self.set(draft, path, Value::Bool(true));
                }
                self.fill(draft, path, inner);
            }
            _ => self.set(draft, path, node.value()),
        }
    }

    fn step_into_field(&mut self, table: TableId, from: usize, index: usize, name: &Text) -> usize {
        let last = self.paths[usize::from(table.0)][from].last_fields.get(index);
        if let Some(&(_, known)) = last.filter(|(last, _)| Arc::ptr_eq(last, name)) {
            return known;
        }
        let path = self.step(table, from, name);
        let last_fields = &mut self.paths[usize::from(table.0)][from].last_fields;
        last_fields.truncate(index);
        last_fields.push((name.clone(), path));
        path
    }

    fn step(&mut self, table: TableId, from: usize, name: &str) -> usize {
        let paths = &mut self.paths[usize::from(table.0)];
        if let Some(&known) = paths[from].onward.get(name) {
            return known;
        }
        let (next, dot) = (paths.len(), if from == 0 { "" } else { "." });
        paths[from].onward.insert(name.into(), next);
        paths.push(Path { name: format!("{}{dot}{name}", paths[from].name), ..Path::default() });
        next
    }

    fn set(&mut self, draft: &mut Draft, path: usize, value: Value) {
        let index = usize::from(draft.table.0);
        let (path, table) = (&mut self.paths[index][path], &mut self.schema.tables[index]);
        let field = *path.field.get_or_insert_with(|| {
            let fields = &mut Arc::make_mut(table).fields;
            fields.push(FieldSchema::inferred(&path.name, FieldType::Unset));
            self.is_full |= fields.len() > u16::MAX.into();
            self.has_grown = true;
            fields.len() - 1
        });
        let held = table.fields[field].holds;
        if let Some(holds) =
            value.field_type().filter(|&holds| holds != held && held != FieldType::Any)
        {
            Arc::make_mut(table).fields[field].holds =
                if held == FieldType::Unset { holds } else { FieldType::Any };
            self.has_grown = true;
        }
        if draft.cells.len() <= field {
            draft.cells.resize(field + 1, Value::None);
        }
        draft.cells[field] = value;
    }

    fn table(&mut self, name: &str) -> TableId {
        if let Some(&known) = self.tables.get(name) {
            return known;
        }
        let id = TableId(self.paths.len() as u16);
        (self.has_grown, self.is_full) = (true, self.is_full || id.0 == u16::MAX);
        self.schema.tables.push(Arc::new(TableSchema::inferred(name)));
        self.paths.push(vec![Path::default()]);
        self.tables.insert(name.into(), id);
        id
    }
}

/// Either list of cells may stop short of the fields that are not set.
fn push_edits(draft: &Draft, row: RowId, old: Option<&[Value]>, changes: &mut Vec<Change>) {
    let mut push = |edit| changes.push(Change { table: draft.table, row, edit, cause: None });
    let Some(old) = old else { return push(Edit::Insert(draft.cells[..].into())) };
    for field in 0..old.len().max(draft.cells.len()) {
        let [old, new] = [old, &draft.cells].map(|cells| cells.get(field).unwrap_or(&Value::None));
        if old != new {
            push(Edit::Set { field: field as u16, value: new.clone() });
        }
    }
}
