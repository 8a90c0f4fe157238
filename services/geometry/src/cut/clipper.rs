//! Clips polygons by planes, with one new point for each edge that a plane crosses.

use std::ops::Range;

use glam::{DVec3, Vec3};

use super::Plane;
use crate::lookup::Lookup;
use crate::mesh::chain::{self, Corner, Edge};
use crate::mesh::{Mesh, Vertex, chained, place_of};

pub(super) const MAX_PLANES: usize = 8;

/// How many points are classified at once.
const BLOCK: usize = 32;

/// Four times the most that rounding to `f32` can move a coordinate, as a share of its size.
const ROUNDING: f64 = 1.0 / (1 << 22) as f64;

/// Where a point lies: for each plane, one bit for outside and one for on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Code {
    pub outside: u8,
    pub on: u8,
}

/// What clipping did to a polygon.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Clipped {
    Kept,
    Changed,
}

/// A mesh, and the points and vertices that cutting it has added.
pub(super) struct Clipper<'a> {
    pub mesh: &'a Mesh,
    pub planes: Vec<Plane>,
    /// For each plane, the distance within which a point counts as on it.
    slack: Vec<f64>,
    pub points: Vec<Vec3>,
    pub vertices: Vec<Vertex>,
    /// One for each point, old or new.
    pub codes: Vec<Code>,
    /// Points that lie on a plane, by place. Two cuts that round to one place share a point.
    places: Lookup<[u32; 3], u32>,
    other_shells: Range<u32>,
    /// The point that divides an edge, by [`Edge::key`].
    divisions: Lookup<u64, u32>,
    /// The vertex that divides the edge between two others.
    blends: Lookup<[u32; 2], u32>,
    kept: Vec<Edge>,
    /// The corners on the plane, each with how many more kept edges arrive than leave.
    ends: Vec<(Corner, i32)>,
}

impl<'a> Clipper<'a> {
    /// `planes` may be at most [`MAX_PLANES`].
    pub(super) fn new(mesh: &'a Mesh, planes: Vec<Plane>, tolerance: f64) -> Self {
        let mut clipper = Self {
            mesh,
            slack: planes.iter().map(|plane| slack(mesh, plane, tolerance)).collect(),
            planes,
            points: Vec::new(),
            vertices: Vec::new(),
            codes: Vec::new(),
            places: Lookup::default(),
            other_shells: 0..0,
            divisions: Lookup::default(),
            blends: Lookup::default(),
            kept: Vec::new(),
            ends: Vec::new(),
        };
        clipper.codes.reserve(mesh.points.len() * 9 / 8);
        for points in mesh.points.chunks(BLOCK) {
            let codes = clipper.classify::<BLOCK>(points);
            clipper.codes.extend(&codes[..points.len()]);
        }
        for (point, _) in (0..).zip(&clipper.codes).filter(|(_, code)| code.on != 0) {
            clipper.places.insert(place_of(mesh.points[point as usize]), point);
        }
        clipper
    }

    /// The points that have been added so far belong to earlier shells.
    pub(super) fn begin_shell(&mut self) {
        self.other_shells = self.mesh.points.len() as u32..self.codes.len() as u32;
    }

    pub(super) fn position(&self, corner: Corner) -> Vec3 {
        chained(&self.mesh.points, &self.points, corner.point as usize)
    }

    pub(super) fn vertex(&self, index: u32) -> Vertex {
        chained(&self.mesh.vertices, &self.vertices, index as usize)
    }

    pub(super) fn add_vertex(&mut self, vertex: Vertex) -> u32 {
        self.vertices.push(vertex);
        (self.mesh.vertices.len() + self.vertices.len() - 1) as u32
    }

