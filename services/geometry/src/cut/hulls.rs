//! The convex solids that a moving body collides as. They are kept as a mesh with one shell each,
//! so the cutter that cuts the body cuts them too.

use glam::Vec3;
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::parry::transformation::vhacd::{VHACD, VHACDParameters};

use super::clipper::MAX_PLANES;
use super::guarded;
use super::{Plane, Relation, Split};
use crate::Bounds;
use crate::mesh::Mesh;

/// A hull keeps the points that lie furthest in this many directions.
const DIRECTIONS: u16 = 96;

/// The most hulls that a body has. Cuts that make more lose the smallest.
const MAX_HULLS: usize = 64;
/// How thick a flat model is made, as a share of its size.
const LEAST_THICKNESS: f32 = 0.01;

/// One hull around some points.
pub fn around(points: &[Vec3]) -> Mesh {
    let bounds = Bounds::around(points.iter().copied());
    let least = bounds.size().max_element() * LEAST_THICKNESS;
    let outermost = outermost(points, bounds);
    let solid =
        |hull: &Mesh| hull.volume() > f64::from(least * least * least) && !hull.has_sheets();
    convex(&outermost).filter(solid).unwrap_or_else(|| {
        let pad =
            Bounds { min: Vec3::splat(-least / 2.0), max: Vec3::splat(least / 2.0) }.corners();
        let padded = Vec::from_iter(outermost.iter().flat_map(|&point| pad.map(|pad| point + pad)));
        convex(&padded).unwrap_or_else(|| Mesh::from_triangles([]))
    })
}

/// Several hulls that follow a mesh's hollows. It takes seconds, so it is never done in a tick.
pub fn decompose(mesh: &Mesh) -> Mesh {
    let triangles = Vec::from_iter(mesh.surface().map(|triangle| mesh.point_ids(triangle)));
    let parameters =
        VHACDParameters { max_convex_hulls: 16, concavity: 0.005, ..Default::default() };
    let parts = guarded(|| {
        VHACD::decompose(&parameters, mesh.points(), &triangles, true)
            .compute_primitive_intersections(mesh.points(), &triangles)
    });
    let hulls = Vec::from_iter(
        parts.iter().flatten().map(|points| around(points)).filter(|hull| !hull.is_empty()),
    );
    match hulls.first() {
        Some(first) => Mesh::joined(&hulls, first),
        None => around(mesh.points()),
    }
}

fn convex(points: &[Vec3]) -> Option<Mesh> {
    let (points, triangles) = try_convex_hull(points).ok()?;
    Some(Mesh::from_triangles(triangles.iter().map(|t| t.map(|i| points[i as usize]))))
}

/// Few enough points to collide quickly. The axes are among the directions, so that a model
/// rests on the floor at the height that it is drawn at.
fn outermost(points: &[Vec3], bounds: Bounds) -> Vec<Vec3> {
    if points.len() <= usize::from(DIRECTIONS) {
        return points.to_vec();
    }
    let spiral = (0..DIRECTIONS).map(f32::from).map(|i| {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let y = 1.0 - (2.0 * i + 1.0) / f32::from(DIRECTIONS);
        let around = glam::Vec2::from_angle(i * GOLDEN_ANGLE) * (1.0 - y * y).sqrt();
        Vec3::new(around.x, y, around.y) / bounds.size().max(Vec3::splat(f32::MIN_POSITIVE.sqrt()))
    });
    let directions = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(spiral);
    let furthest = |way: Vec3| {
        (0..points.len()).max_by(|&a, &b| points[a].dot(way).total_cmp(&points[b].dot(way)))
    };
    let mut indices = Vec::from_iter(directions.filter_map(furthest));
    indices.sort_unstable();
    indices.dedup();
    indices.into_iter().map(|i| points[i]).collect()
}

/// What is left of some hulls inside all of `planes`.
pub fn inside(hulls: &Mesh, planes: &[Plane], tolerance: f64) -> Mesh {
    planes
        .chunks(MAX_PLANES)
        .fold(hulls.clone(), |rest, planes| Split::new(&rest, planes, tolerance).inside())
}

/// What is left of some hulls outside a region: for each that reaches into it, one convex piece
/// beyond each plane.
pub fn outside(hulls: &Mesh, planes: &[Plane], tolerance: f64) -> Mesh {
    let mut pieces = Vec::new();
    for mut rest in hulls.each_shell() {
        if Split::new(&rest, planes, tolerance).relation() == Relation::Outside {
            pieces.push(rest);
            continue;
        }
        for plane in planes {
            let mut split = Split::new(&rest, std::slice::from_ref(plane), tolerance);
            pieces.push(split.outside());
            rest = split.inside();
        }
    }
    pieces.retain(|piece| !piece.is_empty());
    if pieces.len() > MAX_HULLS {
        pieces.sort_by(|a, b| b.volume().total_cmp(&a.volume()));
        pieces.truncate(MAX_HULLS);
    }
    Mesh::joined(&pieces, hulls)
}
