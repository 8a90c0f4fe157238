//! Where a player could stand, as columns on a grid. It is only a guess: every way is walked in the real world.

use std::ops::Range;
use std::sync::Arc;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use tintype_kernel::{BlobId, Blobs};
use tintype_services::mesh::Mesh;
use tintype_services::registrar::Object;

pub(super) const CELL: f32 = 0.5;
/// Cells along a side. The grid has the player near its middle.
const SIDE: i32 = 224;
/// The grid moves by this many cells, so that what was worked out for it mostly still holds.
const STRIDE: f32 = 64.0;
/// Keeps the cells' sides off the round numbers that levels are built on.
const SHIFT: f32 = 0.13;
const MAX_CACHED: usize = 4000;

/// What is walked over, and the room that a player needs.
pub(super) const STEP: f32 = 0.45;
pub(super) const HEADROOM: f32 = 1.78;
/// The upward part of the normal of the steepest ground.
const STEEPEST_UP: f32 = 0.65;

/// A place that has ground under a cell's middle.
pub(super) type Spot = usize;

/// What one object has in each cell that it reaches into.
#[derive(Default)]
struct Raster {
    floors: Vec<(u32, f32)>,
    /// From and to what height.
    blocks: Vec<(u32, [f32; 2])>,
}

/// By mesh, the bits of its pose and scale, and the grid's corner.
#[derive(Default)]
pub(super) struct Rasters(FxHashMap<(BlobId, [u32; 10], IVec2), Arc<Raster>>);

/// Some values for each cell.
struct Columns<T> {
    starts: Vec<u32>,
    items: Vec<(u32, T)>,
}

impl<T: Copy + Default> Columns<T> {
    fn of<'a>(items: impl Iterator<Item = &'a (u32, T)> + Clone) -> Self
    where
        T: 'a,
    {
        let mut starts = vec![0u32; (SIDE * SIDE) as usize + 1];
        items.clone().for_each(|&(cell, _)| starts[cell as usize] += 1);
        (1..starts.len()).for_each(|cell| starts[cell] += starts[cell - 1]);
        let mut sorted = vec![Default::default(); starts[starts.len() - 1] as usize];
        for &item in items {
            starts[item.0 as usize] -= 1;
            sorted[starts[item.0 as usize] as usize] = item;
        }
        Self { starts, items: sorted }
    }

    fn range(&self, cell: IVec2) -> Range<usize> {
        index(cell).map_or(0..0, |at| {
            self.starts[at as usize] as usize..self.starts[at as usize + 1] as usize
        })
    }
}

fn index(cell: IVec2) -> Option<u32> {
    (cell.min_element() >= 0 && cell.max_element() < SIDE)
        .then_some((cell.y * SIDE + cell.x) as u32)
}

pub(super) struct Terrain {
    /// Where the middle of the first cell is.
    origin: Vec2,
    floors: Columns<f32>,
    blocks: Columns<[f32; 2]>,
}

