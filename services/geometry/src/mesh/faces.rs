//! Groups triangles into flat faces. A cut treats a face as one polygon, so its inner edges never
//! gather vertices, however often it is cut.

use glam::{DVec3, Vec4};

use super::chain::{self, Corner};
use super::{Mesh, Triangle, Vertex, sides};
use crate::Bounds;

/// How far a face's vertices may stray from its plane, as a share of their coordinates.
const FLATNESS: f64 = 1.0 / (1 << 22) as f64;

/// The plane of a face's first triangle, and how shading varies across it.
struct Seed {
    origin: DVec3,
    normal: DVec3,
    slack: f64,
    /// Dotted with an offset from the origin, these give the weights of the other two corners.
    duals: [DVec3; 2],
    corners: [Vertex; 3],
}

impl Seed {
    fn new(mesh: &Mesh, triangle: &Triangle) -> Option<Self> {
        let [a, b, c] = mesh.positions(triangle).map(|p| p.as_dvec3());
        let area = mesh.area_vector(triangle);
        let normal = area.try_normalize()?;
        Some(Self {
            origin: a,
            normal,
            slack: normal.abs().dot(mesh.shared.reach.as_dvec3()) * FLATNESS,
            duals: [(c - a).cross(normal), normal.cross(b - a)].map(|dual| dual / area.length()),
            corners: triangle.corners.map(|vertex| mesh.vertices[vertex as usize]),
        })
    }

    /// Whether any triangulation of a face with this vertex would look the same.
    fn predicts(&self, mesh: &Mesh, vertex: &Vertex) -> bool {
        let offset = mesh.points[vertex.point as usize].as_dvec3() - self.origin;
        let weights = self.duals.map(|dual| dual.dot(offset) as f32);
        let follows = |of: fn(&Vertex) -> Vec4, within: f32| {
            let [a, b, c] = self.corners.each_ref().map(of);
            (a + (b - a) * weights[0] + (c - a) * weights[1]).abs_diff_eq(of(vertex), within)
        };
        offset.dot(self.normal).abs() <= self.slack
            && follows(|v| v.normal.extend(0.0), 1e-3)
            && follows(|v| Vec4::from((v.uv, v.second_uv)), 2e-5)
            && follows(|v| Vec4::from_array(v.color.map(f32::from)), 64.0)
    }
}

/// The same triangles, with those of each face together and flagged.
pub(super) fn sort_into_faces(mesh: &Mesh, triangles: &[Triangle]) -> Vec<Triangle> {
    let edges = triangles.iter().zip(0..).flat_map(|(t, i)| sides(t.corners).map(|edge| (edge, i)));
    let mut edges: Vec<([u32; 2], u32)> = edges.collect();
    edges.sort_unstable();
    let across = |[a, b]: [u32; 2]| {
        let found = edges.get(edges.partition_point(|(edge, _)| *edge < [b, a]))?;
        (found.0 == [b, a]).then_some(found.1 as usize)
    };

    let mut sorted = Vec::with_capacity(triangles.len());
    let mut taken = vec![false; triangles.len()];
    for (i, first) in triangles.iter().enumerate() {
        if std::mem::replace(&mut taken[i], true) {
            continue;
        }
        let start = sorted.len();
        let mut next = start;
        sorted.push(*first);
        let Some(seed) = Seed::new(mesh, first) else { continue };
        while let Some(&Triangle { corners, .. }) = sorted.get(next) {
            next += 1;
            for neighbour in sides(corners).into_iter().filter_map(across) {
                let triangle = triangles[neighbour];
                let fits = |&vertex: &u32| seed.predicts(mesh, &mesh.vertices[vertex as usize]);
                if !taken[neighbour]
                    && triangle.material == first.material
                    && triangle.corners.iter().all(fits)
                    && mesh.area_vector(&triangle).dot(seed.normal) >= 0.0
                {
                    taken[neighbour] = true;
                    sorted.push(Triangle { flags: Triangle::CONTINUES_FACE, ..triangle });
                }
            }
        }
        if sorted.len() - start > 2 && is_cracked(mesh, &sorted[start..]) {
            sorted[start..].iter_mut().for_each(|triangle| triangle.flags = 0);
        }
    }
    sorted
}

/// Whether a point of a face's outline lies on another of its edges, as at a T-junction. Such an
/// outline does not say which side the face is on, so its triangles have to be cut one by one.
fn is_cracked(mesh: &Mesh, face: &[Triangle]) -> bool {
    let mut outline = Vec::new();
    chain::outline(mesh, face, &mut outline);
    let place = |corner: Corner| mesh.points[corner.point as usize];
    let mut places = Vec::from_iter(outline.iter().map(|edge| place(edge.from)));
    let axis = Bounds::around(places.iter().copied()).size().max_position();
    places.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
    let slack = mesh.shared.reach.max_element() * 4.0 * FLATNESS as f32;
    outline.iter().any(|edge| {
        let (a, b) = (place(edge.from), place(edge.to));
        let first = places.partition_point(|p| p[axis] < a[axis].min(b[axis]) - slack);
        let mut beside =
            places[first..].iter().take_while(|p| p[axis] <= a[axis].max(b[axis]) + slack);
        beside.any(|&p| {
            let share = (p - a).dot(b - a) / a.distance_squared(b);
            p != a
                && p != b
                && (0.0..=1.0).contains(&share)
                && p.distance(a.lerp(b, share)) <= slack
        })
    })
}
