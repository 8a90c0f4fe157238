//! Finds the parts of a cut body that no longer hold together.

use glam::{DVec3, Vec3};
use rapier3d::parry::query::ClosestPoints;
use rapier3d::parry::query::details::closest_points_support_map_support_map;
use rapier3d::parry::shape::SupportMap;
use rapier3d::prelude::Pose;

use super::{Plane, hulls};
use crate::Bounds;
use crate::lookup::Lookup;
use crate::mesh::{Groups, Mesh, Subset, Triangle};

/// A body of more islands than this, such as a bush, stays one.
const MAX_ISLANDS: usize = 256;
/// A model's separate shells hold together across gaps of this share of its size.
const GLUE: f32 = 0.01;

/// What becomes one body.
pub struct Fragment {
    /// What is seen of it.
    pub mesh: Mesh,
    /// What it collides as.
    pub hulls: Mesh,
}

/// Triangles that share points.
struct Island {
    /// The solid that it is an outer surface of; `None` for a sheet or a cavity.
    solid: Option<usize>,
    points: Vec<Vec3>,
    bounds: Bounds,
}

/// The fragments of a mesh, largest first, each with its share of the hulls.
pub fn separate(mesh: Mesh, hulls: &Mesh) -> Vec<Fragment> {
    let mut meshes = divide(mesh);
    let size = |mesh: &Mesh| (mesh.volume(), mesh.bounds().size().length());
    meshes.sort_by_cached_key(|mesh| {
        let (volume, length) = size(mesh);
        std::cmp::Reverse((volume.max(0.0).to_bits(), length.to_bits()))
    });
    let fitted = |(i, mesh): (usize, &Mesh)| {
        // A hull spans hollows, so it may reach far past this fragment and into the others.
        let near = meshes
            .iter()
            .enumerate()
            .filter(|(j, other)| *j != i && other.bounds().meets(mesh.bounds()));
        let mut planes = Vec::from_iter(
            near.filter_map(|(_, other)| plane_between(mesh.points(), other.points())),
        );
        planes.extend(sides_of(mesh.bounds()));
        Some(hulls::inside(hulls, &planes, 0.0))
            .filter(|hulls| !hulls.is_empty())
            .unwrap_or_else(|| hulls::around(mesh.points()))
    };
    let hulls = Vec::from_iter(meshes.iter().enumerate().map(fitted));
    meshes.into_iter().zip(hulls).map(|(mesh, hulls)| Fragment { mesh, hulls }).collect()
}

fn divide(mesh: Mesh) -> Vec<Mesh> {
    let (islands, island_of_point) = islands(&mesh);
    if !(2..=MAX_ISLANDS).contains(&islands.len()) {
        return vec![mesh];
    }
    let glue = mesh.bounds().size().length() * GLUE;
    let mut bodies = Groups::new(islands.len());
    for (a, i) in islands.iter().zip(0..) {
        for (b, j) in islands.iter().zip(0..i) {
            // Two outer surfaces of one solid are apart, however near they are.
            if (a.solid.is_none() || a.solid != b.solid)
                && bodies.leader(i) != bodies.leader(j)
                && a.bounds.grown(glue).meets(b.bounds)
                && closest(&a.points, &b.points, glue) != ClosestPoints::Disjoint
            {
                bodies.join(i, j);
            }
        }
    }
    let body_of_island =
        Vec::from_iter((0..islands.len() as u32).map(|island| bodies.leader(island)));
    let leaders = (0..)
        .zip(&body_of_island)
        .filter(|(island, leader)| island == *leader)
        .map(|(island, _)| island);
    let body_of = |triangle: &Triangle| {
        body_of_island[island_of_point[mesh.point_ids(triangle)[0] as usize] as usize]
    };
    leaders.map(|body| subset(&mesh, |triangle| body_of(triangle) == body)).collect()
}

/// The islands, and which of them each point is in.
fn islands(mesh: &Mesh) -> (Vec<Island>, Vec<u32>) {
    let mut groups = Groups::new(mesh.points.len());
    for [a, b, c] in mesh.triangles.iter().map(|triangle| mesh.point_ids(triangle)) {
        groups.join(a, b);
        groups.join(a, c);
    }
    let (mut numbers, mut clouds) = (Lookup::default(), Vec::<Vec<Vec3>>::new());
    let island_of_point = Vec::from_iter(mesh.points.iter().zip(0..).map(|(&place, point)| {
        let island = numbers.get_or(groups.leader(point), || {
            clouds.push(Vec::new());
            clouds.len() as u32 - 1
        });
        clouds[island as usize].push(place);
        island
    }));
    let (mut volumes, mut solids) = (vec![0.0; clouds.len()], vec![None; clouds.len()]);
    for (index, shell) in mesh
        .shells
        .iter()
        .enumerate()
        .filter(|(_, shell)| shell.filling.is_some() && clouds.len() > 1)
    {
        for triangle in &mesh.triangles[shell.triangles.clone()] {
            let island = island_of_point[mesh.point_ids(triangle)[0] as usize] as usize;
            let offset = mesh.positions(triangle)[0] - clouds[island][0];
            volumes[island] += mesh.area_vector(triangle).dot(offset.as_dvec3());
            solids[island] = Some(index);
        }
    }
    let island = |(i, points): (usize, Vec<Vec3>)| Island {
        solid: solids[i].filter(|_| volumes[i] > 0.0),
        bounds: Bounds::around(points.iter().copied()),
        points,
    };
    (clouds.into_iter().enumerate().map(island).collect(), island_of_point)
}

fn subset(mesh: &Mesh, wanted: impl Fn(&Triangle) -> bool) -> Mesh {
    let mut part = Subset::new(mesh, &[], &[]);
    let mut kept = Vec::new();
    for shell in &mesh.shells {
        kept.clear();
        for face in mesh.faces(shell) {
            let start = kept.len();
            kept.extend(face.iter().copied().filter(&wanted));
            if let Some(first) = kept.get_mut(start) {
                first.flags &= !Triangle::CONTINUES_FACE;
            }
        }
        part.extend(&kept);
        part.end_shell(shell.filling);
    }
    part.finish()
}

/// How near two sets of points' convex hulls come, if it is `within` a distance.
fn closest(a: &[Vec3], b: &[Vec3], within: f32) -> ClosestPoints {
    struct Cloud<'a>(&'a [Vec3]);
    impl SupportMap for Cloud<'_> {
        fn local_support_point(&self, way: Vec3) -> Vec3 {
            self.0
                .iter()
                .copied()
                .max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)))
                .unwrap_or_default()
        }
    }
    closest_points_support_map_support_map(&Pose::IDENTITY, &Cloud(a), &Cloud(b), within)
}

/// A plane that has all of `inside` within it and all of `outside` beyond, if there is one.
fn plane_between(inside: &[Vec3], outside: &[Vec3]) -> Option<Plane> {
    let ClosestPoints::WithinMargin(from, to) = closest(inside, outside, f32::MAX) else {
        return None;
    };
    let normal = (to - from).as_dvec3().try_normalize()?;
    Some(Plane { normal, offset: -normal.dot(from.as_dvec3()) })
}

fn sides_of(bounds: Bounds) -> impl Iterator<Item = Plane> {
    DVec3::AXES.into_iter().flat_map(move |axis| {
        [
            Plane { normal: axis, offset: -axis.dot(bounds.max.as_dvec3()) },
            Plane { normal: -axis, offset: axis.dot(bounds.min.as_dvec3()) },
        ]
    })
}
