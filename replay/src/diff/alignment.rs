//! Which ticks of two recordings are held against each other. The pairs are counted in steps.

use tintype_kernel::{Tick, WorldTick};

use crate::Recording;

/// Which ticks of two recordings are held against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Alignment {
    /// Those with the same number.
    #[default]
    Session,
    /// These two, and those that follow them. Only the worlds are compared.
    From([Tick; 2]),
    /// Those at which the worlds that were not undone had the same age. Only they are compared.
    World,
    /// As [`Self::World`], but only as far as both have [confirmed](crate::Timeline::confirmed). That one has
    /// more frames is no difference.
    Confirmed,
    /// Each tick of a [replica](Recording::is_replica), which is the first (0) or the second (1), and the
    /// other's tick that it mirrors. Only the worlds are compared.
    Replica(usize),
}

impl Alignment {
    /// By confirmed frames if either [rolls back](crate::Timeline::has_rollback), by what is mirrored if just one
    /// is a replica, and otherwise by session tick.
    pub fn usual(recordings: [&Recording; 2]) -> Self {
        match recordings.map(Recording::is_replica) {
            [true, false] => Self::Replica(0),
            [false, true] => Self::Replica(1),
            _ if recordings.iter().any(|it| it.timeline().has_rollback()) => Self::Confirmed,
            _ => Self::Session,
        }
    }

    /// The first (0) or the second (1) recording's tick at a step, unless it has ended.
    pub fn tick(self, recordings: [&Recording; 2], side: usize, step: u64) -> Option<Tick> {
        let timeline = recordings[side].timeline();
        match self {
            Self::Replica(replica) if replica != side => {
                recordings[1 - side].at(Tick(step)).ok()?.record.inputs.mirrored()
            }
            Self::Session | Self::Replica(_) => Some(Tick(step)),
            Self::From(starts) => Some(Tick(starts[side].0.checked_add(step)?)),
            Self::Confirmed if step > timeline.confirmed().0 => None,
            Self::World | Self::Confirmed => timeline.kept(WorldTick(step)),
        }
        .filter(|&tick| tick <= timeline.last())
    }

    /// The first step at which one recording has come to a tick.
    pub(super) fn step(self, recording: &Recording, side: usize, tick: Tick) -> u64 {
        match self {
            Self::Session | Self::Replica(_) => tick.0,
            Self::From(starts) => tick.0.saturating_sub(starts[side].0),
            Self::World | Self::Confirmed => recording.timeline().lineage().world_tick(tick).0,
        }
    }

    /// The steps at which the first recording is between two of its ticks.
    pub(super) fn steps_within(
        self,
        recording: &Recording,
        [from, to]: [Option<Tick>; 2],
    ) -> [u64; 2] {
        if !matches!(self, Self::World | Self::Confirmed) {
            return [(from, 0), (to, u64::MAX)]
                .map(|(tick, or)| tick.map_or(or, |tick| self.step(recording, 0, tick)));
        }
        // Either may have been undone, and its world tick lived again far outside them.
        let (timeline, steps) =
            (recording.timeline(), self.step(recording, 0, recording.timeline().last()) + 1);
        let before = |end: Tick| {
            count_while(steps, |step| timeline.kept(WorldTick(step)).is_some_and(|tick| tick < end))
        };
        [
            from.map_or(0, before),
            to.map_or(u64::MAX, |to| before(Tick(to.0.saturating_add(1))).saturating_sub(1)),
        ]
    }

    pub(super) fn last_step(self, recording: &Recording, side: usize) -> u64 {
        match self {
            Self::Confirmed => recording.timeline().confirmed().0,
            _ => self.step(recording, side, recording.timeline().last()),
        }
    }
}

/// How many of the first steps something holds for, if it holds for none after it has failed.
pub(super) fn count_while(steps: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let (mut low, mut high) = (0, steps);
    while low < high {
        let middle = low.midpoint(high);
        if holds(middle) { low = middle + 1 } else { high = middle }
    }
    low
}
