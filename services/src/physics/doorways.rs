//! Letting those who enter a portal through the wall behind it.

use rapier3d::prelude::{Collider, PairFilterContext, PhysicsHooks, Pose, SolverFlags};

use super::Doorways;
use super::world::Owner;
use crate::surface::Traveller;

/// How far something may stand out in front of glass, and still be behind it.
const SLACK: f32 = 0.03;

impl Doorways {
    pub(super) fn let_through(&self, traveller: Traveller, collider: &Collider) -> bool {
        self.0.get(&traveller).into_iter().flatten().any(|glass| {
            let own =
                Pose::from_parts(glass.position, glass.rotation).inverse() * *collider.position();
            collider.shape().compute_aabb(&own).maxs.z <= SLACK
        })
    }
}

impl PhysicsHooks for Doorways {
    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [a, b] = [pair.collider1, pair.collider2].map(|handle| &pair.colliders[handle]);
        let passes = |body: &Collider, other| {
            !body.active_hooks().is_empty()
                && self.let_through(Traveller::Body(Owner::of(body).object), other)
        };
        (!passes(a, b) && !passes(b, a)).then_some(SolverFlags::default())
    }
}