impl Terrain {
    pub(super) fn around<'a>(
        place: Vec3,
        solids: impl Iterator<Item = &'a Object>,
        blobs: &Blobs,
        cache: &mut Rasters,
    ) -> Self {
        let corner = ((place.xz() / CELL / STRIDE).round() * STRIDE).as_ivec2() - SIDE / 2;
        let origin = corner.as_vec2() * CELL + SHIFT;
        if cache.0.len() > MAX_CACHED {
            cache.0.clear();
        }
        let raster = |object: &Object| {
            let (Vec3 { x, y, z }, [i, j, k, w], scale) =
                (object.position, object.rotation.to_array(), object.scale);
            let key = (
                object.mesh,
                [x, y, z, i, j, k, w, scale.x, scale.y, scale.z].map(f32::to_bits),
                corner,
            );
            let make = || {
                blobs
                    .get(object.mesh)
                    .map(|mesh| Raster::of(&mesh, object, origin))
                    .unwrap_or_default()
                    .into()
            };
            cache.0.entry(key).or_insert_with(make).clone()
        };
        let rasters = Vec::from_iter(solids.map(raster));
        Self {
            origin,
            floors: Columns::of(rasters.iter().flat_map(|raster| &raster.floors)),
            blocks: Columns::of(rasters.iter().flat_map(|raster| &raster.blocks)),
        }
    }

    pub(super) fn spot_count(&self) -> usize {
        self.floors.items.len()
    }

    pub(super) fn cell_at(&self, place: Vec2) -> IVec2 {
        ((place - self.origin) / CELL).round().as_ivec2()
    }

    pub(super) fn cell(&self, spot: Spot) -> IVec2 {
        let index = self.floors.items[spot].0 as i32;
        IVec2::new(index % SIDE, index / SIDE)
    }

    pub(super) fn height(&self, spot: Spot) -> f32 {
        self.floors.items[spot].1
    }

    pub(super) fn place(&self, spot: Spot) -> Vec3 {
        let Vec2 { x, y: z } = self.origin + self.cell(spot).as_vec2() * CELL;
        Vec3::new(x, self.height(spot), z)
    }

    /// Whether a cell has nothing between two heights.
    pub(super) fn is_clear(&self, cell: IVec2, low: f32, high: f32) -> bool {
        self.blocks.items[self.blocks.range(cell)]
            .iter()
            .all(|&(_, [from, to])| to <= low || from >= high)
    }

    /// The highest ground of a cell between two heights, if there is room to stand on it.
    pub(super) fn footing(&self, cell: IVec2, low: f32, high: f32) -> Option<Spot> {
        let spots =
            self.floors.range(cell).filter(|&spot| (low..=high).contains(&self.height(spot)));
        let top = spots.max_by(|&a, &b| self.height(a).total_cmp(&self.height(b)))?;
        self.is_clear(cell, self.height(top) + STEP, self.height(top) + HEADROOM).then_some(top)
    }

    /// Where a walk from a height goes on in a cell.
    pub(super) fn step_to(&self, cell: IVec2, height: f32) -> Option<Spot> {
        self.footing(cell, height - STEP, height + STEP)
    }
}

impl Raster {
    fn of(mesh: &Mesh, object: &Object, origin: Vec2) -> Self {
        let (mut raster, pose) = (Self::default(), object.pose());
        for triangle in mesh.surface() {
            let corners =
                mesh.positions(triangle).map(|point| pose.transform(point * object.scale));
            raster.add(corners.map(|corner| corner - Vec3::new(origin.x, 0.0, origin.y)));
        }
        raster.blocks.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1[0].total_cmp(&b.1[0])));
        raster.blocks.dedup_by(|(cell, [low, high]), (same, [_, top])| {
            let joins = cell == same && *low <= *top + 0.2;
            *top = if joins { top.max(*high) } else { *top };
            joins
        });
        raster
    }

    /// A floor is where a triangle is under a cell's middle, and a block wherever it reaches into the cell.
    fn add(&mut self, [a, b, c]: [Vec3; 3]) {
        let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));
        let [first, last] = [min, max].map(|corner| (corner.xz() / CELL).round().as_ivec2());
        let inward = if normal.y > 0.0 { -1.0 } else { 1.0 };
        let edges = [(a, b), (b, c), (c, a)]
            .map(|(from, to)| (from.xz(), (to - from).xz().perp() * inward));
        let slope = if normal.y.abs() > 0.01 { Some(-normal.xz() / normal.y) } else { None };
        for z in first.y.max(0)..=last.y.min(SIDE - 1) {
            for x in first.x.max(0)..=last.x.min(SIDE - 1) {
                let (cell, middle) = ((z * SIDE + x) as u32, IVec2::new(x, z).as_vec2() * CELL);
                let depths = edges.map(|(from, way)| {
                    ((middle - from).dot(way), way.abs().element_sum() * CELL / 2.0)
                });
                if depths.iter().any(|(depth, reach)| depth + reach < 0.0) {
                    continue;
                }
                let Some(slope) = slope else {
                    self.blocks.push((cell, [min.y, max.y]));
                    continue;
                };
                let (height, spread) =
                    (a.y + slope.dot(middle - a.xz()), slope.abs().element_sum() * CELL / 2.0);
                self.blocks.push((
                    cell,
                    [height - spread, height + spread].map(|y| y.max(min.y).min(max.y)),
                ));
                if normal.y >= STEEPEST_UP && depths.iter().all(|(depth, _)| *depth >= 0.0) {
                    self.floors.push((cell, height));
                }
            }
        }
    }
}
