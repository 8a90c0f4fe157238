//! Transitions from one view to another.
//!
//! A transition that is interrupted goes on beneath the new one, which starts from its result. So the
//! picture never jumps.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};
use tintype_kernel::Text;

use super::Shot;
use super::playbook::{Manner, Transition};
use tintype_geometry::curve::{Curve, ease};

/// With more transitions under way, the next is inertial, which needs none of them.
const MAX_LAYERS: usize = 8;

struct Layer {
    view: Text,
    transition: Transition,
    age_ticks: u32,
    /// How far round an orbit has to go, which must not flip as its ends move.
    sweep: Option<f32>,
    /// For an inertial one, the offset from its view, and how that changed in a tick.
    inertia: (Offset, Offset),
}

/// How one shot differs from another.
#[derive(Clone, Copy, Default)]
struct Offset {
    position: Vec3,
    turn: Vec3,
    fov: f32,
}

impl Offset {
    fn between(from: Shot, to: Shot) -> Self {
        let turn = to.pose.rotation * from.pose.rotation.inverse();
        Self {
            position: to.pose.position - from.pose.position,
            turn: (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis(),
            fov: to.fov.unwrap_or(Shot::USUAL_FOV) - from.fov.unwrap_or(Shot::USUAL_FOV),
        }
    }

    fn sum(self, share: f32, other: Self, other_share: f32) -> Self {
        Self {
            position: self.position * share + other.position * other_share,
            turn: self.turn * share + other.turn * other_share,
            fov: self.fov * share + other.fov * other_share,
        }
    }

    fn move_shot(self, mut shot: Shot) -> Shot {
        shot.pose.position += self.position;
        shot.pose.rotation = (Quat::from_scaled_axis(self.turn) * shot.pose.rotation).normalize();
        shot.fov = if self.fov == 0.0 {
            shot.fov
        } else {
            Some(shot.fov.unwrap_or(Shot::USUAL_FOV) + self.fov)
        };
        shot
    }
}

/// The views that are in the picture, oldest first.
#[derive(Default)]
pub(super) struct Blend {
    layers: Vec<Layer>,
    /// The results of the last tick, and of the one before.
    past: Option<[Shot; 2]>,
}

impl Blend {
    /// The view that it is going to.
    pub(super) fn top(&self) -> Option<&Text> {
        self.layers.last().map(|layer| &layer.view)
    }

    pub(super) fn has(&self, view: &Text) -> bool {
        self.layers.iter().any(|layer| layer.view == *view)
    }

    pub(super) fn last_shot(&self) -> Option<Shot> {
        self.past.map(|[last, _]| last)
    }

    pub(super) fn go_to(&mut self, view: Text, mut transition: Transition) {
        if self.past.is_none() || transition.manner == Manner::Cut {
            transition.ticks = 0;
        }
        if self.layers.len() >= MAX_LAYERS {
            transition.manner = Manner::Inertial;
        }
        if transition.ticks == 0 || transition.manner == Manner::Inertial {
            self.layers.clear();
        }
        self.layers.push(Layer {
            view,
            transition,
            age_ticks: 0,
            sweep: None,
            inertia: Default::default(),
        });
    }

    /// Goes on for a tick, given what each of its views shows.
    pub(super) fn advance(&mut self, mut evaluate: impl FnMut(&Text) -> Shot) -> Shot {
        self.layers
            .iter_mut()
            .for_each(|layer| layer.age_ticks = layer.age_ticks.saturating_add(1));
        let is_over = |layer: &Layer| layer.age_ticks >= layer.transition.ticks;
        self.layers.drain(..self.layers.iter().rposition(is_over).unwrap_or(0));
        let coasting =
            self.past.map(|[last, before]| Offset::between(before, last).move_shot(last));
        let mut shot = None;
        for layer in &mut self.layers {
            let to = evaluate(&layer.view);
            shot = Some(if is_over(layer) {
                to
            } else {
                layer.between(shot.or(coasting).unwrap_or(to), to)
            });
        }
        let shot = shot.unwrap_or_default();
        // A cut is no motion to go on with.
        let was_cut =
            self.layers.last().is_some_and(|top| top.age_ticks == 1 && top.transition.ticks == 0);
        self.past = Some([shot, self.last_shot().filter(|_| !was_cut).unwrap_or(shot)]);
        shot
    }
}

impl Layer {
    fn between(&mut self, from: Shot, to: Shot) -> Shot {
        let share = self.age_ticks as f32 / self.transition.ticks as f32;
        let mut shot = from
            .mix(to, if self.transition.manner == Manner::Linear { share } else { ease(share) });
        match self.transition.manner {
            Manner::Cut | Manner::Linear | Manner::Eased => {}
            Manner::Inertial => shot = self.coast(from, to),
            Manner::Orbit => {
                shot.pose.position = shot.pivot
                    + self.swing(
                        from.pose.position - from.pivot,
                        to.pose.position - to.pivot,
                        ease(share),
                    )
            }
            Manner::Spline => {
                let path =
                    [&[from.pose.position], &self.transition.via[..], &[to.pose.position]].concat();
                shot.pose.position = Curve::through(&path).at(ease(share));
            }
        }
        shot
    }

