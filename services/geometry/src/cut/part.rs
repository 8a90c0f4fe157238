//! One side of a split, from its outlines to its mesh.

use std::ops::Range;

use super::clipper::Clipper;
use crate::mesh::chain::{self, Edge};
use crate::mesh::{Filling, Mesh, Subset, Triangle, triangulate};

pub(super) enum Patch {
    /// Some of the source's triangles.
    Whole(Range<usize>),
    /// What is left of one of its faces, by its place among the part's edges.
    Polygon { face: Range<usize>, edges: Range<usize> },
    /// The caps that complete a shell.
    End(Vec<Triangle>, Option<Filling>),
}

#[derive(Default)]
pub(super) struct Part {
    patches: Vec<Patch>,
    edges: Vec<Edge>,
    /// About how many it will have.
    triangles: usize,
}

impl Part {
    pub(super) fn add(&mut self, patch: Patch) {
        self.triangles += match &patch {
            Patch::Whole(range) | Patch::Polygon { edges: range, .. } => range.len(),
            Patch::End(caps, _) => caps.len(),
        };
        self.patches.push(patch);
    }

    pub(super) fn add_polygon(&mut self, face: &Range<usize>, edges: &[Edge]) {
        let start = self.edges.len();
        self.edges.extend_from_slice(edges);
        self.add(Patch::Polygon { face: face.clone(), edges: start..self.edges.len() });
    }

    pub(super) fn build(&self, clipper: &Clipper) -> Mesh {
        let Clipper { mesh, points, vertices, .. } = clipper;
        let mut part = Subset::new(mesh, points, vertices);
        part.reserve(self.triangles);
        let (mut polygon, mut filled) = (Vec::new(), Vec::new());
        for patch in &self.patches {
            match patch {
                Patch::Whole(run) => part.extend(&mesh.triangles[run.clone()]),
                Patch::Polygon { face, edges } => {
                    self.edges[edges.clone()].clone_into(&mut polygon);
                    chain::cancel(&mut polygon);
                    if !polygon.is_empty() {
                        let face = &mesh.triangles[face.clone()];
                        let normal = face.iter().map(|triangle| mesh.area_vector(triangle)).sum();
                        filled.clear();
                        triangulate(
                            &mut polygon,
                            normal,
                            |it| clipper.position(it),
                            face[0],
                            &mut filled,
                        );
                        part.extend(&filled);
                    }
                }
                Patch::End(caps, filling) => {
                    part.extend(caps);
                    part.end_shell(*filling);
                }
            }
        }
        part.finish()
    }
}
