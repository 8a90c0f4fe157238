//! What a player carries: picking up, choosing, using up and putting down.

use std::collections::BTreeSet;

use glam::Vec3;
use tintype_kernel::{BlobError, BlobId, Context, PlayerId, RowId, State, Text};

use super::{Camera, Copier, Exposure, Film, Give, Hands, Item, Photo, Prefab, fixed, gear};
use crate::pool::{Despawn, Spawn};
use crate::registrar::{self, Object};
use crate::steps::{KeyMoment, Occasion};
use crate::{Filter, Game, Pose};

/// Says why a player's key did nothing.
pub(super) fn tell(player: PlayerId, notice: &str, cx: &mut Context) {
    cx.set(player.into(), Hands::notice, Some(notice.into()));
}

/// A player's photos are `shot1`, `shot2` and so on, passing over names that the level has used.
pub(super) fn name_for_photo(player: PlayerId, cx: &mut Context) -> Text {
    let carried = cx.state().rows::<Photo>().iter().map(|(_, photo)| photo.name);
    let used = Vec::from_iter(
        registrar::tagged(cx.state(), Object::USABLE).map(|(_, object)| object.name).chain(carried),
    );
    let mut taken = cx.state().rows().cell(player.into(), Hands::taken).unwrap_or(0) + 1;
    while used.contains(&format!("shot{taken}").into()) {
        taken += 1;
    }
    cx.set(player.into(), Hands::taken, taken);
    format!("shot{taken}").into()
}

/// Gives a player a photo, which becomes the selected one.
pub(super) fn receive(
    holder: PlayerId,
    name: Text,
    exposure: BlobId,
    filters: Vec<Filter>,
    cx: &mut Context,
) {
    let id = cx.state().rows::<Photo>().next_id();
    cx.put(id, &Photo { name, exposure, holder, roll: 0.0, filters });
    cx.edit(holder.into(), |hands: &mut Hands| {
        (hands.item, hands.photo, hands.raised) = (Item::Photo, Some(id), false)
    });
}

pub(super) fn give(&Give { player, ref camera, exposure }: &Give, cx: &mut Context) {
    // Several players may hold one of that name.
    let named =
        cx.state().rows::<Camera>().iter().filter(|(_, it)| Some(&it.name) == camera.as_ref());
    if let Some((id, _)) = named.min_by_key(|(_, it)| it.holder != Some(player)) {
        cx.edit(id, |camera: &mut Camera| {
            camera.film = camera.film.map(|film| film.saturating_sub(1))
        });
    }
    receive(player, name_for_photo(player, cx), exposure, Vec::new(), cx);
}

/// Gives one player copies of all that another holds, in place of their own.
pub(super) fn copy(from: PlayerId, to: PlayerId, cx: &mut Context) {
    album(to, cx.state()).into_iter().for_each(|id| cx.remove::<Photo>(id));
    cameras(to, cx.state()).into_iter().for_each(|id| cx.remove::<Camera>(id));
    let original = cx.get::<Hands>(from.into()).unwrap_or_default();
    let mut hands = Hands { lugging: None, ..original.clone() };
    for (id, photo) in
        Vec::from_iter(cx.state().rows::<Photo>().iter().filter(|(_, it)| it.holder == from))
    {
        let copy = cx.state().rows::<Photo>().next_id();
        cx.put(copy, &Photo { holder: to, ..photo });
        hands.photo = if original.photo == Some(id) { Some(copy) } else { hands.photo };
    }
    for (id, camera) in
        Vec::from_iter(cx.state().rows::<Camera>().iter().filter(|(_, it)| it.holder == Some(from)))
    {
        let copy = cx.state().rows::<Camera>().next_id();
        cx.put(copy, &Camera { holder: Some(to), ..camera });
        hands.camera = if original.camera == Some(id) { Some(copy) } else { hands.camera };
    }
    cx.put(to.into(), &hands);
}

