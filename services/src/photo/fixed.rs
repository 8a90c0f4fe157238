//! Cameras that stand by themselves: their timers, and moving them about.

use glam::Vec3;
use tintype_kernel::{Context, PlayerId, RowId};

use super::scenery::Scenery;
use super::take::{Delivery, Take};
use super::{Camera, Hands, hands};
use crate::Pose;
use crate::player::{Player, within_reach};
use crate::registrar::{Alter, Alteration, Object};
use crate::surface::Passage;

/// Where a camera's lens is while it is being moved, ahead of the player's eye.
const ARMS_LENGTH: f32 = 1.9;

/// Starts a camera's timer, unless it is running or there is no film.
pub(super) fn press(player: PlayerId, id: RowId, camera: &Camera, cx: &mut Context) {
    if camera.countdown_ticks.is_none() && hands::use_film(player, id, cx) {
        cx.set(id, Camera::operator, player);
        cx.set(id, Camera::countdown_ticks, Some(camera.timer_ticks));
    }
}

/// Runs the timers for a tick, and gives the photos of those that end.
pub(super) fn count_down(cx: &mut Context) -> Vec<Take> {
    let running = cx
        .state()
        .rows::<Camera>()
        .cells()
        .filter_map(|(id, cells)| Some((id, Camera::countdown_ticks.read(cells)?)));
    let running = Vec::from_iter(running);
    let take = |(id, left): (RowId, u32)| {
        cx.set(id, Camera::countdown_ticks, (left > 1).then(|| left - 1));
        let camera = cx.get::<Camera>(id).filter(|_| left <= 1)?;
        let (eye, delivery) = (
            cx.get::<Object>(camera.object?).filter(Object::is_active)?.pose(),
            Delivery::Slot(camera.operator),
        );
        Some(Take::new(Scenery::World, eye, camera, delivery))
    };
    running.into_iter().filter_map(take).collect()
}

/// The camera that a player's drop key would take up.
pub fn movable_within_reach(state: &tintype_kernel::State, player: PlayerId) -> Option<RowId> {
    let object = within_reach(state, player, &state.get(player.into())?)?.id;
    let is_free = state.rows::<Hands>().iter().all(|(_, hands)| hands.lugging != Some(object));
    Camera::of_object(state, object).filter(|(_, camera)| camera.movable && is_free).map(|_| object)
}

/// Keeps each camera that is being moved ahead of its player, and aimed as they look.
pub(super) fn lug(cx: &mut Context) {
    let lugged = cx
        .state()
        .rows::<Hands>()
        .cells()
        .filter_map(|(id, cells)| Some((id, Hands::lugging.read(cells)?)));
    for (id, object) in Vec::from_iter(lugged) {
        let (Some(player), Some(camera)) =
            (cx.get::<Player>(id), cx.get::<Object>(object).filter(Object::is_active))
        else {
            cx.set(id, Hands::lugging, None);
            continue;
        };
        let ahead = Pose::new(player.eye().position, player.yaw, 0.0, 0.0)
            .transform(Vec3::NEG_Z * ARMS_LENGTH);
        let pose = Pose::new(ahead, player.yaw, player.pitch.clamp(-30.0, 30.0), 0.0);
        let pose = Passage::held_out(cx.state(), player.eye().position, pose);
        if pose != camera.pose() {
            cx.send(Alter {
                ids: vec![object],
                alteration: Alteration::new(move |o| {
                    (o.position, o.rotation) = (pose.position, pose.rotation)
                }),
            });
        }
    }
}
