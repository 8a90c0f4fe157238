//! The convex solids that a moving body collides as. They are kept as a mesh with one shell each,
//! so the cutter that cuts the body cuts them too.

use glam::Vec3;
use rapier3d::parry::transformation::try_convex_hull;

use super::{Plane, Relation, Split};
use crate::Bounds;
use crate::mesh::{Corner, Material, Mesh, Soup};

/// A hull keeps the points that lie furthest in this many directions.
const DIRECTIONS: u16 = 96;

/// How thick a flat model is made, as a share of its size.
const LEAST_THICKNESS: f32 = 0.01;

/// One hull around some points.
pub(crate) fn around(points: &[Vec3]) -> Mesh {
    let bounds = Bounds::around(points.iter().copied());
    let least = bounds.size().max_element() * LEAST_THICKNESS;
    let outermost = outermost(points, bounds);
    let solid =
        |hull: &Mesh| hull.volume() > f64::from(least * least * least) && !hull.has_sheets();
    convex(&outermost).filter(solid).unwrap_or_else(|| {
        let pad =
            Bounds { min: Vec3::splat(-least / 2.0), max: Vec3::splat(least / 2.0) }.corners();
        let padded = Vec::from_iter(outermost.iter().flat_map(|&point| pad.map(|pad| point + pad)));
        convex(&padded).unwrap_or_else(|| Soup::default().finish(vec![Material::default()]))
    })
}

fn convex(points: &[Vec3]) -> Option<Mesh> {
    let (points, triangles) = try_convex_hull(points).ok()?;
    let mut soup = Soup::default();
    triangles.iter().for_each(|t| soup.triangle(t.map(|i| Corner::at(points[i as usize])), 0));
    Some(soup.finish(vec![Material::default()]))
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

/// What is left of some hulls outside a region: for each that reaches into it, one convex piece
/// beyond each plane.
pub(super) fn outside(hulls: &Mesh, planes: &[Plane], tolerance: f64) -> Mesh {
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
    Mesh::joined(&pieces, hulls)
}
