//! Nodes that choose the way that the camera faces.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

use super::catching_up;
use crate::camera::{Datum, Node, Run, Shot};
use crate::{Pose, Turn};

#[derive(Default)]
pub(super) struct PlayerRotation;

impl Node for PlayerRotation {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let (rotation, arm) = (run.player().eye().rotation, run.vector("arm"));
        (shot.pose.rotation, shot.lead) = (rotation, 1.0);
        if arm != Vec3::ZERO {
            shot.pose.position = shot.pivot + rotation * arm;
            run.line(shot.pivot, shot.pose.position);
        }
    }
}

#[derive(Default)]
pub(super) struct LookAt {
    last: Option<Quat>,
}

impl Node for LookAt {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let (eye, target) =
            (shot.pose.position, run.place("target").map(|place| place + run.vector("offset")));
        if let Some((target, goal)) =
            target.and_then(|target| Some((target, Pose::looking_at(eye, target)?.rotation)))
        {
            self.last = Some(
                self.last.map_or(goal, |last| last.slerp(goal, catching_up(run.number("damping")))),
            );
            shot.pivot = target;
            run.give("distance", Datum::Number(eye.distance(target)));
            run.line(eye, target);
        }
        (shot.pose.rotation, shot.lead) = (self.last.unwrap_or(shot.pose.rotation), 0.0);
    }
}

#[derive(Default)]
pub(super) struct Limits;

impl Node for Limits {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let (middle, sideways) = (run.number("yaw"), run.number("sideways").abs());
        let [yaw, pitch] = [Turn::between(middle, shot.pose.yaw()).degrees(), shot.pose.pitch()];
        let allowed = [
            yaw.max(-sideways).min(sideways),
            pitch.max(-run.number("down")).min(run.number("up")),
        ];
        if allowed != [yaw, pitch] {
            let turned = Pose::new(shot.pivot, middle + allowed[0], allowed[1], 0.0);
            // One that circles with the player's head stays on its arm.
            let position = turned.transform(
                Pose { position: shot.pivot, ..shot.pose }.untransform(shot.pose.position),
            );
            (shot.pose, shot.lead) =
                (Pose { position: shot.pose.position.lerp(position, shot.lead), ..turned }, 0.0);
        }
        for side in [-sideways, sideways].into_iter().filter(|_| sideways < 180.0) {
            run.line(
                shot.pose.position,
                Pose::new(shot.pose.position, middle + side, 0.0, 0.0).transform(Vec3::NEG_Z),
            );
        }
    }
}

#[derive(Default)]
pub(super) struct Framing {
    /// Yaw and pitch.
    last: Option<Vec2>,
}

impl Node for Framing {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let (spot, slack) =
            (Vec2::new(run.number("x"), run.number("y")), Vec2::splat(run.number("slack").abs()));
        let (eye, half) = (shot.pose.position, Vec2::new(run.aspect(), 1.0) * shot.half_height());
        let facing = |angles: Vec2| Pose::new(eye, angles.x, angles.y, 0.0);
        if let Some(target) = run.place("target") {
            let seen =
                self.last.map(|last| facing(last).untransform(target)).filter(|own| own.z < 0.0);
            let wanted = seen.map_or(spot, |own| {
                (own.truncate() / -own.z / half).clamp(spot - slack, spot + slack)
            });
            let (ray, way) = (
                (wanted * half).extend(-1.0).normalize(),
                (target - eye).normalize_or(Vec3::NEG_Z),
            );
            // The pitch lifts the ray to the target's height, and the yaw then swings it round.
            let pitch = libm::asinf((way.y / Vec2::new(ray.y, ray.z).length()).clamp(-1.0, 1.0))
                - libm::atan2f(ray.y, -ray.z);
            let lifted = Quat::from_rotation_x(pitch) * ray;
            let goal =
                Vec2::new(libm::atan2f(-way.x, -way.z) - libm::atan2f(-lifted.x, -lifted.z), pitch)
                    .map(f32::to_degrees);
            let last = self.last.unwrap_or(goal);
            self.last = Some(
                last + Vec2::new(Turn::between(last.x, goal.x).degrees(), goal.y - last.y)
                    * catching_up(run.number("damping")),
            );
            shot.pivot = target;
        }
        (shot.pose, shot.lead) = (self.last.map_or(shot.pose, facing), 0.0);
        run.rectangle(spot, slack.max(Vec2::splat(0.02)));
    }
}

#[derive(Default)]
pub(super) struct Shake {
    /// It follows its pin with a little lag, so that a gain that jumps does not jolt the view.
    gain: Option<f32>,
}

impl Node for Shake {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let gain = self.gain.get_or_insert(run.number("gain"));
        *gain += (run.number("gain") - *gain) * catching_up(0.15);
        let (phase, decay) = (run.age() * run.number("frequency") * TAU, run.number("decay"));
        let strength = run.number("degrees")
            * *gain
            * if decay > 0.0 { libm::expf(-run.age() / decay) } else { 1.0 };
        // Rates that share no multiple never repeat.
        let [yaw, pitch, roll] = [1.0, 1.31, 0.73].map(|rate| {
            strength * (0.7 * libm::sinf(phase * rate) + 0.3 * libm::sinf(phase * rate * 2.17))
        });
        shot.pose.rotation *= Pose::new(Vec3::ZERO, yaw, pitch, roll).rotation;
    }
}
