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
    vertices: Renumbering,
    triangles: Vec<Triangle>,
    shells: Vec<Shell>,
}

/// Numbers things in the order in which they are first met.
struct Renumbering {
    new: Vec<u32>,
    /// By new number, with room for one more than there can be.
    old: Vec<u32>,
    count: u32,
}

impl Renumbering {
    fn of(things: usize) -> Self {
        Self { new: vec![UNUSED; things], old: vec![0; things + 1], count: 0 }
    }

    /// Whether one has been met cannot be predicted, so this has no branch on that.
    #[inline]
    fn number(&mut self, old: u32) -> u32 {
        let new = self.new[old as usize].min(self.count);
        (self.new[old as usize], self.old[self.count as usize]) = (new, old);
        self.count += u32::from(new == self.count);
        new
    }

    fn met(&self) -> impl Iterator<Item = usize> {
        self.old[..self.count as usize].iter().map(|&old| old as usize)
    }
}

impl<'a> Subset<'a> {
    pub(crate) fn new(
        source: &'a Mesh,
        extra_points: &'a [Vec3],
        extra_vertices: &'a [Vertex],
    ) -> Self {
        let vertices = Renumbering::of(source.vertices.len() + extra_vertices.len());
        Self {
            source,
            extra_points,
            extra_vertices,
            vertices,
            triangles: Vec::new(),
            shells: Vec::new(),
        }
    }

    /// Makes room for so many triangles.
    pub(crate) fn reserve(&mut self, triangles: usize) {
        self.triangles.reserve(triangles);
    }

    pub(crate) fn extend(&mut self, triangles: &[Triangle]) {
        self.triangles.extend(triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.corners;
            let corners =
                [self.vertices.number(a), self.vertices.number(b), self.vertices.number(c)];
            Triangle { corners, ..*triangle }
        }));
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
        let Self { source, extra_points, extra_vertices, vertices, triangles, shells } = self;
        let mut points = Renumbering::of(source.points.len() + extra_points.len());
        let vertices = Vec::from_iter(vertices.met().map(|index| {
            let vertex = chained(&source.vertices, extra_vertices, index);
            Vertex { point: points.number(vertex.point), ..vertex }
        }));
        let points =
            points.met().map(|index| chained(&source.points, extra_points, index)).collect();
        Mesh::new(points, vertices, triangles, shells, source.shared.clone())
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
