//! Which table, row and field are selected, and which rows are listed.

use std::sync::Arc;

use tintype_kernel::{RowId, Spot, TableId, TableSchema, Text};
use tintype_replay::text::natural_order;

use crate::comparison::DifferingRows;
use crate::filter::Filter;
use crate::side::Side;
use crate::still::{RowStill, same_table};

/// A table that either recording has.
pub(crate) struct Listing {
    pub schema: Arc<TableSchema>,
    pub path: String,
    /// The fields that either recording has.
    pub fields: Vec<Text>,
    /// The selected row. It stays selected through ticks in which it does not exist.
    pub row: Option<RowId>,
    /// The selected line of the row: 0 for its id, and then the fields.
    pub line: usize,
}

impl Listing {
    /// Whether its ids are only the hashes of a map's keys.
    pub(crate) fn is_keyed(&self) -> bool {
        self.schema.inferred && self.schema.name_field().is_some()
    }

    /// The selected field; none if the row's id is selected.
    pub(crate) fn field(&self) -> Option<&str> {
        self.fields.get(self.line.checked_sub(1)?).map(|name| &**name)
    }

    /// What is selected, if this recording has such a table and field.
    pub(crate) fn spot_in(&self, side: &Side) -> Option<Spot> {
        let tables = &side.timeline().schema().tables;
        let index = tables.iter().position(|table| same_table(table, &self.schema))?;
        let field = match self.field() {
            Some(name) => Some(tables[index].field_index(name)? as u16),
            None => None,
        };
        Some(Spot {
            table: TableId(index as u16),
            row: side.own_row(&self.schema, self.row?)?,
            field,
        })
    }

    /// The selected row, as one recording has it at the playhead.
    pub(crate) fn row_in<'a>(&self, side: &'a Side) -> Option<RowStill<'a>> {
        side.table(&self.schema)?.row(self.row?)
    }
}

#[derive(Default)]
pub(crate) struct Browser {
    /// Sorted by world, and then by kind.
    pub tables: Vec<Listing>,
    pub table: usize,
    /// The listed rows of the selected table, by rising id, or by their keys. Nothing is formatted until it is seen.
    pub rows: Vec<RowId>,
    pub filter: Filter,
    /// Whether only the rows that changed or differ are listed.
    pub only_marked: bool,
}

impl Browser {
    pub(crate) fn new(sides: &[Side]) -> Self {
        let mut tables = Vec::<Listing>::new();
        for schema in sides.iter().flat_map(|side| &side.timeline().schema().tables) {
            let known = tables.iter().position(|table| same_table(&table.schema, schema));
            let index = known.unwrap_or_else(|| {
                let (schema, path) = (schema.clone(), schema.path());
                tables.push(Listing { schema, path, fields: Vec::new(), row: None, line: 0 });
                tables.len() - 1
            });
            for field in &schema.fields {
                if !tables[index].fields.contains(&field.name) {
                    tables[index].fields.push(field.name.clone());
                }
            }
        }
        tables.retain(|table| !(table.schema.is_root() && table.fields.is_empty()));
        tables.sort_by_key(|table| (table.schema.world.clone(), table.schema.kind));
        Self { tables, ..Self::default() }
    }

    /// Takes in the tables and fields that a recording has gained, and keeps the selection.
    pub(crate) fn renew(&mut self, sides: &[Side]) {
        let old = std::mem::replace(&mut self.tables, Self::new(sides).tables);
        for table in &mut self.tables {
            if let Some(old) = old.iter().find(|old| old.path == table.path) {
                (table.row, table.line) = (old.row, old.line.min(table.fields.len()));
            }
        }
        let selected = old.get(self.table).map(|table| &table.path);
        self.table =
            self.tables.iter().position(|table| Some(&table.path) == selected).unwrap_or(0);
    }

    /// The selected table, unless there are none at all.
    pub(crate) fn listing(&self) -> Option<&Listing> {
        self.tables.get(self.table)
    }