    /// Clips a polygon by the planes from `first` on. Each edge that it then has on a plane goes,
    /// reversed, into that plane's `rims`: what does not cancel there is the outline of the cap.
    pub(super) fn clip(
        &mut self,
        edges: &mut Vec<Edge>,
        first: usize,
        rims: &mut [Vec<Edge>],
    ) -> Clipped {
        let mut result = Clipped::Kept;
        for (plane, rim) in rims.iter_mut().enumerate().skip(first) {
            let bit = 1 << plane;
            let (mut outside, mut inside, mut on) = (false, false, false);
            for code in edges.iter().map(|edge| self.code(edge.from)) {
                outside |= code.outside & bit != 0;
                on |= code.on & bit != 0;
                inside |= (code.outside | code.on) & bit == 0;
            }
            // A face in the plane belongs to the side that its solid is on, which is behind it.
            let faces_out = || {
                chain::area_vector(edges, |c| self.position(c)).dot(self.planes[plane].normal) > 0.0
            };
            if !inside && (outside || !faces_out()) {
                edges.clear();
                return Clipped::Changed;
            }
            if outside {
                self.cut(edges, plane);
                result = Clipped::Changed;
            }
            if outside || on {
                let lies_on = |e: &&Edge| self.code(e.from).on & self.code(e.to).on & bit != 0;
                rim.extend(edges.iter().filter(lies_on).map(|edge| edge.reversed()));
            }
        }
        result
    }

    /// Appends an edge in parts, divided at those of its new points that are `wanted`.
    pub(super) fn divide(&mut self, edge: Edge, wanted: &[bool], parts: &mut Vec<Edge>) {
        let mut from = edge.from;
        self.visit_divisions(edge, MAX_PLANES, &mut |to| {
            if wanted[to.point as usize] {
                parts.push(Edge { from: std::mem::replace(&mut from, to), to });
            }
        });
        parts.push(Edge { from, to: edge.to });
    }

    fn visit_divisions(&mut self, edge: Edge, depth: usize, visit: &mut impl FnMut(Corner)) {
        let Some(point) = self.divisions.get(&edge.key()).filter(|_| depth > 0) else { return };
        let middle = self.blend(edge, point);
        self.visit_divisions(Edge { to: middle, ..edge }, depth - 1, visit);
        visit(middle);
        self.visit_divisions(Edge { from: middle, ..edge }, depth - 1, visit);
    }

    fn code(&self, corner: Corner) -> Code {
        self.codes[corner.point as usize]
    }

    /// Up to `N` points side by side, which compiles to vector instructions. The sums are those of
    /// [`Plane::distance`], so no processor gets other codes.
    fn classify<const N: usize>(&self, points: &[Vec3]) -> [Code; N] {
        let ([mut xs, mut ys, mut zs], mut bits) = ([[0.0; N]; 3], [0u64; N]);
        for (i, point) in points.iter().enumerate().take(N) {
            [xs[i], ys[i], zs[i]] = point.as_dvec3().to_array();
        }
        for (index, (&Plane { normal, offset }, &slack)) in
            self.planes.iter().zip(&self.slack).enumerate()
        {
            let (outside, on) = (1 << index, 1 << (index + MAX_PLANES));
            for i in 0..N {
                let distance = normal.dot(DVec3::new(xs[i], ys[i], zs[i])) + offset;
                bits[i] |= if distance > slack { outside } else { 0 }
                    | if distance.abs() <= slack { on } else { 0 };
            }
        }
        bits.map(|bits| Code { outside: bits as u8, on: (bits >> MAX_PLANES) as u8 })
    }

    /// Cuts a polygon that has corners on both sides of a plane.
    fn cut(&mut self, edges: &mut Vec<Edge>, plane: usize) {
        let bit = 1 << plane;
        let (mut kept, mut ends) = (std::mem::take(&mut self.kept), std::mem::take(&mut self.ends));
        for &edge in edges.iter() {
            let (from, to) = (self.code(edge.from), self.code(edge.to));
            let inside = |code: Code| (code.outside | code.on) & bit == 0;
            let mut rest = edge;
            if !inside(from) && !inside(to) {
                ends.extend((from.on & bit != 0).then_some((edge.from, 0)));
                continue;
            }
            if !inside(from) {
                rest.from = if from.on & bit == 0 { self.cross(edge, plane) } else { edge.from };
                ends.push((rest.from, -1));
            } else if !inside(to) {
                rest.to = if to.on & bit == 0 { self.cross(edge, plane) } else { edge.to };
                ends.push((rest.to, 1));
            }
            kept.push(rest);
        }

        // Close the polygon along the plane. Whatever order rounding puts the ends in, running
        // the balance from one to the next leaves every point with as many edges in as out.
        if ends.len() > 2 {
            let places = ends.iter().map(|&(corner, _)| self.position(corner));
            let axis = crate::Bounds::around(places).size().max_position();
            let along = |corner: Corner| self.position(corner)[axis];
            ends.sort_by(|a, b| along(a.0).total_cmp(&along(b.0)).then(a.0.point.cmp(&b.0.point)));
        }
        let mut balance = 0;
        for pair in ends.windows(2) {
            balance += pair[0].1;
            let edge = Edge { from: pair[0].0, to: pair[1].0 };
            if edge.from.point != edge.to.point {
                let edge = if balance > 0 { edge } else { edge.reversed() };
                kept.extend(std::iter::repeat_n(edge, balance.unsigned_abs() as usize));
            }
        }
        std::mem::swap(edges, &mut kept);
        kept.clear();
        ends.clear();
        (self.kept, self.ends) = (kept, ends);
    }

