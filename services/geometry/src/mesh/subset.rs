//! A new mesh made of some of another's triangles, and of new ones.

use glam::Vec3;

use super::{Filling, Mesh, Shell, Triangle, Vertex};

const UNUSED: u32 = u32::MAX;

/// Collects triangles, and copies only the vertices and points that they use.
///
/// Indices run through the source's arrays and on into the extra ones.
pub(crate) struct Subset<'a> {
    source: &'a Mesh,
    extra_points: &'a [Vec3],
    extra_vertices: &'a [Vertex],
    point_ids: Vec<u32>,
    vertex_ids: Vec<u32>,
    points: Vec<Vec3>,
    vertices: Vec<Vertex>,
    triangles: Vec<Triangle>,
    shells: Vec<Shell>,
}

impl<'a> Subset<'a> {
    pub(crate) fn new(
        source: &'a Mesh,
        extra_points: &'a [Vec3],
        extra_vertices: &'a [Vertex],
    ) -> Self {
        Self {
            source,
            extra_points,
            extra_vertices,
            point_ids: vec![UNUSED; source.points.len() + extra_points.len()],
            vertex_ids: vec![UNUSED; source.vertices.len() + extra_vertices.len()],
            points: Vec::new(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            shells: Vec::new(),
        }
    }

    pub(crate) fn extend(&mut self, triangles: &[Triangle]) {
        self.triangles.reserve(triangles.len());
        for triangle in triangles {
            let corners = triangle.corners.map(|vertex| match self.vertex_ids[vertex as usize] {
                UNUSED => self.adopt(vertex as usize),
                id => id,
            });
            self.triangles.push(Triangle { corners, ..*triangle });
        }
    }

    /// Makes a shell of the triangles since the last one, if there are any.
    pub(crate) fn end_shell(&mut self, filling: Option<Filling>) {
        let triangles =
            self.shells.last().map_or(0, |last| last.triangles.end)..self.triangles.len();
        if !triangles.is_empty() {
            self.shells.push(Shell { triangles, filling });
        }
    }

    pub(crate) fn finish(self) -> Mesh {
        let Self { source, points, vertices, triangles, shells, .. } = self;
        Mesh::new(points, vertices, triangles, shells, source.shared.clone())
    }

    fn adopt(&mut self, index: usize) -> u32 {
        let vertex = chained(&self.source.vertices, self.extra_vertices, index);
        let point = &mut self.point_ids[vertex.point as usize];
        if *point == UNUSED {
            *point = self.points.len() as u32;
            self.points.push(chained(
                &self.source.points,
                self.extra_points,
                vertex.point as usize,
            ));
        }
        self.vertex_ids[index] = self.vertices.len() as u32;
        self.vertices.push(Vertex { point: *point, ..vertex });
        self.vertex_ids[index]
    }
}

/// An item of two slices laid end to end.
pub(crate) fn chained<T: Copy>(first: &[T], second: &[T], index: usize) -> T {
    first.get(index).copied().unwrap_or_else(|| second[index - first.len()])
}

impl Mesh {
    /// Each shell as a mesh of its own.
    pub fn each_shell(&self) -> impl Iterator<Item = Self> {
        self.shells.iter().map(|shell| {
            let mut alone = Subset::new(self, &[], &[]);
            alone.extend(&self.triangles[shell.triangles.clone()]);
            alone.end_shell(shell.filling);
            alone.finish()
        })
    }

    /// Pieces of `whole` in one mesh, sharing no points.
    pub(crate) fn joined(pieces: &[Self], whole: &Self) -> Self {
        let (mut points, mut vertices, mut triangles, mut shells) =
            (vec![], vec![], vec![], vec![]);
        for piece in pieces {
            let (first_point, first_vertex) = (points.len() as u32, vertices.len() as u32);
            for mut shell in piece.shells.iter().cloned() {
                shell.triangles =
                    shell.triangles.start + triangles.len()..shell.triangles.end + triangles.len();
                shells.push(shell);
            }
            points.extend(&piece.points);
            vertices.extend(
                piece.vertices.iter().map(|&v| Vertex { point: v.point + first_point, ..v }),
            );
            triangles.extend(
                piece
                    .triangles
                    .iter()
                    .map(|&t| Triangle { corners: t.corners.map(|v| v + first_vertex), ..t }),
            );
        }
        Self::new(points, vertices, triangles, shells, whole.shared.clone())
    }
}
