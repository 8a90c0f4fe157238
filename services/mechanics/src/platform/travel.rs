//! A platform's row, and how it moves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, RowId, Text, Tick, row};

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

/// Moves a platform for a tick, and says whether it had anywhere to go.
pub(super) fn travel(id: RowId, object: &Object, cx: &mut Context) -> bool {
    let Some(mut row) = cx.get::<Platform>(id).filter(|row| row.running || row.lift) else {
        return false;
    };
    row.returning = if row.lift { !row.running } else { row.returning };
    let end = if row.returning { 0.0 } else { row.travel.length() };
    if row.along != end {
        let step = row.speed / Tick::RATE as f32;
        let along = end.clamp(row.along - step, row.along + step);
        let offset = row.travel.normalize_or_zero() * (along - row.along);
        cx.send(Drive {
            object: id,
            to: Pose { position: object.pose().transform(offset), ..object.pose() },
        });
        row.along = along;
    } else if row.lift {
        return false;
    } else if row.waited_ticks < row.pause_ticks {
        row.waited_ticks += 1;
    } else {
        (row.returning, row.waited_ticks) = (!row.returning, 0);
    }
    cx.put(id, &row);
    true
}
