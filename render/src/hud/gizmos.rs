//! Debug drawing: what the view cameras are doing.

use egui::{Align2, Color32, Painter, vec2};
use glam::Vec2;
use tintype_services::Pose;
use tintype_services::camera::{AfterNode, Shot, Viewing};
use tintype_services::player::Player;

use super::pen::Pen;
use super::{AMBER, MARGIN, PAPER, label};
use crate::Frame;
use crate::scene::View;

const NODE: Color32 = Color32::from_rgb(110, 235, 255);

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
