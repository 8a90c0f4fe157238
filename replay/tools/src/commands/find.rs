use std::fmt;
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use tintype_replay::Scene;

use crate::arguments::Stretch;
use crate::failure::{Outcome, Status};
use crate::output::{self, counted};
use crate::stderr;
use crate::{GameView, reading};

#[derive(Args)]
pub struct Find {
    /// A recording
    file: PathBuf,
    /// A condition as `expect` takes it, such as `objects[crate].position.y < 1`
    #[arg(required = true, allow_negative_numbers = true)]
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
    ranges: Vec<[u64; 2]>,
    /// For a game that rolls back, the same for the frames that nothing undid.
    #[serde(skip_serializing_if = "Option::is_none")]
    frames: Option<Vec<[u64; 2]>>,
}

fn extend(ranges: &mut Vec<[u64; 2]>, number: u64) {
    match ranges.last_mut() {
        Some([_, last]) if *last + 1 == number => *last = number,
        _ => ranges.push([number; 2]),
    }
}

impl Find {
    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let recording = reading::open(&self.file, game)?;
        let condition =
            reading::condition(&self.condition.join(" "), recording.timeline().schema())?;
        reading::check_names(recording.timeline(), [&condition])?;
        let (timeline, mut last) = (recording.timeline(), None);
        let mut found =
            Found { frames: timeline.has_rollback().then(Vec::new), ..Found::default() };
        let mut damage = None;
        for tick in self.stretch.ticks(&recording, 1)? {
            let Ok(entry) = recording.at(tick).map_err(|error| _ = damage.get_or_insert(error))
            else {
                continue;
            };
            if condition.holds(Scene::at(timeline, tick, &last.insert(entry).state)) {
                found.count += 1;
                extend(&mut found.ranges, tick.0);
                let frame = timeline.lineage().world_tick(tick);
                let frames = found.frames.as_mut().filter(|_| timeline.kept(frame) == Some(tick));
                frames.into_iter().for_each(|frames| extend(frames, frame.0));
            }
        }
        output::report(&found, self.json)?;
        if let Some(last) = last.filter(|_| found.count == 0) {
            stderr::tell(format_args!(
                "in tick {}, found {}",
                last.record.tick,
                condition.test(Scene::at(timeline, last.record.tick, &last.state)).found
            ));
        }
        damage.map_or(Ok(()), Err)?;
        Ok(if found.count > 0 { Status::Success } else { Status::Different })
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, ranges: &[[u64; 2]]| {
            ranges.iter().try_for_each(|[first, last]| {
                if first == last {
                    writeln!(f, "{first}")
                } else {
                    writeln!(f, "{first} to {last}")
                }
            })
        };
        let ticks = counted(self.count, "tick");
        match &self.frames {
            None => writeln!(f, "it holds in {ticks}").and_then(|()| list(f, &self.ranges)),
            Some(frames) if frames.is_empty() && self.count > 0 => {
                writeln!(f, "it holds in {ticks}, but only in what rollbacks undid")?;
                list(f, &self.ranges)
            }
            Some(frames) => {
                let count = counted(
                    frames.iter().map(|[first, last]| last - first + 1).sum::<u64>(),
                    "frame",
                );
                writeln!(f, "it holds in {count}; with what rollbacks undid, in {ticks}")?;
                list(f, frames)
            }
        }
    }
}
