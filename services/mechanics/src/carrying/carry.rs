//! Carrying a body. It stays a body, and is steered by its velocity, so walls stop it.

use glam::{Quat, Vec3};
use tintype_kernel::{Context, PlayerId, RowId, Tick};

use super::{Carry, DROPPED, PICKED_UP, Portable};
use tintype_world::photo::Hands;
use tintype_world::physics::{Knock, Motion, Walker};
use tintype_world::player::{HandInput, Player};
use tintype_world::registrar::Object;
use tintype_world::steps::{KeyMoment, Occasion};
use tintype_world::{Game, Key, Pose};

/// The share of the way to the hands that a body would go in a second.
const STIFFNESS: f32 = 14.0;
/// In m/s.
const TOP_SPEED: f32 = 10.0;
const THROW_SPEED: f32 = 8.0;
/// A body that is held back this far from the hands is dropped.
const SLIP: f32 = 3.0;

pub(super) fn pick_up(player: PlayerId, id: RowId, cx: &mut Context) {
    let is_free = cx.state().rows::<Portable>().contains(id) && !Carry::has(cx.state(), id);
    if let Some((object, row)) =
        cx.get::<Object>(id).filter(|_| is_free).zip(cx.get::<Player>(player.into()))
    {
        cx.put(
            player.into(),
            &Carry { object: id, grip: row.stance().relate(object.pose()).rotation },
        );
        PICKED_UP.announce(id, cx);
        cx.send(KeyMoment { occasion: Occasion::Pickup });
    }
}

/// Drops or throws, if that is what the keys ask.
pub(super) fn let_go(&HandInput { player, eye, pressed, .. }: &HandInput, cx: &mut Context) {
    let throws = pressed.has(Key::Click)
        && cx.state().rows().cell(player.into(), Hands::raised) != Some(true);
    if throws || pressed.has(Key::Use) || pressed.has(Key::Drop) {
        release(player.into(), if throws { eye.forward() * THROW_SPEED } else { Vec3::ZERO }, cx);
    }
}

fn release(player: RowId, velocity: Vec3, cx: &mut Context) {
    let Some(Carry { object: id, .. }) = cx.get(player) else { return };
    cx.remove::<Carry>(player);
    if cx.state().rows::<Object>().contains(id) {
        steer(id, velocity, Vec3::ZERO, cx);
        DROPPED.announce(id, cx);
    }
}

/// Steers each carried body towards its carrier's hands.
pub(super) fn hold(cx: &mut Context) {
    for (player, Carry { object: id, grip }) in Vec::from_iter(cx.state().rows::<Carry>().iter()) {
        let body = cx.get::<Object>(id).filter(|_| cx.state().rows::<Motion>().contains(id));
        let held = body
            .zip(cx.get::<Player>(player))
            .map(|(body, row)| (hands(&row, grip, &body, cx), body));
        let Some((goal, body)) = held.filter(|(goal, body)| {
            goal.position.distance(body.middle()) < SLIP + body.own_bounds().size().length() / 2.0
        }) else {
            release(player, Vec3::ZERO, cx);
            continue;
        };
        let (turn, weight) =
            (goal.rotation * body.rotation.inverse(), Vec3::Y * 9.81 / Tick::RATE as f32);
        let velocity = ((goal.position - body.middle()) * STIFFNESS).clamp_length_max(TOP_SPEED)
            + weight / 2.0;
        steer(id, velocity, turn.xyz() * turn.w.signum() * STIFFNESS, cx);
    }
}

/// Where a body's middle belongs: ahead and a little low, on its own side of any gateway between.
fn hands(player: &Player, grip: Quat, body: &Object, cx: &Context) -> Pose {
    let eye = Pose::new(player.eye().position, player.yaw, player.pitch.clamp(-40.0, 60.0), 0.0);
    let radius = body.own_bounds().size().length() / 2.0;
    let position = eye.transform(Vec3::new(0.0, -0.3, -(Walker::RADIUS + 0.7 + radius)));
    let near = Pose { position, rotation: player.stance().rotation * grip };
    let far = Game::of(cx).held_out(cx.state(), eye.position, near);
    if far.position.distance(body.middle()) < position.distance(body.middle()) { far } else { near }
}

/// Gives a body a velocity in place of its own.
fn steer(id: RowId, velocity: Vec3, spin: Vec3, cx: &mut Context) {
    if let Some(motion) = cx.get::<Motion>(id) {
        cx.send(Knock {
            object: id,
            velocity: velocity - motion.velocity,
            spin: spin - motion.spin,
        });
    }
}
