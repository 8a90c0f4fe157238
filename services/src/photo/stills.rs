//! A surface in a photo: a working copy, and what its glass showed at that moment.

use glam::{Vec2, Vec3};
use tintype_kernel::{BlobError, Context, RowId, State};

use super::scenery::{Scenery, backdrops_in, endless};
use super::{Camera, Exposure};
use crate::Pose;
use crate::geometry::{Frustum, Lens};
use crate::mesh::figure;
use crate::player::Player;
use crate::pocket::{self, Pocket};
use crate::registrar::Object;
use crate::surface::{Glazing, Haunt, Kind, Still, Surface};

/// Gives the copy of a surface its original's present rows, and a [`Still`] for the picture.
pub(super) fn pack(
    id: Option<RowId>,
    copy: &mut Object,
    eye: Pose,
    camera: &Camera,
    scenery: &Scenery,
    cx: &Context,
) -> Result<(), BlobError> {
    let (state, blobs) = (cx.state(), cx.blobs());
    let Some(surface) = id.map_or_else(|| copy.unpack::<Surface>(blobs), |id| Ok(state.get(id)))?
    else {
        return Ok(());
    };
    copy.pack(&Surface { link: None, ..surface.clone() }, blobs)?;
    id.and_then(|id| state.get::<Glazing>(id))
        .map_or(Ok(()), |glazing| copy.pack(&glazing, blobs))?;
    id.and_then(|id| state.get::<Haunt>(id)).map_or(Ok(()), |haunt| copy.pack(&haunt, blobs))?;

    let source = surface.source.as_ref().and_then(|name| scenery.named(name, state));
    let lens = source
        .as_ref()
        .and_then(|source| source.unpack::<Camera>(blobs).transpose())
        .transpose()?
        .map(|camera| camera.lens());
    let eye = surface.equivalent_eye(copy.pose().relate(eye));
    let exposure = match id.and_then(|id| state.get::<Pocket>(id)).filter(|pocket| pocket.running) {
        _ if !surface.is_captured() => None,
        Some(_) => {
            let inner = pocket::world_of(state);
            let frustum = Frustum {
                eye: inner.get::<Player>(RowId(0)).unwrap_or_default().eye(),
                lens: screen(&surface, pocket::LENS),
            };
            Some(expose(&frustum, frustum.eye, camera, &Scenery::World, &inner, cx))
        }
        None if surface.pocket.is_some() => None,
        None => surface.anchor(copy.pose(), source.map(|source| source.pose())).map(|anchor| {
            let frustum = match lens.filter(|_| surface.kind == Kind::Monitor) {
                Some(lens) => Frustum { eye: anchor, lens: screen(&surface, lens) },
                None => through_glass(eye.position, surface.size, anchor),
            };
            expose(&frustum, anchor, camera, scenery, state, cx)
        }),
    };
    let level_wide = state
        .get::<Glazing>(Glazing::LEVEL_WIDE)
        .filter(|_| id.is_some())
        .unwrap_or_default()
        .amounts()
        .map(|(_, amount)| *amount)
        .into();
    copy.pack(
        &Still {
            world_tick: cx.world_tick(),
            exposure: exposure.map(|exposure| blobs.put(exposure)),
            absent: camera.ignores.clone(),
            level_wide,
        },
        blobs,
    )
}

fn screen(surface: &Surface, lens: Lens) -> Lens {
    Lens { aspect: (surface.size.x / surface.size.y).clamp(0.01, 100.0), ..lens }
}

/// A frustum from an eye in the glass's own space that holds all of the glass, or nearly.
fn through_glass(eye: Vec3, size: Vec2, anchor: Pose) -> Frustum {
    let half_angle = libm::asinf((size.length() / 2.0 / eye.length()).min(0.999)).to_degrees();
    let target = if half_angle < 80.0 { Vec3::ZERO } else { eye.with_z(0.0) };
    let eye = anchor.compose(Pose::looking_at(eye, target).unwrap_or_default());
    Frustum {
        eye,
        lens: Lens { fov: (2.0 * half_angle).max(0.1), aspect: 1.0, near: 0.0, ..Lens::default() },
    }
}

/// All that is in a frustum, uncut, with the players and what is invisible, relative to an anchor.
fn expose(
    frustum: &Frustum,
    anchor: Pose,
    camera: &Camera,
    scenery: &Scenery,
    state: &State,
    cx: &Context,
) -> Exposure {
    // What the camera ignores may be what a filter door brings back.
    let camera = Camera { ignores: Vec::new(), ..camera.clone() };
    let seen = scenery
        .sifted(&endless(frustum), state)
        .into_iter()
        .filter(|(_, object)| camera.sees(object));
    let mut objects = Vec::from_iter(seen.map(|(_, object)| Object { parent: None, ..object }));
    let mut backdrops = Vec::new();
    if matches!(scenery, Scenery::World) {
        for (id, player) in state
            .rows::<Player>()
            .iter()
            .filter(|(_, player)| player.eye().position.distance(frustum.eye.position) > 0.01)
        {
            let who = tintype_kernel::PlayerId(id.0 as u8);
            objects.extend(super::gear::likeness(
                who,
                &player,
                figure(Player::color(who)),
                cx.blobs(),
            ));
        }
        backdrops.extend(backdrops_in(frustum, state).into_iter().map(|backdrop| {
            let eye = anchor.relate(frustum.eye.compose(backdrop.eye()));
            backdrop.at(eye)
        }));
    }
    let light = |key| {
        scenery.frozen_light(
            key,
            frustum,
            |_, object| camera.sees(&object).then_some(object),
            state,
            cx.blobs(),
        )
    };
    Exposure {
        backdrops,
        ..Exposure::fold(&Frustum { eye: anchor, ..*frustum }, objects, None, light)
    }
}