    /// Where the selected row is in [`Self::rows`], or where it would be.
    pub(crate) fn position(&self) -> Result<usize, usize> {
        match self.listing().and_then(|table| Some((table.is_keyed(), table.row?))) {
            Some((true, id)) => self.rows.iter().position(|row| *row == id).ok_or(0),
            Some((false, id)) => self.rows.binary_search(&id),
            None => Err(0),
        }
    }

    /// Lists the selected table's rows again.
    pub(crate) fn list(&mut self, sides: &[Side], differing: Option<&DifferingRows>) {
        let Self { tables, table, rows, filter, only_marked } = self;
        rows.clear();
        let Some(listing) = tables.get_mut(*table) else { return };
        for still in sides.iter().filter_map(|side| side.table(&listing.schema)) {
            let differing = differing.into_iter().flat_map(DifferingRows::keys).copied();
            let marked = still.written_rows().chain(differing);
            let name = |id| still.row(id)?.name();
            rows.extend(marked.filter(|&id| filter.admits_row(id, || name(id))));
            if !*only_marked {
                let name = still.name_reader();
                let all = still.now.iter().map(|(id, cells)| (still.listed(id), cells));
                rows.extend(
                    all.filter(|(id, cells)| filter.admits_row(*id, || name(cells)))
                        .map(|(id, _)| id),
                );
            }
        }
        // These are a few sorted runs, which the stable sort merges in linear time.
        rows.sort();
        rows.dedup();
        if listing.is_keyed() {
            let stills =
                Vec::from_iter(sides.iter().filter_map(|side| side.table(&listing.schema)));
            rows.sort_by_cached_key(|&id| {
                stills.iter().find_map(|still| still.row(id)?.name()).map(natural_order)
            });
        }
        listing.row = listing.row.or(rows.first().copied());
    }

    pub(crate) fn select_table(&mut self, index: usize) {
        if index != self.table {
            self.table = index;
            // It was typed for another table's names, and would make this one look empty.
            self.filter = Filter::default();
        }
    }

    pub(crate) fn select_path(&mut self, path: &str) {
        if let Some(index) = self.tables.iter().position(|table| table.path == path) {
            self.select_table(index);
        }
    }

    pub(crate) fn select_row(&mut self, id: RowId) {
        if let Some(listing) = self.tables.get_mut(self.table) {
            listing.row = Some(id);
        }
    }

    pub(crate) fn select_line(&mut self, line: usize) {
        if let Some(listing) = self.tables.get_mut(self.table) {
            listing.line = line.min(listing.fields.len());
        }
    }

    pub(crate) fn select_field(&mut self, table: &str, row: RowId, field: Option<&str>) {
        self.filter = Filter::default();
        self.select_path(table);
        self.select_row(row);
        let field = self.listing().and_then(|t| t.fields.iter().position(|f| Some(&**f) == field));
        self.select_line(field.map_or(0, |index| index + 1));
    }

    /// Selects the first listed row, unless the selected one is listed.
    pub(crate) fn select_listed(&mut self) {
        if let (Err(_), Some(&first)) = (self.position(), self.rows.first()) {
            self.select_row(first);
        }
    }

    pub(crate) fn move_table(&mut self, by: isize) {
        self.select_table(moved(self.table, by, self.tables.len()));
    }

    pub(crate) fn move_row(&mut self, by: isize) {
        let index = match self.position() {
            // The row after a missing one already stands in its place.
            Err(gap) if by > 0 => moved(gap, by - 1, self.rows.len()),
            Ok(index) | Err(index) => moved(index, by, self.rows.len()),
        };
        if let Some(&id) = self.rows.get(index) {
            self.select_row(id);
        }
    }

    pub(crate) fn move_line(&mut self, by: isize) {
        self.select_line(self.listing().map_or(0, |table| table.line.saturating_add_signed(by)));
    }
}

/// An index moved within a list, stopping at its ends.
pub(crate) fn moved(index: usize, by: isize, len: usize) -> usize {
    index.saturating_add_signed(by).min(len.saturating_sub(1))
}
