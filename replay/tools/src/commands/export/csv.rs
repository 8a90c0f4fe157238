//! Fields over time, as CSV.

use std::collections::BTreeMap;

use tintype_kernel::{TableSchema, Tick, Value};
use tintype_replay::{FieldPath, Recording};

use super::Export;
use crate::destination::Destination;
use crate::failure::{Failure, Outcome};
use crate::markup::cell;
use crate::reading::field_path;

/// Those of a recording that has them. Another gets all its fields.
const USUAL_FIELDS: [&str; 3] = ["players[0].position", "players[0].yaw", "players[0].pitch"];

/// As many as spreadsheets take.
const MAX_COLUMNS: usize = 16_000;

impl Export {
    fn columns(&self, recording: &Recording) -> Outcome<Vec<FieldPath>> {
        let schema = recording.timeline().schema();
        let names = match &self.field[..] {
            [] if !schema.is_inferred()
                && USUAL_FIELDS.iter().all(|name| field_path(name, recording).is_ok()) =>
            {
                USUAL_FIELDS.map(String::from).into()
            }
            [] => schema.tables.iter().flat_map(|table| every_field(table)).collect(),
            chosen => chosen.to_vec(),
        };
        let rows = if names.iter().any(|name| name.contains("[*]")) {
            self.rows(recording)?
        } else {
            BTreeMap::new()
        };
        let mut columns = Vec::new();
        for name in &names {
            let starred = name
                .split_once("[*]")
                .and_then(|(table, rest)| Some((table, rows.get(table)?, rest)));
            let mut pending = match starred {
                Some((table, rows, rest)) => {
                    rows.values().rev().map(|row| format!("{table}[{row}]{rest}")).collect()
                }
                None => vec![name.clone()],
            };
            while let Some(name) = pending.pop() {
                let path = field_path(&name, recording)?;
                let parts = Vec::from_iter(path.components().iter().copied().chain(path.members()));
                pending.extend(parts.iter().rev().map(|part| format!("{path}.{part}")));
                columns.extend(parts.is_empty().then(|| path.clone()));
                if columns.len() > MAX_COLUMNS {
                    return Err(Failure::in_file(
                        &self.file,
                        format!("that is over {MAX_COLUMNS} columns; choose some with --field"),
                    ));
                }
            }
        }
        Ok(columns)
    }

    /// Of a game that rolls back, each frame as it was run last.
    fn ticks(&self, recording: &Recording) -> Outcome<impl Iterator<Item = Tick>> {
        let timeline = recording.timeline();
        Ok(self.stretch.ticks(recording, 1)?.filter(|&tick| !timeline.is_undone(tick)))
    }

    /// By table and id, what to call each row that is in any of the ticks.
    fn rows(&self, recording: &Recording) -> Outcome<BTreeMap<String, BTreeMap<u64, String>>> {
        let mut tables = BTreeMap::<String, BTreeMap<u64, String>>::new();
        for tick in self.ticks(recording)? {
            for (_, table) in recording.at(tick)?.state.tables() {
                let rows = tables.entry(table.schema().path()).or_default();
                for (id, _) in table.iter() {
                    let name = || {
                        table.row_name(id).filter(|name| {
                            !name.contains([']', '"', '\'', '*'])
                                && name.trim() == *name
                                && !name.is_empty()
                        })
                    };
                    rows.entry(id.0)
                        .or_insert_with(|| name().map_or_else(|| id.to_string(), String::from));
                }
            }
        }
        Ok(tables)
    }

    pub(super) fn csv(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        let columns = self.columns(recording)?;
        let (ticks, mut unseen) = (self.ticks(recording)?, columns.clone());
        let age = if recording.timeline().schema().is_inferred() { "frame" } else { "world_tick" };
        let written = destination.stream(|out| {
            let mut row = |start: String, cells: Vec<String>| {
                write!(out, "{start},{}\r\n", cells.join(","))
                    .map_err(|error| self.unwritten(error))
            };
            row(
                format!("tick,{age}"),
                columns.iter().map(|path| cell(&path.to_string())).collect(),
            )?;
            ticks
                .map(|tick| {
                    let state = recording.at(tick)?.state;
                    unseen.retain(|path| path.read(&state).is_none());
                    let cells = columns.iter().map(|path| match path.read(&state) {
                        None | Some(Value::None) => String::new(),
                        Some(Value::Text(text)) => cell(&text),
                        Some(Value::Blob(id)) => cell(&format!("#{id}")),
                        Some(number) if number.number().is_some_and(f64::is_finite) => {
                            number.to_string()
                        }
                        Some(other) => cell(&other.to_string()),
                    });
                    row(
                        format!("{tick},{}", recording.timeline().lineage().world_tick(tick)),
                        cells.collect(),
                    )
                    .map(|()| 1)
                })
                .sum::<Outcome<u64>>()
        })?;
        for path in unseen {
            crate::stderr::tell(format_args!(
                "warning: `{path}` is empty, as its row is in none of those ticks"
            ));
        }
        Ok(written)
    }
}

fn every_field(table: &TableSchema) -> impl Iterator<Item = String> {
    let start = if table.is_root() { String::new() } else { format!("{}[*].", table.path()) };
    let fields = table.fields.iter().filter(|field| !field.name.starts_with('$'));
    fields.map(move |field| format!("{start}{}", field.name))
}
