//! What lights a layer that has more than daylight.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::Vec3;
use tintype_services::Pose;
use tintype_services::registrar::{Lamp, Light, Look};

use crate::drawable::Drawable;

/// A lamp that is on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shine {
    pub pose: Pose,
    /// How bright white is at 1 m.
    pub color: Vec3,
    pub range: f32,
    /// What the cosine from its axis is multiplied by, and what is then added, to be 0 at its cone's edge and 1 within.
    pub cone: [f32; 2],
    pub shadows: bool,
}

impl Shine {
    pub(crate) fn new(pose: Pose, lamp: &Lamp) -> Self {
        let cone = lamp.cone.map_or([0.0, 1.0], |angle| {
            let [outer, inner] =
                [1.0, 1.0 - lamp.blend].map(|share| (share * angle / 2.0).to_radians().cos());
            let sharpness = (inner - outer).max(1e-3).recip();
            [sharpness, -outer * sharpness]
        });
        let color = lamp.color.linear() * lamp.watts * Lamp::BRIGHTNESS_A_WATT;
        Self { pose, color, range: lamp.range, cone, shadows: lamp.shadows }
    }

    /// What share of its colour reaches a point, as `lighting.wgsl` has it.
    pub(crate) fn share_at(&self, point: Vec3) -> f32 {
        let away = point - self.pose.position;
        let square = away.length_squared().max(0.01);
        let within = 1.0 - (square / (self.range * self.range)).powi(2);
        if within <= 0.0 {
            return 0.0;
        }
        let cone = self.cone[1] + self.cone[0] * self.pose.forward().dot(away) / square.sqrt();
        within * cone.clamp(0.0, 1.0).powi(2) / square
    }
}

/// All of it is in the light's space.
#[derive(Default)]
pub(crate) struct Lighting {
    pub look: Look,
    pub lamps: Vec<Shine>,
    /// What light bounces off, with stamps.
    pub scenery: Vec<Drawable>,
}

impl Lighting {
    /// Equal for the same scenery, in any order.
    pub(crate) fn scenery_stamp(&self) -> u64 {
        self.scenery.iter().fold(0, |sum, it| sum.wrapping_add(hash(it.stamp)))
    }

    /// Equal for lamps that are so nearly the same that the light which bounces is.
    pub(crate) fn lamps_stamp(&self) -> u64 {
        let stamp = |lamp: &Shine| {
            let aim = lamp.pose.forward() * lamp.cone[0].min(1.0) * 8.0;
            let place = [lamp.pose.position * 3.0, aim].map(|it| (it + 0.137).floor().as_ivec3());
            hash((
                place,
                [lamp.color, Vec3::from((glam::Vec2::from(lamp.cone), lamp.range))]
                    .map(|it| it.to_array().map(f32::to_bits)),
            ))
        };
        self.lamps.iter().fold(0, |sum, lamp| sum.wrapping_add(stamp(lamp)))
    }

    /// Equal for the same sun and sky, wherever their space has been put.
    pub(crate) fn sky_stamp(&self, light: &Light) -> u64 {
        let Light { sun, color, intensity, zenith, horizon, ground, .. } = *light;
        let image =
            self.look.sky.map(|sky| (sky.texture, sky.strength.to_bits(), sky.turn.to_bits()));
        hash((
            sun.extend(intensity).to_array().map(f32::to_bits),
            [color, zenith, horizon, ground].map(|it| it.0),
            image,
        ))
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
