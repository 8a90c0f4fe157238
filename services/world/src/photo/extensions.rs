//! How a mechanic takes part in a photo before its first [hook](super::Hook) can.

use std::cell::Cell;

use tintype_kernel::{BlobError, BlobId, Context, RowId, State};

use super::{Camera, Scenery};
use crate::registrar::{self, Object, RegionFilter};
use crate::{Extension, Game, Pose};

/// Objects with their ids, by rising id.
type Found = Vec<(RowId, Object)>;

/// Amends what a filter has found in the world, for objects whose shape is not their row's.
#[derive(Clone)]
pub struct Posing(pub fn(Found, &RegionFilter, &Context) -> Result<Found, BlobError>);

impl Extension for Posing {}

/// The objects that may reach into a region, each in its shape of this tick.
pub(super) fn posed(filter: &RegionFilter, cx: &Context) -> Result<Found, BlobError> {
    let found = registrar::sifted(cx.state(), filter);
    Game::of(cx).all::<Posing>().iter().try_fold(found, |found, posing| posing.0(found, filter, cx))
}

/// A photo that is being taken.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Taking<'a> {
    /// Where from.
    pub eye: Pose,
    /// With what.
    pub camera: &'a Camera,
    /// Of what.
    pub scenery: &'a Scenery,
    pub(super) stills_left: &'a Cell<usize>,
}

impl Taking<'_> {
    /// Whether it can afford one more picture within its own, as a mirror's is. Each may hold the whole world.
    pub fn allows_still(&self) -> bool {
        self.stills_left.replace(self.stills_left.get().saturating_sub(1)) > 0
    }
}

/// Adds to each copy as it is made, given its original's id if that is in the world.
#[derive(Clone)]
pub struct Copying(pub fn(Option<RowId>, &mut Object, Taking, &Context) -> Result<(), BlobError>);

impl Extension for Copying {}

/// Gives what a fixed camera sees in place of the world, if anything: an [`Exposure`](super::Exposure) in the world's
/// own space, as [`as_it_stands`](super::as_it_stands) makes. Its screen shows that, and its photos are of that.
#[derive(Clone)]
pub struct Viewfinders(pub fn(&State, &Camera) -> Option<BlobId>);

impl Extension for Viewfinders {}

impl Game {
    /// What any of its [`Viewfinders`] gives for a camera.
    pub fn in_viewfinder(&self, state: &State, camera: &Camera) -> Option<BlobId> {
        self.all::<Viewfinders>().iter().find_map(|viewfinders| viewfinders.0(state, camera))
    }
}
