//! Moving the cameras that stand by themselves.

use glam::Vec3;
use tintype_kernel::{Context, PlayerId, RowId};

use super::{Camera, Hands};
use crate::player::{Player, within_reach};
use crate::registrar::{Alter, Alteration, Object};
use crate::{Game, Pose};

/// Where a camera's lens is while it is being moved, ahead of the player's eye.
const ARMS_LENGTH: f32 = 1.9;

/// The camera that a player's drop key would take up.
pub fn movable_within_reach(
    game: &Game,
    state: &tintype_kernel::State,
    player: PlayerId,
) -> Option<RowId> {
    let object = within_reach(game, state, player, &state.get(player.into())?)?.id;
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
        let pose = Game::of(cx).held_out(cx.state(), player.eye().position, pose);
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
