//! The things that the game itself puts in a level. Each faces -Z.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec3};

use super::{Kit, Mesh};

const IVORY: Vec3 = vec3(0.9, 0.86, 0.78);
const INK: Vec3 = Kit::INK;
const RED: Vec3 = vec3(0.75, 0.09, 0.05);
const GLASS: Vec3 = vec3(0.04, 0.14, 0.35);
const AMBER: Vec3 = Kit::AMBER;
const TEAL: Vec3 = vec3(0.05, 0.3, 0.32);
/// Where a fixed camera's photos come out, as seen from its lens.
pub const SLOT: Vec3 = vec3(0.68, -0.05, 0.5);

impl Kit {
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
}

/// A camera for the hand, with its lens at the origin.
pub fn hand_camera() -> Mesh {
    Kit::default()
        .lens(0.07)
        .block([0.0, 0.0, 0.15], [0.34, 0.24, 0.16], IVORY)
        .block([0.11, 0.13, 0.15], [0.06, 0.03, 0.05], RED)
        .block([-0.12, 0.07, 0.07], [0.06, 0.04, 0.01], AMBER)
        .finish()
}

/// A camera on a stand, with a button on top, a slot at its side, and a screen behind.
pub fn fixed_camera(aspect: f32) -> Mesh {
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
pub fn film() -> Mesh {
    Kit::default()
        .drum([0.09, 0.24], |p| p - Vec3::Y * 0.12, AMBER)
        .drum([0.03, 0.32], |p| p - Vec3::Y * 0.16, INK)
        .block([0.14, 0.0, 0.07], [0.22, 0.18, 0.01], INK)
        .finish()
}

/// A copier, standing on its origin.
pub fn copier() -> Mesh {
    Kit::default()
        .block([0.0, 0.5, 0.0], [0.8, 1.0, 0.6], IVORY)
        .block([0.0, 1.02, 0.0], [0.7, 0.06, 0.5], TEAL)
        .block([0.0, 0.75, 0.0], [0.5, 0.04, 0.62], INK)
        .block([0.0, 0.66, 0.0], [0.56, 0.02, 0.9], AMBER)
        .finish()
}

/// A player, as a photo has them, standing on the origin.
pub fn silhouette() -> Mesh {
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

/// A picture that reaches 1 from the origin across and up, and is seen only from +Z.
pub fn canvas() -> Mesh {
    Kit::default().picture(Vec3::ZERO, Vec2::ONE).finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn props_are_closed_solids() {
        for mesh in [hand_camera(), film(), copier(), silhouette()] {
            assert!(mesh.measure().closed && !mesh.has_sheets());
        }
    }
}
