//! Splits a mesh by a convex region, and closes both parts.
//!
//! Only the inside is clipped, plane by plane, with each plane's cap clipped by the later ones.
//! What is left of a face outside is then its outline minus its inside. So the outside never
//! sees the planes' extensions beyond the region, and gains no vertex that it does not need.

use std::ops::Range;

use super::clipper::{Clipped, Clipper, Code, MAX_PLANES, slack};
use super::part::{Part, Patch};
use super::{Keep, Plane};
use crate::Effort;
use crate::lookup::Lookup;
use crate::mesh::chain::{self, Corner, Edge};
use crate::mesh::triangulate;
use crate::mesh::{Filling, Mesh, Shell, Triangle, Vertex};

/// Triangulating takes about as long for each edge as going through so many triangles.
const EDGE_EFFORT: usize = 16;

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
    /// For each of the mesh's vertices, that of its point.
    codes: Vec<Code>,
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
        let codes =
            mesh.vertices.iter().map(|vertex| clipper.codes[vertex.point as usize]).collect();
        let mut split =
            Self { clipper, codes, shells: Vec::new(), edges: Vec::new(), used: Vec::new() };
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

    /// The inside and the outside, as far as they are wanted.
    pub(crate) fn parts(&mut self, keep: Keep) -> (Option<Mesh>, Option<Mesh>) {
        let outside = keep.has_outside().then(|| self.outline_outside());
        let inside = || keep.has_inside().then(|| self.inside());
        let build = || outside.as_ref().map(|outside| outside.build(&self.clipper));
        if keep == Keep::Both {
            self.clipper.mesh.effort().both(inside, build)
        } else {
            (inside(), build())
        }
    }

    /// The intersection of the mesh and the region.
    pub(crate) fn inside(&self) -> Mesh {
        let mut part = Part::default();
        for shell in &self.shells {
            for run in &shell.runs {
                match run {
                    Run::Inside(run) => part.add(Patch::Whole(run.clone())),
                    Run::Outside(_) => {}
                    Run::Clipped { face, inside } => {
                        part.add_polygon(face, &self.edges[inside.clone()])
                    }
                }
            }
            part.add(Patch::End(shell.caps.clone(), shell.filling));
        }
        part.build(&self.clipper)
    }

    /// The mesh without the region.
    pub(crate) fn outside(&mut self) -> Mesh {
        self.outline_outside().build(&self.clipper)
    }

    /// This may still add vertices, so it comes before either part is built.
    fn outline_outside(&mut self) -> Part {
        let Self { clipper, shells, edges: inside_edges, used, .. } = self;
        let (mut part, mut outline, mut edges) = (Part::default(), Vec::new(), Vec::new());
        for shell in shells.iter() {
            for run in &shell.runs {
                match run {
                    Run::Inside(_) => {}
                    Run::Outside(run) => part.add(Patch::Whole(run.clone())),
                    Run::Clipped { face, inside } => {
                        chain::outline(
                            clipper.mesh,
                            &clipper.mesh.triangles[face.clone()],
                            &mut outline,
                        );
                        edges.clear();
                        outline.iter().for_each(|&edge| clipper.divide(edge, used, &mut edges));
                        if inside.is_empty() && edges.len() == outline.len() {
                            part.add(Patch::Whole(face.clone()));
                        } else {
                            edges.extend(inside_edges[inside.clone()].iter().map(|e| e.reversed()));
                            part.add_polygon(face, &edges);
                        }
                    }
                }
            }
            let mut backs = Lookup::default();
            let caps = shell.caps.iter().map(|cap| {
                let [a, b, c] = cap.corners.map(|index| {
                    let front = clipper.vertex(index);
                    backs.get_or(index, || {
                        clipper.add_vertex(Vertex { normal: -front.normal, ..front })
                    })
                });
                Triangle { corners: [a, c, b], ..*cap }
            });
            part.add(Patch::End(caps.collect(), shell.filling));
        }
        part
    }

    fn split_shell(&mut self, shell: &Shell) -> SplitShell {
        self.clipper.begin_shell();
        let mesh = self.clipper.mesh;
        let mut runs = Vec::new();
        let mut rims = vec![Vec::new(); self.clipper.planes.len()];
        let mut edges = Vec::new();
        let mut end = shell.triangles.start;
        while end < shell.triangles.end {
            let rest = &mesh.triangles[end..shell.triangles.end];
            let triangles =
                &rest[..1 + rest[1..].iter().take_while(|it| !it.starts_face()).count()];
            let face = end..end + triangles.len();
            end = face.end;
            let (mut touched, mut all_outside) = (0, u8::MAX);
            for vertex in triangles.iter().flat_map(|triangle| &triangle.corners) {
                let code = self.codes[*vertex as usize];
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
            if touched == 0 || all_outside & first_touched != 0 {
                end += self.faces_alike(&rest[triangles.len()..], first_touched);
            }
            match (runs.last_mut(), run) {
                (Some(Run::Inside(last)), Run::Inside(_))
                | (Some(Run::Outside(last)), Run::Outside(_)) => last.end = end,
                (_, Run::Inside(face)) => runs.push(Run::Inside(face.start..end)),
                (_, Run::Outside(face)) => runs.push(Run::Outside(face.start..end)),
                (_, run) => runs.push(run),
            }
        }
        let caps = shell.filling.map_or_else(Vec::new, |filling| self.cap(rims, filling));
        SplitShell { filling: shell.filling, runs, caps }
    }

    /// How many triangles, of whole faces, are next outside one plane and clear of those before it; or with no
    /// plane's bit, inside. That is nearly all of a large mesh, so this loop does no more.
    fn faces_alike(&self, triangles: &[Triangle], plane: u8) -> usize {
        let planes = plane | plane.wrapping_sub(1);
        let misfit = |vertex: u32| {
            let code = self.codes[vertex as usize];
            (code.outside ^ plane | code.on) & planes
        };
        let other = triangles.iter().position(|&Triangle { corners: [a, b, c], .. }| {
            misfit(a) | misfit(b) | misfit(c) != 0
        });
        other.map_or(triangles.len(), |other| {
            triangles[..=other].iter().rposition(Triangle::starts_face).unwrap_or(0)
        })
    }

    fn cap(&mut self, mut rims: Vec<Vec<Edge>>, filling: Filling) -> Vec<Triangle> {
        let mut polygons = Vec::new();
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
            polygons.extend((!edges.is_empty()).then_some((edges, normal)));
        }
        let like = Triangle { corners: [0; 3], material: filling.material, flags: Triangle::CAP };
        let edges: usize = polygons.iter().map(|(edges, _)| edges.len()).sum();
        let caps =
            Effort { triangles: edges * EDGE_EFFORT }.map(polygons, |(mut edges, normal)| {
                let mut cap = Vec::new();
                chain::cancel(&mut edges);
                triangulate(
                    &mut edges,
                    normal,
                    |corner| self.clipper.position(corner),
                    like,
                    &mut cap,
                );
                cap
            });
        caps.concat()
    }

    fn keep(&mut self, edges: &[Edge]) -> Range<usize> {
        self.edges.extend_from_slice(edges);
        self.edges.len() - edges.len()..self.edges.len()
    }
}
