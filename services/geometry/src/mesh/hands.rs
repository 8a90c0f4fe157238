//! What players see of their own right hand, from +Z, and of what is in it.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec2, Vec3, vec3};

use super::{Corner, Kit, Mesh};

const GLOVE: Vec3 = vec3(0.5, 0.27, 0.13);
const SLEEVE: Vec3 = vec3(0.05, 0.2, 0.24);
const IVORY: Vec3 = vec3(0.9, 0.86, 0.78);
const RED: Vec3 = vec3(0.75, 0.09, 0.05);
const GLASS: Vec3 = vec3(0.04, 0.14, 0.35);

impl Kit {
    /// Round-ended rods through some joints, shaded smoothly.
    fn limb(mut self, joints: &[[f32; 3]], radius: f32, color: Vec3) -> Self {
        for pair in joints.windows(2) {
            let [from, to] = [pair[0], pair[1]].map(Vec3::from);
            let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
            let corner = |side: u8, ring: u8| {
                let (end, step) = if ring < 4 { (from, ring) } else { (to, ring - 1) };
                let up = Vec2::from_angle(FRAC_PI_2 * (f32::from(step) / 3.0 - 1.0));
                let out = Vec2::from_angle(TAU * f32::from(side % 12) / 12.0)
                    * if step % 6 == 0 { 0.0 } else { up.x };
                let normal = turn * vec3(out.x, up.y, out.y);
                Corner { normal, color: color.extend(1.0), ..Corner::at(end + normal * radius) }
            };
            for (side, ring) in (0..12).flat_map(|side| (0..7).map(move |ring| (side, ring))) {
                self.0.polygon(
                    &[
                        corner(side, ring),
                        corner(side, ring + 1),
                        corner(side + 1, ring + 1),
                        corner(side + 1, ring),
                    ],
                    0,
                );
            }
        }
        self
    }

    /// The back of a hand, and its arm.
    fn arm(self, [x, y, z]: [f32; 3]) -> Self {
        self.limb(&[[x, y + 0.015, z - 0.01], [x + 0.012, y - 0.035, z + 0.012]], 0.03, GLOVE).limb(
            &[[x + 0.028, y - 0.085, z + 0.035], [x + 0.1, y - 0.3, z + 0.12]],
            0.036,
            SLEEVE,
        )
    }
}

/// An instant camera about the origin, whose back is at z = 0.03, with a finger on its button.
pub fn camera() -> Mesh {
    let forwards = |x: f32, y: f32, z: f32| move |p: Vec3| vec3(p.x + x, p.z + y, z - p.y);
    let finger = |kit: Kit, y: f32| {
        kit.limb(&[[0.094, y - 0.008, 0.0], [0.086, y, -0.036], [0.05, y, -0.042]], 0.0105, GLOVE)
    };
    let body = Kit::default()
        .block([0.0; 3], [0.15, 0.1, 0.06], IVORY)
        .block([0.0, -0.04, 0.0], [0.154, 0.024, 0.064], Kit::INK)
        .block([0.0, -0.024, 0.0], [0.152, 0.006, 0.062], Kit::AMBER)
        .drum([0.036, 0.05], forwards(-0.012, 0.008, -0.028), Kit::INK)
        .block([-0.045, 0.061, 0.004], [0.044, 0.026, 0.062], Kit::INK)
        .block([-0.045, 0.061, 0.034], [0.03, 0.015, 0.004], GLASS)
        .block([-0.012, 0.012, 0.03], [0.07, 0.052, 0.003], vec3(0.3, 0.28, 0.25))
        .drum([0.011, 0.007], |p| p + vec3(0.005, 0.049, 0.008), Kit::INK)
        .drum([0.01, 0.01], |p| p + vec3(0.048, 0.049, 0.0), RED)
        .limb(&[[0.098, 0.02, 0.0], [0.084, 0.064, -0.004], [0.054, 0.07, -0.004]], 0.0105, GLOVE)
        .limb(&[[0.092, -0.035, 0.03], [0.066, -0.008, 0.044], [0.05, 0.018, 0.042]], 0.012, GLOVE);
    [0.02, -0.003, -0.026].into_iter().fold(body, finger).arm([0.102, -0.012, 0.012]).finish()
}

/// A hand whose thumb and fingers hold the plane z = 0, at the origin.
pub fn pinching() -> Mesh {
    let finger = |kit: Kit, i: f32| {
        kit.limb(
            &[
                [0.045 + 0.008 * i, -0.03 - 0.012 * i, -0.018],
                [0.012, 0.004 - 0.021 * i, -0.026],
                [-0.022, 0.016 - 0.021 * i, -0.016],
            ],
            0.0105,
            GLOVE,
        )
    };
    let thumb = Kit::default().limb(
        &[[0.042, -0.055, 0.012], [0.018, -0.022, 0.02], [0.0, 0.0, 0.013]],
        0.012,
        GLOVE,
    );
    [0.0, 1.0, 2.0].into_iter().fold(thumb, finger).arm([0.052, -0.06, -0.008]).finish()
}

/// A sheet that reaches 1 from the origin across and up, just behind it.
pub fn paper() -> Mesh {
    let mut paper =
        Kit::default().block([0.0, 0.0, -0.002], [2.0, 2.0, 0.002], Vec3::splat(0.6)).finish();
    // Its picture is seen in any light, and a black border would look wrong round that.
    paper.materials_mut()[0].glow = vec3(0.4, 0.39, 0.35);
    paper
}
