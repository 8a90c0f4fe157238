//! What set a body going or turned it, for the record.

use std::collections::BTreeSet;

use glam::Vec3;
use rapier3d::prelude::ColliderHandle;
use tintype_kernel::{Read, RowId};

use super::Motion;
use super::owner::Owner;
use super::world::{PLAYERS, World};
use crate::player::Player;
use crate::registrar::Object;

/// Below this, in m/s, a body counts as being at rest.
const STIRRING: f32 = 0.05;
/// A change of velocity in one step that is well over what gravity makes.
const NUDGE: f32 = 0.5;

/// Whether a step did more to a body than let it go on.
pub(super) fn is_disturbed(before: Vec3, after: Vec3) -> bool {
    before.length() < STIRRING && after.length() >= STIRRING || before.distance(after) > NUDGE
}

impl World {
    /// A body's own velocity, and where each thing is that it touches.
    pub(super) fn grounds_of_motion(&self, body: RowId) -> impl Iterator<Item = Read> {
        let touched = self.touched_by(body).map(|other| match self.player_with(other) {
            Some(player) => (player, true),
            None => (Owner::of(&self.rapier.colliders[other]).object, false),
        });
        let places =
            BTreeSet::from_iter(touched).into_iter().map(|(id, is_player)| match is_player {
                true => Player::position.of(id),
                false => Object::position.of(id),
            });
        [Motion::velocity.of(body)].into_iter().chain(places)
    }

    /// The bodies that lie against an object.
    pub(super) fn bodies_against(&self, object: RowId) -> impl Iterator<Item = RowId> {
        let others = self.touched_by(object).map(|other| &self.rapier.colliders[other]);
        others
            .filter(|other| {
                other.parent().is_some() && other.collision_groups().memberships != PLAYERS
            })
            .map(|other| Owner::of(other).object)
    }

    fn touched_by(&self, object: RowId) -> impl Iterator<Item = ColliderHandle> {
        let colliders = self.objects.get(&object).into_iter().flat_map(|it| it.colliders.values());
        let others = colliders.flat_map(|&own| {
            let pairs =
                self.rapier.contact_pairs_with(own).filter(|pair| pair.has_any_active_contact());
            pairs.map(
                move |pair| if pair.collider1 == own { pair.collider2 } else { pair.collider1 },
            )
        });
        others.filter(|&other| self.rapier.colliders.contains(other))
    }

    fn player_with(&self, collider: ColliderHandle) -> Option<RowId> {
        let body = self.rapier.colliders[collider].parent()?;
        self.players.iter().find(|(_, own)| **own == body).map(|(&player, _)| player)
    }
}
