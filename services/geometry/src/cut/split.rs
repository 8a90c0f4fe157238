//! Splits a mesh by a convex region, and closes both parts.
//!
//! Only the inside is clipped, plane by plane, with each plane's cap clipped by the later ones.
//! What is left of a face outside is then its outline minus its inside. So the outside never
//! sees the planes' extensions beyond the region, and gains no vertex that it does not need.

use std::ops::Range;

use super::Plane;
use super::clipper::{Clipped, Clipper, MAX_PLANES, slack};
use crate::lookup::Lookup;
use crate::mesh::chain::{self, Corner, Edge};
use crate::mesh::triangulate;
use crate::mesh::{Filling, Mesh, Shell, Subset, Triangle, Vertex};

/// How a mesh lies to a region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    /// All of it is inside.
    Inside,
    /// All of it is outside.
    Outside,
    /// Some of it is on each side.
    Across,
}

/// A run of a shell's triangles.
enum Run {
    Inside(Range<usize>),
    Outside(Range<usize>),
    /// One face that a plane crossed, and the edges of what is inside, which may be none.
    Clipped {
        face: Range<usize>,
        inside: Range<usize>,
    },
}

struct SplitShell {
    filling: Option<Filling>,
    runs: Vec<Run>,
    /// They face out of the inside.
    caps: Vec<Triangle>,
}

/// A mesh that has been split. Each part is built only when it is asked for.
pub(crate) struct Split<'a> {
    clipper: Clipper<'a>,
    shells: Vec<SplitShell>,
    edges: Vec<Edge>,
    /// For each point, whether the inside uses it.
    used: Vec<bool>,
}

impl<'a> Split<'a> {
    /// Splits a mesh by the region inside all of `planes`. Points within `tolerance` of a plane,
    /// or within their own rounding error, count as on it.
    ///
    /// # Panics
    /// With more than eight planes.
    pub(crate) fn new(mesh: &'a Mesh, planes: &[Plane], tolerance: f64) -> Self {
        assert!(planes.len() <= MAX_PLANES, "a region has at most {MAX_PLANES} planes");
        let range =
            |plane: &Plane| plane.range(mesh.bounds()).map(|d| (d, slack(mesh, plane, tolerance)));
        let planes: Vec<_> =
            match planes.iter().find(|p| matches!(range(p)[0], (d, slack) if d > slack)) {
                Some(excluding) => vec![*excluding],
                None => planes
                    .iter()
                    .filter(|p| matches!(range(p)[1], (d, slack) if d >= -slack))
                    .copied()
                    .collect(),
            };
        let clipper = Clipper::new(mesh, planes, tolerance);
        let mut split = Self { clipper, shells: Vec::new(), edges: Vec::new(), used: Vec::new() };
        split.shells = mesh.shells.iter().map(|shell| split.split_shell(shell)).collect();

        split.used = vec![false; split.clipper.codes.len()];
        split.edges.iter().for_each(|edge| split.used[edge.from.point as usize] = true);
        split
    }

    /// How the mesh lies to the region.
    pub(crate) fn relation(&self) -> Relation {
        let runs = || self.shells.iter().flat_map(|shell| &shell.runs);
        let capped = self.shells.iter().any(|shell| !shell.caps.is_empty());
        let has_inside = |run: &Run| match run {
            Run::Inside(_) => true,
            Run::Outside(_) => false,
            Run::Clipped { inside, .. } => !inside.is_empty(),
        };
        if !capped && !runs().any(has_inside) {
            Relation::Outside
        } else if runs().all(|run| matches!(run, Run::Inside(_))) {
            Relation::Inside
        } else {
            Relation::Across
        }
    }

    /// The intersection of the mesh and the region.
    pub(crate) fn inside(&self) -> Mesh {
        let Clipper { mesh, ref points, ref vertices, .. } = self.clipper;
        let mut part = Subset::new(mesh, points, vertices);
        let (mut edges, mut triangles) = (Vec::new(), Vec::new());
        for shell in &self.shells {
            for run in &shell.runs {
                match run {
                    Run::Inside(run) => part.extend(&mesh.triangles[run.clone()]),
                    Run::Outside(_) => {}
                    Run::Clipped { face, inside } => {
                        self.edges[inside.clone()].clone_into(&mut edges);
                        triangles.clear();
                        fill(
                            &self.clipper,
                            &mesh.triangles[face.clone()],
                            &mut edges,
                            &mut triangles,
                        );
                        part.extend(&triangles);
                    }
                }
            }
            part.extend(&shell.caps);
            part.end_shell(shell.filling);
        }
        part.finish()
    }

