//! Colliders for a client, which predicts its own moves and simulates nothing.

use rapier3d::prelude::Ray;
use tintype_kernel::{Blobs, RowId, State};

use super::driven::Ride;
use super::shapes::Shapes;
use super::world::World;
use super::{Look, Openings, Walk, Walker, absent_for};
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

    /// Ends a tick with a player's move.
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
        let (absent, rides) =
            (absent_for(game, walk.player, state), std::mem::take(&mut self.rides));
        self.world.advance(walker, walk, &absent, openings, &rides).walker
    }

    /// Whether a player has a clear line to an object, as of the last walk.
    pub(crate) fn is_clear(&self, game: &Game, state: &State, look: &Look) -> bool {
        let (line, absent) =
            (Ray::new(look.from, look.to - look.from), absent_for(game, look.player, state));
        self.world.first_on(line, 1.0, &absent).is_none_or(|(first, _)| first == look.object)
    }
}
