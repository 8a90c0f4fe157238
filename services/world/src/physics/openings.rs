//! Letting those who enter an opening through the wall behind it.

use rapier3d::prelude::{Collider, PairFilterContext, PhysicsHooks, Pose, SolverFlags};

use super::driven::Ride;
use super::owner::Owner;
use super::{Mover, Openings};

/// How far something may stand out in front of an opening, and still be behind it.
pub(super) const SLACK: f32 = 0.03;

impl Openings {
    /// Whether a collider was wholly behind one of a mover's openings before it made any of some rides.
    pub(super) fn let_through(&self, mover: Mover, collider: &Collider, rides: &[Ride]) -> bool {
        self.0.get(&mover).into_iter().flatten().any(|&opening| {
            let ride = rides.iter().find(|ride| ride.object == Owner::of(collider).object);
            let opening = ride.map_or(opening, |ride| ride.carry_pose(opening));
            let own = Pose::from_parts(opening.position, opening.rotation).inverse()
                * *collider.position();
            collider.shape().compute_aabb(&own).maxs.z <= SLACK
        })
    }
}

impl PhysicsHooks for Openings {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let passes = |body: &Collider, other| {
            !body.active_hooks().is_empty()
                && self.let_through(Mover::Body(Owner::of(body).object), other, &[])
        };
        (!passes(a, b) && !passes(b, a)).then_some(SolverFlags::default())
    }
}
