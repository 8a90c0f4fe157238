//! Places, turns and boxes. Angles are in degrees, +Y is up, and yaw 0 faces -Z.

use glam::{BVec3, DVec3, EulerRot, Quat, Vec3};
use serde::{Deserialize, Serialize};

/// A position and a rotation. An eye looks along its own -Z.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// Where it is.
    pub position: Vec3,
    /// How it is turned.
    pub rotation: Quat,
}

impl Pose {
    /// A place, with no turn.
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }

    /// It, turned half round about its own Y axis.
    pub fn reversed(self) -> Self {
        Self { rotation: self.rotation * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), ..self }
    }

    /// A pose turned by yaw (to the left), then pitch (up), then roll (anticlockwise).
    pub fn new(position: Vec3, yaw: f32, pitch: f32, roll: f32) -> Self {
        let [yaw, pitch, roll] = [yaw, pitch, roll].map(|degrees| f64::from(degrees).to_radians());
        let rotation = glam::DQuat::from_euler(EulerRot::YXZ, yaw, pitch, roll).as_quat();
        Self { position, rotation }
    }

    /// An eye that looks at a target, with no roll; `None` if the two are the same point.
    pub fn looking_at(eye: Vec3, target: Vec3) -> Option<Self> {
        let direction = (target.as_dvec3() - eye.as_dvec3()).try_normalize()?;
        let pitch = libm::asin(direction.y.clamp(-1.0, 1.0)).to_degrees();
        Some(Self::new(eye, yaw_of(direction) as f32, pitch as f32, 0.0))
    }

    /// The way that it faces.
    pub fn forward(self) -> Vec3 {
        self.rotation * Vec3::NEG_Z
    }

    /// How far it is turned to the left, in degrees.
    pub fn yaw(self) -> f32 {
        yaw_of(self.forward().as_dvec3()) as f32
    }

    /// How far it faces up, in degrees.
    pub fn pitch(self) -> f32 {
        libm::asinf(self.forward().y.clamp(-1.0, 1.0)).to_degrees()
    }

    /// A point of its own space, in the space that it stands in.
    pub fn transform(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }

    /// The inverse of [`Self::transform`].
    pub fn untransform(self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.position)
    }

    /// A pose of its own space, in the space that it stands in.
    pub fn compose(self, inner: Self) -> Self {
        let rotation = self.rotation.as_dquat().normalize();
        Self {
            position: (self.position.as_dvec3() + rotation * inner.position.as_dvec3()).as_vec3(),
            rotation: (rotation * inner.rotation.as_dquat()).normalize().as_quat(),
        }
    }

    /// A share of the way to another.
    pub fn mix(self, other: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, share),
            rotation: self.rotation.slerp(other.rotation, share),
        }
    }

    /// The inverse of [`Self::compose`]: how another pose stands as seen from this one.
    pub fn relate(self, outer: Self) -> Self {
        let inverse = self.rotation.as_dquat().normalize().inverse();
        Self {
            position: (inverse * (outer.position.as_dvec3() - self.position.as_dvec3())).as_vec3(),
            rotation: (inverse * outer.rotation.as_dquat()).normalize().as_quat(),
        }
    }
}

/// The yaw that faces along a direction; 0 for straight up or down.
pub fn yaw_of(direction: DVec3) -> f64 {
    libm::atan2(0.0 - direction.x, 0.0 - direction.z).to_degrees()
}

/// A box along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bounds {
    /// The lowest corner.
    pub min: Vec3,
    /// The highest corner.
    pub max: Vec3,
}

impl Bounds {
    /// The smallest box around some points; a point at the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let mut points = points.into_iter();
        let first = points.next().unwrap_or_default();
        let (min, max) = points.fold((first, first), |(min, max), p| (min.min(p), max.max(p)));
        Self { min, max }
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    /// Its full size.
    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    /// Its eight corners.
    pub fn corners(self) -> [Vec3; 8] {
        let high = |i: usize| BVec3::new(i & 1 != 0, i & 2 != 0, i & 4 != 0);
        std::array::from_fn(|i| Vec3::select(high(i), self.max, self.min))
    }

    /// It, with a margin all round.
    pub fn grown(self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Whether it touches or overlaps another.
    pub fn meets(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    /// How far along a ray it begins, if the ray meets it from outside.
    pub fn entry(self, from: Vec3, direction: Vec3) -> Option<f32> {
        let [low, high] = [self.min, self.max].map(|corner| (corner - from) / direction);
        let (enters, leaves) = (low.min(high).max_element(), low.max(high).min_element());
        (enters > 0.0 && enters <= leaves).then_some(enters)
    }

    /// How far a point is from it; 0 inside.
    pub fn distance(self, point: Vec3) -> f32 {
        point.distance(point.max(self.min).min(self.max))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_angles_turn_left_up_and_anticlockwise() {
        let turned = |yaw, pitch, roll| Pose::new(Vec3::ZERO, yaw, pitch, roll);
        assert!(turned(90.0, 0.0, 0.0).forward().abs_diff_eq(Vec3::NEG_X, 1e-6));
        assert!(turned(0.0, 90.0, 0.0).forward().abs_diff_eq(Vec3::Y, 1e-6));
        assert!(turned(0.0, 0.0, 90.0).transform(Vec3::X).abs_diff_eq(Vec3::Y, 1e-6));
    }

    #[test]
    fn an_eye_can_look_anywhere_but_at_itself() {
        for target in [Vec3::new(3.0, -2.0, 5.0), Vec3::Y, Vec3::NEG_Y, Vec3::Z] {
            let eye = Pose::looking_at(Vec3::ZERO, target).unwrap();
            assert!(eye.forward().abs_diff_eq(target.normalize(), 1e-6));
        }
        assert_eq!(Pose::looking_at(Vec3::ONE, Vec3::ONE), None);
    }
}