    /// The corner at which an edge crosses a plane.
    fn cross(&mut self, edge: Edge, plane: usize) -> Corner {
        let point = self.divisions.get(&edge.key()).unwrap_or_else(|| {
            let edge = if edge.ascends() { edge } else { edge.reversed() };
            let [a, b] = [edge.from, edge.to].map(|corner| self.position(corner));
            let [to_a, to_b] = [a, b].map(|point| self.planes[plane].distance(point));
            let place = DVec3::lerp(a.as_dvec3(), b.as_dvec3(), to_a / (to_a - to_b)).as_vec3();
            let place = self.clear_of_other_shells(place);
            let point = self.places.get_or(place_of(place), || self.codes.len() as u32);
            if point as usize == self.codes.len() {
                self.points.push(place);
                self.codes.extend(self.classify::<1>(&[place]));
            }
            self.divisions.insert(edge.key(), point);
            point
        });
        self.blend(edge, point)
    }

    /// Where shells overlap, their cuts can meet in one place. Moving one by a rounding error keeps
    /// them from being welded into edges with four sides.
    fn clear_of_other_shells(&self, place: Vec3) -> Vec3 {
        let step = self.mesh.shared.reach * f32::EPSILON;
        let nudged =
            Vec3::AXES.into_iter().flat_map(|axis| [place + axis * step, place - axis * step]);
        let is_clear = |place: &Vec3| {
            self.other_shells.is_empty()
                || self
                    .places
                    .get(&place_of(*place))
                    .is_none_or(|point| !self.other_shells.contains(&point))
        };
        [place].into_iter().chain(nudged).find(is_clear).unwrap_or(place)
    }

    /// The corner at a point on an edge, shaded as the edge is there.
    fn blend(&mut self, edge: Edge, point: u32) -> Corner {
        let Edge { from, to } = if edge.ascends() { edge } else { edge.reversed() };
        let vertex = self.blends.get(&[from.vertex, to.vertex]).unwrap_or_else(|| {
            let start = self.position(from);
            let (along, offset) =
                (self.position(to) - start, self.position(Corner { point, ..from }) - start);
            let share = (offset.as_dvec3().dot(along.as_dvec3())
                / along.as_dvec3().length_squared()) as f32;
            let (a, b) = (self.vertex(from.vertex), self.vertex(to.vertex));
            let mix = |i: usize| {
                f32::from(a.color[i]) + (f32::from(b.color[i]) - f32::from(a.color[i])) * share
            };
            let vertex = self.add_vertex(Vertex {
                point,
                // Not normalised, so that shading across the rest of the triangle stays as it was.
                normal: a.normal + (b.normal - a.normal) * share,
                uv: a.uv + (b.uv - a.uv) * share,
                second_uv: a.second_uv + (b.second_uv - a.second_uv) * share,
                color: [0, 1, 2, 3].map(|i| (mix(i) + 0.5) as u16),
            });
            self.blends.insert([from.vertex, to.vertex], vertex);
            vertex
        });
        Corner { point, vertex }
    }
}

/// The distance from a plane within which a mesh's points count as on it.
pub(super) fn slack(mesh: &Mesh, plane: &Plane, tolerance: f64) -> f64 {
    let reach = mesh.shared.reach.max(mesh.bounds().min.abs()).max(mesh.bounds().max.abs());
    tolerance.max(plane.normal.abs().dot(reach.as_dvec3()) * ROUNDING)
}
