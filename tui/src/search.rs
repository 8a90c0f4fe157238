//! Looking through a recording for a tick, a little at a time, so that the keys stay alive.

use std::sync::Arc;

use tintype_kernel::{Kind, Spot, Tick, TickRecord};
use tintype_replay::{Condition, RecordError, Scene};

use crate::command::Direction;
use crate::side::Side;

const TICKS_PER_STEP: usize = 60;

pub(crate) enum SearchTarget {
    Change(Spot),
    /// The change that gave a value, whose cause is then shown.
    Origin(Spot),
    /// A tick in which it holds, after one in which it did not.
    Onset(Box<Condition>),
}

pub(crate) enum Progress {
    Looking,
    Found(Tick),
    Exhausted,
}

/// The part of a search that is in one recording.
pub(crate) struct Trail {
    side: usize,
    target: SearchTarget,
    ticks: Box<dyn Iterator<Item = Tick>>,
    records: Vec<Arc<TickRecord>>,
}

pub(crate) struct Search {
    pub trails: Vec<Trail>,
    /// The last tick that was looked at.
    pub reached: Tick,
    /// What to say if there is no such tick.
    pub regret: String,
}

impl Search {
    /// Having come to the end, it goes on from the start.
    pub(crate) fn wrapping(mut self) -> Self {
        for trail in &mut self.trails {
            let onwards = std::mem::replace(&mut trail.ticks, Box::new(std::iter::empty()));
            trail.ticks = Box::new(onwards.chain((0..=self.reached.0).map(Tick)));
        }
        self
    }

    pub(crate) fn seeks_origin(&self) -> bool {
        self.trails.iter().any(|trail| matches!(trail.target, SearchTarget::Origin(_)))
    }

    /// The trails keep in step, so the nearest tick of either recording is found. One that cannot be
    /// read is passed over.
    pub(crate) fn step(&mut self, sides: &[Side]) -> Progress {
        for _ in 0..TICKS_PER_STEP {
            let mut is_exhausted = true;
            for trail in &mut self.trails {
                let Some(tick) = trail.ticks.next() else { continue };
                (self.reached, is_exhausted) = (tick, false);
                if trail.is_at(tick, &sides[trail.side]).unwrap_or(false) {
                    return Progress::Found(tick);
                }
            }
            if is_exhausted {
                return Progress::Exhausted;
            }
        }
        Progress::Looking
    }
}

impl Trail {
    /// An origin is looked for from `now` itself, and for a world's table only in that world's own
    /// past. The rest start one tick from `now`.
    pub(crate) fn new(
        sides: &[Side],
        side: usize,
        target: SearchTarget,
        now: Tick,
        way: Direction,
    ) -> Self {
        let timeline = sides[side].timeline();
        let (lineage, last) = (timeline.lineage().clone(), sides[side].last());
        let has_branches = sides[side].axis.is_session();
        let rewinds =
            |spot: &Spot| timeline.schema().tables[usize::from(spot.table.0)].kind == Kind::World;
        let ticks: Box<dyn Iterator<Item = Tick>> = match (&target, way) {
            (SearchTarget::Origin(spot), _) if has_branches && rewinds(spot) => {
                Box::new(std::iter::successors(Some(lineage.origin(now)), move |&tick| {
                    lineage.parent(tick)
                }))
            }
            (SearchTarget::Origin(_), _) => Box::new((0..=now.0).rev().map(Tick)),
            (_, Direction::Previous) => Box::new((0..now.0).rev().map(Tick)),
            (_, Direction::Next) => Box::new((now.0 + 1..=last.0).map(Tick)),
        };
        Self { side, target, ticks, records: Vec::new() }
    }

    fn is_at(&mut self, step: Tick, side: &Side) -> Result<bool, RecordError> {
        let (timeline, Some(tick)) = (side.timeline(), side.tick_at(step)) else {
            return Ok(false);
        };
        match &self.target {
            SearchTarget::Change(spot) | SearchTarget::Origin(spot) => {
                if !self.records.iter().any(|record| record.tick == tick) {
                    self.records = timeline.records_around(tick)?;
                }
                let record = self.records.iter().filter(|record| record.tick == tick);
                Ok(record.flat_map(|record| &record.changes).any(|change| change.touches(*spot)))
            }
            SearchTarget::Onset(condition) => {
                let holds = |tick| {
                    timeline
                        .at(tick)
                        .map(|it| condition.holds(Scene::at(timeline, tick, &it.state)))
                };
                let before = step.0.checked_sub(1).and_then(|step| side.tick_at(Tick(step)));
                Ok(holds(tick)? && before.is_none_or(|before| !holds(before).unwrap_or(false)))
            }
        }
    }
}
