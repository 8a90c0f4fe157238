//! The state at one tick, as JSON or as text.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};
use tintype_kernel::{
    Cells, RowId, Schema, State, Table, TableId, TableSchema, Text, Tick, Value, WorldTick,
};

use crate::path::find_table;
use crate::text::{natural_order, printable};
use crate::{ConditionError, Entry, Timeline};

/// Every table at one tick. It serialises, and displays as text that is safe for a terminal.
pub struct Dump {
    tick: Tick,
    world_tick: WorldTick,
    state: State,
    /// If there are any, the only ones that are shown.
    tables: Vec<TableId>,
}

impl Dump {
    /// The dump of one of a timeline's entries.
    pub fn new(timeline: &Timeline, entry: Entry) -> Self {
        let tick = entry.record.tick;
        Self {
            tick,
            world_tick: timeline.lineage().world_tick(tick),
            state: entry.state,
            tables: Vec::new(),
        }
    }

    /// Shows only the tables of these names, unless there are none.
    pub fn only(self, names: &[String], schema: &Schema) -> Result<Self, ConditionError> {
        let tables = names.iter().map(|name| Ok(find_table(name, schema)?.0));
        Ok(Self { tables: tables.collect::<Result<_, ConditionError>>()?, ..self })
    }

    /// An inner world with no rows at all is not running, and is left out.
    fn shown(&self) -> impl Iterator<Item = &Table> {
        let is_running = |world: &Text| {
            let mut tables = self.state.tables().map(|(_, table)| table);
            world.is_empty() || tables.any(|it| it.schema().world == *world && !it.is_empty())
        };
        let shown = self.state.tables().filter(move |(id, table)| match &self.tables[..] {
            [] if table.schema().is_root() => !table.schema().fields.is_empty(),
            [] => is_running(&table.schema().world),
            chosen => chosen.contains(id),
        });
        shown.map(|(_, table)| table)
    }
}

/// By id, unless that is only the hash of a key.
fn in_order(table: &Table) -> impl Iterator<Item = (RowId, &Cells)> {
    let mut rows = Vec::from_iter(table.iter());
    if table.schema().inferred {
        rows.sort_by_cached_key(|&(id, _)| table.row_name(id).map(natural_order));
    }
    rows.into_iter()
}

struct Tables<'a>(&'a Dump);
struct Rows<'a>(&'a Table);
struct Row<'a>(&'a Table, RowId, &'a Cells);

impl Serialize for Dump {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut dump = serializer.serialize_struct("Dump", 4)?;
        dump.serialize_field("tick", &self.tick)?;
        dump.serialize_field("world_tick", &self.world_tick)?;
        dump.serialize_field("hash", &self.state.hash())?;
        dump.serialize_field("tables", &Tables(self))?;
        dump.end()
    }
}

impl Serialize for Tables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.shown().map(|table| (table.schema().path(), Rows(table))))
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(in_order(self.0).map(|(id, cells)| Row(self.0, id, cells)))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(table, id, cells) = self;
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry(table.schema().id_label(), id)?;
        for (field, value) in table.schema().fields.iter().zip(cells.iter()) {
            row.serialize_entry(&field.name, value)?;
        }
        row.end()
    }
}

impl fmt::Display for Dump {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "tick {}, {} {}, hash {}",
            self.tick,
            if self.state.tables().any(|(_, table)| table.schema().inferred) {
                "frame"
            } else {
                "world tick"
            },
            self.world_tick,
            self.state.hash()
        )?;
        for table in self.shown() {
            let schema = table.schema();
            let rows = if table.len() == 1 { "row" } else { "rows" };
            writeln!(
                f,
                "\n{} ({}, {} {rows})",
                printable(&schema.path()),
                schema.kind,
                table.len()
            )?;
            for (id, cells) in in_order(table) {
                let key = table.row_name(id).filter(|_| schema.inferred);
                write!(f, "  [{}]", key.map_or_else(|| id.to_string().into(), printable))?;
                let cells = schema.fields.iter().zip(cells.iter());
                // An enum has fields for each of its variants.
                let is_shown = |name: &str, value: &Value| {
                    name != TableSchema::KEY
                        && !(schema.inferred && name.contains('.') && *value == Value::None)
                };
                for (field, value) in cells.filter(|(field, value)| is_shown(&field.name, value)) {
                    write!(f, " {}={value}", printable(&field.name))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
