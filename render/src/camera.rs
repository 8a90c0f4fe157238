//! Where a frame is seen from, between two ticks.

use tintype_kernel::{RowId, State};
use tintype_services::Pose;
use tintype_services::camera::SNAP;
use tintype_services::camera::{Shot, Viewing};
use tintype_services::photo::Hands;
use tintype_services::player::Player;
use tintype_services::steps::Clock;

use crate::drawable::{LEAP, glided};
use crate::{Frame, keepsake};

/// A camera that is further from the player's eye is outside their head.
const HEAD: f32 = 0.45;

/// The keepsake's shot, in the HUD of a level that has been solved, and otherwise the view camera's.
pub(crate) fn shot(frame: &Frame) -> Shot {
    let player =
        frame.state.get::<Player>(frame.player.into()).filter(|_| frame.hud && frame.eye.is_none());
    player
        .and_then(|player| keepsake::eye(frame.state, player.position))
        .map_or_else(|| view_shot(frame), Shot::at)
}

/// While a camera or a photo is raised it is the player's own, which aims those.
fn view_shot(frame: &Frame) -> Shot {
    let eye = player_eye(frame);
    let is_raised = frame.state.rows().cell(frame.player.into(), Hands::raised) == Some(true);
    let viewing = |state: &State| {
        let (viewing, eye) = (
            state.get::<Viewing>(Viewing::VIEWER)?,
            state.get::<Player>(frame.player.into())?.eye(),
        );
        Some((viewing.pose(eye), eye, viewing))
    };
    let Some((pose, own_eye, now)) =
        viewing(frame.state).filter(|_| frame.eye.is_none() && !is_raised)
    else {
        return Shot::at(frame.eye.unwrap_or(eye));
    };
    let mut shot = Shot::at(eye);
    shot.fov = now.fov;
    let is_sway =
        frame.display_settings.reduced_motion && pose.position.distance(own_eye.position) < HEAD;
    if pose != own_eye && !is_sway {
        let earlier = viewing(frame.previous)
            .filter(|(before, ..)| before.position.distance(pose.position) < LEAP);
        let (before, eye_before) =
            earlier.map_or((pose, own_eye), |(before, eye, _)| (before, eye));
        let led = eye.compose(eye_before.relate(before).mix(own_eye.relate(pose), frame.blend));
        shot.pose = before.mix(pose, frame.blend).mix(led, now.lead);
    }
    shot
}

/// Whether a camera sees the player from outside.
pub(crate) fn is_outside(frame: &Frame, camera: Pose) -> bool {
    let is_snapping =
        frame.state.rows().cell(Viewing::VIEWER, Viewing::name).as_deref() == Some(SNAP);
    !is_snapping && camera.position.distance(player_eye(frame).position) > HEAD
}

fn player_eye(frame: &Frame) -> Pose {
    let mut player = frame.state.get::<Player>(frame.player.into()).unwrap_or_default();
    let before = glided(frame, frame.player.into(), &player).eye();
    let position = before.position.lerp(player.eye().position, frame.blend);
    // In play the mouse leads the simulation, so that looking has no lag. A rewind replays the look.
    let rotation = if frame.state.rows().cell(RowId::ONLY, Clock::rewinding) == Some(true) {
        before.rotation.slerp(player.eye().rotation, frame.blend)
    } else {
        if frame.game.world_played_by(frame.state, frame.player).is_none() {
            player.look(frame.pending_look[0], frame.pending_look[1]);
        }
        player.eye().rotation
    };
    Pose { position, rotation }
}
