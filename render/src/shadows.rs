//! Where the sun's shadow maps look.

use glam::{DVec3, Mat4, Quat, Vec3};

/// Each cascade covers a sphere of this radius about the eye. Spheres do not change as the eye
/// turns, so shadows hold still.
pub(crate) const RADII: [f32; 3] = [10.0, 36.0, 160.0];

/// How far towards the sun a caster may be.
const REACH: f32 = 600.0;

/// The matrix from positions relative to `eye` to a cascade's clip space.
pub(crate) fn clip_from_world(radius: f32, size: u32, sun: Vec3, eye: Vec3) -> Mat4 {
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