    /// The picture keeps its motion for two ticks, which shows how the new view moves against it. That
    /// offset then dies away along a quintic, with no jump in velocity at either end.
    fn coast(&mut self, coasting: Shot, to: Shot) -> Shot {
        const MEASURING_TICKS: u32 = 2;
        let (offset, rate) = self.inertia;
        if self.age_ticks <= MEASURING_TICKS {
            let now = Offset::between(to, coasting);
            self.inertia = (now, now.sum(1.0, offset, -1.0));
            return now.move_shot(to);
        }
        let span = (self.transition.ticks - MEASURING_TICKS) as f32;
        let t = (self.age_ticks - MEASURING_TICKS) as f32 / span;
        let left = (1.0 - t) * (1.0 - t) * (1.0 - t);
        offset
            .sum(left * (1.0 + 3.0 * t + 6.0 * t * t), rate, left * t * (1.0 + 3.0 * t) * span)
            .move_shot(to)
    }

    /// An arm between two, the short way round the vertical.
    fn swing(&mut self, from: Vec3, to: Vec3, share: f32) -> Vec3 {
        let [from_radius, to_radius] = [from, to].map(|arm| arm.with_y(0.0).length());
        // An arm with no length has no bearing, and takes the other's.
        let bearing = |arm: Vec3, other: Vec3| {
            let arm = if arm.with_y(0.0).length() > 1e-3 { arm } else { other };
            libm::atan2f(arm.x, arm.z)
        };
        let (start, last) = (bearing(from, to), self.sweep.unwrap_or(0.0));
        let sweep =
            *self.sweep.insert(last + (bearing(to, from) - start - last + PI).rem_euclid(TAU) - PI);
        let radius = from_radius + (to_radius - from_radius) * share;
        (Quat::from_rotation_y(start + sweep * share) * Vec3::Z * radius)
            .with_y(from.lerp(to, share).y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pose;

    /// Three views that circle and drift at up to 6 m/s, some 10 m apart.
    fn moving(view: &str, tick: u32) -> Shot {
        let (place, t) = (f32::from(view.as_bytes()[0] - b'a'), tick as f32 / 60.0);
        let pivot = Vec3::new(place * 8.0, 0.0, t * (place - 1.0));
        let pose =
            Pose::new(pivot, place * 100.0 + t * 50.0, -10.0, 0.0).compose(Pose::at(Vec3::Z * 5.0));
        Shot { pivot, ..Shot::at(pose) }
    }

    /// The positions, with a transition of one second at each of some ticks.
    fn path(manner: Manner, switches: &[(u32, &str)]) -> Vec<Vec3> {
        let mut blend = Blend::default();
        blend.go_to("a".into(), Transition::default());
        let at = |tick| {
            for (_, view) in switches.iter().filter(|(when, _)| *when == tick) {
                blend.go_to(
                    (*view).into(),
                    Transition { manner, ticks: 60, via: vec![Vec3::new(6.0, 4.0, 0.0)] },
                );
            }
            blend.advance(|view| moving(view, tick)).pose.position
        };
        (0..260).map(at).collect()
    }

    fn differences(values: &[Vec3]) -> Vec<Vec3> {
        values.windows(2).map(|pair| pair[1] - pair[0]).collect()
    }

    fn largest(values: &[Vec3]) -> f32 {
        values.iter().map(|value| value.length()).fold(0.0, f32::max)
    }

    const INTERRUPTED: [(u32, &str); 4] = [(20, "b"), (50, "c"), (70, "a"), (71, "b")];

    #[test]
    fn every_transition_but_a_cut_is_continuous_and_arrives_also_when_interrupted() {
        for &manner in Manner::ALL {
            for switches in [&INTERRUPTED[..1], &INTERRUPTED] {
                let path = path(manner, switches);
                let step = largest(&differences(&path));
                assert_eq!(step > 0.7, manner == Manner::Cut, "{manner:?} moves {step} in a tick");
                assert_eq!(path[259], moving("b", 259).pose.position);
            }
        }
    }

    #[test]
    fn an_inertial_transition_keeps_its_velocity_also_when_interrupted() {
        let jolt = |manner| largest(&differences(&differences(&path(manner, &INTERRUPTED))));
        assert!(jolt(Manner::Inertial) < 0.03, "{}", jolt(Manner::Inertial));
        assert!(jolt(Manner::Linear) > 0.1, "{}", jolt(Manner::Linear));
    }

    #[test]
    fn switching_in_every_tick_stays_bounded_and_continuous() {
        let switches =
            Vec::from_iter((20..100).map(|tick| (tick, ["b", "c", "a"][tick as usize % 3])));
        assert!(largest(&differences(&path(Manner::Eased, &switches))) < 0.7);
    }
}
