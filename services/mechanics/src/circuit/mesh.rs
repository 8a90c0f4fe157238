//! The meshes of the parts. What is white shows their lamp's colour.

use glam::{Quat, Vec2, Vec3, vec3};

use tintype_world::mesh::{Kit, Mesh};

const WHITE: Vec3 = Vec3::ONE;

/// A cell about the origin.
pub(super) fn battery() -> Mesh {
    Kit::default()
        .block([0.0, -0.08, 0.0], [0.3, 0.28, 0.3], Kit::INK)
        .block([0.0, 0.14, 0.0], [0.31, 0.16, 0.31], Kit::AMBER)
        .drum([0.06, 0.06], |p| p + Vec3::Y * 0.21, WHITE)
        .finish()
}

/// A round pad that lies on the origin.
pub(super) fn socket() -> Mesh {
    Kit::default()
        .drum([0.55, 0.06], |p| p, WHITE)
        .drum([0.4, 0.065], |p| p + Vec3::Y * 0.005, Kit::INK)
        .finish()
}

/// A slab that lies on the origin.
pub(super) fn plate(Vec2 { x, y: z }: Vec2) -> Mesh {
    Kit::default()
        .block([0.0, 0.025, 0.0], [x, 0.05, z], Kit::INK)
        .block([0.0, 0.045, 0.0], [x * 0.9, 0.07, z * 0.9], WHITE)
        .finish()
}

/// A large button on a post.
pub(super) fn switch() -> Mesh {
    Kit::default()
        .block([0.0, 0.5, 0.0], [0.16, 1.0, 0.16], Kit::INK)
        .block([0.0, 1.04, 0.0], [0.36, 0.1, 0.36], Kit::INK)
        .drum([0.14, 0.1], |p| p + Vec3::Y * 1.08, WHITE)
        .finish()
}

/// A loudspeaker about the origin.
pub(super) fn emitter() -> Mesh {
    let cone = |y: f32| move |p: Vec3| vec3(p.x, y - p.z, p.y - 0.16);
    Kit::default()
        .block([0.0; 3], [0.4, 0.56, 0.3], Kit::INK)
        .drum([0.14, 0.32], cone(-0.1), WHITE)
        .drum([0.07, 0.32], cone(0.16), WHITE)
        .finish()
}

/// A microphone on a stand.
pub(super) fn receiver() -> Mesh {
    Kit::default()
        .drum([0.22, 0.04], |p| p, Kit::INK)
        .drum([0.025, 1.1], |p| p + Vec3::Y * 0.02, Kit::INK)
        .drum([0.13, 0.3], |p| p + Vec3::Y * 1.1, WHITE)
        .finish()
}

/// A cable through some points.
pub(super) fn wire(path: &[Vec3]) -> Mesh {
    const RADIUS: f32 = 0.035;
    let stretch = |kit: Kit, pair: &[Vec3]| {
        let Some(way) = (pair[1] - pair[0]).try_normalize() else { return kit };
        let turn = Quat::from_rotation_arc(Vec3::Y, way);
        kit.drum(
            [RADIUS, pair[0].distance(pair[1]) + RADIUS],
            |p| pair[0] + turn * (p - Vec3::Y * RADIUS / 2.0),
            WHITE,
        )
    };
    path.windows(2).fold(Kit::default(), stretch).finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_closed_solids() {
        let wire = wire(&[Vec3::ZERO, Vec3::X, Vec3::X, Vec3::ONE]);
        for mesh in [battery(), socket(), plate(Vec2::ONE), switch(), emitter(), receiver(), wire] {
            assert!(mesh.measure().closed && !mesh.has_sheets());
        }
    }
}
