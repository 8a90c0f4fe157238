//! The things that the game itself puts in a level. Each faces -Z.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec4, vec3};

use super::primitives::{cube_faces, exit_outline};
use super::{Corner, Material, Mesh, Soup};

const IVORY: Vec3 = vec3(0.9, 0.86, 0.78);
pub(super) const INK: Vec3 = vec3(0.03, 0.03, 0.04);
const RED: Vec3 = vec3(0.75, 0.09, 0.05);
const GLASS: Vec3 = vec3(0.04, 0.14, 0.35);
pub(super) const AMBER: Vec3 = vec3(1.0, 0.58, 0.1);
const TEAL: Vec3 = vec3(0.05, 0.3, 0.32);
/// Where a fixed camera's photos come out, as seen from its lens.
pub(crate) const SLOT: Vec3 = vec3(0.68, -0.05, 0.5);

/// The width and height of the way through an exit.
pub(crate) const DOORWAY: Vec2 = Vec2::new(1.2, 2.25);

#[derive(Default)]
pub(super) struct Kit(Soup);

impl Kit {
    pub(super) fn block(mut self, center: [f32; 3], size: [f32; 3], color: Vec3) -> Self {
        let corner = |unit: Vec3| Corner {
            color: color.extend(1.0),
            ..Corner::at(Vec3::from(center) + unit * Vec3::from(size))
        };
        cube_faces().for_each(|face| self.0.polygon(&face.map(corner), 0));
        self
    }

