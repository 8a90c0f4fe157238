//! The meshes that need no model file.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::{Corner, Material, Mesh, Soup};

/// A shape that physics knows exactly. An object's scale gives it its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Primitive {
    /// A centred cube with sides of 1.
    Cube,
    /// A centred sphere with a radius of 1.
    Sphere,
}

/// The size of a photo that lies in the world.
pub fn card_size(aspect: f32) -> Vec3 {
    Vec3::new(0.5 * aspect.sqrt(), 0.5 / aspect.sqrt(), 0.016)
}

impl Primitive {
    /// Its mesh.
    pub fn mesh(self) -> Mesh {
        let mut soup = Soup::default();
        match self {
            Self::Cube => cube_faces().for_each(|face| soup.polygon(&face.map(Corner::at), 0)),
            Self::Sphere => cube_faces().for_each(|face| sphere_face(&mut soup, face)),
        }
        let mut mesh =
            soup.finish(vec![Material { tiled: self == Self::Cube, ..Material::default() }]);
        if self == Self::Sphere {
            // Flat facets lie inside the sphere. Growing them gives the volume that people expect.
            let growth = libm::cbrt(f64::from(4.0 / 3.0 * PI) / mesh.volume()) as f32;
            let Mesh { points, vertices, triangles, shells, shared, .. } = mesh;
            let points = points.into_iter().map(|point| point * growth).collect();
            mesh = Mesh::new(points, vertices, triangles, shells, shared);
        }
        Mesh { primitive: Some(self), ..mesh }
    }
}

/// The faces of the unit cube, each anticlockwise from its lower left corner.
pub fn cube_faces() -> impl Iterator<Item = [Vec3; 4]> {
    [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].into_iter().map(|out| {
        let up = if out.y == 0.0 { Vec3::Y } else { Vec3::Z };
        let right = up.cross(out);
        [out - right - up, out + right - up, out + right + up, out - right + up].map(|p| p / 2.0)
    })
}

fn sphere_face(soup: &mut Soup, [origin, right, _, up]: [Vec3; 4]) {
    const STEPS: u8 = 8;
    let corner = |[x, y]: [u8; 2]| {
        let [x, y] = [x, y].map(|steps| f32::from(steps) / f32::from(STEPS));
        // The tangent evens out the facets. Cube coordinates are exact, so faces meet exactly.
        let on_cube = origin + (right - origin) * x + (up - origin) * y;
        let normal = on_cube.map(|c| libm::tanf(c * PI / 2.0)).normalize();
        Corner { normal, ..Corner::at(normal) }
    };
    for (x, y) in (0..STEPS).flat_map(|x| (0..STEPS).map(move |y| (x, y))) {
        soup.polygon(&[[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1]].map(corner), 0);
    }
}

/// A unit cube with a picture in a white border on its front and back.
pub fn card() -> Mesh {
    const BORDER: Vec3 = Vec3::new(0.92, 0.88, 1.0);
    const UVS: [Vec2; 4] = [Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO];
    let mut soup = Soup::default();
    for (i, face) in cube_faces().enumerate() {
        if i >= 2 {
            soup.polygon(&face.map(Corner::at), 0);
            continue;
        }
        let inner = face.map(|corner| corner * BORDER);
        soup.polygon(&[0, 1, 2, 3].map(|i| Corner { uv: UVS[i], ..Corner::at(inner[i]) }), 1);
        for (a, b) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            soup.polygon(&[face[a], face[b], inner[b], inner[a]].map(Corner::at), 0);
        }
    }
    let paper = Material { glow: Vec3::splat(0.25), ..Material::default() };
    let mut mesh = soup.finish(vec![paper, Material { picture: true, ..Material::default() }]);
    // Cut open, a card is paper, though the picture covers most of it.
    mesh.shells.iter_mut().flat_map(|shell| &mut shell.filling).for_each(|f| f.material = 0);
    mesh
}

/// An arch on two posts, anticlockwise from the foot of the right one.
pub fn exit_outline(radius: f32) -> Vec<Vec2> {
    const STEPS: u8 = 12;
    const SHOULDER: f32 = 1.65;
    let arc = (0..=STEPS).map(move |i| Vec2::from_angle(PI * f32::from(i) / f32::from(STEPS)));
    let arc = arc.map(|on_circle| on_circle * radius + Vec2::Y * SHOULDER);
    [Vec2::X * radius].into_iter().chain(arc).chain([Vec2::NEG_X * radius]).collect()
}

/// A doorway with a glowing pane, standing on its origin and facing along Z.
pub fn exit_arch() -> Mesh {
    let mut soup = Soup::default();
    let mut prism = |faces: &[Vec<Vec2>], rim: &[Vec2], depth: f32, material| {
        let at = |z: f32| move |p: &Vec2| Corner::at(p.extend(z));
        for face in faces {
            soup.polygon(&Vec::from_iter(face.iter().map(at(depth))), material);
            soup.polygon(&Vec::from_iter(face.iter().rev().map(at(-depth))), material);
        }
        for (a, b) in rim.iter().zip(rim.iter().cycle().skip(1)) {
            soup.polygon(&[at(depth)(a), at(-depth)(a), at(-depth)(b), at(depth)(b)], material);
        }
    };

    let (inner, outer) = (exit_outline(0.6), exit_outline(0.8));
    let stones: Vec<_> =
        (1..inner.len()).map(|i| vec![inner[i - 1], outer[i - 1], outer[i], inner[i]]).collect();
    prism(&stones, &Vec::from_iter(outer.iter().chain(inner.iter().rev()).copied()), 0.14, 0);
    let pane = exit_outline(0.6);
    prism(std::slice::from_ref(&pane), &pane, 0.02, 1);

    let color = Vec4::new(0.2, 0.15, 0.05, 1.0);
    let light = Material { color, glow: Vec3::new(1.0, 0.66, 0.2), ..Material::default() };
    soup.finish(vec![Material::default(), light])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_mesh_is_a_closed_solid_of_the_right_volume() {
        for (mesh, volume) in [
            (Primitive::Cube.mesh(), 1.0),
            (Primitive::Sphere.mesh(), 4.18879),
            (card(), 1.0),
            (exit_arch(), 0.40811),
        ] {
            let measures = mesh.measure();
            assert!(measures.closed && !mesh.has_sheets());
            assert!((measures.volume - volume).abs() < 1e-4, "{measures:?}");
        }
    }

    #[test]
    fn a_cube_has_six_faces() {
        let cube = Primitive::Cube.mesh();
        assert_eq!(cube.faces(&cube.shells[0]).count(), 6);
    }
}
