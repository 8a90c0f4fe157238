//! Volume, area, and whether a mesh is watertight.

use serde::Serialize;

use super::{Mesh, Triangle, sides};

/// A mesh's figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measures {
    /// How many triangles can be seen.
    pub triangles: usize,
    /// The sum of its solids' volumes.
    pub volume: f64,
    /// The area that can be seen.
    pub area: f64,
    /// How much of that area is caps.
    pub cap_area: f64,
    /// Whether every edge has just one triangle on each side.
    pub closed: bool,
}

impl Mesh {
    /// The sum of its solids' volumes. Where two overlap, both count.
    pub fn volume(&self) -> f64 {
        let solids = self.shells.iter().filter(|shell| shell.filling.is_some());
        solids.map(|shell| self.volume_of(&self.triangles[shell.triangles.clone()])).sum::<f64>()
            + 0.0
    }

    /// All of its figures.
    pub fn measure(&self) -> Measures {
        let area = |sum: f64, triangle| sum + self.area_vector(triangle).length() / 2.0;
        let mut edges: Vec<_> = self.surface().flat_map(|t| sides(self.point_ids(t))).collect();
        edges.sort_unstable();
        let twinned = |&[a, b]: &[u32; 2]| edges.binary_search(&[b, a]).is_ok();
        Measures {
            triangles: self.surface().count(),
            volume: self.volume(),
            area: self.surface().fold(0.0, area),
            cap_area: self.surface().filter(|triangle| triangle.is_cap()).fold(0.0, area),
            closed: edges.is_sorted_by(|a, b| a < b) && edges.iter().all(twinned),
        }
    }

    /// The signed volume that some triangles enclose.
    pub(crate) fn volume_of(&self, triangles: &[Triangle]) -> f64 {
        // Measuring from a nearby point keeps the terms small.
        let Some(first) = triangles.first() else { return 0.0 };
        let apex = self.positions(first)[0].as_dvec3();
        let tetrahedron = |triangle| {
            let [a, b, c] = self.positions(triangle).map(|p| p.as_dvec3() - apex);
            a.dot(b.cross(c))
        };
        triangles.iter().map(tetrahedron).sum::<f64>() / 6.0
    }
}
