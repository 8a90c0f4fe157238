//! Objects that something other than physics moves.
//!
//! One costs a step nothing until it is first driven, when it gets a kinematic body. That has a
//! velocity only during the step, so that walking sees it standing still.

use std::collections::BTreeMap;
use std::iter::successors;

use glam::Vec3;
use rapier3d::prelude::{RigidBodyBuilder, RigidBodyHandle};
use tintype_kernel::{RowId, State, Tick};

use super::world::World;
use crate::Pose;
use crate::registrar::{Body, Object, descendants};

/// How one object moves in one tick.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    pub object: RowId,
    pub from: Pose,
    pub to: Pose,
}

/// The rides of the objects that are driven to some poses, and of what is fixed to them, each after its parent's.
/// One that is driven and is also fixed to another, as a door on a platform is, makes both moves.
pub(super) fn rides(drives: BTreeMap<RowId, Pose>, state: &State) -> Vec<Ride> {
    let fixed = |id| state.get::<Object>(id).filter(|object| object.body != Body::Dynamic);
    let depth = |id| successors(Some(id), |&id| state.rows().cell(id, Object::parent)?).count();
    let mut drives = Vec::from_iter(drives);
    drives.sort_by_cached_key(|&(id, _)| depth(id));
    let (mut rides, mut latest) = (Vec::<Ride>::new(), BTreeMap::new());
    for (id, to) in drives {
        let Some(object) = fixed(id) else { continue };
        let from = object.pose();
        let to = latest.get(&id).map_or(to, |&index: &usize| rides[index].carry_pose(to));
        let children = descendants(&object, fixed).into_iter().map(|(object, child)| Ride {
            object,
            from: child.pose(),
            to: to.compose(from.relate(child.pose())),
        });
        for ride in [Ride { object: id, from, to }].into_iter().chain(children) {
            latest.insert(ride.object, rides.len());
            rides.push(ride);
        }
    }
    let last = rides.into_iter().enumerate().filter(|(index, ride)| latest[&ride.object] == *index);
    last.map(|(_, ride)| ride).collect()
}

impl Ride {
    /// Where it takes a point that moves with the object.
    pub(super) fn carry(&self, point: Vec3) -> Vec3 {
        self.to.transform(self.from.untransform(point))
    }

    /// Where it takes a pose that moves with the object.
    pub(super) fn carry_pose(&self, pose: Pose) -> Pose {
        self.to.compose(self.from.relate(pose))
    }

    /// The velocity of a point that it carries.
    pub(super) fn velocity_at(&self, point: Vec3) -> Vec3 {
        if self.from.rotation == self.to.rotation {
            return (self.to.position - self.from.position) * Tick::RATE as f32;
        }
        (self.carry(point) - point) * Tick::RATE as f32
    }
}

impl World {
    pub(super) fn set_off(&mut self, &Ride { object, from, to, .. }: &Ride) {
        if let Some(body) = self.motorise(object, from) {
            let (body, rate) = (&mut self.rapier.bodies[body], Tick::RATE as f32);
            let turn = to.rotation * from.rotation.inverse();
            body.set_linvel((to.position - from.position) * rate, true);
            // For so small a turn, this is its axis times its angle.
            body.set_angvel(turn.xyz() * 2.0 * turn.w.signum() * rate, true);
        }
    }

    pub(super) fn arrive(&mut self, &Ride { object, to, .. }: &Ride) {
        if let Some(body) = self.objects.get(&object).and_then(|presence| presence.body) {
            let body = &mut self.rapier.bodies[body];
            body.set_linvel(Vec3::ZERO, false);
            body.set_angvel(Vec3::ZERO, false);
            body.set_position(rapier3d::prelude::Pose::from_parts(to.position, to.rotation), false);
        }
    }

    /// Gives an object a kinematic body, unless it has one or is not solid, and wakes what touches it.
    fn motorise(&mut self, id: RowId, pose: Pose) -> Option<RigidBodyHandle> {
        let mut presence =
            self.objects.get(&id).filter(|presence| !presence.colliders.is_empty())?.clone();
        presence.colliders.values().for_each(|&collider| self.wake_around(collider));
        if presence.body.is_none() {
            let pose = rapier3d::prelude::Pose::from_parts(pose.position, pose.rotation);
            presence.body = Some(
                self.rapier.insert_body(RigidBodyBuilder::kinematic_velocity_based().pose(pose)),
            );
            for handle in presence.colliders.values_mut() {
                let fixed = &self.rapier.colliders[*handle];
                let moving = super::world::collider(fixed.shared_shape().clone(), fixed.user_data)
                    .density(0.0);
                self.rapier.remove_collider(*handle);
                *handle = self.rapier.insert_collider(moving, presence.body);
            }
            self.objects.insert(id, presence.clone());
        }
        presence.body
    }
}
