//! What a level's designer wants to see: colliders, volumes, frustums, and what is wired to what.

use egui::Color32;
use glam::Vec3;
use tintype_services::geometry::Lens;
use tintype_services::hud::{Gizmo, Gizmos};
use tintype_services::mesh::{Mesh, Primitive};
use tintype_services::photo::Camera;
use tintype_services::registrar::{Body, Object};
use tintype_services::{Bounds, Pose};

use super::AMBER;
use super::pen::Pen;
use crate::Frame;

const FIXED: Color32 = Color32::from_rgb(130, 230, 140);
const DYNAMIC: Color32 = Color32::from_rgb(255, 130, 110);
const VOLUME: Color32 = Color32::from_rgb(200, 150, 255);
const WIRE: Color32 = Color32::from_rgb(255, 240, 120);
/// Only the nearest colliders are drawn, or the lines would hide the level.
const NEAREST: usize = 40;
/// A mesh with more triangles is drawn as its box.
const MAX_TRIANGLES: usize = 150;

pub(super) fn draw<'a>(pen: impl Fn(Color32) -> Pen<'a>, frame: &Frame) {
    let (state, eye) = (frame.state, pen(FIXED).view.eye.position);
    let distance = |object: &Object| object.own_bounds().distance(object.pose().untransform(eye));
    let mut objects = Vec::from_iter(
        state
            .rows::<Object>()
            .iter()
            .map(|(_, object)| (distance(&object), object))
            .filter(|(_, object)| !object.flat),
    );
    objects.sort_by(|a, b| a.0.total_cmp(&b.0));
    for (_, object) in objects.iter().filter(|(_, object)| object.body != Body::None).take(NEAREST)
    {
        collider(pen(if object.body == Body::Dynamic { DYNAMIC } else { FIXED }), object, frame);
    }
    for (_, object) in
        objects.iter().filter(|(_, object)| object.body == Body::None && !object.visible)
    {
        cage(pen(VOLUME), object.pose(), object.own_bounds());
    }
    let sight =
        |eye: Pose, lens: Lens| pen(AMBER).frustum(eye, lens.half_size().extend(1.0) * lens.far);
    for (_, camera) in state.rows::<Camera>().iter() {
        camera
            .object
            .and_then(|id| state.get::<Object>(id))
            .into_iter()
            .for_each(|body| sight(body.pose(), camera.lens()));
    }
    for gizmo in frame.game.all::<Gizmos>().iter().flat_map(|gizmos| gizmos.0(state)) {
        match gizmo {
            Gizmo::Line(from, to) => pen(WIRE).line(from, to),
            Gizmo::Sphere(middle, radius) => {
                rings(pen(VOLUME), Pose::at(middle), Vec3::splat(radius))
            }
            Gizmo::Frustum(frustum) => sight(frustum.eye, frustum.lens),
        }
    }
}

fn collider(pen: Pen, object: &Object, frame: &Frame) {
    match frame.blobs.get::<Mesh>(object.hulls.unwrap_or(object.mesh)) {
        Ok(mesh) if mesh.primitive() == Some(Primitive::Sphere) => {
            rings(pen, object.pose(), object.scale)
        }
        Ok(mesh) if mesh.primitive().is_none() && mesh.surface().count() <= MAX_TRIANGLES => {
            for triangle in mesh.surface() {
                let [a, b, c] = mesh
                    .positions(triangle)
                    .map(|point| object.pose().transform(point * object.scale));
                [(a, b), (b, c), (c, a)].into_iter().for_each(|(from, to)| pen.line(from, to));
            }
        }
        _ => cage(pen, object.pose(), object.own_bounds()),
    }
}

fn cage(pen: Pen, pose: Pose, bounds: Bounds) {
    let corners = bounds.corners().map(|corner| pose.transform(corner));
    for (corner, axis) in (0..8)
        .flat_map(|corner| [1, 2, 4].map(|axis| (corner, axis)))
        .filter(|(corner, axis)| corner & axis == 0)
    {
        pen.line(corners[corner], corners[corner | axis]);
    }
}

fn rings(pen: Pen, pose: Pose, radii: Vec3) {
    const STEPS: u8 = 24;
    for [u, v] in [[Vec3::X, Vec3::Y], [Vec3::Y, Vec3::Z], [Vec3::Z, Vec3::X]] {
        let at = |step: u8| {
            let (sin, cos) = (std::f32::consts::TAU * f32::from(step) / f32::from(STEPS)).sin_cos();
            pose.transform((u * cos + v * sin) * radii)
        };
        (0..STEPS).for_each(|step| pen.line(at(step), at(step + 1)));
    }
}
