//! Objects that something other than physics moves.
//!
//! One costs a step nothing until it is first driven, when it gets a kinematic body. That has a
//! velocity only during the step, so that walking sees it standing still.

use glam::Vec3;
use rapier3d::prelude::{QueryPipeline, RigidBodyBuilder, RigidBodyHandle};
use tintype_kernel::{RowId, Tick};

use super::world::World;
use super::{Walker, walk};
use crate::Pose;

/// How one object moves in one tick.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    /// What was asked to move: it, or what it is fixed to.
    pub driven: RowId,
    pub object: RowId,
    pub from: Pose,
    pub to: Pose,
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

/// A walker, moved along with what they stood on.
pub(super) fn carried(world: QueryPipeline, walker: Walker, rides: &[Ride]) -> Walker {
    let along = |ride: &Ride| {
        let position = ride.to.transform(ride.from.untransform(walker.position));
        (walk::support(world, position) == Some(ride.object)).then_some(position)
    };
    let position = rides.iter().filter(|_| walker.grounded).find_map(along);
    Walker { position: position.unwrap_or(walker.position), ..walker }
}
