//! Which of a recording's ticks the playhead goes through. Where two recordings are lined up by anything but their
//! session ticks, the playhead's tick is a step of that alignment.

use tintype_kernel::Tick;
use tintype_replay::{Alignment, Recording, Timeline};

/// For each step its tick, which never goes down; or `None` if they are the same.
#[derive(Default)]
pub(crate) struct Axis(Option<Vec<Tick>>);

impl Axis {
    pub(crate) fn new(alignment: Alignment, recordings: [&Recording; 2], side: usize) -> Self {
        let ticks = (0..).map_while(|step| alignment.tick(recordings, side, step));
        Self((alignment != Alignment::Session).then(|| ticks.collect()))
    }

    pub(crate) fn is_session(&self) -> bool {
        self.0.is_none()
    }

    pub(crate) fn last(&self, timeline: &Timeline) -> Tick {
        self.0.as_ref().map_or(timeline.last(), |ticks| Tick(ticks.len().saturating_sub(1) as u64))
    }

    pub(crate) fn tick(&self, timeline: &Timeline, step: Tick) -> Option<Tick> {
        match &self.0 {
            Some(ticks) => ticks.get(usize::try_from(step.0).ok()?).copied(),
            None => (step <= timeline.last()).then_some(step),
        }
    }

    /// The step that has a tick, if any does.
    pub(crate) fn step(&self, tick: Tick) -> Option<Tick> {
        self.0.as_ref().map_or(Some(tick), |ticks| {
            ticks.binary_search(&tick).ok().map(|step| Tick(step as u64))
        })
    }

    /// The first step that has a tick or a later one. It may be past the last.
    pub(crate) fn step_from(&self, tick: Tick) -> Tick {
        self.0.as_ref().map_or(tick, |ticks| Tick(ticks.partition_point(|&it| it < tick) as u64))
    }
}
