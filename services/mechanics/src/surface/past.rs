//! The earlier worlds that delayed surfaces show.

use std::collections::{BTreeMap, BTreeSet};

use tintype_kernel::{State, Tick, WorldTick};
use tintype_replay::Timeline;

use super::Surface;

/// Earlier states, by how many ticks ago they were.
#[derive(Clone, Debug, Default)]
pub struct Past(BTreeMap<u32, State>);

impl Past {
    /// Those that the surfaces of a tick want. `state` is that tick's, and `read` makes another of
    /// the timeline's fit for reading as it is. One that cannot be read is left out.
    pub fn gather(
        timeline: &Timeline,
        tick: Tick,
        state: &State,
        read: impl Fn(State) -> State,
    ) -> Self {
        let delays = BTreeSet::from_iter(
            state.rows::<Surface>().cells().map(|(_, cells)| Surface::delay_ticks.read(cells)),
        );
        let lineage = timeline.lineage();
        let then = |delay: u32| {
            let earlier = lineage.ancestor(
                tick,
                WorldTick(lineage.world_tick(tick).0.saturating_sub(delay.into())),
            )?;
            Some((delay, read(timeline.at(earlier).ok()?.state)))
        };
        Self(delays.into_iter().filter(|&delay| delay > 0).filter_map(then).collect())
    }

    /// The state of so many ticks ago.
    pub fn get(&self, delay_ticks: u32) -> Option<&State> {
        self.0.get(&delay_ticks)
    }
}
