//! Walking on what moves. A stride is made as if the ground stood still, and its speed is added after.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use glam::Vec3;
use rapier3d::prelude::{Aabb, Collider, QueryFilter, QueryPipeline};
use tintype_kernel::{RowId, Tick};

use super::driven::Ride;
use super::owner::{Owner, all_but};
use super::walk::{self, Stride};
use super::world::{PLAYERS, World};
use super::{Look, Mover, Openings, Walk, Walker};
use crate::Pose;
use crate::player::{Glide, Player};

/// With some to spare.
const JUMP_HEIGHT: f32 = 1.5;
/// What is further than this from a player's feet, after the fastest ride and fall, does not carry them.
const SURROUNDINGS: f32 = 3.0;

/// In m/s. No door is as fast, unless its level says so.
const RAMMING_SPEED: f32 = 6.0;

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
        // A double is stopped by nobody, so that it goes where its original went.
        let doubles = match walk.player.0 < Player::MAX_IN_THE_FLESH {
            true => self.doubles_around(walker.position),
            false => Vec::new(),
        };
        let there = |handle, collider: &Collider| match collider.collision_groups().memberships
            == PLAYERS
        {
            true => doubles.contains(&handle),
            false => {
                !absent.contains(&Owner::of(collider).object)
                    && !openings.let_through(Mover::Player(walk.player), collider, rides)
            }
        };
        let queries = self.queries(&there);
        advance(queries.with_filter(QueryFilter::new().predicate(&there)), walker, walk, rides)
    }

    /// Where the rides have taken the eye of a player who has yet to make their move.
    pub(super) fn carried_eye(
        &self,
        eye: Pose,
        walker: Walker,
        absent: &BTreeSet<RowId>,
        rides: &[Ride],
    ) -> Pose {
        let there = all_but(absent);
        let ride = ride_under(self.queries(&there), walker, rides);
        ride.map_or(eye, |(ride, _)| ride.carry_pose(eye))
    }
}

impl Look {
    /// It was aimed as the tick began, and goes along with its object.
    pub(super) fn carried(self, rides: &[Ride]) -> Self {
        let ride = rides.iter().find(|ride| ride.object == self.object);
        ride.map_or(self, |ride| Self {
            from: ride.carry(self.from),
            to: ride.carry(self.to),
            ..self
        })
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
    let walker = Walker { position: rammed(world, walker.position, rides), ..walker };
    let Some((ride, stands)) = ride_under(world, walker, rides) else {
        return walk::stride(world, walker, walk.heading, walk.jump);
    };
    let velocity = ride.velocity_at(walker.position);
    let level = velocity.with_y(0.0);
    let mut aboard =
        Walker { position: carry(world, walker.position, ride, rides, stands), ..walker };
    aboard.escape = walker.escape.map(|place| ride.carry(place));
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
        // A lift goes on under one whom it has lifted into a ledge.
        let lifts = || {
            let is_it = |_, collider: &Collider| Owner::of(collider).object == ride.object;
            let alone = world.with_filter(QueryFilter { predicate: Some(&is_it), ..world.filter });
            feet.y > walker.position.y && walk::support(alone, feet, 0.0).is_some()
        };
        if is_at_rest && (is_within(0.0) || lifts()) {
            Some((ride, true))
        } else {
            (!walker.grounded && is_within(closing + JUMP_HEIGHT)).then_some((ride, false))
        }
    })
}

/// Where a player is pushed by a ride that has run into their side. A slower one buries them a little, and
/// they are eased out.
fn rammed(world: QueryPipeline, feet: Vec3, rides: &[Ride]) -> Vec3 {
    let mut fast =
        rides.iter().filter(|ride| ride.velocity_at(feet).with_y(0.0).length() > RAMMING_SPEED);
    let touching = |feet| walk::touching(world, feet);
    let now = LazyCell::new(|| touching(feet));
    let ram = fast.find(|ride| {
        now.contains(&ride.object)
            && !touching(ride.carry(feet)).contains(&ride.object)
            && walk::support(world, ride.carry(feet), JUMP_HEIGHT)
                .is_none_or(|under| rides.iter().all(|ride| ride.object != under))
    });
    ram.map_or(feet, |ride| carry(world, feet, ride, rides, false))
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
