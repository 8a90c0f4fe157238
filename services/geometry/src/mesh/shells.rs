//! Finds out which parts of a model are solids, which are cavities in them, and which are sheets.

use glam::{DVec3, Vec2};

use super::chain::{self, Corner, Edge};
use super::faces::sort_into_faces;
use super::triangulate;
use super::{Filling, Mesh, Subset, Triangle, sides};
use crate::Bounds;

/// How far an opening may stray from a plane and still be flat, as a share of its size.
const FLATNESS: f64 = 1e-3;

/// A part thinner than this share of its size is a sheet.
const THINNESS: f64 = 1e-5;

/// Disjoint sets of the numbers below some count.
pub(crate) struct Groups(Vec<u32>);

impl Groups {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The lowest number in an item's set.
    pub(crate) fn leader(&mut self, mut item: u32) -> u32 {
        while self.0[item as usize] != item {
            self.0[item as usize] = self.0[self.0[item as usize] as usize];
            item = self.0[item as usize];
        }
        item
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.leader(a), self.leader(b));
        self.0[a.max(b) as usize] = a.min(b);
    }
}

/// Triangles that hang together by their edges, with lids on any flat openings.
struct Part {
    triangles: Vec<Triangle>,
    bounds: Bounds,
    /// Negative if it faces inwards; 0 if it is a sheet.
    volume: f64,
}

pub(super) fn sort_into_shells(loose: &Mesh) -> Mesh {
    let mut parts: Vec<_> =
        connected(loose).into_iter().map(|part| Part::new(loose, part)).collect();
    for cavity in 0..parts.len() {
        if parts[cavity].volume >= 0.0 {
            continue;
        }
        let around = (0..parts.len()).filter(|&i| parts[i].surrounds(&parts[cavity], loose));
        // One that nothing surrounds is a room, made to be seen from inside, and stays a sheet.
        if let Some(solid) = around.min_by(|&a, &b| parts[a].volume.total_cmp(&parts[b].volume)) {
            let triangles = std::mem::take(&mut parts[cavity].triangles);
            parts[solid].triangles.extend(triangles);
        }
    }

    let mut mesh = Subset::new(loose, &[], &[]);
    let (solids, sheets): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.volume > 0.0);
    for solid in solids {
        mesh.extend(&solid.triangles);
        mesh.end_shell(Some(filling(loose, &solid.triangles)));
    }
    for mut sheet in sheets {
        sheet.triangles.retain(|triangle| !triangle.is_lid());
        mesh.extend(&sheet.triangles);
    }
    mesh.end_shell(None);
    mesh.finish()
}

/// Joins triangles across plain edges first. Where more than two meet, parts that are not closed
/// by themselves are joined too, so that two solids that only touch stay two.
fn connected(mesh: &Mesh) -> Vec<Vec<Triangle>> {
    struct Use {
        edge: [u32; 2],
        triangle: u32,
        direction: i32,
    }
    let mut uses = Vec::with_capacity(mesh.triangles.len() * 3);
    for (corners, triangle) in mesh.triangles.iter().map(|t| mesh.point_ids(t)).zip(0..) {
        uses.extend(sides(corners).map(|[a, b]| Use {
            edge: [a.min(b), a.max(b)],
            triangle,
            direction: if a < b { 1 } else { -1 },
        }));
    }
    uses.sort_unstable_by_key(|u| (u.edge, u.triangle));
    let edges = || uses.chunk_by(|a, b| a.edge == b.edge);

    let mut groups = Groups::new(mesh.triangles.len());
    edges().filter(|e| e.len() == 2).for_each(|e| groups.join(e[0].triangle, e[1].triangle));
    for edge in edges().filter(|edge| edge.len() > 2) {
        let mut users: Vec<_> =
            edge.iter().map(|u| (groups.leader(u.triangle), u.direction)).collect();
        users.sort_unstable();
        let unbalanced =
            users.chunk_by(|a, b| a.0 == b.0).filter(|g| g.iter().map(|u| u.1).sum::<i32>() != 0);
        let unbalanced: Vec<_> = unbalanced.map(|group| group[0].0).collect();
        unbalanced.windows(2).for_each(|pair| groups.join(pair[0], pair[1]));
    }

    let mut order: Vec<_> =
        (0..mesh.triangles.len() as u32).map(|i| (groups.leader(i), i)).collect();
    order.sort_unstable();
    let triangles =
        |part: &[(u32, u32)]| part.iter().map(|&(_, i)| mesh.triangles[i as usize]).collect();
    order.chunk_by(|a, b| a.0 == b.0).map(triangles).collect()
}

