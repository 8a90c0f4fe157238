//! A recording's course, for the page's timeline.

use serde::Serialize;
use tintype_kernel::{Lineage, Tick};
use tintype_replay::{Label, Recording};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Chart {
    name: String,
    last: Tick,
    runs: Vec<Run>,
    marks: Vec<Label>,
    moments: Vec<Label>,
    crashes: Vec<Crash>,
    /// What is wrong with the file.
    flaws: Vec<String>,
}

#[derive(Serialize)]
struct Crash {
    name: String,
    tick: Tick,
}

/// Some ticks in a row, over which the world's age goes evenly from one value to another.
#[derive(Serialize)]
struct Run {
    kind: Kind,
    ticks: [Tick; 2],
    ages: [u64; 2],
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// It leads to the last tick.
    Kept,
    Abandoned,
    Rewind,
}

impl Chart {
    pub(super) fn of(recording: &Recording) -> Self {
        let timeline = recording.timeline();
        let cut = (!recording.is_complete())
            .then(|| format!("it is cut off after tick {}", timeline.last()));
        let damage = recording.check().err().map(|error| error.cause.to_string());
        let crash = |crash: &tintype_replay::Crash| Crash {
            name: crash.message.clone(),
            tick: crash.tick.min(timeline.last()),
        };
        Self {
            name: recording.path().display().to_string(),
            last: timeline.last(),
            runs: runs(timeline.lineage(), timeline.last()),
            marks: timeline.marks().into(),
            moments: timeline.moments().into(),
            crashes: recording.crashes().iter().map(crash).collect(),
            flaws: damage.into_iter().chain(cut).collect(),
        }
    }
}

fn runs(lineage: &Lineage, last: Tick) -> Vec<Run> {
    let mut is_kept = vec![false; last.0 as usize + 1];
    let way_back = std::iter::successors(Some(lineage.origin(last)), |&tick| lineage.parent(tick));
    way_back.for_each(|tick| is_kept[tick.0 as usize] = true);
    let mut runs = Vec::<Run>::new();
    for tick in (0..=last.0).map(Tick) {
        let kind = match is_kept[tick.0 as usize] {
            true => Kind::Kept,
            false if lineage.origin(tick) == tick => Kind::Abandoned,
            false => Kind::Rewind,
        };
        let age = lineage.world_tick(tick).0;
        match runs.last_mut() {
            Some(run) if run.kind == kind => (run.ticks[1], run.ages[1]) = (tick, age),
            before => {
                let from = before.map_or((tick, age), |run| (run.ticks[1], run.ages[1]));
                runs.push(Run { kind, ticks: [from.0, tick], ages: [from.1, age] });
            }
        }
    }
    runs
}
