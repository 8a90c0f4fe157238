//! Colliders for a client, which predicts its own moves and simulates nothing.

use rapier3d::prelude::Ray;
use tintype_kernel::{Blobs, RowId, State};

use super::driven::Ride;
use super::shapes::Shapes;
use super::world::World;
use super::{Look, Openings, Walk, Walker, absent_for};
use crate::player::Used;
use crate::registrar::{Body, Object};
use crate::{Game, Pose};

/// Every object stands still in it, where it was last set.
#[derive(Default)]
pub(crate) struct Forecast {
    world: World,
    shapes: Shapes,
    is_stale: bool,
    /// What has moved in the tick that is being predicted.
    rides: Vec<Ride>,
}

impl Forecast {
    /// One whose mesh cannot be read is left out, and the host corrects what comes of that.
    pub(crate) fn set(&mut self, id: RowId, object: Option<Object>, blobs: &Blobs) {
        let parts = object.as_ref().and_then(|object| self.shapes.of(object, blobs).ok());
        self.world.remove_object(id);
        if let Some((object, parts)) = object.zip(parts) {
            self.world.set_object(id, &Object { body: Body::Fixed, ..object }, parts, None);
        }
        self.is_stale = true;
    }

    /// Moves an object so that the next walk is carried by it.
    pub(crate) fn drive(&mut self, id: RowId, from: Pose, to: Pose) {
        for &collider in self.world.objects.get(&id).iter().flat_map(|has| has.colliders.values()) {
            self.world.rapier.colliders[collider]
                .set_position(rapier3d::prelude::Pose::from_parts(to.position, to.rotation));
        }
        self.rides.push(Ride { object: id, from, to });
        self.is_stale = true;
    }

    /// Forgets the last tick's rides.
    pub(crate) fn begin_tick(&mut self) {
        self.rides.clear();
    }

    /// A player's move, after this tick's rides.
    pub(crate) fn walk(
        &mut self,
        game: &Game,
        state: &State,
        walker: Walker,
        walk: &Walk,
        openings: &Openings,
    ) -> Walker {
        // Queries see only what a step has sorted.
        if std::mem::take(&mut self.is_stale) {
            self.world.step(f32::NEG_INFINITY, &Default::default());
        }
        let absent = absent_for(game, walk.player, state);
        self.world.advance(walker, walk, &absent, openings, &self.rides).walker
    }

    /// What a player uses, if their line to it is clear as of that walk.
    pub(crate) fn used(&self, game: &Game, state: &State, look: Look) -> Option<Used> {
        let (look, absent) = (look.carried(&self.rides), absent_for(game, look.player, state));
        let first = self.world.first_on(Ray::new(look.from, look.to - look.from), 1.0, &absent);
        first.is_none_or(|(first, _)| first == look.object).then(|| look.used())
    }
}
