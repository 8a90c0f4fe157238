//! Cameras, film, copiers and photos as objects in the world.

use std::sync::LazyLock;

use glam::Vec3;
use tintype_kernel::{BlobError, BlobId, Blobs, Context, PlayerId, RowId, State};

use super::{Camera, Copier, Exposure, Film};
use crate::Pose;
use crate::geometry::hulls;
use crate::mesh::{self, Mesh, props};
use crate::player::Player;
use crate::registrar::{self, Body, Form, Object};

/// A player's stand-in.
pub(super) fn silhouette(
    player: PlayerId,
    row: &Player,
    state: &State,
    blobs: &Blobs,
) -> Result<Object, BlobError> {
    static MESH: LazyLock<Mesh> = LazyLock::new(props::silhouette);
    // Among several, it matters whose it is.
    let mesh = if state.rows::<Player>().len() > 1 {
        props::figure(Player::color(player))
    } else {
        MESH.clone()
    };
    Ok(Object { teleports: true, ..likeness(player, row, mesh, blobs)? })
}

/// A player as an object.
pub(super) fn likeness(
    player: PlayerId,
    row: &Player,
    mesh: Mesh,
    blobs: &Blobs,
) -> Result<Object, BlobError> {
    let mut object = Object {
        body: Body::None,
        ..Object::new(Player::NAME, &Form::new(mesh, None, blobs), row.stance(), Vec3::ONE)
    };
    object.pack(&super::Portrait { player }, blobs).map(|()| object)
}

/// A photo that floats in the world.
pub(super) fn card(
    name: &str,
    exposure: BlobId,
    pose: Pose,
    blobs: &Blobs,
) -> Result<Object, BlobError> {
    let size = mesh::card_size(blobs.get::<Exposure>(exposure)?.lens.aspect);
    let card = Object::new(name, &Form::new(mesh::card(), None, blobs), pose, size);
    Ok(Object { body: Body::None, photo: Some(exposure), ..card }.usable(Object::PICK_UP))
}

/// Where a fixed camera's next photo goes: out of its side, in front of any that are still there.
pub(super) fn slot(lens: Pose, state: &State) -> Pose {
    let is_taken = |pose: &Pose| {
        registrar::tagged(state, Object::USABLE)
            .any(|(_, other)| other.position.distance(pose.position) < 0.01)
    };
    let place =
        |i: u8| lens.compose(Pose::at(props::SLOT + Vec3::new(0.02, -0.02, 0.03) * f32::from(i)));
    (0..16).map(place).find(|pose| !is_taken(pose)).unwrap_or_else(|| place(16))
}

/// A camera that has been let go of.
pub(super) fn dropped(camera: &Camera, pose: Pose, blobs: &Blobs) -> Result<Object, BlobError> {
    let mesh = props::hand_camera();
    let hulls = hulls::around(mesh.points());
    let object = Object::new(&camera.name, &Form::new(mesh, Some(hulls), blobs), pose, Vec3::ONE);
    let mut object = Object { body: Body::Dynamic, ..object }.usable(Object::PICK_UP);
    object.pack(&Camera { holder: None, ..camera.clone() }, blobs)?;
    Ok(object)
}

/// Gives a copy what its original's camera or copier has come to since it was packed.
pub(super) fn pack(id: RowId, copy: &mut Object, cx: &Context) -> Result<(), BlobError> {
    if let Some((_, camera)) = copy.luggage.and_then(|_| Camera::of_object(cx.state(), id)) {
        copy.pack(&Camera { object: None, countdown_ticks: None, ..camera }, cx.blobs())?;
    }
    cx.get::<Copier>(id).map_or(Ok(()), |copier| copy.pack(&copier, cx.blobs()))
}

/// Makes the rows of an object that has entered the world.
pub(super) fn unpack(id: RowId, object: &Object, cx: &mut Context) -> Result<(), BlobError> {
    if let Some(camera) = object.unpack::<Camera>(cx.blobs())? {
        cx.put(
            cx.state().rows::<Camera>().next_id(),
            &Camera { name: object.name.clone(), object: Some(id), ..camera },
        );
    }
    object.unpack::<Film>(cx.blobs())?.into_iter().for_each(|film| cx.put(id, &film));
    object.unpack::<Copier>(cx.blobs())?.into_iter().for_each(|copier| cx.put(id, &copier));
    Ok(())
}

/// Removes those of one that has left it.
pub(super) fn forget(id: RowId, cx: &mut Context) {
    Camera::of_object(cx.state(), id)
        .into_iter()
        .for_each(|(camera, _)| cx.remove::<Camera>(camera));
    cx.remove::<Film>(id);
    cx.remove::<Copier>(id);
}