    /// The mesh without the region.
    pub(crate) fn outside(&mut self) -> Mesh {
        // This may still add vertices, so the triangles are listed before any is copied.
        let Self { clipper, shells, edges: inside_edges, used } = self;
        let mesh = clipper.mesh;
        let (mut outline, mut edges) = (Vec::new(), Vec::new());
        let mut outsides = Vec::new();
        for shell in shells.iter() {
            let mut triangles = Vec::new();
            for run in &shell.runs {
                match run {
                    Run::Inside(_) => {}
                    Run::Outside(run) => triangles.extend_from_slice(&mesh.triangles[run.clone()]),
                    Run::Clipped { face, inside } => {
                        let face = &mesh.triangles[face.clone()];
                        chain::outline(mesh, face, &mut outline);
                        edges.clear();
                        outline.iter().for_each(|&edge| clipper.divide(edge, used, &mut edges));
                        if inside.is_empty() && edges.len() == outline.len() {
                            triangles.extend_from_slice(face);
                        } else {
                            edges.extend(inside_edges[inside.clone()].iter().map(|e| e.reversed()));
                            fill(clipper, face, &mut edges, &mut triangles);
                        }
                    }
                }
            }
            let mut backs = Lookup::default();
            triangles.extend(shell.caps.iter().map(|cap| {
                let [a, b, c] = cap.corners.map(|index| {
                    let front = clipper.vertex(index);
                    backs.get_or(index, || {
                        clipper.add_vertex(Vertex { normal: -front.normal, ..front })
                    })
                });
                Triangle { corners: [a, c, b], ..*cap }
            }));
            outsides.push((triangles, shell.filling));
        }

        let mut part = Subset::new(mesh, &clipper.points, &clipper.vertices);
        for (triangles, filling) in outsides {
            part.extend(&triangles);
            part.end_shell(filling);
        }
        part.finish()
    }

    fn split_shell(&mut self, shell: &Shell) -> SplitShell {
        self.clipper.begin_shell();
        let mesh = self.clipper.mesh;
        let mut runs = Vec::new();
        let mut rims = vec![Vec::new(); self.clipper.planes.len()];
        let mut edges = Vec::new();
        let mut end = shell.triangles.start;
        for triangles in mesh.faces(shell) {
            let face = end..end + triangles.len();
            end = face.end;
            let (mut touched, mut all_outside) = (0, u8::MAX);
            for point in triangles.iter().flat_map(|triangle| mesh.point_ids(triangle)) {
                let code = self.clipper.codes[point as usize];
                touched |= code.outside | code.on;
                all_outside &= code.outside;
            }
            // Being outside a later plane is not enough: the first one's cap may need this face.
            let first_touched = touched & touched.wrapping_neg();
            let run = if touched == 0 {
                Run::Inside(face)
            } else if all_outside & first_touched != 0 {
                Run::Outside(face)
            } else {
                chain::outline(mesh, triangles, &mut edges);
                match self.clipper.clip(&mut edges, touched.trailing_zeros() as usize, &mut rims) {
                    Clipped::Kept => Run::Inside(face),
                    Clipped::Changed => Run::Clipped { face, inside: self.keep(&edges) },
                }
            };
            match (runs.last_mut(), run) {
                (Some(Run::Inside(last)), Run::Inside(_))
                | (Some(Run::Outside(last)), Run::Outside(_)) => last.end = end,
                (_, run) => runs.push(run),
            }
        }
        let caps = shell.filling.map_or_else(Vec::new, |filling| self.cap(rims, filling));
        SplitShell { filling: shell.filling, runs, caps }
    }

    fn cap(&mut self, mut rims: Vec<Vec<Edge>>, filling: Filling) -> Vec<Triangle> {
        let mut caps = Vec::new();
        for plane in 0..rims.len() {
            let mut edges = std::mem::take(&mut rims[plane]);
            chain::cancel(&mut edges);
            let normal = self.clipper.planes[plane].normal.normalize();

            let mut vertices = Lookup::default();
            for corner in edges.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]) {
                let Corner { point, .. } = *corner;
                let place = self.clipper.position(*corner);
                corner.vertex = vertices.get_or(point, || {
                    self.clipper.add_vertex(filling.vertex(point, place, normal))
                });
            }
            self.clipper.clip(&mut edges, plane + 1, &mut rims);
            self.keep(&edges);
            chain::cancel(&mut edges);
            let like =
                Triangle { corners: [0; 3], material: filling.material, flags: Triangle::CAP };
            triangulate(
                &mut edges,
                normal,
                |corner| self.clipper.position(corner),
                like,
                &mut caps,
            );
        }
        caps
    }

    fn keep(&mut self, edges: &[Edge]) -> Range<usize> {
        self.edges.extend_from_slice(edges);
        self.edges.len() - edges.len()..self.edges.len()
    }
}

/// Triangulates a part of a face.
fn fill(clipper: &Clipper, face: &[Triangle], edges: &mut Vec<Edge>, out: &mut Vec<Triangle>) {
    chain::cancel(edges);
    if !edges.is_empty() {
        let normal = face.iter().map(|triangle| clipper.mesh.area_vector(triangle)).sum();
        triangulate(edges, normal, |corner| clipper.position(corner), face[0], out);
    }
}
