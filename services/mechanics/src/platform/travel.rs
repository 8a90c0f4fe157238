//! A platform's row, and how it moves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, RowId, State, Text, Tick, row};

use tintype_world::physics::Drive;
use tintype_world::registrar::Object;
use tintype_world::{Component, Pose, motors};

row! {
    /// An object that travels along a line. The row's id is the object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Platform in "platforms" {
        /// The object's name.
        pub name: Text,
        /// From its start to its far end, in its own space.
        pub travel: Vec3,
        /// In m/s.
        pub speed: f32,
        /// Whether it stays at the far end while it runs and at its start while not, and never shuttles.
        pub lift: bool,
        /// How long it waits at each end.
        pub pause_ticks: u32,
        /// Whether it is switched on.
        pub running: bool,
        /// How far from its start it is.
        pub along: f32,
        /// Whether it is on its way back.
        pub returning: bool,
        /// How long it has been waiting.
        pub waited_ticks: u32,
    }
}

tintype_kernel::layout!(Platform, up to waited_ticks);

impl Component for Platform {
    fn arrived(&self, id: RowId, cx: &mut Context) {
        motors::stir(id, cx);
    }
}

impl Platform {
    /// It and its pose a tick later, if it has anywhere to go.
    fn advanced(mut self, mut pose: Pose) -> Option<(Self, Pose)> {
        self.returning = if self.lift { !self.running } else { self.returning };
        let end = if self.returning { 0.0 } else { self.travel.length() };
        let rests = if self.lift { self.along == end } else { !self.running };
        if rests {
            return None;
        }
        if self.along != end {
            let step = self.speed / Tick::RATE as f32;
            let along = end.clamp(self.along - step, self.along + step);
            pose.position = pose.transform(self.travel.normalize_or_zero() * (along - self.along));
            self.along = along;
        } else if self.waited_ticks < self.pause_ticks {
            self.waited_ticks += 1;
        } else {
            (self.returning, self.waited_ticks) = (!self.returning, 0);
        }
        Some((self, pose))
    }
}

/// Moves a platform for a tick, and says whether it had anywhere to go.
pub(super) fn travel(id: RowId, object: &Object, cx: &mut Context) -> bool {
    let Some(before) = cx.get::<Platform>(id) else { return false };
    let Some((row, to)) = before.clone().advanced(object.pose()) else { return false };
    if row.along != before.along {
        cx.send(Drive { object: id, to });
    }
    cx.put(id, &row);
    true
}

/// Moves a state's platforms as some ticks will. Both ends of a network do, so only their orders are sent.
pub(super) fn anticipate(state: &mut State, ticks: u8) {
    motors::anticipate(Platform::advanced, state, ticks);
}
