//! A door's row, and how it moves.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{Context, RowId, State, Text, Tick, row};

use super::{CLOSED, OPENED};
use tintype_world::motors::{self, Order};
use tintype_world::physics::Drive;
use tintype_world::registrar::Object;
use tintype_world::{Component, Pose};

row! {
    /// An object that turns about its own Y axis, and reaches from there along its +X. The row's id is
    /// the object's. Angles are in degrees, and positive inwards, which is away from its +Z.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Door in "doors" {
        /// The object's name.
        pub name: Text,
        /// The angle that it is swinging to. All of its motion follows from this.
        pub target: f32,
        /// How far it is open.
        pub angle: f32,
        /// How far it can open inwards.
        pub inward: f32,
        /// How far it can open outwards.
        pub outward: f32,
        /// How far one push swings it.
        pub push: f32,
        /// How fast, in degrees a second.
        pub speed: f32,
        /// Whether players cannot move it.
        pub locked: bool,
    }
}

tintype_kernel::layout!(Door, up to locked);

impl Component for Door {
    fn arrived(&self, id: RowId, cx: &mut Context) {
        if self.angle != self.target {
            motors::stir(id, cx);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Push {
    Use,
    Bump,
}

pub(super) fn push(id: RowId, from: Vec3, push: Push, cx: &mut Context) {
    let Some(door) = cx.get::<Door>(id) else { return };
    let Some(object) = cx.get::<Object>(id).filter(Object::is_active) else { return };
    if !door.locked {
        let swing = door.push * object.pose().untransform(from).z.signum();
        // One who goes on leaning on it bumps it in every tick, and has still pushed only once.
        if push == Push::Use || (door.target - door.angle) * swing <= 0.0 {
            aim(id, &door, if push == Push::Use { door.target } else { door.angle } + swing, cx);
        }
    }
}

pub(super) fn obey(id: RowId, order: Order, cx: &mut Context) {
    let Some(door) = cx.get::<Door>(id) else { return };
    match order {
        Order::Open => {
            aim(id, &door, if door.inward > 0.0 { door.inward } else { -door.outward }, cx)
        }
        Order::Close => aim(id, &door, 0.0, cx),
        Order::Lock | Order::Unlock => cx.set(id, Door::locked, order == Order::Lock),
    }
}

fn aim(id: RowId, door: &Door, target: f32, cx: &mut Context) {
    // Adding zero turns -0 into 0.
    let target = target.min(door.inward).max(-door.outward) + 0.0;
    cx.set(id, Door::target, target);
    if target != door.angle {
        motors::stir(id, cx);
    }
}

/// Turns a door for a tick, and says whether it had anywhere to go.
pub(super) fn swing(id: RowId, object: &Object, cx: &mut Context) -> bool {
    let Some(door) = cx.get::<Door>(id).filter(|door| door.angle != door.target) else {
        return false;
    };
    let (angle, to) = door.swung(object.pose());
    cx.set(id, Door::angle, angle);
    cx.send(Drive { object: id, to });
    if angle == 0.0 && door.target == 0.0 {
        CLOSED.announce(id, cx);
    } else if door.angle == 0.0 {
        OPENED.announce(id, cx);
    }
    true
}

impl Door {
    /// Its angle and its pose a tick later.
    fn swung(&self, pose: Pose) -> (f32, Pose) {
        let (left, step) = (self.target - self.angle, self.speed / Tick::RATE as f32);
        // It slows down over the last few degrees.
        let step = step.min(left.abs() / 6.0).max(step / 8.0);
        let angle = if left.abs() <= step { self.target } else { self.angle + step.copysign(left) };
        (angle, pose.compose(Pose::new(Vec3::ZERO, angle - self.angle, 0.0, 0.0)))
    }
}

/// Swings a state's doors as some ticks will. Both ends of a network do, so only their targets are sent.
pub(super) fn anticipate(state: &mut State, ticks: u8) {
    let step = |door: Door, pose| {
        let (angle, pose) = (door.angle != door.target).then(|| door.swung(pose))?;
        Some((Door { angle, ..door }, pose))
    };
    motors::anticipate(step, state, ticks);
}
