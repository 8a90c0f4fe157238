//! The render targets that surfaces share, under a budget.

use std::sync::Arc;

use crate::Size;
use crate::glass::Target;
use crate::painter::Painter;

/// How many frames a target may go unused. Turning away and back then allocates nothing.
const IDLE_FRAMES: u64 = 1800;

/// Targets, each with the frame that last used it. One is free while only the pool holds it.
#[derive(Default)]
pub(crate) struct Pool {
    targets: Vec<(Arc<Target>, u64)>,
    budget_bytes: u64,
    frame: u64,
}

fn bytes(size: Size) -> u64 {
    4 * u64::from(size.width) * u64::from(size.height)
}

impl Pool {
    pub(crate) fn bytes(&self) -> u64 {
        self.targets.iter().map(|(target, _)| bytes(target.size)).sum()
    }

    pub(crate) fn begin_frame(&mut self, budget_bytes: u64) {
        (self.frame, self.budget_bytes) = (self.frame + 1, budget_bytes);
        self.targets.retain(|(target, used)| {
            Arc::strong_count(target) > 1 || self.frame - used < IDLE_FRAMES
        });
        self.make_room(0);
    }

    /// A target of this size, unless the budget has no room for one.
    pub(crate) fn acquire(&mut self, size: Size, painter: &Painter) -> Option<Arc<Target>> {
        if let Some((target, used)) = self
            .targets
            .iter_mut()
            .find(|(target, _)| target.size == size && Arc::strong_count(target) == 1)
        {
            *used = self.frame;
            return Some(target.clone());
        }
        self.make_room(bytes(size))
            .then(|| self.targets.push_mut((painter.target(size).into(), self.frame)).0.clone())
    }

    /// Frees idle targets, if that can make room. Those of the last second stay, or a tight budget
    /// would have targets made and freed in turn.
    fn make_room(&mut self, wanted_bytes: u64) -> bool {
        let is_idle = |(target, used): &(Arc<Target>, u64)| {
            Arc::strong_count(target) == 1 && (wanted_bytes == 0 || self.frame - used > 60)
        };
        let idle: u64 = self
            .targets
            .iter()
            .filter(|entry| is_idle(entry))
            .map(|(target, _)| bytes(target.size))
            .sum();
        let mut excess = (self.bytes() + wanted_bytes).saturating_sub(self.budget_bytes);
        let fits = excess <= idle;
        self.targets.retain(|entry| {
            let goes = excess > 0 && is_idle(entry) && (fits || wanted_bytes == 0);
            excess = excess.saturating_sub(if goes { bytes(entry.0.size) } else { 0 });
            !goes
        });
        fits
    }
}
