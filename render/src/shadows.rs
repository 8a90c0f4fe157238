//! Where the sun's shadow maps look.

use glam::{DVec3, Mat4, Quat, Vec3};

/// Each cascade covers a sphere of this radius about the eye. Spheres do not change as the eye
/// turns, so shadows hold still.
pub(crate) const RADII: [f32; 3] = [10.0, 36.0, 160.0];

/// How far towards the sun a caster may be.
const REACH: f32 = 600.0;

/// The matrix from positions relative to `eye` to a cascade's clip space.
fn clip_from_world(radius: f32, size: u32, sun: Vec3, eye: Vec3) -> Mat4 {
    let light_from_world = Quat::from_rotation_arc(sun.normalize_or(Vec3::Y), Vec3::Z);
    // Moving the map in whole texels keeps edges from crawling as the eye moves.
    let texel = f64::from(2.0 * radius) / f64::from(size);
    let slip =
        (light_from_world.as_dquat() * eye.as_dvec3()).rem_euclid(DVec3::splat(texel)).as_vec3();
    let clip_from_light = glam::camera::rh::proj::directx::orthographic(
        -radius, radius, -radius, radius, -REACH, radius,
    );
    clip_from_light * Mat4::from_rotation_translation(light_from_world, slip)
}

/// The maps in the atlas: the cascades, and then the heights.
pub(crate) const MAPS: usize = RADII.len() + 1;

/// The side of a map, where that of a cascade is `size`. The heights are coarse, which blurs them.
pub(crate) fn side(map: usize, size: u32) -> u32 {
    if map < RADII.len() { size } else { size / 4 }
}

pub(crate) fn matrices(size: u32, sun: Vec3, eye: Vec3) -> [Mat4; MAPS] {
    const HEIGHTS_RADIUS: f32 = 48.0;
    std::array::from_fn(|map| {
        let (radius, towards) =
            RADII.get(map).map_or((HEIGHTS_RADIUS, Vec3::Y), |&radius| (radius, sun));
        clip_from_world(radius, side(map, size), towards, eye)
    })
}
