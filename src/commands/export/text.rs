//! A recording as a script, and its fields as CSV.

use std::collections::BTreeMap;

use tintype_kernel::{Tick, Value};
use tintype_replay::{FieldPath, Recording};
use tintype_services::script::Writer;

use super::Export;
use crate::commands::field_path;
use crate::destination::Destination;
use crate::failure::{Failure, Outcome};
use crate::markup::cell;

const USUAL_FIELDS: [&str; 3] = ["players[0].position", "players[0].yaw", "players[0].pitch"];

impl Export {
    pub(super) fn script(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        crate::command_files::check_can_be_simulated(recording)?;
        // A name stands for the last mark that has it, and a script can give it only once.
        let (timeline, mut script, mut last) = (recording.timeline(), Writer::default(), Tick(0));
        let marks =
            BTreeMap::from_iter(timeline.marks().iter().map(|mark| (&mark.name, mark.tick)));
        let mut marks =
            timeline.marks().iter().filter(|mark| marks[&mark.name] == mark.tick).peekable();
        script.line(&format!(
            "# The inputs of {}, on its level `{}`. `tintype run` takes the recording as that level.",
            self.file.display(),
            recording.header().level
        ));
        for tick in self.stretch.ticks(recording, 1)? {
            if timeline.is_inherited(tick) {
                let cause = format!(
                    "tick {tick} is inherited from another simulation, so no script would give the same hashes"
                );
                return Err(Failure::in_file(&self.file, cause));
            }
            if tick > Tick(0) {
                script.tick(&recording.at(tick)?.record.inputs).map_err(|cause| {
                    Failure::in_file(&self.file, format!("tick {tick}: {cause}"))
                })?;
            }
            while let Some(mark) = marks.next_if(|mark| mark.tick <= tick) {
                script.line(&format!("mark {}", mark.name));
            }
            last = tick;
        }
        destination.write(script.finish().as_bytes()).map(|()| last.0)
    }

    pub(super) fn csv(&self, recording: &Recording, destination: Destination) -> Outcome<u64> {
        let names = if self.field.is_empty() {
            USUAL_FIELDS.map(String::from).into()
        } else {
            self.field.clone()
        };
        let mut columns = Vec::<FieldPath>::new();
        for name in names {
            let path = field_path(&name, recording)?;
            for component in path.components() {
                columns.push(field_path(&format!("{path}.{component}"), recording)?);
            }
            columns.extend(path.components().is_empty().then_some(path));
        }
        let (ticks, mut unseen) = (self.stretch.ticks(recording, 1)?, columns.clone());
        let written = destination.stream(|out| {
            let mut row = |start: String, cells: Vec<String>| {
                write!(out, "{start},{}\r\n", cells.join(","))
                    .map_err(|error| self.unwritten(error))
            };
            row(
                "tick,world_tick".into(),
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
                .sum()
        })?;
        for path in unseen {
            crate::stderr::tell(format_args!(
                "warning: `{path}` is empty, as its row is in none of those ticks"
            ));
        }
        Ok(written)
    }
}
