//! The state at one tick, as JSON or as text.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, SerializeStruct, Serializer};
use tintype_kernel::{Cells, RowId, State, Table, Tick, WorldTick};

use crate::text::printable;
use crate::{Entry, Timeline};

/// Every table at one tick. It serialises, and displays as text that is safe for a terminal.
pub struct Dump {
    tick: Tick,
    world_tick: WorldTick,
    state: State,
}

impl Dump {
    /// The dump of one of a timeline's entries.
    pub fn new(timeline: &Timeline, entry: Entry) -> Self {
        let tick = entry.record.tick;
        Self { tick, world_tick: timeline.lineage().world_tick(tick), state: entry.state }
    }
}

/// An inner world with no rows at all is not running, and is left out.
fn shown(state: &State) -> impl Iterator<Item = &Table> {
    let tables = || state.tables().map(|(_, table)| table);
    tables().filter(move |table| {
        table.schema().world.is_empty()
            || tables()
                .any(|other| other.schema().world == table.schema().world && !other.is_empty())
    })
}

struct Tables<'a>(&'a State);
struct Rows<'a>(&'a Table);
struct Row<'a>(&'a Table, RowId, &'a Cells);

impl Serialize for Dump {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut dump = serializer.serialize_struct("Dump", 4)?;
        dump.serialize_field("tick", &self.tick)?;
        dump.serialize_field("world_tick", &self.world_tick)?;
        dump.serialize_field("hash", &self.state.hash())?;
        dump.serialize_field("tables", &Tables(&self.state))?;
        dump.end()
    }
}

impl Serialize for Tables<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(shown(self.0).map(|table| (table.schema().path(), Rows(table))))
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|(id, cells)| Row(self.0, id, cells)))
    }
}

impl Serialize for Row<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(table, id, cells) = self;
        let mut row = serializer.serialize_map(None)?;
        row.serialize_entry("id", id)?;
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
            "tick {}, world tick {}, hash {}",
            self.tick,
            self.world_tick,
            self.state.hash()
        )?;
        for table in shown(&self.state) {
            let schema = table.schema();
            let rows = if table.len() == 1 { "row" } else { "rows" };
            writeln!(
                f,
                "\n{} ({}, {} {rows})",
                printable(&schema.path()),
                schema.kind,
                table.len()
            )?;
            for (id, cells) in table.iter() {
                write!(f, "  [{id}]")?;
                for (field, value) in schema.fields.iter().zip(cells.iter()) {
                    write!(f, " {}={value}", printable(&field.name))?;
                }
                writeln!(f)?;
            }
        }
        Ok(())
    }
}
