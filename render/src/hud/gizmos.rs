//! Debug drawing: what the view cameras are doing.

use egui::{Align2, Color32, Painter, Stroke, vec2};
use glam::{Vec2, Vec3};
use tintype_services::Pose;
use tintype_services::camera::{AfterNode, Shot, Viewing};
use tintype_services::player::Player;

use super::markers::{NEAR, offset, place};
use super::{AMBER, MARGIN, PAPER, SHADE, label};
use crate::Frame;
use crate::scene::View;

const NODE: Color32 = Color32::from_rgb(110, 235, 255);

/// Draws lines of the world over the picture.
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

    fn stroke(self, ends: [Vec2; 2]) {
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

pub(crate) fn draw(painter: &Painter, frame: &Frame, view: View) {
    let (screen, eye) = (
        painter.clip_rect(),
        frame.state.get::<Player>(frame.player.into()).unwrap_or_default().eye(),
    );
    let pen = |color| Pen { painter, view, color };
    if frame.eye.is_some() {
        super::survey::draw(pen, frame);
    }
    for (_, viewing) in frame.state.rows::<Viewing>().iter() {
        let mut shot = Shot::at(viewing.pose(eye));
        shot.fov = viewing.fov;
        if shot.pose.position.distance(view.eye.position) > 0.5 {
            pen(AMBER).frustum(
                shot.pose,
                (Vec2::new(screen.aspect_ratio(), 1.0) * shot.half_height()).extend(1.0) * 1.5,
            );
        }
    }
    let mut listed = Vec::new();
    for (_, node) in frame.state.rows::<AfterNode>().iter() {
        node.lines.as_chunks().0.iter().for_each(|&[from, to]| pen(NODE).line(from, to));
        let half = Vec2::new(screen.width(), -screen.height()) / 2.0;
        node.marks
            .as_chunks::<2>()
            .0
            .iter()
            .filter(|_| frame.eye.is_none())
            .for_each(|ends| pen(NODE).stroke(ends.map(|end| end * half)));
        let pose = Pose {
            position: node.position.unwrap_or(eye.position),
            rotation: node.rotation.unwrap_or(eye.rotation),
        };
        listed.push(format!(
            "{}  {:.1}  {:.0}° {:.0}°",
            node.name,
            pose.position,
            pose.yaw(),
            pose.pitch()
        ));
    }
    label(
        painter,
        screen.right_top() + vec2(-MARGIN, 64.0),
        Align2::RIGHT_TOP,
        &listed.join("\n"),
        13.0,
        PAPER,
    );
}
