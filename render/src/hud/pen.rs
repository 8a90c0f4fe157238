//! Lines of the world, drawn over the picture.

use egui::{Color32, Painter, Stroke};
use glam::{Vec2, Vec3};
use tintype_services::Pose;

use super::SHADE;
use super::markers::{NEAR, offset, place};
use crate::scene::View;

#[derive(Clone, Copy)]
pub(super) struct Pen<'a> {
    pub painter: &'a Painter,
    pub view: View,
    pub color: Color32,
}

impl Pen<'_> {
    pub(super) fn line(self, from: Vec3, to: Vec3) {
        let [a, b] = [from, to].map(|point| self.view.eye.untransform(point));
        if a.z.min(b.z) < -NEAR {
            let seen = |end: Vec3| {
                if end.z < -NEAR { end } else { a.lerp(b, (-NEAR - a.z) / (b.z - a.z)) }
            };
            self.stroke([a, b].map(|end| offset(self.painter, self.view, seen(end))));
        }
    }

    pub(super) fn stroke(self, ends: [Vec2; 2]) {
        for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.5, self.color)] {
            self.painter.line_segment(ends.map(|end| place(self.painter, end)), stroke);
        }
    }

    /// `reach` is half the width and the height of its far end, and its distance.
    pub(super) fn frustum(self, eye: Pose, reach: Vec3) {
        let corner = |i: usize| {
            eye.transform(
                reach
                    * [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)][i % 4]
                        .extend(-1.0),
            )
        };
        (0..4).for_each(|i| {
            [eye.position, corner(i + 1)].into_iter().for_each(|end| self.line(corner(i), end))
        });
    }
}
