//! Random frustums, and manifold-rust's view of meshes. The benchmarks share this.

use glam::Vec3;
use manifold_rust::linalg;
use manifold_rust::manifold::Manifold;
use manifold_rust::types::MeshGL64;
use tintype_services::geometry::{Frustum, Lens};
use tintype_services::mesh::Mesh;
use tintype_services::{Bounds, Pose};

/// A frustum that looks into a box from in or around it, with any roll. `fov` is the widest.
pub(crate) fn frustum_into(bounds: Bounds, fov: f32, dice: &mut fastrand::Rng) -> Frustum {
    let mut spread = || Vec3::from_array([(); 3].map(|()| dice.f32() - 0.5));
    let size = bounds.size().length();
    let (eye, target) =
        (bounds.center() + spread() * 2.0 * size, bounds.center() + spread() * 0.7 * bounds.size());
    let eye = Pose::looking_at(eye, target).unwrap().compose(Pose::new(
        Vec3::ZERO,
        0.0,
        0.0,
        dice.f32() * 360.0,
    ));
    let distance = eye.position.distance(target);
    let lens = Lens {
        fov: fov * (0.15 + 0.85 * dice.f32()),
        aspect: 0.6 + 1.4 * dice.f32(),
        near: distance * if dice.u8(..4) == 0 { 0.9 } else { 0.05 },
        far: distance * if dice.u8(..4) == 0 { 1.1 } else { 10.0 },
    };
    Frustum { eye, lens }
}

/// A closed mesh, with positions alone, which is manifold-rust at its fastest.
pub(crate) fn solid(mesh: &Mesh) -> Manifold {
    let solid = Manifold::from_mesh_gl64(&MeshGL64 {
        num_prop: 3,
        vert_properties: mesh
            .points()
            .iter()
            .flat_map(|point| point.as_dvec3().to_array())
            .collect(),
        tri_verts: mesh
            .surface()
            .flat_map(|triangle| mesh.point_ids(triangle))
            .map(u64::from)
            .collect(),
        ..MeshGL64::default()
    });
    assert!(!solid.is_empty(), "{:?}", solid.status());
    solid
}

/// A frustum, made with none of the code under test.
pub(crate) fn pyramid(Frustum { eye, lens }: &Frustum) -> Manifold {
    let x = (f64::from(lens.fov).to_radians() / 2.0).tan();
    let y = x / f64::from(lens.aspect);
    let corners = [lens.near, lens.far].map(|depth| {
        [[x, y], [-x, y], [x, -y], [-x, -y]].map(|[x, y]| {
            let corner = eye.position.as_dvec3()
                + eye.rotation.as_dquat().normalize() * glam::dvec3(x, y, -1.0) * f64::from(depth);
            linalg::Vec3::new(corner.x, corner.y, corner.z)
        })
    });
    Manifold::hull(corners.as_flattened())
}
