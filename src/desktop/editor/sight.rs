//! Between the world and the window: where a place is seen, what a pointer is on, and lines in perspective.

use egui::{Color32, Painter, Pos2, Rect, Stroke, vec2};
use glam::{Vec2, Vec3};
use tintype_services::geometry::Frustum;
use tintype_services::viewer::HALF_HEIGHT;
use tintype_services::{Bounds, Pose};

const NEAR: f32 = 0.05;
pub(super) const SHADE: Color32 = Color32::from_black_alpha(150);

#[derive(Clone, Copy)]
pub(super) struct Sight {
    pub eye: Pose,
    /// The whole window, of which panels cover the sides.
    pub screen: Rect,
}

impl Sight {
    /// Points on the screen for a metre that is a metre away.
    pub(super) fn scale(self) -> f32 {
        self.screen.height() / 2.0 / HALF_HEIGHT
    }

    fn flat(self, own: Vec3) -> Pos2 {
        self.screen.center() + vec2(own.x, -own.y) * self.scale() / -own.z
    }

    /// `None` if it is behind the eye.
    pub(super) fn point(self, place: Vec3) -> Option<Pos2> {
        Some(self.eye.untransform(place)).filter(|own| own.z < -NEAR).map(|own| self.flat(own))
    }

    pub(super) fn way(self, point: Pos2) -> Vec3 {
        let offset = (point - self.screen.center()) / self.scale();
        (self.eye.rotation * Vec3::new(offset.x, -offset.y, -1.0)).normalize()
    }

    /// Where the ray through a point meets a plane.
    pub(super) fn on_plane(self, point: Pos2, through: Vec3, normal: Vec3) -> Option<Vec3> {
        let way = self.way(point);
        let along = (through - self.eye.position).dot(normal) / way.dot(normal);
        (0.0..500.0).contains(&along).then(|| self.eye.position + way * along)
    }

    /// How far along a line the ray through a point comes nearest to it.
    pub(super) fn on_line(self, point: Pos2, through: Vec3, way: Vec3) -> Option<f32> {
        let facing = (through - self.eye.position).reject_from(way).try_normalize()?;
        Some((self.on_plane(point, through, facing)? - through).dot(way))
    }

    /// The length at a place that is so many points long on the screen.
    pub(super) fn metres(self, points: f32, at: Vec3) -> f32 {
        points * self.eye.untransform(at).z.abs() / self.scale()
    }

    /// The part of a line that is ahead of the eye.
    pub(super) fn segment(self, from: Vec3, to: Vec3) -> Option<[Pos2; 2]> {
        let [a, b] = [from, to].map(|place| self.eye.untransform(place));
        let seen =
            |end: Vec3| if end.z < -NEAR { end } else { a.lerp(b, (-NEAR - a.z) / (b.z - a.z)) };
        (a.z.min(b.z) < -NEAR).then(|| [a, b].map(|end| self.flat(seen(end))))
    }

    pub(super) fn line(self, painter: &Painter, from: Vec3, to: Vec3, stroke: Stroke) {
        for ends in self.segment(from, to).into_iter() {
            painter.line_segment(
                ends,
                Stroke::new(
                    stroke.width + 1.5,
                    SHADE.gamma_multiply(f32::from(stroke.color.a()) / 255.0),
                ),
            );
            painter.line_segment(ends, stroke);
        }
    }

    pub(super) fn cage(self, painter: &Painter, pose: Pose, bounds: Bounds, stroke: Stroke) {
        let corners = bounds.corners().map(|corner| pose.transform(corner));
        for (corner, axis) in (0..8)
            .flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis)))
            .filter(|(corner, axis)| corner & axis == 0)
        {
            self.line(painter, corners[corner], corners[corner | axis], stroke);
        }
    }

    pub(super) fn frustum(self, painter: &Painter, Frustum { eye, lens }: Frustum, stroke: Stroke) {
        let signs = [Vec2::ONE, Vec2::new(-1.0, 1.0), Vec2::NEG_ONE, Vec2::new(1.0, -1.0)];
        let corners =
            signs.map(|signs| eye.transform((lens.half_size() * signs).extend(-1.0) * lens.far));
        for (index, &corner) in corners.iter().enumerate() {
            [eye.position, corners[(index + 1) % 4]]
                .into_iter()
                .for_each(|end| self.line(painter, corner, end, stroke));
        }
    }
}
