//! The handles that move, turn and size what is selected, and dragging it over surfaces.

use egui::{Color32, Painter, Pos2, Rect, Stroke, Vec2 as Points};
use glam::{Quat, Vec3};
use tintype_kernel::{State, Text};
use tintype_services::registrar::Object;
use tintype_services::{Bounds, Pose};

use super::scene::Scene;
use super::shaping::{self, Stretch};
use super::sight::{SHADE, Sight};
use super::tables::Thing;

/// In points on the screen.
const LENGTH: f32 = 80.0;
const GRIP: f32 = 9.0;
const RING_STEPS: u8 = 48;
const TURN_DEGREES: f32 = 15.0;
/// A thing that is higher over what is below it slides through the air.
const HOVERING: f32 = 2.0;
const COLORS: [Color32; 3] = [
    Color32::from_rgb(240, 90, 80),
    Color32::from_rgb(120, 220, 100),
    Color32::from_rgb(90, 160, 255),
];

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Move,
    Turn,
    Size,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Handle {
    Arrow(usize),
    Ring(usize),
    /// With its sign.
    Face(usize, f32),
    /// The things themselves.
    Body,
}

/// What a drag has come to.
#[derive(Clone, Copy)]
pub(super) enum Outcome {
    Carry(Pose),
    Stretch(Stretch),
}

pub(super) struct Handles<'a> {
    sight: Sight,
    scene: &'a Scene,
    things: &'a [Thing<'a>],
    /// For one thing, its anchor.
    pivot: Pose,
    /// Where the arrows are: there too, unless that is out of sight.
    hub: Vec3,
    /// Its box there, if it is one and has a shape.
    bounds: Option<Bounds>,
}

