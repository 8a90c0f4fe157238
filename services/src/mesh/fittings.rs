//! The meshes of props and of circuits. Their white parts take the object's colour.

use glam::{Quat, Vec2, Vec3, vec3};

use super::Mesh;
use super::props::{AMBER, INK, Kit};

const WHITE: Vec3 = Vec3::ONE;

/// A leaf that stands on its hinge at the origin, and reaches along +X.
pub(crate) fn door(Vec2 { x: width, y: height }: Vec2) -> Mesh {
    let panel = |kit: Kit, [middle, share]: [f32; 2]| {
        kit.block(
            [width / 2.0, height * middle, 0.0],
            [width * 0.68, height * share, 0.1],
            WHITE * 0.7,
        )
    };
    let leaf = Kit::default().block([width / 2.0, height / 2.0, 0.0], [width, height, 0.08], WHITE);
    [[0.25, 0.32], [0.7, 0.42]]
        .into_iter()
        .fold(leaf, panel)
        .block([width * 0.91, height * 0.46, 0.0], [width * 0.05, 0.14, 0.16], AMBER)
        .finish()
}

/// Two rails that stand either side of the origin, with a rung about every 30 cm.
pub(crate) fn ladder(height: f32) -> Mesh {
    let rungs = (height / 0.3).round().max(1.0);
    let rail = |kit: Kit, x| kit.block([x, height / 2.0, 0.0], [0.06, height, 0.08], WHITE);
    let rung = |kit: Kit, i| {
        kit.block([0.0, (i as f32 + 0.5) * height / rungs, 0.0], [0.6, 0.045, 0.045], WHITE * 0.8)
    };
    (0..rungs as u32).fold([-0.3, 0.3].into_iter().fold(Kit::default(), rail), rung).finish()
}

/// A cell about the origin.
pub(crate) fn battery() -> Mesh {
    Kit::default()
        .block([0.0, -0.08, 0.0], [0.3, 0.28, 0.3], INK)
        .block([0.0, 0.14, 0.0], [0.31, 0.16, 0.31], AMBER)
        .drum([0.06, 0.06], |p| p + Vec3::Y * 0.21, WHITE)
        .finish()
}

/// A round pad that lies on the origin.
pub(crate) fn socket() -> Mesh {
    Kit::default()
        .drum([0.55, 0.06], |p| p, WHITE)
        .drum([0.4, 0.065], |p| p + Vec3::Y * 0.005, INK)
        .finish()
}

/// A slab that lies on the origin.
pub(crate) fn plate(Vec2 { x, y: z }: Vec2) -> Mesh {
    Kit::default()
        .block([0.0, 0.025, 0.0], [x, 0.05, z], INK)
        .block([0.0, 0.045, 0.0], [x * 0.9, 0.07, z * 0.9], WHITE)
        .finish()
}

/// A large button on a post.
pub(crate) fn switch() -> Mesh {
    Kit::default()
        .block([0.0, 0.5, 0.0], [0.16, 1.0, 0.16], INK)
        .block([0.0, 1.04, 0.0], [0.36, 0.1, 0.36], INK)
        .drum([0.14, 0.1], |p| p + Vec3::Y * 1.08, WHITE)
        .finish()
}

/// A loudspeaker about the origin.
pub(crate) fn emitter() -> Mesh {
    let cone = |y: f32| move |p: Vec3| vec3(p.x, y - p.z, p.y - 0.16);
    Kit::default()
        .block([0.0; 3], [0.4, 0.56, 0.3], INK)
        .drum([0.14, 0.32], cone(-0.1), WHITE)
        .drum([0.07, 0.32], cone(0.16), WHITE)
        .finish()
}

/// A microphone on a stand.
pub(crate) fn receiver() -> Mesh {
    Kit::default()
        .drum([0.22, 0.04], |p| p, INK)
        .drum([0.025, 1.1], |p| p + Vec3::Y * 0.02, INK)
        .drum([0.13, 0.3], |p| p + Vec3::Y * 1.1, WHITE)
        .finish()
}

/// A cable through some points.
pub(crate) fn wire(path: &[Vec3]) -> Mesh {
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

/// A board about the origin that faces +Z, on two legs of some length.
pub(crate) fn sign(size: Vec2, legs: f32) -> Mesh {
    const OAK: Vec3 = vec3(0.36, 0.22, 0.12);
    let board = Kit::default()
        .block([0.0; 3], [size.x + 0.1, size.y + 0.1, 0.06], OAK)
        .picture(Vec3::Z * 0.034, size / 2.0);
    let leg = |kit: Kit, side: f32| {
        kit.block(
            [side * size.x * 0.4, -(legs + size.y / 2.0) / 2.0, -0.04],
            [0.07, legs + size.y / 2.0, 0.07],
            OAK,
        )
    };
    [-1.0, 1.0].into_iter().filter(|_| legs > 0.0).fold(board, leg).finish()
}

/// A lantern about the origin.
pub(crate) fn lantern() -> Mesh {
    let lid = |kit: Kit, y: f32| kit.block([0.0, y, 0.0], [0.26, 0.04, 0.26], INK);
    let bar = |kit: Kit, [x, z]: [f32; 2]| kit.block([x, 0.0, z], [0.025, 0.32, 0.025], INK);
    let cage = [-0.16, 0.16].into_iter().fold(Kit::default().flame(vec3(0.19, 0.3, 0.19)), lid);
    [[0.1, 0.1], [0.1, -0.1], [-0.1, 0.1], [-0.1, -0.1]]
        .into_iter()
        .fold(cage, bar)
        .block([0.0, 0.2, 0.0], [0.1, 0.06, 0.1], INK)
        .finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fittings_are_closed_solids() {
        let wire = wire(&[Vec3::ZERO, Vec3::X, Vec3::X, Vec3::ONE]);
        for mesh in [
            door(Vec2::ONE),
            ladder(3.0),
            battery(),
            socket(),
            plate(Vec2::ONE),
            switch(),
            emitter(),
            receiver(),
            wire,
        ] {
            assert!(mesh.measure().closed && !mesh.has_sheets());
        }
    }
}