/// Takes a photo away, and selects the latest that is left, or else the camera.
pub(super) fn let_go_of_photo(holder: PlayerId, photo: RowId, cx: &mut Context) {
    cx.remove::<Photo>(photo);
    let photo = album(holder, cx.state()).last().copied();
    cx.edit(holder.into(), |hands: &mut Hands| {
        hands.photo = photo;
        hands.fall_back([Item::Photo, Item::Camera]);
    });
}

/// Whether the photos that are carried or lie about hold so much that another cannot be afforded.
fn album_is_full(cx: &Context) -> bool {
    const MAX_OBJECTS: usize = 500_000;
    let carried = cx.state().rows::<Photo>().cells().map(|(_, cells)| Photo::exposure.read(cells));
    let lying =
        crate::registrar::tagged(cx.state(), Object::USABLE).filter_map(|(_, card)| card.photo);
    let exposures = BTreeSet::from_iter(carried.chain(lying)).into_iter();
    let held = exposures.filter_map(|id| cx.blobs().get::<Exposure>(id).ok());
    held.map(|exposure| exposure.contents.len()).sum::<usize>() >= MAX_OBJECTS
}

/// Uses one shot of a camera's film, or of the player's spare film, if there is any and the photo has room.
pub(super) fn use_film(player: PlayerId, camera: RowId, cx: &mut Context) -> bool {
    if album_is_full(cx) {
        tell(player, "There is no room for another photo", cx);
        return false;
    }
    let spare = cx.state().rows().cell(player.into(), Hands::film).unwrap_or(0);
    match cx.state().rows().cell(camera, Camera::film).flatten() {
        None => {}
        Some(0) if spare == 0 => {
            tell(player, "The camera is out of film", cx);
            return false;
        }
        Some(0) => cx.set(player.into(), Hands::film, spare - 1),
        Some(film) => cx.set(camera, Camera::film, Some(film - 1)),
    }
    true
}

/// Does what the use key does to an object, and says whether the object was picked up.
pub(super) fn apply(player: PlayerId, id: RowId, cx: &mut Context) -> bool {
    let (Some(object), Some(hands)) = (cx.get::<Object>(id), cx.get::<Hands>(player.into())) else {
        return false;
    };
    if let Some(exposure) = Prefab::exposure_of(&object, cx.state()) {
        receive(player, object.name, exposure, object.filters, cx);
    } else if let Some((row, camera)) = Camera::of_object(cx.state(), id) {
        if camera.fixed {
            press(player, row, &camera, cx);
            return false;
        }
        cx.put(row, &Camera { holder: Some(player), object: None, ..camera });
        cx.put(
            player.into(),
            &Hands { item: Item::Camera, camera: Some(row), raised: false, ..hands },
        );
    } else if let Some(Film { shots }) = cx.get(id) {
        match hands.camera.and_then(|camera| Some((camera, cx.get::<Camera>(camera)?.film?))) {
            Some((camera, film)) => cx.set(camera, Camera::film, Some(film.saturating_add(shots))),
            None => cx.set(player.into(), Hands::film, hands.film.saturating_add(shots)),
        }
    } else {
        cx.get(id).into_iter().for_each(|copier| duplicate(player, &hands, id, copier, cx));
        return false;
    }
    cx.send(Despawn { ids: vec![id] });
    cx.send(KeyMoment { occasion: Occasion::Pickup });
    true
}

/// Starts a fixed camera's timer, unless it is running or there is no film.
fn press(player: PlayerId, id: RowId, camera: &Camera, cx: &mut Context) {
    if camera.countdown_ticks.is_none() && use_film(player, id, cx) {
        cx.set(id, Camera::operator, player);
        cx.set(id, Camera::countdown_ticks, Some(camera.timer_ticks));
    }
}

