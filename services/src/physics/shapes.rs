//! The shapes that an object collides as.
//!
//! Building a triangle mesh's tree costs far more than cutting it. So a large mesh collides as
//! chunks on a grid, each known by a hash of its triangles, and only new chunks are built.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use glam::{IVec3, Vec3};
use rapier3d::parry::transformation::try_convex_hull;
use rapier3d::prelude::{Pose, Shape, SharedShape, TriMeshFlags};
use tintype_kernel::{BlobError, Blobs};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::geometry::hulls;
use crate::lookup::Lookup;
use crate::mesh::{Mesh, Primitive};
use crate::registrar::{Body, Object};

/// A hull that is thinner than this is left out: contacts with it would be noise.
const THINNEST_HULL: f32 = 1e-3;

/// One of an object's colliders.
pub(super) struct Part {
    /// Equal for equal shapes.
    pub key: u64,
    pub shape: SharedShape,
    /// Whether it bounds a solid, so that a point behind its triangles is buried.
    pub solid: bool,
}

/// Builds shapes, and finds those again that a world or a resume point still holds.
#[derive(Default)]
pub(super) struct Shapes {
    built: BTreeMap<u64, Weak<dyn Shape>>,
    /// The size of `built` at which dead entries are next swept out.
    sweep_at: usize,
}

/// The triangles of one cell of the grid.
#[derive(Default)]
struct Chunk {
    solid: bool,
    /// Indices into the mesh's points.
    triangles: Vec<[u32; 3]>,
}

impl Shapes {
    pub(super) fn of(&mut self, object: &Object, blobs: &Blobs) -> Result<Vec<Part>, BlobError> {
        if object.body == Body::None {
            return Ok(Vec::new());
        }
        let (id, scale) = (object.hulls.unwrap_or(object.mesh), object.scale);
        let mesh = blobs.get::<Mesh>(id)?;
        let key = xxh3_64_with_seed(&id.0, xxh3_64(bytemuck::bytes_of(&scale)));
        let shape = match mesh.primitive() {
            Some(Primitive::Cube) => {
                Some(SharedShape::cuboid(scale.x / 2.0, scale.y / 2.0, scale.z / 2.0))
            }
            Some(Primitive::Sphere) if scale == Vec3::splat(scale.x) => {
                Some(SharedShape::ball(scale.x))
            }
            _ if object.body == Body::Dynamic => self.cached(key, || convex_solids(&mesh, scale)),
            _ => return Ok(self.chunks(&mesh, scale)),
        };
        Ok(Vec::from_iter(shape.map(|shape| Part { key, shape, solid: true })))
    }

    fn chunks(&mut self, mesh: &Mesh, scale: Vec3) -> Vec<Part> {
        let per_unit =
            if mesh.heritage.chunk_size > 0.0 { 1.0 / mesh.heritage.chunk_size } else { 0.0 };
        let mut chunks: Vec<Chunk> = Vec::new();
        let mut cells = Lookup::default();
        for shell in &mesh.shells {
            let solid = shell.filling.is_some();
            for triangle in mesh.triangles[shell.triangles.clone()].iter().filter(|t| !t.is_lid()) {
                let points = mesh.point_ids(triangle);
                let cell: IVec3 = (mesh.points[points[0] as usize] * per_unit).floor().as_ivec3();
                let index = cells.get_or((cell, solid), || chunks.len());
                if index == chunks.len() {
                    chunks.push(Chunk { solid, triangles: Vec::new() });
                }
                chunks[index].triangles.push(points);
            }
        }

        // Smoothing over inner edges triples the cost, and matters on the large faces of coarse
        // meshes, where a sliding body would trip on them.
        let coarse = per_unit == 0.0;
        let flags =
            if coarse { TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED } else { TriMeshFlags::empty() };
        let mut parts = Vec::new();
        for Chunk { solid, triangles } in chunks {
            let corners = Vec::from_iter(
                triangles.as_flattened().iter().map(|&i| mesh.points[i as usize] * scale),
            );
            let key = xxh3_64_with_seed(
                bytemuck::cast_slice(&corners),
                u64::from(coarse) << 1 | u64::from(solid),
            );
            let build = || {
                let indices =
                    (0..corners.len() as u32).step_by(3).map(|i| [i, i + 1, i + 2]).collect();
                SharedShape::trimesh_with_flags(corners, indices, flags).ok()
            };
            parts.extend(self.cached(key, build).map(|shape| Part { key, shape, solid }));
        }
        parts
    }

    fn cached(
        &mut self,
        key: u64,
        build: impl FnOnce() -> Option<SharedShape>,
    ) -> Option<SharedShape> {
        if let Some(shape) = self.built.get(&key).and_then(Weak::upgrade) {
            return Some(SharedShape(shape));
        }
        if self.built.len() >= self.sweep_at {
            self.built.retain(|_, shape| shape.strong_count() > 0);
            self.sweep_at = 2 * self.built.len() + 64;
        }
        build().inspect(|shape| drop(self.built.insert(key, Arc::downgrade(&shape.0))))
    }
}

/// Each shell's convex hull. If all are too thin, one padded hull stands in for them.
fn convex_solids(mesh: &Mesh, scale: Vec3) -> Option<SharedShape> {
    let scaled = |mesh: &Mesh| Vec::from_iter(mesh.points().iter().map(|&point| point * scale));
    let thick = |hull: &Mesh| {
        let size = hull.bounds().size() * scale;
        let largest_side = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
        hull.volume() as f32 * scale.element_product() > largest_side * THINNEST_HULL / 4.0
    };
    let convex = |points: &[Vec3]| {
        let (points, triangles) = try_convex_hull(points).ok()?;
        SharedShape::convex_mesh(points, &triangles)
    };
    let mut solids =
        Vec::from_iter(mesh.each_shell().filter(thick).filter_map(|hull| convex(&scaled(&hull))));
    match solids.len() {
        0 => convex(hulls::around(&scaled(mesh)).points()),
        1 => solids.pop(),
        _ => Some(SharedShape::compound(solids.into_iter().map(|s| (Pose::IDENTITY, s)).collect())),
    }
}
