//! The ticks that are worth jumping to.

use tintype_kernel::Tick;
use tintype_replay::{Label, Recording};

use crate::axis::Axis;

/// Where several fall in one column of the timeline, the greatest is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LandmarkKind {
    Moment,
    Rewind,
    Mark,
    Crash,
}

pub(crate) struct Landmark {
    pub tick: Tick,
    pub kind: LandmarkKind,
    pub text: String,
}

/// A recording's landmarks, by tick and then with the most important first.
pub(crate) fn landmarks(recording: &Recording, axis: &Axis) -> Vec<Landmark> {
    let timeline = recording.timeline();
    let labelled = |kind| {
        move |label: &Label| Landmark { tick: label.tick, kind, text: label.name.to_string() }
    };
    let mut found = Vec::new();
    found.extend(timeline.moments().iter().map(labelled(LandmarkKind::Moment)));
    found.extend(timeline.marks().iter().map(labelled(LandmarkKind::Mark)));

    // Holding the rewind button makes a run of rewind ticks, which is one event to a reader.
    // Rollbacks are too many to be events.
    let jumps = if timeline.has_rollback() { &[] } else { timeline.lineage().jumps() };
    let runs = jumps.chunk_by(|a, b| a.tick.0 + 1 == b.tick.0);
    found.extend(runs.map(|run| Landmark {
        tick: run[0].tick,
        kind: LandmarkKind::Rewind,
        text: String::new(),
    }));

    // A crash that ended the session is in a tick that the file does not have.
    found.extend(recording.crashes().iter().map(|crash| Landmark {
        tick: crash.tick.min(timeline.last()),
        kind: LandmarkKind::Crash,
        text: format!("crash in tick {}: {}", crash.tick, crash.message),
    }));
    found.retain_mut(|landmark| {
        let is_anywhere =
            landmark.kind == LandmarkKind::Crash || timeline.is_unrestored(landmark.tick);
        let near = is_anywhere.then(|| axis.step_from(landmark.tick).min(axis.last(timeline)));
        axis.step(landmark.tick).or(near).map(|step| landmark.tick = step).is_some()
    });
    found.sort_by(|a, b| a.tick.cmp(&b.tick).then(b.kind.cmp(&a.kind)));
    found
}
