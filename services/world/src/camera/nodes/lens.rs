//! Nodes that choose the field of view, and the one that mixes in another view.

use crate::camera::{Node, Run, Shot};

#[derive(Default)]
pub(super) struct FieldOfView;

impl Node for FieldOfView {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        shot.fov = Some(run.number("degrees").clamp(1.0, 170.0));
    }
}

#[derive(Default)]
pub(super) struct DollyZoom {
    /// What the frame's height covered at the target when the camera was activated.
    first_height: Option<f32>,
}

impl Node for DollyZoom {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        let Some(target) = run.place("target") else { return };
        let distance = target.distance(shot.pose.position);
        let first = *self.first_height.get_or_insert(2.0 * distance * shot.half_height());
        let height = Some(run.number("height")).filter(|&height| height > 0.0).unwrap_or(first);
        shot.fov =
            Some((2.0 * libm::atan2f(height / 2.0, distance)).to_degrees().clamp(1.0, 170.0));
        let half = shot.pose.rotation * glam::Vec3::Y * height / 2.0;
        run.line(target - half, target + half);
    }
}

#[derive(Default)]
pub(super) struct Mix;

impl Node for Mix {
    fn run(&mut self, shot: &mut Shot, run: &mut Run) {
        if let Some(name) = run.names("view").first().cloned() {
            let other = run.view(&name, *shot);
            run.line(shot.pose.position, other.pose.position);
            *shot = shot.mix(other, run.number("weight"));
        }
    }
}
