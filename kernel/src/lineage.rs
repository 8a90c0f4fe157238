//! The two clocks, and how session ticks descend from one another.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A session tick. It only grows, also while the world is rewound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tick(pub u64);

/// The world's own age in ticks. It goes back on a rewind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WorldTick(pub u64);

impl Tick {
    /// Ticks in a second.
    pub const RATE: u32 = 60;
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for WorldTick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A rewind tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Jump {
    /// The rewind tick itself.
    pub tick: Tick,
    /// The earlier, ordinary tick whose world it has.
    pub equals: Tick,
    /// That world's age.
    pub world_tick: WorldTick,
}

/// The family tree of a session's ticks. Only rewind ticks take memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    jumps: Arc<Vec<Jump>>,
    /// One for each jump.
    forks: Arc<Vec<Fork>>,
    len: u64,
}

/// The jumps that led to a jump's world, as a skew-binary list, which is searched in logarithmic time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Fork {
    parent: Option<usize>,
    /// The parent, or one further back.
    skip: Option<usize>,
    depth: usize,
}

impl Lineage {
    /// The last completed tick, if there is one.
    pub fn latest(&self) -> Option<Tick> {
        self.len.checked_sub(1).map(Tick)
    }

    /// The tick that comes next.
    pub fn next(&self) -> Tick {
        Tick(self.len)
    }

    /// Every rewind tick, in order.
    pub fn jumps(&self) -> &[Jump] {
        &self.jumps
    }

    /// Adds ordinary ticks until `next` is the one that comes next.
    pub fn advance_to(&mut self, next: Tick) {
        self.len = self.len.max(next.0);
    }

    /// Adds a rewind tick, unless `target` is not in the past.
    pub fn rewind_to(&mut self, target: Tick) -> Option<Jump> {
        if target >= self.next() {
            return None;
        }
        let (equals, world_tick) = (self.origin(target), self.world_tick(target));
        let jump = Jump { tick: self.next(), equals, world_tick };
        let parent = self.index_of_last_jump(equals);
        let depth = |fork: Option<usize>| fork.map_or(0, |index| self.forks[index].depth);
        let skip = |fork: Option<usize>| self.forks[fork?].skip;
        let (near, far) = (skip(parent), skip(skip(parent)));
        let is_even = depth(parent) - depth(near) == depth(near) - depth(far);
        let fork =
            Fork { parent, skip: if is_even { far } else { parent }, depth: depth(parent) + 1 };
        Arc::make_mut(&mut self.forks).push(fork);
        Arc::make_mut(&mut self.jumps).push(jump);
        self.len += 1;
        Some(jump)
    }

    /// Takes back a tick, and all after it.
    /// Takes back a tick and all after it.
    pub fn forget_from(&mut self, tick: Tick) {
        if tick < self.next() {
            Arc::make_mut(&mut self.jumps).retain(|jump| jump.tick < tick);
            Arc::make_mut(&mut self.forks).truncate(self.jumps.len());
            self.len = tick.0;
        }
    }

    /// Adds a tick that has been recorded: a rewind if it `equals` an earlier one.
    pub fn push(&mut self, equals: Option<Tick>) {
        if equals.and_then(|equals| self.rewind_to(equals)).is_none() {
            self.len += 1;
        }
    }

    /// The world's age at a tick.
    pub fn world_tick(&self, tick: Tick) -> WorldTick {
        WorldTick(self.last_jump(tick).map_or(tick.0, |j| j.world_tick.0 + (tick.0 - j.tick.0)))
    }

    /// The ordinary tick that made a tick's world: itself, unless it is a rewind tick.
    pub fn origin(&self, tick: Tick) -> Tick {
        self.last_jump(tick).filter(|jump| jump.tick == tick).map_or(tick, |jump| jump.equals)
    }

    /// The ordinary tick at which `tick`'s world had this age; `None` if it is not that old yet.
    pub fn ancestor(&self, tick: Tick, age: WorldTick) -> Option<Tick> {
        if age > self.world_tick(tick) {
            return None;
        }
        let mut next = self.index_of_last_jump(tick);
        while let Some(index) = next {
            let (jump, Fork { parent, skip, .. }) = (self.jumps[index], self.forks[index]);
            if age > jump.world_tick {
                return Some(Tick(jump.tick.0 + (age.0 - jump.world_tick.0)));
            }
            next = skip.filter(|&skip| age <= self.jumps[skip].world_tick).or(parent);
        }
        Some(Tick(age.0))
    }

    /// The tick whose world an ordinary tick started from.
    pub fn parent(&self, tick: Tick) -> Option<Tick> {
        Some(self.origin(Tick(tick.0.checked_sub(1)?)))
    }

    /// Whether the world of `earlier` is, or led to, the world of `tick`.
    pub fn leads_to(&self, earlier: Tick, tick: Tick) -> bool {
        self.ancestor(tick, self.world_tick(earlier)) == Some(self.origin(earlier))
    }

    fn last_jump(&self, tick: Tick) -> Option<&Jump> {
        self.index_of_last_jump(tick).map(|index| &self.jumps[index])
    }

    fn index_of_last_jump(&self, tick: Tick) -> Option<usize> {
        self.jumps.partition_point(|jump| jump.tick <= tick).checked_sub(1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn agrees_with_keeping_every_history_whole(
            steps in prop::collection::vec(prop::option::weighted(0.3, any::<u64>()), 1..40),
        ) {
            let mut lineage = Lineage::default();
            lineage.advance_to(Tick(1));
            let mut histories = vec![vec![Tick(0)]];
            for step in steps {
                let tick = lineage.next();
                histories.push(if let Some(pick) = step {
                    lineage.rewind_to(Tick(pick % tick.0)).unwrap();
                    histories[(pick % tick.0) as usize].clone()
                } else {
                    lineage.advance_to(Tick(tick.0 + 1));
                    [&histories[histories.len() - 1][..], &[tick]].concat()
                });
            }
            for (history, tick) in histories.iter().zip((0..).map(Tick)) {
                prop_assert_eq!(lineage.world_tick(tick).0 as usize, history.len() - 1);
                for age in 0..=history.len() {
                    let ancestor = lineage.ancestor(tick, WorldTick(age as u64));
                    prop_assert_eq!(ancestor, history.get(age).copied());
                }
            }
        }
    }

    #[test]
    fn the_future_cannot_be_rewound_to() {
        let mut lineage = Lineage::default();
        lineage.advance_to(Tick(3));
        assert_eq!(lineage.rewind_to(Tick(3)), None);
    }
}
