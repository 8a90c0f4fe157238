//! One tick, arranged to answer "what happened to this table, row or field, and why?".

use std::collections::BTreeMap;

use tintype_kernel::{Cells, Change, Edit, RowId, State, Table, TableSchema, TickRecord, Value};
use tintype_replay::Entry;

use crate::aliases::Aliases;

/// What a tick did to a row or a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChangeKind {
    Added,
    Changed,
    Removed,
}

pub(crate) struct Still {
    entry: Entry,
    /// The tables before the tick; not there for tick 0, or if the tick before is unreadable.
    before: Option<State>,
    /// The tick's changes by table and row, and for each row in the order written.
    writes: Vec<Change>,
    /// By table path.
    pub aliases: BTreeMap<String, Aliases>,
}

impl Still {
    pub(crate) fn new(entry: Entry, before: Option<State>) -> Self {
        let mut writes = entry.record.changes.clone();
        writes.sort_by_key(|write| (write.table, write.row));
        Self { entry, before, writes, aliases: BTreeMap::new() }
    }

    pub(crate) fn entry(&self) -> &Entry {
        &self.entry
    }

    pub(crate) fn record(&self) -> &TickRecord {
        &self.entry.record
    }

    pub(crate) fn state(&self) -> &State {
        &self.entry.state
    }

    pub(crate) fn table(&self, wanted: &TableSchema) -> Option<TableStill<'_>> {
        let (id, now) = self.state().tables().find(|(_, t)| same_table(t.schema(), wanted))?;
        let before = self.before.as_ref().and_then(|state| state.table(id));
        let (writes, aliases) =
            (run_of(&self.writes, id, |write| write.table), self.aliases.get(&wanted.path()));
        Some(TableStill { now, before, writes, aliases })
    }
}

/// Whether two recordings mean the same table, whatever its fields and its place in the schema.
pub(crate) fn same_table(a: &TableSchema, b: &TableSchema) -> bool {
    a.world == b.world && a.name == b.name
}

/// The field that says best what a row is, for a list of them.
pub(crate) fn shown_name(table: &TableSchema) -> Option<usize> {
    table.name_field().or(table.field_index("name"))
}

fn text_at(cells: &Cells, index: Option<usize>) -> Option<&str> {
    match cells.get(index?)? {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

/// The writes with this key, among writes that are sorted by it.
fn run_of<K: Ord>(writes: &[Change], wanted: K, key: impl Fn(&Change) -> K) -> &[Change] {
    let start = writes.partition_point(|write| key(write) < wanted);
    &writes[start..writes.partition_point(|write| key(write) <= wanted)]
}

#[derive(Clone, Copy)]
pub(crate) struct TableStill<'a> {
    pub now: &'a Table,
    before: Option<&'a Table>,
    writes: &'a [Change],
    aliases: Option<&'a Aliases>,
}

/// It takes and gives the ids under which rows are listed.
impl<'a> TableStill<'a> {
    pub(crate) fn listed(self, own: RowId) -> RowId {
        self.aliases.map_or(own, |aliases| aliases.listed(own))
    }

    pub(crate) fn own(self, listed: RowId) -> Option<RowId> {
        self.aliases.map_or(Some(listed), |aliases| aliases.own(listed))
    }

    pub(crate) fn is_written(self) -> bool {
        !self.writes.is_empty()
    }

    /// The rows that the tick added, changed or removed.
    pub(crate) fn written_rows(self) -> impl Iterator<Item = RowId> {
        self.writes.chunk_by(|a, b| a.row == b.row).map(move |writes| self.listed(writes[0].row))
    }

    /// Reads rows' names in a scan, without looking up each row or the field again.
    pub(crate) fn name_reader(self) -> impl Fn(&'a Cells) -> Option<&'a str> {
        let index = shown_name(self.now.schema());
        move |cells| text_at(cells, index)
    }

    /// A row that is there, or that the tick removed.
    pub(crate) fn row(self, id: RowId) -> Option<RowStill<'a>> {
        let id = self.own(id)?;
        let (now, writes) = (self.now.get(id), run_of(self.writes, id, |write| write.row));
        let before = self.before.and_then(|table| table.get(id));
        let schema = self.now.schema();
        (now.is_some() || !writes.is_empty()).then_some(RowStill {
            id,
            schema,
            now,
            before,
            writes,
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct RowStill<'a> {
    /// Its own.
    pub id: RowId,
    schema: &'a TableSchema,
    now: Option<&'a Cells>,
    before: Option<&'a Cells>,
    writes: &'a [Change],
}

pub(crate) struct FieldStill<'a> {
    pub value: &'a Value,
    /// Its value before the tick, if it was written and that is known.
    pub was: Option<&'a Value>,
    /// The tick's last write to it.
    pub write: Option<&'a Change>,
}

impl<'a> RowStill<'a> {
    pub(crate) fn change_kind(self) -> Option<ChangeKind> {
        Some(match self.writes.first()?.edit {
            _ if self.now.is_none() => ChangeKind::Removed,
            Edit::Insert(_) if self.before.is_none() => ChangeKind::Added,
            _ => ChangeKind::Changed,
        })
    }

    /// The tick's last write that added or removed the row.
    pub(crate) fn arrival_or_departure(self) -> Option<&'a Change> {
        self.writes.iter().rfind(|write| !matches!(write.edit, Edit::Set { .. }))
    }

    pub(crate) fn last_write(self) -> Option<&'a Change> {
        self.writes.last()
    }

    pub(crate) fn name(self) -> Option<&'a str> {
        text_at(self.cells()?, shown_name(self.schema))
    }

    pub(crate) fn field(self, name: &str) -> Option<FieldStill<'a>> {
        let index = self.schema.field_index(name)?;
        let value = self.cells()?.get(index)?;
        let before = self.before.and_then(|cells| cells.get(index));
        let write = self.writes.iter().rfind(|write| match write.edit {
            Edit::Set { field, .. } => usize::from(field) == index,
            // A row that is removed and added again in one tick changes without a `Set`.
            Edit::Insert(_) => before.is_some_and(|before| before != value),
            Edit::Remove => false,
        });
        let write = write.filter(|_| self.now.is_some());
        Some(FieldStill { value, was: write.and(before), write })
    }

    /// Its cells, or for a row that is gone those that it had before the tick or arrived with.
    fn cells(self) -> Option<&'a Cells> {
        self.now.or(self.before).or_else(|| {
            self.writes.iter().find_map(|write| match &write.edit {
                Edit::Insert(cells) => Some(cells),
                _ => None,
            })
        })
    }
}
