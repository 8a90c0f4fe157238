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
    /// The first and the last of each run of ticks that cannot be read.
    lost: Vec<[Tick; 2]>,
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
            lost: recording.damage().into_iter().filter_map(|damage| damage.ticks).collect(),
            flaws: damage.into_iter().chain(cut).collect(),
        }
    }
}

fn runs(lineage: &Lineage, last: Tick) -> Vec<Run> {
    let mut runs = Vec::<Run>::new();
    let mut go_on = |kind, to: Tick| {
        let (from, age) = (
            runs.last().map_or((Tick(0), 0), |run| (run.ticks[1], run.ages[1])),
            lineage.world_tick(to).0,
        );
        match runs.last_mut() {
            _ if to <= from.0 => {}
            Some(run) if run.kind == kind => (run.ticks[1], run.ages[1]) = (to, age),
            _ => runs.push(Run { kind, ticks: [from.0, to], ages: [from.1, age] }),
        }
    };
    let mut first = 0;
    for end in lineage.jumps().iter().map(|jump| jump.tick.0).chain([last.0 + 1]) {
        // Of some ticks in a row, those that are kept come first.
        let (mut kept, mut abandoned) = (first, end);
        while kept < abandoned {
            let middle = kept.midpoint(abandoned);
            if lineage.leads_to(Tick(middle), last) {
                kept = middle + 1
            } else {
                abandoned = middle
            }
        }
        go_on(Kind::Kept, Tick(kept.saturating_sub(1)));
        go_on(Kind::Abandoned, Tick(end.saturating_sub(1)));
        go_on(Kind::Rewind, Tick(end).min(last));
        first = end + 1;
    }
    runs
}
