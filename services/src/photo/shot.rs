//! Taking and placing: what is asked of geometry, and what is made of its answer.

use std::sync::Arc;

use glam::{Quat, Vec3};
use tintype_kernel::{BlobError, BlobId, Context, PlayerId, RowId, Service};

use super::{Camera, Exposure, Hands, Item, Mode, Photo, Photography, hands};
use crate::Pose;
use crate::geometry::{Cut, Division, Frustum, Keep, Piece};
use crate::physics::Motion;
use crate::pool::{Despawn, MAX_OBJECTS, Spawn};
use crate::registrar::{self, Light, Object, Reshape};
use crate::steps::{KeyMoment, Occasion};

pub(super) enum Shot {
    Take {
        frustum: Frustum,
        player: PlayerId,
        mode: Mode,
    },
    /// A photo that the level has lying about, taken while it loads.
    Print {
        frustum: Frustum,
        card: Box<Object>,
    },
    Place {
        frustum: Frustum,
        player: PlayerId,
        photo: RowId,
        exposure: Arc<Exposure>,
    },
}

impl Shot {
    /// What a click does with what is raised.
    pub(super) fn of(
        player: PlayerId,
        eye: Pose,
        hands: &Hands,
        cx: &mut Context,
    ) -> Result<Option<Self>, BlobError> {
        cx.set(player.into(), Hands::notice, None);
        if let (Item::Camera, Some(camera)) =
            (hands.item, hands.camera.and_then(|id| cx.get::<Camera>(id)))
        {
            return Ok(Some(Self::Take {
                frustum: Frustum { eye, lens: camera.lens() },
                player,
                mode: camera.mode,
            }));
        }
        let Some((photo, row)) = hands.photo.and_then(|id| Some((id, cx.get::<Photo>(id)?))) else {
            return Ok(None);
        };
        let exposure = cx.blobs().get::<Exposure>(row.exposure)?;
        if cx.state().rows::<Object>().len() + exposure.contents.len() > MAX_OBJECTS {
            let notice = format!("There is no room: the world holds at most {MAX_OBJECTS} objects");
            cx.set(player.into(), Hands::notice, Some(notice.into()));
            return Ok(None);
        }
        let eye = eye.compose(Pose {
            rotation: Quat::from_rotation_z(row.roll.to_radians()),
            ..Pose::default()
        });
        Ok(Some(Self::Place {
            frustum: Frustum { eye, lens: exposure.lens },
            player,
            photo,
            exposure,
        }))
    }

    pub(super) fn begin(&self, cx: &mut Context) {
        let (frustum, keep) = match *self {
            Self::Take { frustum, mode: Mode::Cut, .. } => (frustum, Keep::Both),
            Self::Take { frustum, .. } | Self::Print { frustum, .. } => (frustum, Keep::Inside),
            Self::Place { frustum, .. } => (frustum, Keep::Outside),
        };
        let objects = registrar::near_frustum(cx.state(), &frustum, None);
        cx.send(Cut { ticket: Photography::NAME, frustum, objects, keep });
    }

    pub(super) fn finish(self, divisions: &[Division], cx: &mut Context) {
        match self {
            Self::Take { frustum, player, mode } => {
                let exposure = expose(&frustum, divisions, cx);
                if mode == Mode::Cut {
                    clear(divisions, cx);
                }
                let taken = cx.state().rows().cell(player.into(), Hands::taken).unwrap_or(0) + 1;
                cx.set(player.into(), Hands::taken, taken);
                hands::receive(player, Photo::name_of_taken(taken), exposure, cx);
                cx.send(KeyMoment { occasion: Occasion::Take });
            }
            Self::Print { frustum, card } => {
                let photo = Some(expose(&frustum, divisions, cx));
                cx.send(Spawn { objects: vec![Object { photo, ..*card }], copies: false });
            }
            Self::Place { frustum, player, photo, exposure } => {
                clear(divisions, cx);
                let unfolded =
                    |object: &Object| object.clone().at(frustum.eye.compose(object.pose()));
                cx.send(Spawn {
                    objects: exposure.contents.iter().map(unfolded).collect(),
                    copies: true,
                });
                hands::use_up(player, photo, cx);
                cx.send(KeyMoment { occasion: Occasion::Place });
            }
        }
    }
}

/// Folds the pieces inside a frustum into a photo.
fn expose(frustum: &Frustum, divisions: &[Division], cx: &Context) -> BlobId {
    let folded = |object: Object| {
        let pose = frustum.eye.relate(object.pose());
        Object { start_velocity: Vec3::ZERO, start_spin: Vec3::ZERO, ..object.at(pose) }
    };
    let pieces =
        divisions.iter().flat_map(|d| d.inside.iter().map(|piece| shaped(&d.object, piece)));
    let light = cx.get::<Light>(Light::OF_LEVEL).unwrap_or_default();
    let casters = registrar::near_frustum(cx.state(), frustum, Some(light.sun));
    cx.blobs().put(Exposure {
        lens: frustum.lens,
        contents: pieces.map(folded).collect(),
        casters: casters.into_iter().map(|(_, object)| folded(object)).collect(),
        light,
        rotation: frustum.eye.rotation,
    })
}

/// Leaves only the pieces outside a frustum in the world.
fn clear(divisions: &[Division], cx: &mut Context) {
    let (mut forms, mut ids, mut objects) = (Vec::new(), Vec::new(), Vec::new());
    for division in divisions {
        match division.outside.first() {
            None => ids.push(division.id),
            Some(Piece::Whole) => {}
            Some(&Piece::Part(form)) => forms.push((division.id, form)),
        }
        let motion = cx.get::<Motion>(division.id);
        objects.extend(
            division
                .outside
                .iter()
                .skip(1)
                .map(|piece| broken_off(&division.object, piece, motion.as_ref())),
        );
    }
    if !ids.is_empty() {
        cx.send(Despawn { ids });
    }
    if !forms.is_empty() {
        cx.send(Reshape { forms });
    }
    if !objects.is_empty() {
        cx.send(Spawn { objects, copies: true });
    }
}

/// A piece that goes on moving as that part of the object did.
fn broken_off(object: &Object, piece: &Piece, motion: Option<&Motion>) -> Object {
    let piece = shaped(object, piece);
    let Some(&Motion { velocity, spin, .. }) = motion else { return piece };
    let arm = piece.bounds().center() - object.bounds().center();
    Object { start_velocity: velocity + spin.cross(arm), start_spin: spin, ..piece }
}

fn shaped(object: &Object, piece: &Piece) -> Object {
    let mut object = object.clone();
    if let Piece::Part(form) = piece {
        object.set_form(form);
    }
    object
}
