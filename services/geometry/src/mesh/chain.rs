//! Polygons as bags of directed edges.
//!
//! In that form, holes and several pieces need no special cases, and one polygon is taken from
//! another by adding its edges in reverse.

use glam::{DVec3, Vec3};

use crate::mesh::{Mesh, Shell, Triangle, sides};

/// A vertex, with its point at hand. Topology is decided by the point alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Corner {
    pub point: u32,
    pub vertex: u32,
}

/// An edge with its polygon on the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Edge {
    pub from: Corner,
    pub to: Corner,
}

impl Edge {
    pub(crate) fn reversed(self) -> Self {
        Self { from: self.to, to: self.from }
    }

    /// The same for both directions.
    pub(crate) fn key(self) -> u64 {
        let (a, b) = (self.from.point, self.to.point);
        u64::from(a.min(b)) << 32 | u64::from(a.max(b))
    }

    pub(crate) fn ascends(self) -> bool {
        self.from.point < self.to.point
    }
}

/// Sets `edges` to the boundary of some triangles.
pub(crate) fn outline(mesh: &Mesh, triangles: &[Triangle], edges: &mut Vec<Edge>) {
    edges.clear();
    for triangle in triangles {
        let corner = |vertex: u32| Corner { point: mesh.vertices[vertex as usize].point, vertex };
        edges.extend(sides(triangle.corners.map(corner)).map(|[from, to]| Edge { from, to }));
    }
    if triangles.len() > 1 {
        cancel(edges);
    }
}

/// Removes each pair of opposite edges, and edges of no length.
pub(crate) fn cancel(edges: &mut Vec<Edge>) {
    edges.sort_unstable_by_key(|edge| (edge.key(), edge.from.vertex, edge.to.vertex));
    let mut kept = 0usize;
    for i in 0..edges.len() {
        let edge = edges[i];
        let last = kept.checked_sub(1).map(|last| edges[last]);
        if last.is_some_and(|last| last.key() == edge.key() && last.ascends() != edge.ascends()) {
            kept -= 1;
        } else if edge.from.point != edge.to.point {
            edges[kept] = edge;
            kept += 1;
        }
    }
    edges.truncate(kept);
}

/// Strings edges into loops, none of which visits a point twice. It reorders the edges.
pub(crate) fn loops(edges: &mut [Edge]) -> Vec<Vec<Corner>> {
    edges.sort_unstable_by_key(|edge| (edge.from.point, edge.to.point, edge.from.vertex));
    // A point is known by the index of the first edge that leaves it.
    let first_from = |point: u32| edges.partition_point(|edge| edge.from.point < point);
    let mut taken = vec![0; edges.len()];
    let mut depths: Vec<Option<usize>> = vec![None; edges.len()];
    let mut path: Vec<(usize, Corner)> = Vec::new();
    let mut loops = Vec::new();
    for start in 0..edges.len() {
        let mut point = edges[start].from.point;
        loop {
            let at = first_from(point);
            if let Some(depth) = depths.get(at).copied().flatten() {
                path[depth..].iter().for_each(|&(at, _)| depths[at] = None);
                loops.push(path.drain(depth..).map(|(_, corner)| corner).collect());
            }
            let next = taken.get(at).and_then(|taken| edges.get(at + taken));
            let Some(edge) = next.filter(|edge| edge.from.point == point) else { break };
            taken[at] += 1;
            depths[at] = Some(path.len());
            path.push((at, edge.from));
            point = edge.to.point;
        }
        path.drain(..).for_each(|(at, _)| depths[at] = None);
    }
    loops
}

/// A loop's edges.
pub(crate) fn around(ring: &[Corner]) -> impl Iterator<Item = Edge> {
    ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&from, &to)| Edge { from, to })
}

/// A polygon's normal, as long as twice its area.
pub(crate) fn area_vector(edges: &[Edge], position: impl Fn(Corner) -> Vec3) -> DVec3 {
    let origin = edges.first().map_or(DVec3::ZERO, |edge| position(edge.from).as_dvec3());
    let from_origin = |corner| position(corner).as_dvec3() - origin;
    edges.iter().map(|edge| from_origin(edge.from).cross(from_origin(edge.to))).sum()
}

impl Mesh {
    /// At how many edges its solids are open, which none should be.
    pub fn leaks(&self) -> usize {
        let mut rim = Vec::new();
        let open = |shell: &Shell| {
            outline(self, &self.triangles[shell.triangles.clone()], &mut rim);
            rim.len()
        };
        self.shells.iter().filter(|shell| shell.filling.is_some()).map(open).sum()
    }
}
