//! Picking up, and choosing among what is carried.

use tintype_kernel::{BlobId, Context, PlayerId, RowId, State, Text};

use super::{Camera, Hands, Item, Photo};
use crate::Pose;
use crate::registrar::{self, Object};

/// How far from the eye a photo can be picked up.
const REACH: f32 = 2.5;

/// The cosine of how far off the aim may be.
const AIM: f32 = 0.7;

/// Within this distance along the ground, a photo can be picked up without looking at it.
const AT_HAND: f32 = 1.2;

/// The photo that an eye would pick up: the best aimed at of those that are within reach.
pub fn within_reach(state: &State, eye: Pose) -> Option<(RowId, Object)> {
    let offset = |card: &Object| card.position - eye.position;
    let aim = |card: &Object| offset(card).normalize_or_zero().dot(eye.forward());
    let reachable = |card: &Object| {
        let at_hand = offset(card).with_y(0.0).length() <= AT_HAND;
        card.photo.is_some()
            && card.works()
            && offset(card).length() <= REACH
            && (at_hand || aim(card) >= AIM)
    };
    let cards = registrar::tagged(state, Object::PHOTO).filter(|(_, card)| reachable(card));
    cards.max_by(|a, b| aim(&a.1).total_cmp(&aim(&b.1)))
}

/// Gives a player a photo, which becomes the selected one.
pub(super) fn receive(holder: PlayerId, name: Text, exposure: BlobId, cx: &mut Context) {
    let id = cx.state().rows::<Photo>().next_id();
    cx.put(id, &Photo { name, exposure, holder, roll: 0.0 });
    cx.edit(holder.into(), |hands: &mut Hands| {
        (hands.item, hands.photo, hands.raised) = (Item::Photo, Some(id), false)
    });
}

/// Takes a placed photo away, and selects the latest that is left, or else the camera.
pub(super) fn use_up(holder: PlayerId, photo: RowId, cx: &mut Context) {
    cx.remove::<Photo>(photo);
    let photo = album(holder, cx.state()).last().copied();
    cx.edit(holder.into(), |hands: &mut Hands| {
        (hands.photo, hands.raised) = (photo, false);
        hands.item = match (photo, hands.camera) {
            (Some(_), _) => Item::Photo,
            (None, Some(_)) => Item::Camera,
            (None, None) => Item::Nothing,
        };
    });
}

fn album(player: PlayerId, state: &State) -> Vec<RowId> {
    state
        .rows::<Photo>()
        .iter()
        .filter(|(_, photo)| photo.holder == player)
        .map(|(id, _)| id)
        .collect()
}

fn first_after(ids: &[RowId], current: Option<RowId>) -> Option<RowId> {
    ids.iter().copied().find(|&id| Some(id) > current)
}

impl Hands {
    /// Takes out the album, or turns to its next photo.
    pub(super) fn next_photo(&mut self, player: PlayerId, state: &State) {
        if self.item == Item::Photo {
            let album = album(player, state);
            self.photo = first_after(&album, self.photo).or(album.first().copied());
        } else if self.photo.is_some() {
            self.item = Item::Photo;
        }
    }

    /// Goes through the cameras, then the album, and round again.
    pub(super) fn next_item(&mut self, player: PlayerId, state: &State) {
        let carried =
            state.rows::<Camera>().iter().filter(|(_, camera)| camera.holder == Some(player));
        let cameras = Vec::from_iter(carried.map(|(id, _)| id));
        match first_after(&cameras, self.camera.filter(|_| self.item == Item::Camera)) {
            None if self.photo.is_some() => self.item = Item::Photo,
            None if cameras.is_empty() => {}
            next => (self.item, self.camera) = (Item::Camera, next.or(cameras.first().copied())),
        }
    }
}
