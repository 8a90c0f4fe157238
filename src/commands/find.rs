use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_kernel::Tick;

use super::Stretch;
use crate::failure::{Outcome, Status};
use crate::output::{self, counted};
use crate::stderr;

#[derive(Args)]
pub(crate) struct Find {
    /// A recording
    file: PathBuf,
    /// A condition as `expect` takes it, such as `objects[crate].position.y < 1`
    #[arg(required = true)]
    condition: Vec<String>,
    #[command(flatten)]
    stretch: Stretch,
    /// Print the ticks as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Found {
    count: u64,
    /// The first and the last tick of each unbroken run.
    ranges: Vec<[Tick; 2]>,
}

impl Find {
    pub(crate) fn run(self) -> Outcome<Status> {
        let recording = super::open(&self.file)?;
        let condition = super::condition(&self.condition.join(" "), recording.timeline().schema())?;
        super::check_names(recording.timeline(), [&condition])?;
        let (mut found, mut last) = (Found::default(), None);
        let mut damage = None;
        for tick in self.stretch.ticks(&recording, 1)? {
            let Ok(entry) = recording.at(tick).map_err(|error| _ = damage.get_or_insert(error))
            else {
                continue;
            };
            if condition.holds(&last.insert(entry).state) {
                found.count += 1;
                match found.ranges.last_mut() {
                    Some([_, last]) if last.0 + 1 == tick.0 => *last = tick,
                    _ => found.ranges.push([tick; 2]),
                }
            }
        }
        output::report(&found, self.json)?;
        if let Some(last) = last.filter(|_| found.count == 0) {
            stderr::tell(format_args!(
                "in tick {}, found {}",
                last.record.tick,
                condition.test(&last.state).found
            ));
        }
        damage.map_or(Ok(()), Err)?;
        Ok(if found.count > 0 { Status::Success } else { Status::Different })
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "it holds in {}", counted(self.count, "tick"))?;
        self.ranges.iter().try_for_each(|[first, last]| {
            if first == last { writeln!(f, "{first}") } else { writeln!(f, "{first} to {last}") }
        })
    }
}
