//! A convex collider that rests well on any of its faces.
//!
//! Parry's own offers a contact just the first four corners of a face, and that face need not have
//! the deepest corner. Against a mesh whose inner edges are smoothed over, nothing makes up for
//! that, and a body with a round base sinks through the floor.

use glam::Vec3;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
    ShapeType, SupportMap, TypedShape,
};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{MassProperties, Pose};

#[derive(Clone)]
pub(super) struct Hull(ConvexPolyhedron);

impl Hull {
    pub(super) fn around(points: &[Vec3]) -> Option<Self> {
        let (points, triangles) = try_convex_hull(points).ok()?;
        ConvexPolyhedron::from_convex_mesh(points, &triangles).map(Self)
    }
}

/// The first of some items that has the most of something.
fn most(items: impl Iterator<Item = usize>, amount: impl Fn(usize) -> f32) -> usize {
    items.min_by(|&a, &b| amount(b).total_cmp(&amount(a))).unwrap_or(0)
}

impl PolygonalFeatureMap for Hull {
    fn local_support_feature(&self, way: Vec3, feature: &mut PolygonalFeature) {
        let (points, faces) = (self.0.points(), self.0.faces());
        let corners_of = |face: usize| {
            &self.0.vertices_adj_to_face()[faces[face].first_vertex_or_edge as usize..]
                [..faces[face].num_vertices_or_edges as usize]
        };
        // A point in the middle of a flat face is a corner of none.
        let deepest =
            most(self.0.vertices_adj_to_face().iter().map(|&point| point as usize), |point| {
                points[point].dot(way)
            }) as u32;
        let face =
            most((0..faces.len()).filter(|&face| corners_of(face).contains(&deepest)), |face| {
                faces[face].normal.dot(way)
            });

        // Of a face with more corners, the deepest and the three that span most of it with that.
        let corners = corners_of(face);
        let (all, at) = (0..corners.len(), |i: usize| points[corners[i] as usize]);
        let mut chosen = Vec::from_iter(all.clone());
        if corners.len() > 4 {
            let first = most(all.clone(), |i| at(i).dot(way));
            let opposite = most(all.clone(), |i| at(i).distance_squared(at(first)));
            let aside = faces[face].normal.cross(at(opposite) - at(first));
            let [left, right] =
                [aside, -aside].map(|aside| most(all.clone(), |i| at(i).dot(aside)));
            chosen.retain(|i| [first, left, opposite, right].contains(i));
        }
        for (slot, &i) in chosen.iter().enumerate() {
            feature.vertices[slot] = at(i);
            feature.vids[slot] = PackedFeatureId::vertex(corners[i]);
            feature.eids[slot] = PackedFeatureId::edge(
                self.0.edges_adj_to_face()[faces[face].first_vertex_or_edge as usize + i],
            );
        }
        (feature.fid, feature.num_vertices) = (PackedFeatureId::face(face as u32), chosen.len());
    }
}

impl SupportMap for Hull {
    fn local_support_point(&self, way: Vec3) -> Vec3 {
        self.0.local_support_point(way)
    }
}

impl Shape for Hull {
    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(&self.0)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        self.0.as_typed_shape()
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

impl RayCast for Hull {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        reach: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.0.cast_local_ray_and_get_normal(ray, reach, solid)
    }
}

impl PointQuery for Hull {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        self.0.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        self.0.project_local_point_and_get_feature(point)
    }
}
