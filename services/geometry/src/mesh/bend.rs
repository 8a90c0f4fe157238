//! Bending a mesh along a curve.

use glam::{Quat, Vec3, Vec4};

use super::{Corner, Mesh, Soup, sides};
use crate::Pose;
use crate::curve::Curve;

/// About how long each straight stretch is, in metres.
const STRETCH: f32 = 0.5;
const MAX_STRETCHES: f32 = 64.0;

/// A mesh, scaled, and then stretched from its +Z end to its -Z end along a curve.
pub fn bent(mesh: &Mesh, scale: Vec3, curve: &Curve) -> Mesh {
    let (bounds, count) =
        (mesh.bounds(), (curve.length() / STRETCH).clamp(2.0, MAX_STRETCHES).ceil());
    // From here on, z counts stretches, so that planes between them are whole numbers.
    let straight = |index: u32| {
        let vertex = mesh.vertices[index as usize];
        let point = mesh.points[vertex.point as usize];
        Corner {
            position: (point * scale)
                .with_z((bounds.max.z - point.z) / bounds.size().z.max(f32::EPSILON) * count),
            normal: (vertex.normal / scale).normalize_or_zero(),
            uv: vertex.uv,
            second_uv: vertex.second_uv,
            color: Vec4::from(vertex.color.map(f32::from)) / 65535.0,
        }
    };
    let curved = |corner: Corner| {
        let share = corner.position.z / count;
        let turn = Pose::looking_at(Vec3::ZERO, curve.heading(share))
            .map_or(Quat::IDENTITY, |pose| pose.rotation);
        Corner {
            position: curve.at(share) + turn * corner.position.with_z(0.0),
            normal: turn * corner.normal,
            ..corner
        }
    };
    let mut soup = Soup::default();
    for triangle in mesh.surface() {
        let rim = Vec::from_iter(
            sides(triangle.corners.map(straight))
                .into_iter()
                .flat_map(|[from, to]| divided(from, to)),
        );
        let (low, high) = rim.iter().fold((count, 0.0f32), |(low, high), corner| {
            (low.min(corner.position.z), high.max(corner.position.z))
        });
        for stretch in low as u32..(high.ceil() as u32).max(low as u32 + 1) {
            let within = rim.iter().copied().filter(|corner| {
                (stretch as f32..=stretch as f32 + 1.0).contains(&corner.position.z)
            });
            soup.polygon(&Vec::from_iter(within.map(curved)), triangle.material);
        }
    }
    soup.finish(mesh.materials().to_vec())
}

/// An edge's start, and where it crosses each plane. Both triangles of an edge get the same points.
fn divided(from: Corner, to: Corner) -> Vec<Corner> {
    let (low, high) = if from.position.z <= to.position.z { (from, to) } else { (to, from) };
    let crossing = |plane: u32| {
        let share = (plane as f32 - low.position.z) / (high.position.z - low.position.z);
        Corner {
            position: low.position.lerp(high.position, share).with_z(plane as f32),
            normal: low.normal.lerp(high.normal, share),
            uv: low.uv.lerp(high.uv, share),
            second_uv: low.second_uv.lerp(high.second_uv, share),
            color: low.color.lerp(high.color, share),
        }
    };
    let mut crossings =
        Vec::from_iter((low.position.z as u32 + 1..high.position.z.ceil() as u32).map(crossing));
    if from.position.z > to.position.z {
        crossings.reverse();
    }
    [vec![from], crossings].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mesh::Primitive;

    #[test]
    fn a_bent_box_is_a_solid_as_long_as_its_curve() {
        let curve =
            Curve::through(&[Vec3::ZERO, Vec3::new(0.0, 1.0, -6.0), Vec3::new(6.0, 0.0, -9.0)]);
        let mesh = bent(&Primitive::Cube.mesh(), Vec3::new(2.0, 0.25, 1.0), &curve);
        assert!(!mesh.has_sheets() && mesh.surface().count() == mesh.triangles.len());
        assert!((mesh.volume() as f32 / curve.length() - 0.5).abs() < 0.02, "{}", mesh.volume());
        assert!(mesh.bounds().max.x > 6.0);
    }
}
