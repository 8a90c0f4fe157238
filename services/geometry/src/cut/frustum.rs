//! What a camera sees, as planes.

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::mesh::Mesh;
use crate::{Bounds, Pose};

/// The shape of a camera's frustum.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub struct Lens {
    /// The horizontal field of view, in degrees.
    pub fov: f32,
    /// Width over height.
    pub aspect: f32,
    /// Where it begins, in front of the eye.
    pub near: f32,
    /// Where it ends.
    pub far: f32,
}

tintype_kernel::layout!(Lens, up to far);

impl Default for Lens {
    fn default() -> Self {
        Self { fov: 60.0, aspect: 1.7778, near: 0.2, far: 200.0 }
    }
}

/// A setting of a [`Lens`] that makes no frustum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{setting}` must be {requirement}")]
#[non_exhaustive]
pub struct LensError {
    /// The setting's name.
    pub setting: &'static str,
    requirement: &'static str,
}

impl Lens {
    /// Whether the settings make a frustum.
    pub fn check(self) -> Result<Self, LensError> {
        let rules = [
            ("fov", "between 0 and 180 degrees", self.fov > 0.0 && self.fov < 180.0),
            ("aspect", "between 0.01 and 100", (0.01..=100.0).contains(&self.aspect)),
            ("near", "0 or more", self.near >= 0.0 && self.near.is_finite()),
            ("far", "more than `near`, and at most 1e9", self.far > self.near && self.far <= 1e9),
        ];
        match rules.into_iter().find(|(.., kept)| !kept) {
            Some((setting, requirement, _)) => Err(LensError { setting, requirement }),
            None => Ok(self),
        }
    }

    /// Half the picture's width and height, at a distance of 1.
    pub fn half_size(self) -> Vec2 {
        let [width, height] = self.exact_half_size();
        Vec2::new(width as f32, height as f32)
    }

    fn exact_half_size(self) -> [f64; 2] {
        let width = libm::tan(f64::from(self.fov).to_radians() / 2.0);
        [width, width / f64::from(self.aspect)]
    }
}

/// The boundary of a half-space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    /// It points outwards.
    pub normal: DVec3,
    /// What the origin's distance is.
    pub offset: f64,
}

impl Plane {
    /// How far outside a point is, in lengths of the normal.
    pub fn distance(&self, point: Vec3) -> f64 {
        self.normal.dot(point.as_dvec3()) + self.offset
    }

    /// The distances of a box's innermost and outermost points.
    pub fn range(&self, bounds: Bounds) -> [f64; 2] {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.normal * corner.as_dvec3());
        [min.min(max), min.max(max)].map(|terms| terms.element_sum() + self.offset)
    }
}

/// A frustum, in the space of the mesh that it is to cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// Its six sides.
    pub planes: [Plane; 6],
    pub(super) corners: [DVec3; 8],
    /// Whatever is this close to a plane lies on it.
    pub tolerance: f64,
}

impl Region {
    /// Whether a point is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.distance(point) <= 0.0)
    }
}

/// A lens at an eye.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frustum {
    /// Its apex, and the way it faces.
    pub eye: Pose,
    /// Its shape.
    pub lens: Lens,
}

impl Frustum {
    /// Its planes in the space of a mesh that stands at `pose`, with this scale. Distances from
    /// them are in metres.
    pub fn planes(&self, pose: Pose, scale: Vec3) -> [Plane; 6] {
        let [width, height] = self.lens.exact_half_size();
        let side = |x: f64, y: f64, z: f64| (DVec3::new(x, y, z).normalize(), 0.0);
        let from_eye = [
            side(-1.0, 0.0, width),
            side(1.0, 0.0, width),
            side(0.0, -1.0, height),
            side(0.0, 1.0, height),
            (DVec3::Z, f64::from(self.lens.near)),
            (DVec3::NEG_Z, -f64::from(self.lens.far)),
        ];
        let world_from_eye = self.eye.rotation.as_dquat().normalize();
        let mesh_from_world = pose.rotation.as_dquat().normalize().inverse();
        let origin = pose.position.as_dvec3() - self.eye.position.as_dvec3();
        from_eye.map(|(normal, offset)| {
            let normal = world_from_eye * normal;
            Plane {
                normal: mesh_from_world * normal * scale.as_dvec3(),
                offset: offset + normal.dot(origin),
            }
        })
    }

    /// What a [`Cutter`](super::Cutter) needs to cut a mesh that stands at `pose`, with this scale.
    pub fn region(&self, pose: Pose, scale: Vec3) -> Region {
        let mesh_from_world = pose.rotation.as_dquat().normalize().inverse();
        let local = |corner: DVec3| {
            mesh_from_world * (corner - pose.position.as_dvec3()) / scale.as_dvec3()
        };
        Region {
            planes: self.planes(pose, scale),
            corners: self.corners().map(local),
            tolerance: 0.0,
        }
    }

    /// The frustum itself, as a solid in the space that the eye stands in.
    pub fn mesh(&self) -> Mesh {
        const FACES: [[usize; 4]; 6] =
            [[0, 1, 2, 3], [7, 6, 5, 4], [0, 4, 5, 1], [1, 5, 6, 2], [2, 6, 7, 3], [3, 7, 4, 0]];
        let corners = self.corners().map(|corner| corner.as_vec3());
        let triangles = FACES.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
        Mesh::from_triangles(triangles.map(|triangle| triangle.map(|i| corners[i])))
    }

    /// The near ones and then the far ones, each anticlockwise from the lower left.
    fn corners(&self) -> [DVec3; 8] {
        let [x, y] = self.lens.exact_half_size();
        let world_from_eye = self.eye.rotation.as_dquat().normalize();
        std::array::from_fn(|i| {
            let [x, y] = [[-x, -y], [x, -y], [x, y], [-x, y]][i % 4];
            let depth = f64::from(if i < 4 { self.lens.near } else { self.lens.far });
            self.eye.position.as_dvec3() + world_from_eye * DVec3::new(x, y, -1.0) * depth
        })
    }
}
