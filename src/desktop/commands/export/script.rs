//! A recording as a script.

use std::collections::BTreeMap;

use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_services::script::Writer;
use tintype_tools::destination::Destination;

use super::Export;
use crate::failure::{Failure, Outcome};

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
        destination.write(script.finish().as_bytes())?;
        Ok(last.0)
    }
}
