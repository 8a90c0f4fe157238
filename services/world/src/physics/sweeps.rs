//! Parry's queries, with a quicker no for a capsule that is swept past a triangle.
//!
//! Parry searches for a hit on every triangle whose box meets the capsule's, as a fan's or a railing's all do. Most are
//! well clear of it, which one plane between them shows. What is hit comes out the same.

use glam::Vec3;
use rapier3d::parry::query::details::cast_shapes_composite_shape_shape;
use rapier3d::parry::query::{
    ClosestPoints, Contact, DefaultQueryDispatcher as Parry, NonlinearRigidMotion, PointQuery,
    QueryDispatcher, ShapeCastHit, ShapeCastOptions, ShapeDistance, ShapeIntersection, Unsupported,
};
use rapier3d::parry::shape::{Capsule, Segment, Shape, Triangle};
use rapier3d::prelude::Pose;

use super::chunk::Chunk;
use super::outline::Outline;

/// Far more than parry's search can be off by.
const MARGIN: f32 = 0.005;

type Answer<T> = Result<T, Unsupported>;

pub(super) struct Sweeps;

/// Whether a plane keeps a capsule more than a gap from a triangle, all along its way.
fn passes(capsule: &Capsule, pose: &Pose, way: Vec3, gap: f32, triangle: &Triangle) -> bool {
    let [a, b] = [capsule.segment.a, capsule.segment.b].map(|end| pose * end);
    let on_axis = |point| Segment::new(a, b).project_local_point(point, true).point;
    let nearest = triangle.project_local_point(on_axis(triangle.center()), true).point;
    let towards = (nearest - on_axis(nearest)).normalize_or_zero();
    let front = triangle
        .vertices()
        .map(|corner| (corner - a).dot(towards))
        .into_iter()
        .fold(f32::MAX, f32::min);
    let reach = (b - a).dot(towards).max(0.0) + way.dot(towards).max(0.0) + capsule.radius;
    front - reach > gap + MARGIN
}

impl QueryDispatcher for Sweeps {
    fn cast_shapes(
        &self,
        pose: &Pose,
        velocity: Vec3,
        still: &dyn Shape,
        swept: &dyn Shape,
        options: ShapeCastOptions,
    ) -> Answer<Option<ShapeCastHit>> {
        if let Some(mesh) = still.as_shape::<Chunk>().and_then(Shape::as_composite_shape) {
            return Ok(cast_shapes_composite_shape_shape(
                self, pose, velocity, mesh, swept, options,
            ));
        }
        let capsule = swept.as_shape::<Outline>().map(|outline| &outline.0).or(swept.as_capsule());
        let (way, gap) = (velocity * options.max_time_of_impact, options.target_distance);
        match capsule.zip(still.as_triangle()) {
            Some((capsule, triangle)) if passes(capsule, pose, way, gap, triangle) => Ok(None),
            _ => Parry.cast_shapes(pose, velocity, still, swept, options),
        }
    }

    fn intersection_test(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
    ) -> Answer<ShapeIntersection> {
        Parry.intersection_test(pose, a, b)
    }

    fn distance(&self, pose: &Pose, a: &dyn Shape, b: &dyn Shape) -> Answer<ShapeDistance> {
        Parry.distance(pose, a, b)
    }

    fn contact(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        within: f32,
    ) -> Answer<Option<Contact>> {
        Parry.contact(pose, a, b, within)
    }

    fn closest_points(
        &self,
        pose: &Pose,
        a: &dyn Shape,
        b: &dyn Shape,
        within: f32,
    ) -> Answer<ClosestPoints> {
        Parry.closest_points(pose, a, b, within)
    }

    fn cast_shapes_nonlinear(
        &self,
        motion_a: &NonlinearRigidMotion,
        a: &dyn Shape,
        motion_b: &NonlinearRigidMotion,
        b: &dyn Shape,
        start: f32,
        end: f32,
        stops_at_penetration: bool,
    ) -> Answer<Option<ShapeCastHit>> {
        Parry.cast_shapes_nonlinear(motion_a, a, motion_b, b, start, end, stops_at_penetration)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sweep_comes_out_as_parrys_own_and_most_misses_are_quick() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut point =
            |size: f32| Vec3::from_array([(); 3].map(|()| (2.0 * dice.f32() - 1.0) * size));
        let (capsule, mut quick, mut misses) = (Capsule::new_y(0.5, 0.3), 0, 0);
        let options = ShapeCastOptions {
            max_time_of_impact: 0.2,
            target_distance: 0.01,
            ..Default::default()
        };
        for _ in 0..5000 {
            let (corner, pose, way) = (point(0.8), Pose::from_translation(point(0.2)), point(1.0));
            let triangle = Triangle::new(corner, corner + point(1.0), corner + point(0.1));
            let hit = |by: &dyn QueryDispatcher| {
                by.cast_shapes(&pose, way, &triangle, &capsule, options)
                    .unwrap()
                    .map(|hit| hit.time_of_impact)
            };
            assert_eq!(hit(&Sweeps), hit(&Parry));
            misses += u32::from(hit(&Parry).is_none());
            quick += u32::from(passes(&capsule, &pose, way * 0.2, 0.01, &triangle));
        }
        assert!(misses < 4000 && quick > misses * 3 / 4, "{quick} of {misses}");
    }
}
