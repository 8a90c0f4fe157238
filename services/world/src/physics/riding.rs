//! Walking on what moves. A stride is made as if the ground stood still, and its speed is added after.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use glam::Vec3;
use rapier3d::prelude::{Aabb, Collider, QueryFilter, QueryPipeline};
use tintype_kernel::{RowId, Tick};

use super::driven::Ride;
use super::owner::Owner;
use super::walk::{self, Stride};
use super::world::World;
use super::{Mover, Openings, Walk, Walker};
use crate::player::Glide;

/// With some to spare.
const JUMP_HEIGHT: f32 = 1.5;
/// What is further than this from a player's feet, after the fastest ride and fall, does not carry them.
const SURROUNDINGS: f32 = 3.0;

impl World {
    /// A player's move in one tick, once the rides have arrived. A host and a client both make it here.
    pub(super) fn advance(
        &self,
        walker: Walker,
        walk: &Walk,
        absent: &BTreeSet<RowId>,
        openings: &Openings,
        rides: &[Ride],
    ) -> Stride {
        let there = |_, collider: &Collider| {
            !absent.contains(&Owner::of(collider).object)
                && !openings.let_through(Mover::Player(walk.player), collider, rides)
        };
        advance(self.queries(&there), walker, walk, rides)
    }
}

fn advance(world: QueryPipeline, walker: Walker, walk: &Walk, rides: &[Ride]) -> Stride {
    if let Some(Glide { step, anchor }) = walk.glide {
        let ride = rides.iter().find(|ride| Some(ride.object) == anchor);
        let feet =
            ride.map_or(walker.position, |ride| carry(world, walker.position, ride, rides, true));
        let mut stride = walk::glide(world, feet, step);
        // One who lets go starts with this.
        let velocity = ride.map_or(Vec3::ZERO, |ride| ride.velocity_at(walker.position));
        (stride.walker.drift, stride.walker.rise) = (velocity.with_y(0.0), velocity.y);
        return stride;
    }
    let Some((ride, stands)) = ride_under(world, walker, rides) else {
        return walk::stride(world, walker, walk.heading, walk.jump);
    };
    let velocity = ride.velocity_at(walker.position);
    let level = velocity.with_y(0.0);
    let mut aboard =
        Walker { position: carry(world, walker.position, ride, rides, stands), ..walker };
    if stands {
        aboard.grounded = true;
    } else {
        (aboard.drift, aboard.rise) = (walker.drift - level, walker.rise - velocity.y);
    }
    let mut stride = walk::stride(world, aboard, walk.heading, walk.jump);
    let after = &mut stride.walker;
    if !after.grounded && after.escape.is_none() {
        after.drift += level;
        // A jump from a sinking lift is as high as any other.
        after.rise += if stands { velocity.y.max(0.0) } else { velocity.y };
    } else if !stands && walker.drift.length() < after.drift.length() {
        // One who drops onto it gets a grip at once, as on any ground.
        after.drift = walker.drift;
    }
    stride
}

/// The ride that a player stands on, or is within a jump above, and whether they stand.
fn ride_under<'a>(
    world: QueryPipeline,
    walker: Walker,
    rides: &'a [Ride],
) -> Option<(&'a Ride, bool)> {
    // A player who has just arrived stands there without knowing it yet.
    let is_at_rest = walker.grounded || walker.rise == 0.0 && walker.drift == Vec3::ZERO;
    let around = Aabb::from_half_extents(walker.position, Vec3::splat(SURROUNDINGS));
    let near = LazyCell::new(|| {
        BTreeSet::from_iter(
            world
                .intersect_aabb_conservative(around)
                .map(|(_, collider)| Owner::of(collider).object),
        )
    });
    rides.iter().filter(|ride| near.contains(&ride.object)).find_map(|ride| {
        let feet = ride.carry(walker.position);
        let is_within = |gap| walk::support(world, feet, gap) == Some(ride.object);
        let closing = feet.distance(walker.position) + walker.rise.abs() / Tick::RATE as f32;
        if is_at_rest && is_within(0.0) {
            Some((ride, true))
        } else {
            (!walker.grounded && is_within(closing + JUMP_HEIGHT)).then_some((ride, false))
        }
    })
}

/// Where a ride takes a player's feet. What stands still stops them, and the ride goes on.
fn carry(world: QueryPipeline, feet: Vec3, ride: &Ride, rides: &[Ride], is_borne: bool) -> Vec3 {
    let stands_still = |handle, collider: &Collider| {
        world.filter.predicate.is_none_or(|there| there(handle, collider))
            && rides.iter().all(|ride| ride.object != Owner::of(collider).object)
    };
    let flags = QueryFilter::exclude_dynamic().flags;
    let still =
        world.with_filter(QueryFilter { flags, predicate: Some(&stands_still), ..world.filter });
    let goal = ride.carry(feet);
    // What bears them lifts them whatever is above, and so only the level part is stopped.
    let from = if is_borne { feet.with_y(goal.y) } else { feet };
    walk::stopped(still, from, goal - from).unwrap_or(goal)
}
