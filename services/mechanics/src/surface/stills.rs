//! A surface in a photo: a working copy, and what its glass showed at that moment.

use glam::{Vec2, Vec3};
use tintype_kernel::{BlobError, Context, RowId};

use super::{Glazing, Haunt, Kind, Still, Surface};
use tintype_world::geometry::{Frustum, Lens};
use tintype_world::photo::{Camera, Scenery, Taking};
use tintype_world::player::Player;
use tintype_world::registrar::Object;
use tintype_world::{Game, Pose, inner};

/// Gives the copy of a surface its original's present rows, and a [`Still`] for the picture.
pub(super) fn pack(
    id: Option<RowId>,
    copy: &mut Object,
    taking @ Taking { eye, camera, scenery, .. }: Taking,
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
    let exposure = match id.and_then(|id| Game::of(cx).world_on(state, id)) {
        _ if !surface.is_captured() || !taking.allows_still() => None,
        Some(world) => {
            let frustum = Frustum {
                eye: world.get::<Player>(RowId(0)).unwrap_or_default().eye(),
                lens: screen(&surface, inner::LENS),
            };
            Some(Scenery::World.uncut(&frustum, frustum.eye, camera, &world, blobs))
        }
        None if surface.pocket.is_some() => None,
        None => surface.anchor(copy.pose(), source.map(|source| source.pose())).map(|anchor| {
            let frustum = match lens.filter(|_| surface.kind == Kind::Monitor) {
                Some(lens) => Frustum { eye: anchor, lens: screen(&surface, lens) },
                None => through_glass(eye.position, surface.size, anchor),
            };
            scenery.uncut(&frustum, anchor, camera, state, blobs)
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
