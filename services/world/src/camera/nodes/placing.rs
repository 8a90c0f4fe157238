//! Nodes that choose where the camera is.

use glam::{Vec2, Vec3};

use super::catching_up;
use crate::camera::{Datum, Node, Run, Shot};
use crate::player::Player;
use crate::{Action, Key, Pose, registrar};
use tintype_geometry::curve::{Curve, ease};

/// What moves further in a tick was put there, and is not trailed after.
const LEAP: f32 = 2.0;

#[derive(Default)]
pub(super) struct Pivot {
    /// Where the target was, and the pivot.
    last: Option<(Vec3, Vec3)>,
}

impl Node for Pivot {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let target = run.place("follow").map(|place| place + run.vector("offset"));
        let Some(target) = target.or(self.last.map(|(target, _)| target)) else { return };
        let (before, pivot) = self
            .last
            .filter(|(before, _)| before.distance(target) < LEAP)
            .unwrap_or((target, target));
        let velocity = (target - before) / Run::STEP;
        let goal = target + velocity * run.number("look_ahead");
        let pivot = goal + (pivot - goal) * (1.0 - catching_up(run.number("damping")));
        (shot.pivot, shot.pose.position, self.last) = (pivot, pivot, Some((target, pivot)));
        run.give("position", Datum::Vector(pivot));
        run.give("speed", Datum::Number(velocity.length()));
        if pivot != target {
            run.line(target, pivot);
        }
    }
}

#[derive(Default)]
pub(super) struct Fixed;

impl Node for Fixed {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let [yaw, pitch, roll] = run.vector("rotation").to_array();
        let base = run.targets("on").first().map(|target| target.pose).unwrap_or_default();
        *shot = Shot {
            fov: shot.fov,
            ..Shot::at(base.compose(Pose::new(run.vector("position"), yaw, pitch, roll)))
        };
    }
}

#[derive(Default)]
pub(super) struct Spline {
    measured: Option<(Vec<Vec3>, Curve)>,
}

impl Node for Spline {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        self.measured.take_if(|(path, _)| path != run.path("path"));
        let (_, curve) = self
            .measured
            .get_or_insert_with(|| (run.path("path").to_vec(), Curve::through(run.path("path"))));
        let laps = run.age() / run.number("seconds").max(Run::STEP);
        let progress = if run.flag("loop") { laps.fract() } else { ease(laps) };
        let position = curve.at(progress);
        let pose = Pose::looking_at(position, position + curve.heading(progress))
            .unwrap_or(Pose::at(position));
        *shot = Shot { fov: shot.fov, ..Shot::at(pose) };
        run.give("progress", Datum::Number(progress));
        (0..32u8).for_each(|i| {
            run.line(curve.at(f32::from(i) / 32.0), curve.at(f32::from(i + 1) / 32.0))
        });
    }
}

#[derive(Default)]
pub(super) struct Collision {
    /// The share of the arm that was allowed in the last tick.
    share: Option<f32>,
}

impl Node for Collision {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let ((way, length), margin) =
            ((shot.pose.position - shot.pivot).normalize_and_length(), run.number("margin"));
        if length > 0.0 {
            let solid = |object: &registrar::Object| {
                object.solidity() == registrar::Body::Fixed
                    && object.visible
                    && run.player().meets(object)
            };
            let hit = registrar::first_on_ray(
                run.state(),
                run.blobs(),
                shot.pivot,
                way,
                length + margin,
                solid,
            );
            let room = hit.map_or(1.0, |(_, distance)| (distance - margin).max(0.0) / length);
            // It gives way at once, and comes back slowly.
            let share = self.share.map_or(room, |share| {
                room.min(share + (room - share) * catching_up(run.number("recovery")))
            });
            run.line(shot.pivot, shot.pose.position);
            (shot.pose.position, self.share) = (shot.pivot + way * length * share, Some(share));
            run.give("distance", Datum::Number(length * share));
        }
    }
}

#[derive(Default)]
pub(super) struct Composition {
    last_good: Option<Shot>,
}

impl Node for Composition {
    /// Each side of the frustum is pushed in until it touches a target. The eye is where they meet.
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let (targets, turned) =
            (run.targets("targets"), Pose { position: Vec3::ZERO, ..shot.pose });
        let inside = 1.0 - run.number("margin").clamp(0.0, 0.95);
        let slope = Vec2::new(run.aspect(), 1.0) * shot.half_height() * inside;
        let (mut high, mut low, mut front) =
            (Vec2::NEG_INFINITY, Vec2::INFINITY, f32::NEG_INFINITY);
        for target in &targets {
            let own = turned.untransform(target.pose.position);
            let reach = slope * own.z + (slope * slope + 1.0).map(f32::sqrt) * target.radius;
            (high, low, front) = (
                high.max(own.truncate() + reach),
                low.min(own.truncate() - reach),
                front.max(own.z),
            );
        }
        let back = ((high - low) / 2.0 / slope).max_element().max(front + run.number("nearest"));
        let solved = !targets.is_empty() && back - front <= run.number("furthest");
        if solved {
            let position = turned.transform(((high + low) / 2.0).extend(back));
            self.last_good = Some(Shot {
                pose: Pose { position, ..turned },
                pivot: run.place("targets").unwrap_or(position),
                ..*shot
            });
        }
        *shot = self.last_good.unwrap_or(*shot);
        run.give("solved", Datum::Flag(solved));
        run.rectangle(Vec2::ZERO, Vec2::splat(inside));
        targets.iter().for_each(|target| run.line(shot.pivot, target.pose.position));
    }
}

#[derive(Default)]
pub(super) struct MoveTo;

impl Node for MoveTo {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        if let Some(goal) = run.place("target").map(|place| place + run.vector("offset")) {
            run.line(shot.pose.position, goal);
            shot.pose.position = goal;
        }
    }
}

#[derive(Default)]
pub(super) struct Fly {
    flier: Option<Player>,
}

impl Node for Fly {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        const HASTE: f32 = 5.0;
        let Shot { pose, .. } = *shot;
        let flier = self.flier.get_or_insert_with(|| Player {
            position: pose.position,
            yaw: pose.yaw(),
            pitch: pose.pitch(),
            ..Player::default()
        });
        let Action { keys, yaw, pitch, .. } = run.action();
        flier.look(yaw, pitch);
        let turned = Pose::new(Vec3::ZERO, flier.yaw, flier.pitch, 0.0);
        let way = turned.transform(Vec3::new(
            keys.axis(Key::Right, Key::Left),
            0.0,
            keys.axis(Key::Back, Key::Forward),
        )) + Vec3::Y * keys.axis(Key::Use, Key::NextPhoto);
        flier.position +=
            way * run.number("speed") * Run::STEP * if keys.has(Key::Slow) { HASTE } else { 1.0 };
        *shot = Shot::at(Pose { position: flier.position, ..turned });
    }
}

#[derive(Default)]
pub(super) struct Measure;

impl Node for Measure {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        if let Some(target) = run.targets("target").first() {
            run.give("position", Datum::Vector(target.pose.position));
            run.give("yaw", Datum::Number(target.pose.yaw()));
            run.give("distance", Datum::Number(target.pose.position.distance(shot.pose.position)));
        }
    }
}
