//! Meshes put together in code.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4, vec3};

use super::primitives::cube_faces;
use super::{Corner, Material, Mesh, Soup};

/// Builds a mesh of simple solids. Colours are amounts of light, and the object's own colour
/// multiplies them, so a white part takes that.
#[derive(Default)]
#[must_use]
pub struct Kit(pub(super) Soup);

impl Kit {
    /// The near black of the game's own things.
    pub const INK: Vec3 = vec3(0.03, 0.03, 0.04);
    /// Their orange.
    pub const AMBER: Vec3 = vec3(1.0, 0.58, 0.1);

    /// A box along the axes.
    pub fn block(mut self, center: [f32; 3], size: [f32; 3], color: Vec3) -> Self {
        let corner = |unit: Vec3| Corner {
            color: color.extend(1.0),
            ..Corner::at(Vec3::from(center) + unit * Vec3::from(size))
        };
        cube_faces().for_each(|face| self.0.polygon(&face.map(corner), 0));
        self
    }

    /// Turns a profile of radii and heights, from the bottom up, about the Y axis.
    pub fn turned(
        mut self,
        sides: u8,
        profile: &[Vec2],
        place: impl Fn(Vec3) -> Vec3,
        color: Vec3,
    ) -> Self {
        let corner = |side: u8, at: Vec2| {
            let out = Vec2::from_angle(TAU * f32::from(side % sides) / f32::from(sides)) * at.x;
            Corner { color: color.extend(1.0), ..Corner::at(place(vec3(out.x, at.y, out.y))) }
        };
        for (side, pair) in
            (0..sides).flat_map(|side| profile.windows(2).map(move |pair| (side, pair)))
        {
            self.0.polygon(
                &[
                    corner(side, pair[0]),
                    corner(side, pair[1]),
                    corner(side + 1, pair[1]),
                    corner(side + 1, pair[0]),
                ],
                0,
            );
        }
        self
    }

    /// Draws out some convex `faces` along Z. `rim` goes anticlockwise round them all.
    pub fn prism(
        mut self,
        faces: &[Vec<Vec2>],
        rim: &[Vec2],
        depth: f32,
        place: impl Fn(Vec3) -> Vec3,
        color: Vec3,
    ) -> Self {
        let corner = |point: &Vec2, side: f32| Corner {
            color: color.extend(1.0),
            ..Corner::at(place(point.extend(side * depth / 2.0)))
        };
        for face in faces {
            self.0.polygon(&Vec::from_iter(face.iter().map(|point| corner(point, 1.0))), 0);
            self.0.polygon(
                &Vec::from_iter(
                    face[..1].iter().chain(face[1..].iter().rev()).map(|point| corner(point, -1.0)),
                ),
                0,
            );
        }
        for (a, b) in rim.iter().zip(rim.iter().cycle().skip(1)) {
            self.0.polygon(&[corner(a, 1.0), corner(a, -1.0), corner(b, -1.0), corner(b, 1.0)], 0);
        }
        self
    }

    /// A block that gives off light.
    pub fn flame(self, size: Vec3) -> Self {
        self.glowing(Vec3::ZERO, size)
    }

    /// One that is somewhere else than at the origin.
    pub(super) fn glowing(mut self, center: Vec3, size: Vec3) -> Self {
        let corner = |unit| Corner::at(center + unit * size);
        cube_faces().for_each(|face| self.0.polygon(&face.map(corner), 2));
        self
    }

    /// A cylinder that stands on the origin, with each point then moved by `place`.
    pub fn drum(
        self,
        [radius, height]: [f32; 2],
        place: impl Fn(Vec3) -> Vec3,
        color: Vec3,
    ) -> Self {
        self.turned(
            14,
            &[Vec2::ZERO, Vec2::X * radius, Vec2::new(radius, height), Vec2::Y * height],
            place,
            color,
        )
    }

    /// The mesh. Solids may overlap, but their faces should not coincide.
    pub fn finish(self) -> Mesh {
        let screen = Material { picture: true, color: Vec4::ONE, ..Material::default() };
        let flame = Material {
            color: Self::AMBER.extend(1.0),
            glow: vec3(1.0, 0.75, 0.35),
            ..Material::default()
        };
        self.0.finish(vec![Material::default(), screen, flame])
    }

    /// A picture with a convex outline, which runs anticlockwise in the XY plane.
    pub fn picture_within(mut self, outline: impl Iterator<Item = Vec2>) -> Self {
        self.0.polygon(&Vec::from_iter(outline.map(|point| Corner::at(point.extend(0.0)))), 1);
        self
    }

    /// A picture that faces +Z.
    pub fn picture(mut self, center: Vec3, half: Vec2) -> Self {
        let corner = |uv: Vec2| Corner {
            uv,
            ..Corner::at(center + ((uv * 2.0 - 1.0) * half * Vec2::new(1.0, -1.0)).extend(0.0))
        };
        self.0.polygon(&[Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner), 1);
        self
    }
}