impl Part {
    fn new(mesh: &Mesh, triangles: Vec<Triangle>) -> Self {
        let bounds = Bounds::around(triangles.iter().flat_map(|t| mesh.positions(t)));
        let mut triangles = sort_into_faces(mesh, &triangles);
        let Some(lids) = lids(mesh, &triangles) else {
            return Self { triangles, bounds, volume: 0.0 };
        };
        // A lid that is as large as what it closes lies on a nearly flat sheet.
        let area =
            |ts: &[Triangle]| ts.iter().map(|t| mesh.area_vector(t).length() / 2.0).sum::<f64>();
        let (own_area, lid_area) = (area(&triangles), area(&lids));
        triangles.extend(lids);
        let volume = mesh.volume_of(&triangles);
        let thin = volume.abs() <= own_area * f64::from(bounds.size().length()) * THINNESS;
        Self {
            triangles,
            bounds,
            volume: if thin || lid_area > own_area * 0.999 { 0.0 } else { volume },
        }
    }

    fn surrounds(&self, inner: &Self, mesh: &Mesh) -> bool {
        if self.volume <= -inner.volume || self.bounds.distance(inner.bounds.center()) > 0.0 {
            return false;
        }
        // The solid angle that a closed surface fills is 4π from inside, and 0 from outside.
        let from =
            mesh.positions(&inner.triangles[0]).map(|p| p.as_dvec3()).iter().sum::<DVec3>() / 3.0;
        let half_angle = |triangle| {
            let [a, b, c] =
                mesh.positions(triangle).map(|p| (p.as_dvec3() - from).normalize_or_zero());
            libm::atan2(a.dot(b.cross(c)), 1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.triangles.iter().map(half_angle).sum::<f64>() > std::f64::consts::PI * 1.5
    }
}

/// The triangles that close a part's openings; `None` if any of them is not flat.
fn lids(mesh: &Mesh, triangles: &[Triangle]) -> Option<Vec<Triangle>> {
    struct Opening {
        origin: DVec3,
        normal: DVec3,
        slack: f64,
        area: DVec3,
        edges: Vec<Edge>,
    }
    let position = |corner: Corner| mesh.points[corner.point as usize];
    let mut rim = Vec::new();
    chain::outline(mesh, triangles, &mut rim);
    rim.iter_mut().for_each(|edge| *edge = edge.reversed());

    // Loops in one plane are closed together, since one may be a hole in another's lid.
    let mut openings: Vec<Opening> = Vec::new();
    for ring in chain::loops(&mut rim) {
        let edges: Vec<_> = chain::around(&ring).collect();
        let points: Vec<_> = ring.iter().map(|&corner| position(corner)).collect();
        let area = chain::area_vector(&edges, position);
        let slack = f64::from(Bounds::around(points.iter().copied()).size().length()) * FLATNESS;
        let own = Opening {
            origin: points[0].as_dvec3(),
            normal: area.normalize_or_zero(),
            slack,
            area,
            edges,
        };
        let lies_in = |o: &Opening| {
            points.iter().all(|p| (p.as_dvec3() - o.origin).dot(o.normal).abs() <= o.slack)
        };
        if !lies_in(&own) {
            return None;
        }
        match openings.iter_mut().find(|other| other.normal != DVec3::ZERO && lies_in(other)) {
            Some(other) => {
                other.area += own.area;
                other.edges.extend(own.edges);
            }
            None => openings.push(own),
        }
    }

    let mut lids = Vec::new();
    for mut opening in openings {
        let like =
            Triangle { corners: [0; 3], material: triangles[0].material, flags: Triangle::LID };
        triangulate(&mut opening.edges, opening.area, position, like, &mut lids);
    }
    Some(lids)
}

/// A solid is filled with what covers most of it.
fn filling(mesh: &Mesh, triangles: &[Triangle]) -> Filling {
    let surface =
        || triangles.iter().filter(|t| !t.is_lid()).map(|t| (t, mesh.area_vector(t).length()));
    let mut covered = vec![0.0; mesh.materials().len()];
    surface().for_each(|(triangle, area)| covered[usize::from(triangle.material)] += area);
    let material =
        (0..covered.len()).max_by(|&a, &b| covered[a].total_cmp(&covered[b])).unwrap_or(0) as u16;

    let vertices = |triangle: &Triangle| triangle.corners.map(|v| mesh.vertices[v as usize]);
    let (mut largest, mut uv_area) = ((&triangles[0], 0.0), 0.0);
    for (triangle, area) in surface().filter(|(triangle, _)| triangle.material == material) {
        let [a, b, c] = vertices(triangle).map(|vertex| vertex.uv);
        uv_area += f64::from((b - a).perp_dot(c - a).abs());
        largest = if area > largest.1 { (triangle, area) } else { largest };
    }
    // A texture that is used more than once over is made to be seen anywhere. Any other is taken
    // for an atlas, most of which would be wrong on a cap.
    let tiles = uv_area / 2.0 > 1.5;
    let [a, b, c] = vertices(largest.0);
    let uv: Vec2 = (a.uv + b.uv + c.uv) / 3.0;
    let uv_per_unit =
        if tiles { (uv_area / covered[usize::from(material)]).sqrt() as f32 } else { 0.0 };
    Filling {
        material,
        color: a.color,
        uv,
        uv_per_unit,
        second_uv: (a.second_uv + b.second_uv + c.second_uv) / 3.0,
    }
}
