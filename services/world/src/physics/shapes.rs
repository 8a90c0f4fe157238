//! The shapes that an object collides as.
//!
//! Building a triangle mesh's tree costs far more than cutting it. So a large mesh collides as
//! chunks on a grid, each known by a hash of its triangles, and a cut replaces only those that it
//! touched.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use glam::{IVec3, Vec3};

use rapier3d::prelude::{Pose, Shape, SharedShape, TriMeshFlags};
use tintype_kernel::{BlobError, Blobs};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::chunk::Chunk;
use super::hull::Hull;
use crate::Bounds;
use crate::geometry::hulls;
use crate::mesh::{Mesh, Primitive};
use crate::registrar::{Body, Object};
use tintype_geometry::Lookup;

/// A hull that is thinner than this is left out: contacts with it would be noise.
const THINNEST_HULL: f32 = 1e-3;

/// One of an object's colliders.
#[derive(Clone)]
pub(super) struct Part<S = SharedShape> {
    /// Equal for equal shapes.
    pub key: u64,
    pub shape: S,
    /// Whether it bounds a solid, so that a point behind its triangles is buried.
    pub solid: bool,
}

/// Builds shapes, and finds those again that a world or a resume point still holds.
#[derive(Default)]
pub(super) struct Shapes {
    /// By a hash of the mesh, the scale and the kind of body.
    built: BTreeMap<u64, Vec<Part<Weak<dyn Shape>>>>,
    /// The size of `built` at which dead entries are next swept out.
    sweep_at: usize,
}

impl Shapes {
    pub(super) fn of(&mut self, object: &Object, blobs: &Blobs) -> Result<Vec<Part>, BlobError> {
        if object.solidity() == Body::None {
            return Ok(Vec::new());
        }
        let (id, scale, moves) =
            (object.hulls.unwrap_or(object.mesh), object.scale, object.body == Body::Dynamic);
        let mesh = blobs.get::<Mesh>(id)?;
        let key = xxh3_64_with_seed(&id.0, xxh3_64(bytemuck::bytes_of(&scale)) ^ u64::from(moves));
        let single =
            |shape| Vec::from_iter(Option::map(shape, |shape| Part { key, shape, solid: true }));
        Ok(match mesh.primitive() {
            Some(Primitive::Cube) => {
                single(Some(SharedShape::cuboid(scale.x / 2.0, scale.y / 2.0, scale.z / 2.0)))
            }
            Some(Primitive::Sphere) if scale == Vec3::splat(scale.x) => {
                single(Some(SharedShape::ball(scale.x)))
            }
            _ if moves => self.cached(key, || single(convex_solids(&mesh, scale))),
            _ if let Some(grid) = mesh.chunk_grid() => {
                self.cached(key, || chunks(&mesh, grid, scale))
            }
            _ => self.cached(key, || unchunked(key, &mesh, scale)),
        })
    }

    fn cached(&mut self, key: u64, build: impl FnOnce() -> Vec<Part>) -> Vec<Part> {
        let revive = |part: &Part<Weak<dyn Shape>>| {
            Some(Part {
                key: part.key,
                shape: SharedShape(part.shape.upgrade()?),
                solid: part.solid,
            })
        };
        if let Some(parts) =
            self.built.get(&key).and_then(|parts| parts.iter().map(revive).collect())
        {
            return parts;
        }
        if self.built.len() >= self.sweep_at {
            self.built.retain(|_, parts| {
                !parts.is_empty() && parts.iter().all(|part| part.shape.strong_count() > 0)
            });
            self.sweep_at = 2 * self.built.len() + 64;
        }
        let parts = build();
        let weak = |part: &Part| Part {
            key: part.key,
            shape: Arc::downgrade(&part.shape.0),
            solid: part.solid,
        };
        self.built.insert(key, parts.iter().map(weak).collect());
        parts
    }
}

/// A small mesh. Its faces are large, so a sliding body would trip on their inner edges unless
/// those are smoothed over, which triples the cost.
fn unchunked(key: u64, mesh: &Arc<Mesh>, scale: Vec3) -> Vec<Part> {
    let bounds = Bounds { min: mesh.bounds().min * scale, max: mesh.bounds().max * scale };
    let part = |solid| {
        let mesh = mesh.clone();
        let corners = move || {
            mesh.touchable(solid)
                .flat_map(|triangle| mesh.positions(triangle))
                .map(|point| point * scale)
                .collect()
        };
        let chunk = Chunk::new(bounds, TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED, corners);
        Part { key: key ^ u64::from(solid), shape: SharedShape::new(chunk), solid }
    };
    [true, false]
        .into_iter()
        .filter(|&solid| mesh.touchable(solid).next().is_some())
        .map(part)
        .collect()
}

fn chunks(mesh: &Mesh, (origin, side): (Vec3, f32), scale: Vec3) -> Vec<Part> {
    let per_unit = 1.0 / side;
    let mut parts = Vec::new();
    for solid in [true, false] {
        let (mut cells, mut chunks) = (Lookup::default(), Vec::<Vec<[Vec3; 3]>>::new());
        // Neighbours in the list are mostly neighbours in space.
        let mut last: Option<(IVec3, usize)> = None;
        for corners in mesh.touchable(solid).map(|triangle| mesh.positions(triangle)) {
            let cell = ((corners[0] - origin) * per_unit).as_ivec3();
            let index = match last {
                Some((same, index)) if same == cell => index,
                _ => cells.get_or(cell, || {
                    chunks.push(Vec::with_capacity(256));
                    chunks.len() - 1
                }),
            };
            last = Some((cell, index));
            chunks[index].push(corners.map(|point| point * scale));
        }
        parts.extend(mesh.effort().map(chunks, |triangles| {
            let corners = triangles.into_flattened();
            let key = xxh3_64_with_seed(bytemuck::cast_slice(&corners), u64::from(solid));
            let chunk =
                Chunk::new(Bounds::around(corners.iter().copied()), TriMeshFlags::empty(), || {
                    corners
                });
            Part { key, shape: SharedShape::new(chunk), solid }
        }));
    }
    parts
}

/// Each shell's convex hull. If all are too thin, one padded hull stands in for them.
fn convex_solids(mesh: &Mesh, scale: Vec3) -> Option<SharedShape> {
    let scaled = |mesh: &Mesh| Vec::from_iter(mesh.points().iter().map(|&point| point * scale));
    let thick = |hull: &Mesh| {
        let size = hull.bounds().size() * scale;
        let largest_side = (size.x * size.y).max(size.y * size.z).max(size.z * size.x);
        hull.volume() as f32 * scale.element_product() > largest_side * THINNEST_HULL / 4.0
    };
    let convex = |points: &[Vec3]| Hull::around(points).map(SharedShape::new);
    let mut solids =
        Vec::from_iter(mesh.each_shell().filter(thick).filter_map(|hull| convex(&scaled(&hull))));
    match solids.len() {
        0 => convex(hulls::around(&scaled(mesh)).points()),
        1 => solids.pop(),
        _ => Some(SharedShape::compound(solids.into_iter().map(|s| (Pose::IDENTITY, s)).collect())),
    }
}
