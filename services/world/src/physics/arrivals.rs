//! Bodies that arrive in one another, as copies that coincide do.
//!
//! Each pair of them has contacts to solve, so a hundred would take many frames. They enter physics a few at a time
//! instead, as those before them move off. The rest wait where they are.

use rapier3d::parry::partitioning::Bvh;
use rapier3d::prelude::{Aabb, QueryFilter, RigidBodyHandle};

use super::world::World;

/// A body waits while it is deep in this many others.
const CROWD: usize = 4;

impl World {
    /// Lets in the new bodies that there is room for.
    pub(super) fn admit_arrivals(&mut self) {
        let (mut admitted, mut tree) = (Vec::new(), Bvh::new());
        for id in std::mem::take(&mut self.arrivals) {
            let body = self.objects.get(&id).and_then(|presence| presence.body);
            let Some((body, own)) = body.and_then(|body| Some((body, self.box_of(body)?))) else {
                continue;
            };
            let there = self.rapier.query_pipeline_with_filter(QueryFilter::only_dynamic());
            let others =
                there.intersect_aabb_conservative(own).map(|(_, other)| other.compute_aabb());
            let others =
                others.chain(tree.intersect_aabb(&own).map(|index| admitted[index as usize]));
            let is_deep = |other: &Aabb| {
                own.contains_local_point(other.center()) && other.contains_local_point(own.center())
            };
            let has_room = others.filter(is_deep).nth(CROWD - 1).is_none();
            if has_room {
                tree.insert(own, admitted.len() as u32);
                admitted.push(own);
            } else {
                self.arrivals.insert(id);
            }
            if self.rapier.bodies[body].is_enabled() != has_room {
                self.rapier.bodies[body].set_enabled(has_room);
            }
        }
    }

    fn box_of(&self, body: RigidBodyHandle) -> Option<Aabb> {
        Some(self.rapier.colliders[*self.rapier.bodies[body].colliders().first()?].compute_aabb())
    }
}
