//! Bodies that lie on what is driven.
//!
//! A motor starts, stops and turns round within a tick, which friction cannot follow. So each change of its
//! velocity is given to what lies on it.

use std::collections::BTreeMap;

use glam::Vec3;
use rapier3d::prelude::{ContactManifold, RigidBodyHandle};
use tintype_kernel::RowId;

use super::driven::Ride;
use super::owner::Owner;
use super::world::{Borne, World};
use crate::Pose;

/// The upward part of the normal of the steepest contact that bears a body.
const BEARING_UP: f32 = 0.7;
/// A smaller change is left to friction, in m/s. Rounding makes one in most ticks.
const NOTICEABLE: f32 = 0.05;

impl World {
    /// Has what lies on this tick's rides, or on the last's, keep up with them. Gives where each starts.
    pub(super) fn bear(&mut self, rides: &[Ride]) -> Vec<(RowId, Vec3)> {
        let before = std::mem::take(&mut self.borne);
        let stopped = BTreeMap::from_iter(before.values().map(|borne| (borne.carrier, None)));
        let moving = rides.iter().map(|ride| (ride.object, Some(ride)));
        let carriers = BTreeMap::from_iter(stopped.into_iter().chain(moving));
        let mut starts = BTreeMap::new();
        for (carrier, ride) in carriers {
            for (id, handle) in self.lying_on(carrier) {
                let body = &mut self.rapier.bodies[handle];
                if starts.insert(id, body.translation()).is_some() {
                    continue;
                }
                let velocity = ride.map_or(Vec3::ZERO, |ride| ride.velocity_at(body.translation()));
                let change = velocity - before.get(&id).map_or(Vec3::ZERO, |borne| borne.velocity);
                let slip = body.linvel() - velocity;
                // One that has landed on it, or been put down there, may have that velocity already.
                let helps = |part: Vec3| {
                    let (change, slip) = (change * part, slip * part);
                    change.length() > NOTICEABLE && (slip + change).length() < slip.length()
                };
                for part in [Vec3::Y, Vec3::ONE - Vec3::Y].into_iter().filter(|&part| helps(part)) {
                    body.set_linvel(body.linvel() + change * part, true);
                }
                self.borne.extend(ride.map(|_| (id, Borne { carrier, velocity })));
            }
        }
        Vec::from_iter(starts)
    }

    /// The velocity of the ride that a body lies on.
    pub(super) fn velocity_borne(&self, body: RowId) -> Option<Vec3> {
        self.borne.get(&body).map(|borne| borne.velocity)
    }

    /// How bodies have moved in the step from their starts, for a player who stands on one.
    pub(super) fn rides_of(&self, starts: Vec<(RowId, Vec3)>) -> impl Iterator<Item = Ride> {
        starts.into_iter().filter_map(|(id, start)| {
            let end = self.rapier.bodies.get(self.objects.get(&id)?.body?)?.translation();
            Some(Ride { object: id, from: Pose::at(start), to: Pose::at(end) })
        })
    }

    /// The dynamic bodies that lie on an object, or on one of those.
    fn lying_on(&self, carrier: RowId) -> BTreeMap<RowId, RigidBodyHandle> {
        let (mut found, mut pending) = (BTreeMap::new(), vec![carrier]);
        while let Some(below) = pending.pop() {
            for &own in self.objects.get(&below).iter().flat_map(|found| found.colliders.values()) {
                for pair in self.rapier.contact_pairs_with(own) {
                    let (other, up) = match pair.collider1 == own {
                        true => (pair.collider2, 1.0),
                        false => (pair.collider1, -1.0),
                    };
                    let bears = |contact: &ContactManifold| {
                        contact.data.num_active_contacts() > 0
                            && contact.data.normal.y * up > BEARING_UP
                    };
                    if let Some(other) = self.rapier.colliders.get(other)
                        && let Some(body) = other.parent()
                        && self.rapier.bodies[body].is_dynamic()
                        && pair.solver_manifolds().iter().any(bears)
                        && found.insert(Owner::of(other).object, body).is_none()
                    {
                        pending.push(Owner::of(other).object);
                    }
                }
            }
        }
        found
    }
}
