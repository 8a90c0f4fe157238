//! The resume points of the present world's past: spaced by their cost, and thinned with age.

use std::ops::Range;

use tintype_kernel::{Fingerprint, Lineage, ResumePoint, Tick, WorldTick};

const MAX_POINTS: usize = 512;

/// The least distance between points, outside a sync test.
const SPACING_TICKS: u64 = 30;

/// Large points are spaced further, to copy no more than this for each tick.
const BYTES_PER_TICK: usize = 32 << 10;

pub(crate) struct Point {
    pub tick: Tick,
    pub age: WorldTick,
    pub resume: ResumePoint,
    /// Taken only in a sync test.
    pub fingerprints: Vec<Fingerprint>,
}

/// Ordered by age. The first, of tick 0, is never dropped, so any tick can be resumed.
pub(crate) struct ResumePoints {
    points: Vec<Point>,
    bytes: usize,
    budget_bytes: usize,
    /// Freeing a large one takes as long as many ticks, so that is left to the caller.
    pub dropped: Vec<Point>,
}

impl ResumePoints {
    pub(crate) fn new(budget_bytes: usize) -> Self {
        Self { points: Vec::new(), bytes: 0, budget_bytes, dropped: Vec::new() }
    }

    pub(crate) fn is_due(&self, now: WorldTick) -> bool {
        self.points.last().is_none_or(|last| {
            let spacing = SPACING_TICKS.max((last.resume.size_bytes() / BYTES_PER_TICK) as u64);
            now.0 >= last.age.0 + spacing
        })
    }

    pub(crate) fn add(&mut self, point: Point) {
        let now = point.age;
        self.bytes += point.resume.size_bytes();
        self.points.push(point);
        while self.points.len() > MAX_POINTS || self.bytes > self.budget_bytes {
            let ages: Vec<_> = self.points.iter().map(|point| point.age).collect();
            let Some(index) = least_missed(&ages, now) else { break };
            self.drop_range(index..index + 1);
        }
    }

    pub(crate) fn last(&self) -> Option<&Point> {
        self.points.last()
    }

    fn drop_range(&mut self, range: Range<usize>) {
        let points =
            self.points.drain(range).inspect(|point| self.bytes -= point.resume.size_bytes());
        self.dropped.extend(points);
    }

    /// Drops the points of futures that have been abandoned on the way to `present`.
    pub(crate) fn follow(&mut self, lineage: &Lineage, present: Tick) {
        let kept = self.points.partition_point(|point| lineage.leads_to(point.tick, present));
        self.drop_range(kept..self.points.len());
    }

    pub(crate) fn forget_after(&mut self, tick: Tick) {
        self.drop_range(self.points.partition_point(|point| point.tick <= tick)..self.points.len());
    }

    /// Drops the points that no world of this age or more needs, and gives the oldest that one does.
    pub(crate) fn forget_before(&mut self, age: WorldTick) -> Option<&Point> {
        let needed = self.points.partition_point(|point| point.age <= age).saturating_sub(1);
        self.drop_range(needed.min(1)..needed);
        self.at_or_before(age)
    }

    /// The latest point at which the world was no older than `age`.
    pub(crate) fn at_or_before(&self, age: WorldTick) -> Option<&Point> {
        self.points[..self.points.partition_point(|point| point.age <= age)].last()
    }
}

/// The inner point whose loss leaves the smallest gap for how long ago it is.
fn least_missed(ages: &[WorldTick], now: WorldTick) -> Option<usize> {
    let loss = |i: usize| (ages[i + 1].0 - ages[i - 1].0) as f64 / (now.0 - ages[i].0) as f64;
    (1..ages.len().saturating_sub(1)).min_by(|&a, &b| loss(a).total_cmp(&loss(b)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thinning_keeps_the_start_and_gaps_in_proportion_to_age() {
        let mut ages = Vec::new();
        let now = 216_000;
        for age in (0..=now).step_by(30).map(WorldTick) {
            ages.push(age);
            if ages.len() > 100 {
                ages.remove(least_missed(&ages, age).unwrap());
            }
        }
        assert_eq!(ages[0], WorldTick(0));
        for pair in ages.windows(2) {
            assert!(pair[1].0 - pair[0].0 <= 30 + (now - pair[0].0) / 5, "{pair:?}");
        }
    }
}
