//! A player's capsule as something to sweep, and nothing more.
//!
//! Rapier's controller also works out every contact after every sweep, which takes as long again. It needs them only
//! for friction with kinematic bodies, and finds none for a shape that it does not know.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{Capsule, FeatureId, Shape, ShapeType, SupportMap, TypedShape};
use rapier3d::prelude::{MassProperties, Pose};

#[derive(Clone)]
pub(super) struct Outline(pub Capsule);

impl Shape for Outline {
    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(&self.0)
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.0.compute_local_aabb()
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.0.compute_aabb(pose)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.0.compute_local_bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.0.scale_dyn(scale, subdivisions)
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        self.0.mass_properties(density)
    }

    fn ccd_thickness(&self) -> f32 {
        self.0.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.0.ccd_angular_thickness()
    }
}

impl RayCast for Outline {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        reach: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Outline {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}