    /// Turns a profile of radii and heights, from the bottom up, about the Y axis.
    pub(super) fn turned(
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
    pub(super) fn prism(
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
    pub(super) fn flame(mut self, size: Vec3) -> Self {
        cube_faces().for_each(|face| self.0.polygon(&face.map(|unit| Corner::at(unit * size)), 2));
        self
    }

    pub(super) fn drum(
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

    fn lump(self, center: [f32; 3], radii: [f32; 3], color: Vec3) -> Self {
        // Blunter than an ellipsoid, as limbs are.
        let profile = [0, 1, 2, 3, 4, 5, 6].map(|i| Vec2::from_angle(PI * (i as f32 / 6.0 - 0.5)));
        let profile =
            profile.map(|at| Vec2::new(if at.x < 0.01 { 0.0 } else { at.x.sqrt() }, at.y));
        self.turned(14, &profile, |unit| Vec3::from(center) + unit * Vec3::from(radii), color)
    }

    /// A lens whose front is at the origin.
    fn lens(self, radius: f32) -> Self {
        let lying = |back: f32| move |p: Vec3| vec3(p.x, -p.z, p.y + back);
        self.drum([radius, radius * 1.2], lying(0.006), INK).drum(
            [radius * 0.65, 0.01],
            lying(0.002),
            GLASS,
        )
    }

    pub(super) fn finish(self) -> Mesh {
        let screen = Material { picture: true, color: Vec4::ONE, ..Material::default() };
        let flame = Material {
            color: AMBER.extend(1.0),
            glow: vec3(1.0, 0.75, 0.35),
            ..Material::default()
        };
        self.0.finish(vec![Material::default(), screen, flame])
    }

    /// A picture that faces +Z.
    pub(super) fn picture(mut self, center: Vec3, half: Vec2) -> Self {
        let corner = |uv: Vec2| Corner {
            uv,
            ..Corner::at(center + ((uv * 2.0 - 1.0) * half * Vec2::new(1.0, -1.0)).extend(0.0))
        };
        self.0.polygon(&[Vec2::Y, Vec2::ONE, Vec2::X, Vec2::ZERO].map(corner), 1);
        self
    }
}

/// A camera for the hand, with its lens at the origin.
pub(crate) fn hand_camera() -> Mesh {
    Kit::default()
        .lens(0.07)
        .block([0.0, 0.0, 0.15], [0.34, 0.24, 0.16], IVORY)
        .block([0.11, 0.13, 0.15], [0.06, 0.03, 0.05], RED)
        .block([-0.12, 0.07, 0.07], [0.06, 0.04, 0.01], AMBER)
        .finish()
}

/// A camera on a stand, with a button on top, a slot at its side, and a screen behind.
pub(crate) fn fixed_camera(aspect: f32) -> Mesh {
    let half = Vec2::new(aspect, 1.0) * (0.31 / aspect).min(0.21);
    Kit::default()
        .lens(0.13)
        .block([0.0, 0.0, 0.33], [0.7, 0.5, 0.38], TEAL)
        .block([0.0, 0.0, 0.52], [0.66, 0.46, 0.01], INK)
        .picture(Vec3::Z * 0.528, half)
        .drum([0.06, 0.06], |p| p + vec3(0.2, 0.24, 0.38), RED)
        .block([0.35, SLOT.y, 0.48], [0.03, 0.36, 0.04], AMBER)
        .drum([0.035, 1.36], |p| p + vec3(0.0, -1.58, 0.33), INK)
        .drum([0.28, 0.04], |p| p + vec3(0.0, -1.6, 0.33), INK)
        .finish()
}

/// A roll of film.
pub(crate) fn film() -> Mesh {
    Kit::default()
        .drum([0.09, 0.24], |p| p - Vec3::Y * 0.12, AMBER)
        .drum([0.03, 0.32], |p| p - Vec3::Y * 0.16, INK)
        .block([0.14, 0.0, 0.07], [0.22, 0.18, 0.01], INK)
        .finish()
}

/// A copier, standing on its origin.
pub(crate) fn copier() -> Mesh {
    Kit::default()
        .block([0.0, 0.5, 0.0], [0.8, 1.0, 0.6], IVORY)
        .block([0.0, 1.02, 0.0], [0.7, 0.06, 0.5], TEAL)
        .block([0.0, 0.75, 0.0], [0.5, 0.04, 0.62], INK)
        .block([0.0, 0.66, 0.0], [0.56, 0.02, 0.9], AMBER)
        .finish()
}

/// A player, as a photo has them, standing on the origin.
pub(crate) fn silhouette() -> Mesh {
    body([INK; 3]).finish()
}

/// A player, as others see them.
pub fn figure(color: crate::Color) -> Mesh {
    let eye =
        |kit: Kit, side: f32| kit.block([0.045 * side, 1.68, -0.112], [0.03, 0.03, 0.02], INK);
    [-1.0, 1.0]
        .into_iter()
        .fold(body([GLASS, color.linear(), IVORY]), eye)
        .block([0.0, 1.28, -0.16], [0.2, 0.14, 0.1], IVORY)
        .finish()
}

fn body([legs, trunk, head]: [Vec3; 3]) -> Kit {
    let limbs = |kit: Kit, side: f32| {
        kit.lump([0.1 * side, 0.47, 0.0], [0.09, 0.47, 0.1], legs).lump(
            [0.25 * side, 1.1, 0.0],
            [0.06, 0.35, 0.07],
            trunk,
        )
    };
    let kit = Kit::default().lump([0.0, 1.16, 0.0], [0.21, 0.36, 0.13], trunk).lump(
        [0.0, 1.66, 0.0],
        [0.11, 0.14, 0.12],
        head,
    );
    [-1.0, 1.0].into_iter().fold(kit, limbs)
}

/// Glass that faces +Z from the origin, in a frame of some width, and perhaps on a board.
pub(crate) fn pane(size: Vec2, frame: f32, backed: bool) -> Mesh {
    let mut kit = Kit::default().picture(Vec3::ZERO, size / 2.0);
    let reach = (size + frame) / 2.0;
    for side in [-1.0, 1.0].into_iter().filter(|_| frame > 0.0) {
        // The posts are a little stouter than the rails, so that no faces coincide.
        kit = kit
            .block([reach.x * side, 0.0, 0.0], [frame, size.y + 2.2 * frame, 0.07], Vec3::ONE)
            .block([0.0, reach.y * side, 0.0], [size.x + frame, frame, 0.06], Vec3::ONE);
    }
    if backed {
        kit.block([0.0, 0.0, -0.018], [size.x + frame, size.y + frame, 0.02], Vec3::ONE)
    } else {
        kit
    }
    .finish()
}

/// Glass in the shape of an exit's doorway, about the origin.
pub(crate) fn doorway() -> Mesh {
    let mut kit = Kit::default();
    let corners = exit_outline(0.6)
        .into_iter()
        .map(|corner| Corner::at((corner - Vec2::Y * DOORWAY.y / 2.0).extend(0.0)));
    kit.0.polygon(&Vec::from_iter(corners), 1);
    kit.finish()
}

/// A ring on the ground with a pointer, which shows where to stand and which way to face.
pub(crate) fn viewpoint() -> Mesh {
    let ring = [[0.36, 0.0], [0.44, 0.0], [0.44, 0.02], [0.36, 0.02], [0.36, 0.0]].map(Vec2::from);
    Kit::default()
        .turned(14, &ring, |p| p, AMBER)
        .block([0.0, 0.012, -0.62], [0.08, 0.02, 0.4], AMBER)
        .finish()
}

/// A picture that reaches 1 from the origin across and up, and is seen only from +Z.
pub fn canvas() -> Mesh {
    Kit::default().picture(Vec3::ZERO, Vec2::ONE).finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn props_are_closed_solids() {
        for mesh in [hand_camera(), film(), copier(), silhouette(), viewpoint()] {
            assert!(mesh.measure().closed && !mesh.has_sheets());
        }
    }
}
