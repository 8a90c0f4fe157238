//! Colliders for a client, which predicts its own walking and simulates nothing.

use rapier3d::prelude::Collider;
use tintype_kernel::{Blobs, PlayerId, RowId, State};

use super::owner::Owner;
use super::shapes::Shapes;
use super::world::World;
use super::{Walker, absent_for, walk};
use crate::Game;
use crate::player::Player;
use crate::registrar::{Body, Object};

/// Every object stands still in it, where the replica has it.
#[derive(Default)]
pub(crate) struct Forecast {
    world: World,
    shapes: Shapes,
    is_stale: bool,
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

    /// Lets queries see what has been set.
    pub(crate) fn settle(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            self.world.step(f32::NEG_INFINITY, &Default::default());
        }
    }

    pub(crate) fn stride(
        &self,
        game: &Game,
        state: &State,
        who: PlayerId,
        player: &Player,
        jump: bool,
    ) -> Walker {
        let absent = absent_for(game, who, state);
        let there = |_, collider: &Collider| !absent.contains(&Owner::of(collider).object);
        walk::stride(self.world.queries(&there), player.walker(), player.heading(), jump).walker
    }
}
