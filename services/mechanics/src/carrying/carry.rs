//! Carrying a body. It stays a body, and is steered by its velocity, so walls stop it.

use glam::{Quat, Vec3};
use tintype_kernel::{Context, PlayerId, RowId, Tick};

use super::{Carry, DROPPED, PICKED_UP, Portable};
use tintype_world::photo::Hands;
use tintype_world::physics::{Convey, Knock, Motion, Walker};
use tintype_world::player::{HandInput, Player, Used};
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

pub(super) fn pick_up(used @ &Used { player, object: id, .. }: &Used, cx: &mut Context) {
    let is_free = cx.state().rows::<Portable>().contains(id) && !Carry::has(cx.state(), id);
    if let Some((object, row)) =
        cx.get::<Object>(id).filter(|_| is_free).zip(cx.get::<Player>(player.into()))
    {
        cx.put(
            player.into(),
            &Carry { object: id, grip: used.stance(&row).relate(object.pose()).rotation },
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
        release(player, if throws { eye.forward() * THROW_SPEED } else { Vec3::ZERO }, cx);
    }
}

/// `throw` is as the player has it.
fn release(player: PlayerId, throw: Vec3, cx: &mut Context) {
    let Some(Carry { object: id, grip }) = cx.get(player.into()) else { return };
    cx.remove::<Carry>(player.into());
    if let Some((body, row)) = cx.get::<Object>(id).zip(cx.get::<Player>(player.into())) {
        let hands = hands(&row, grip, &body, cx);
        match hands.turn {
            // It is already keeping up with the gateway's far side, however that moves.
            Some(turn) => cx.send(Knock { object: id, velocity: turn * throw, spin: Vec3::ZERO }),
            None => steer(id, player, throw + hands.drift, Vec3::ZERO, cx),
        }
        DROPPED.announce(id, cx);
    }
}

/// Steers each carried body towards its carrier's hands.
pub(super) fn hold(cx: &mut Context) {
    for (player, Carry { object: id, grip }) in Vec::from_iter(cx.state().rows::<Carry>().iter()) {
        let player = PlayerId(player.0 as u8);
        let body = cx.get::<Object>(id).filter(|_| cx.state().rows::<Motion>().contains(id));
        let held = body
            .zip(cx.get::<Player>(player.into()))
            .map(|(body, row)| (hands(&row, grip, &body, cx), body));
        let Some((hands, body)) = held.filter(|(hands, body)| {
            hands.goal.position.distance(body.middle())
                < SLIP + body.own_bounds().size().length() / 2.0
        }) else {
            release(player, Vec3::ZERO, cx);
            continue;
        };
        let (turn, weight) =
            (hands.goal.rotation * body.rotation.inverse(), Vec3::Y * 9.81 / Tick::RATE as f32);
        let pull = ((hands.goal.position - body.middle()) * STIFFNESS).clamp_length_max(TOP_SPEED);
        let spin = turn.xyz() * turn.w.signum() * STIFFNESS;
        steer(id, player, pull + weight / 2.0 + hands.turned(hands.drift), spin, cx);
    }
}

/// A carrier's hands, on the body's own side of any gateway between.
struct Hold {
    /// Where its middle belongs: ahead and a little low.
    goal: Pose,
    /// How a gateway between turns things.
    turn: Option<Quat>,
    /// The velocity that the carrier has been thrown with.
    drift: Vec3,
}

impl Hold {
    fn turned(&self, velocity: Vec3) -> Vec3 {
        self.turn.map_or(velocity, |turn| turn * velocity)
    }
}

fn hands(player: &Player, grip: Quat, body: &Object, cx: &Context) -> Hold {
    let eye = Pose::new(player.eye().position, player.yaw, player.pitch.clamp(-40.0, 60.0), 0.0);
    let radius = body.own_bounds().size().length() / 2.0;
    let position = eye.transform(Vec3::new(0.0, -0.3, -(Walker::RADIUS + 0.7 + radius)));
    let near = Pose { position, rotation: player.stance().rotation * grip };
    let own = Pose { position: body.middle(), rotation: body.rotation };
    let seen = Game::of(cx).as_seen(cx.state(), eye.position, own);
    let far = Game::of(cx).held_out(cx.state(), eye.position, near);
    let goal = if far.position.distance(own.position) < position.distance(own.position) {
        far
    } else if seen == own {
        near
    } else {
        // It is drawn back along the line that it is seen by, or it would miss the gateway.
        own.compose(seen.relate(Pose { position: eye.position, ..near }))
    };
    let turn = (goal != near).then(|| goal.rotation * near.rotation.inverse());
    Hold { goal, turn, drift: player.drift }
}

/// Gives a body a velocity over the ground that its carrier stands on, in place of its own.
fn steer(id: RowId, player: PlayerId, velocity: Vec3, spin: Vec3, cx: &mut Context) {
    if let Some(motion) = cx.get::<Motion>(id) {
        cx.send(Knock {
            object: id,
            velocity: velocity - motion.velocity,
            spin: spin - motion.spin,
        });
        cx.send(Convey { object: id, player });
    }
}