fn duplicate(
    player: PlayerId,
    hands: &Hands,
    id: RowId,
    Copier { uses }: Copier,
    cx: &mut Context,
) {
    match hands.photo.and_then(|photo| cx.get::<Photo>(photo)) {
        None => tell(player, "The copier needs a photo", cx),
        Some(_) if uses == Some(0) => tell(player, "The copier is out of paper", cx),
        Some(Photo { exposure, filters, .. }) => {
            cx.set(id, Copier::uses, uses.map(|uses| uses - 1));
            receive(player, name_for_photo(player, cx), exposure, filters, cx);
            cx.send(KeyMoment { occasion: Occasion::Pickup });
        }
    }
}

/// Sets down the camera that is being moved, or takes one up, or else lets go of what is in hand.
pub(super) fn drop(player: PlayerId, eye: Pose, cx: &mut Context) -> Result<(), BlobError> {
    let Some(mut hands) = cx.get::<Hands>(player.into()) else { return Ok(()) };
    let ahead =
        Pose::new(eye.position, eye.yaw(), 0.0, 0.0).compose(Pose::at(Vec3::new(0.0, -0.3, -0.6)));
    let ahead = Game::of(cx).held_out(cx.state(), eye.position, ahead);
    let movable = fixed::movable_within_reach(Game::of(cx), cx.state(), player)
        .filter(|_| hands.lugging.is_none());
    if hands.lugging.is_some() || movable.is_some() {
        cx.set(player.into(), Hands::lugging, movable);
    } else if let (Item::Camera, Some(id)) = (hands.item, hands.camera) {
        let object = cx
            .get::<Camera>(id)
            .map(|camera| gear::dropped(&camera, ahead, cx.blobs()))
            .transpose()?;
        cx.send(Spawn::new(Vec::from_iter(object)));
        cx.remove::<Camera>(id);
        hands.camera = cameras(player, cx.state()).last().copied();
        hands.fall_back([Item::Camera, Item::Photo]);
        cx.put(player.into(), &hands);
    } else if let Some((id, photo)) = hands.photo.and_then(|id| Some((id, cx.get::<Photo>(id)?))) {
        let card = gear::card(&photo.name, photo.exposure, ahead, cx.blobs())?;
        cx.send(Spawn::new(vec![Object { filters: photo.filters, ..card }]));
        let_go_of_photo(player, id, cx);
    }
    Ok(())
}

fn cameras(player: PlayerId, state: &State) -> Vec<RowId> {
    state
        .rows::<Camera>()
        .iter()
        .filter(|(_, camera)| camera.holder == Some(player))
        .map(|(id, _)| id)
        .collect()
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
    /// What a person holds raised settles to a right angle from within this.
    pub const SETTLING_DEGREES: f32 = 5.5;

    /// Takes out the first of these kinds of which there is one.
    fn fall_back(&mut self, kinds: [Item; 2]) {
        let has =
            |kind: &Item| if *kind == Item::Photo { self.photo } else { self.camera }.is_some();
        (self.item, self.raised) = (kinds.into_iter().find(has).unwrap_or(Item::Nothing), false);
    }

    /// Takes out the album, or turns to its next photo.
    pub(super) fn next_photo(&mut self, player: PlayerId, state: &State) {
        if self.item == Item::Photo {
            let album = album(player, state);
            self.photo = first_after(&album, self.photo).or(album.first().copied());
        } else if self.photo.is_some() {
            self.item = Item::Photo;
        }
    }

    /// Takes out the album, or turns to its previous photo.
    pub(super) fn previous_photo(&mut self, player: PlayerId, state: &State) {
        if self.item == Item::Photo {
            let album = album(player, state);
            self.photo =
                album.iter().copied().rfind(|&id| Some(id) < self.photo).or(album.last().copied());
        } else {
            self.next_photo(player, state);
        }
    }

    /// Goes through the cameras, then the album, and round again.
    pub(super) fn next_item(&mut self, player: PlayerId, state: &State) {
        let cameras = cameras(player, state);
        match first_after(&cameras, self.camera.filter(|_| self.item == Item::Camera)) {
            None if self.photo.is_some() => self.item = Item::Photo,
            None if cameras.is_empty() => {}
            next => (self.item, self.camera) = (Item::Camera, next.or(cameras.first().copied())),
        }
    }
}