impl<'a> Handles<'a> {
    pub(super) fn of(things: &'a [Thing<'a>], scene: &'a Scene, sight: Sight) -> Option<Self> {
        let (pivot, bounds) = match *things {
            [thing] => (scene.anchor(thing)?, shaping::own_bounds(thing, scene)),
            _ => (Pose::at(scene.bounds(things)?.center()), None),
        };
        let is_seen = sight
            .point(pivot.position)
            .is_some_and(|at| sight.screen.scale_from_center(0.8).contains(at));
        let ahead = scene
            .hit(sight.eye.position, sight.eye.forward(), &[])
            .map_or(sight.eye.transform(Vec3::NEG_Z * 8.0), |hit| hit.place);
        let nearest =
            scene.bounds(things).filter(|_| !is_seen).map(|all| ahead.max(all.min).min(all.max));
        Some(Self { sight, scene, things, pivot, hub: nearest.unwrap_or(pivot.position), bounds })
    }

    fn all(&self, mode: Mode) -> Vec<Handle> {
        match mode {
            Mode::Move => (0..3).map(Handle::Arrow).collect(),
            Mode::Turn => (0..3).map(Handle::Ring).collect(),
            Mode::Size => (0..3)
                .flat_map(|axis| [1.0, -1.0].map(|sign| Handle::Face(axis, sign)))
                .filter(|_| self.bounds.is_some())
                .collect(),
        }
    }

    /// The places that a handle's line goes through.
    fn outline(&self, handle: Handle) -> Vec<Vec3> {
        let (middle, length) =
            (self.pivot.position, self.sight.metres(LENGTH, self.pivot.position));
        match handle {
            Handle::Arrow(axis) => {
                let length = self.sight.metres(LENGTH, self.hub);
                [0.45, 1.0].map(|share| self.hub + Vec3::AXES[axis] * length * share).into()
            }
            Handle::Ring(axis) => {
                let turned = |step| {
                    Quat::from_axis_angle(
                        Vec3::AXES[axis],
                        std::f32::consts::TAU * f32::from(step) / f32::from(RING_STEPS),
                    )
                };
                (0..=RING_STEPS)
                    .map(|step| middle + turned(step) * Vec3::AXES[(axis + 1) % 3] * length)
                    .collect()
            }
            Handle::Face(axis, sign) => {
                let own = self
                    .bounds
                    .map(|bounds| bounds.center() + Vec3::AXES[axis] * bounds.size() * sign / 2.0);
                vec![self.pivot.transform(own.unwrap_or_default()); 2]
            }
            Handle::Body => Vec::new(),
        }
    }

    pub(super) fn at(&self, mode: Mode, pointer: Pos2) -> Option<Handle> {
        let distance = |handle| {
            let outline = self.outline(handle);
            let segments =
                outline.windows(2).filter_map(|ends| self.sight.segment(ends[0], ends[1]));
            let off = |[a, b]: [Pos2; 2]| {
                pointer.distance(a.lerp(
                    b,
                    ((pointer - a).dot(b - a) / a.distance_sq(b).max(1e-6)).clamp(0.0, 1.0),
                ))
            };
            segments.map(off).fold(f32::MAX, f32::min)
        };
        let near = self
            .all(mode)
            .into_iter()
            .map(|handle| (handle, distance(handle)))
            .filter(|&(_, off)| off < GRIP);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(handle, _)| handle)
    }

    /// They are drawn where a drag has `moved` them to.
    pub(super) fn draw(&self, painter: &Painter, mode: Mode, lit: Option<Handle>, moved: Pose) {
        for handle in self.all(mode) {
            let (Handle::Arrow(axis) | Handle::Ring(axis) | Handle::Face(axis, _)) = handle else {
                continue;
            };
            let color = if lit == Some(handle) { Color32::WHITE } else { COLORS[axis] };
            let outline = Vec::from_iter(
                self.outline(handle).into_iter().map(|place| moved.transform(place)),
            );
            outline.windows(2).for_each(|ends| {
                self.sight.line(painter, ends[0], ends[1], Stroke::new(2.5, color))
            });
            match (handle, self.sight.point(outline[1])) {
                (Handle::Arrow(_), Some(tip)) => {
                    _ = painter.circle(tip, 6.0, color, Stroke::new(1.0, SHADE))
                }
                (Handle::Face(..), Some(at)) => {
                    painter.rect_filled(
                        Rect::from_center_size(at, Points::splat(14.0)),
                        2.0,
                        SHADE,
                    );
                    painter.rect_filled(
                        Rect::from_center_size(at, Points::splat(11.0)),
                        2.0,
                        color,
                    );
                }
                _ => {}
            }
        }
    }

    /// What dragging a handle between two points does. With no `grid`, nothing snaps.
    pub(super) fn dragged(
        &self,
        handle: Handle,
        from: Pos2,
        to: Pos2,
        grid: Option<f32>,
    ) -> Option<Outcome> {
        let snapped = |metres: f32| grid.map_or(metres, |grid| (metres / grid).round() * grid);
        let pulled = |through, way| {
            Some(snapped(
                self.sight.on_line(to, through, way)? - self.sight.on_line(from, through, way)?,
            ))
        };
        let middle = self.pivot.position;
        Some(match handle {
            Handle::Arrow(axis) => {
                Outcome::Carry(Pose::at(Vec3::AXES[axis] * pulled(self.hub, Vec3::AXES[axis])?))
            }
            Handle::Face(axis, sign) => {
                let metres =
                    pulled(self.outline(handle)[0], self.pivot.rotation * Vec3::AXES[axis] * sign)?;
                Outcome::Stretch(Stretch { axis, sign, metres })
            }
            Handle::Ring(axis) => {
                let axis = Vec3::AXES[axis];
                let [a, b] = [from, to].map(|point| {
                    self.sight.on_plane(point, middle, axis).map(|place| place - middle)
                });
                let degrees = a?.cross(b?).dot(axis).atan2(a?.dot(b?)).to_degrees();
                let step = if grid.is_some() { TURN_DEGREES } else { 0.1 };
                let rotation =
                    Quat::from_axis_angle(axis, ((degrees / step).round() * step).to_radians());
                Outcome::Carry(Pose { position: middle - rotation * middle, rotation })
            }
            Handle::Body => {
                let shift = self.slid(from, to)?;
                Outcome::Carry(Pose::at(Vec3::new(snapped(shift.x), shift.y, snapped(shift.z))))
            }
        })
    }

    /// What stands on something goes onto whatever ground is under the pointer. Anything else keeps its height.
    fn slid(&self, from: Pos2, to: Pos2) -> Option<Vec3> {
        let (eye, bounds) = (self.sight.eye.position, self.scene.bounds(self.things)?);
        let own = self.things.iter().flat_map(|&thing| self.scene.objects_of(thing));
        let own = Vec::<Text>::from_iter(own.map(|(_, object)| object.name));
        let below = self.scene.hit(bounds.center().with_y(bounds.min.y + 0.05), Vec3::NEG_Y, &own);
        let Some(foot) = below.map(|hit| hit.place).filter(|foot| bounds.min.y - foot.y < HOVERING)
        else {
            let grabbed = self
                .scene
                .hit(eye, self.sight.way(from), &[])
                .map_or(bounds.center(), |hit| hit.place);
            return Some(
                self.sight.on_plane(to, grabbed, Vec3::Y)?
                    - self.sight.on_plane(from, grabbed, Vec3::Y)?,
            );
        };
        let aim = self.sight.point(foot)? + (to - from);
        let ground =
            self.scene.hit(eye, self.sight.way(aim), &own).filter(|hit| hit.normal.y > 0.6);
        Some(
            ground.map(|hit| hit.place).or_else(|| self.sight.on_plane(aim, foot, Vec3::Y))? - foot,
        )
    }

    /// The world as it would be, without reading the level again.
    pub(super) fn foreseen(&self, outcome: Outcome) -> State {
        let (by, factors) = match (outcome, self.bounds) {
            (Outcome::Stretch(stretch), Some(bounds)) => {
                let (factors, shift) = stretch.effect(self.things[0], bounds);
                (Pose::at(self.pivot.rotation * shift), factors)
            }
            (Outcome::Stretch(_), None) => (Pose::default(), Vec3::ONE),
            (Outcome::Carry(by), _) => (by, Vec3::ONE),
        };
        let mut state = self.scene.state.clone();
        for &thing in self.things {
            for (id, object) in self.scene.objects_of(thing) {
                let scale = object.scale
                    * if thing.fellows().contains(&object.name) { factors } else { Vec3::ONE };
                let pose = by.compose(object.pose());
                state.put(id, &Object { scale, ..object }.at(pose));
            }
        }
        state
    }
}
