//! A triangle mesh collider whose tree is built only when something first comes near it.
//!
//! Most of what a photo cuts or adds is never touched, so most trees are never built. When one is
//! makes no difference to any result.

use std::sync::{Arc, LazyLock};

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    CompositeShape, FeatureId, Shape, ShapeType, TriMesh, TriMeshFlags, TypedShape,
};
use rapier3d::prelude::MassProperties;

use crate::Bounds;

#[derive(Clone)]
pub(super) struct Chunk {
    bounds: Aabb,
    mesh: Arc<LazyLock<TriMesh, Box<dyn FnOnce() -> TriMesh + Send>>>,
}

impl Chunk {
    /// `corners` gives three for each triangle, and at least one triangle, all within `bounds`.
    pub(super) fn new(
        bounds: Bounds,
        flags: TriMeshFlags,
        corners: impl FnOnce() -> Vec<Vec3> + Send + 'static,
    ) -> Self {
        let build = move || {
            let corners = corners();
            let indices = (0..corners.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
            TriMesh::with_flags(corners, indices, flags).expect("a chunk has a triangle")
        };
        Self {
            bounds: Aabb::new(bounds.min, bounds.max),
            mesh: Arc::new(LazyLock::new(Box::new(build))),
        }
    }

    pub(super) fn mesh(&self) -> &TriMesh {
        &self.mesh
    }
}

impl Shape for Chunk {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.bounds.bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.mesh.scale_dyn(scale, subdivisions)
    }

    /// It never moves.
    fn mass_properties(&self, _: f32) -> MassProperties {
        MassProperties::default()
    }

    /// Parry would try to downcast a `TriMesh`. This has it use the composite shape.
    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    /// Sweeps of fast bodies go by this.
    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::TriMesh(&self.mesh)
    }

    fn as_composite_shape(&self) -> Option<&(dyn CompositeShape + Sync)> {
        Some(self.mesh())
    }

    fn ccd_thickness(&self) -> f32 {
        0.0
    }

    fn ccd_angular_thickness(&self) -> f32 {
        std::f32::consts::FRAC_PI_4
    }
}

impl RayCast for Chunk {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        reach: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.mesh.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Chunk {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.mesh.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.mesh.project_local_point_and_get_feature(point)
    }
}
