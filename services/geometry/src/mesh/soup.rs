//! From loose triangles to a mesh that is ready to be cut.

use glam::{Vec2, Vec3, Vec4};

use super::{Material, Mesh, SharedMeshData, Triangle, Vertex, place_of, shells, weld};
use crate::lookup::Lookup;

/// About how many triangles a collision chunk should have.
const CHUNK_TRIANGLES: f64 = 384.0;

/// One corner of a loose triangle.
#[derive(Clone, Copy, Debug)]
pub struct Corner {
    /// Where it is.
    pub position: Vec3,
    /// Zero means the triangle's own normal.
    pub normal: Vec3,
    /// Its texture coordinates.
    pub uv: Vec2,
    /// Linear red, green, blue and alpha.
    pub color: Vec4,
    /// Its second texture coordinates.
    pub second_uv: Vec2,
}

impl Corner {
    /// A white one, with no normal.
    pub fn at(position: Vec3) -> Self {
        Self {
            position,
            normal: Vec3::ZERO,
            uv: Vec2::ZERO,
            color: Vec4::ONE,
            second_uv: Vec2::ZERO,
        }
    }
}

/// Welds triangles as they are added.
#[derive(Default)]
pub struct Soup {
    points: Vec<Vec3>,
    vertices: Vec<Vertex>,
    triangles: Vec<Triangle>,
    point_ids: Lookup<[u32; 3], u32>,
    vertex_ids: Lookup<[u32; 10], u32>,
}

impl Soup {
    /// Adds a triangle, unless two of its corners are in one place.
    pub fn triangle(&mut self, corners: [Corner; 3], material: u16) {
        let [a, b, c] = corners.map(|corner| corner.position.as_dvec3());
        if a == b || b == c || c == a {
            return;
        }
        // Rounded, so that the triangles of one flat face agree on it and share their vertices.
        let flat = || ((b - a).cross(c - a).normalize_or(glam::DVec3::Y) * 4096.0).round() / 4096.0;
        let corners = corners.map(|Corner { position, normal, uv, color, second_uv }| {
            let point =
                self.point_ids.get_or(place_of(position), || push(&mut self.points, position));
            let normal = if normal == Vec3::ZERO { flat().as_vec3() } else { normal } + Vec3::ZERO;
            let color = color.to_array().map(|channel| (channel * 65535.0).round() as u16);
            let vertex = Vertex { point, normal, uv, color, second_uv };
            self.vertex_ids.get_or(bytemuck::cast(vertex), || push(&mut self.vertices, vertex))
        });
        self.triangles.push(Triangle { corners, material, flags: 0 });
    }

    /// Adds a convex polygon.
    pub fn polygon(&mut self, corners: &[Corner], material: u16) {
        for pair in corners.windows(2).skip(1) {
            self.triangle([corners[0], pair[0], pair[1]], material);
        }
    }

    /// Welds the triangles, and sorts them into solids and sheets.
    pub fn finish(self, materials: Vec<Material>) -> Mesh {
        let mut loose = self.into_loose(materials);
        let mends = weld::mends(&loose);
        if !mends.is_empty() {
            let corner = |vertex: u32| {
                let Vertex { point, normal, uv, color, second_uv } =
                    loose.vertices[vertex as usize];
                let position = *mends.get(&point).unwrap_or(&loose.points[point as usize]);
                Corner {
                    position,
                    normal,
                    uv,
                    color: Vec4::from(color.map(f32::from)) / 65535.0,
                    second_uv,
                }
            };
            let mut mended = Self::default();
            loose.triangles.iter().for_each(|t| mended.triangle(t.corners.map(corner), t.material));
            loose = mended.into_loose(loose.shared.materials);
        }
        loose.shared.chunk_size = chunk_size(&loose);
        shells::sort_into_shells(&loose)
    }

    fn into_loose(self, materials: Vec<Material>) -> Mesh {
        let reach = self.points.iter().fold(Vec3::ZERO, |reach, point| reach.max(point.abs()));
        let shared = SharedMeshData { materials, reach, chunk_size: 0.0 };
        Mesh::new(self.points, self.vertices, self.triangles, Vec::new(), shared)
    }
}

fn push<T>(items: &mut Vec<T>, item: T) -> u32 {
    items.push(item);
    items.len() as u32 - 1
}

/// The side of a square that the usual triangle would tile a chunk's worth of. It is 0, for one
/// chunk, in a small mesh.
fn chunk_size(mesh: &Mesh) -> f32 {
    if mesh.triangles.len() as f64 <= 2.0 * CHUNK_TRIANGLES {
        return 0.0;
    }
    let mut areas: Vec<_> =
        mesh.triangles.iter().map(|t| mesh.area_vector(t).length() / 2.0).collect();
    let rank = areas.len() * 3 / 4;
    let usual = *areas.select_nth_unstable_by(rank, f64::total_cmp).1;
    // A surface that crosses a cell at a slant leaves about half a square's worth in it.
    ((usual * CHUNK_TRIANGLES * 2.0).sqrt() as f32).max(mesh.bounds().size().max_element() / 64.0)
}
