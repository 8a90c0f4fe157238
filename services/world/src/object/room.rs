//! Whether a world can afford more copies.
//!
//! A photo of a photo doubles everything, and copies that coincide make pairs by the square. So what
//! they would cost is added up from the tables before any is made. A level's own objects are its
//! designer's affair, and count only towards its `object_limit`.

use std::collections::BTreeSet;

use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use tintype_kernel::{BlobId, Blobs, Context, Row, RowId, State};

use super::{Body, Copies, Light, Object, Stage, components};
use crate::mesh::Mesh;
use crate::{Extension, Game};

/// Each is a pass of the renderer's, with shadows of its own.
const MAX_LIGHTS: usize = 512;
const MAX_BODIES: usize = 2_000;
/// Of those that have components, and so may take a service's time in every tick.
const MAX_WORKING: usize = 1_000;
const MAX_TRIANGLES: usize = 20_000_000;

/// How many pairs of boxes may overlap, and how many more for each copy, which has its neighbours.
const MAX_PAIRS: usize = 250_000;
const NEIGHBOURS: usize = 8;
/// A pair with a body in it has contacts to solve in every tick, and counts as so many.
const MOVING_PAIR: usize = 25;
/// Any body may yet fall on the deepest stack of fixed copies. Each pair that it would make counts as so many.
const POSSIBLE_PAIR: usize = 5;
/// A large mesh collides as chunks, which overlap their neighbours' too, and makes a pair for so many triangles.
const TRIANGLES_A_PAIR: usize = 64;

/// Allows only so many copies that have some component, or else as many as the level has of its own. It is for
/// those that each need the world drawn again.
#[derive(Clone)]
pub struct Quota {
    table: &'static str,
    most: usize,
}

impl Extension for Quota {}

impl Quota {
    /// For one type of row.
    pub fn of<R: Row>(most: usize) -> Self {
        Self { table: R::TABLE, most }
    }

    fn allows(&self, costs: &[Cost], state: &State, blobs: &Blobs) -> bool {
        let has = |packed: Option<BlobId>| {
            packed.is_some_and(|packed| components::has(packed, self.table, blobs))
        };
        let count = costs.iter().filter(|cost| has(cost.components)).count();
        let own = state.rows::<Object>().cells().map(|(_, cells)| cells);
        let own = own.filter(|cells| {
            !Copies::is_copy(&Object::name.read(cells)) && has(Object::luggage.read(cells))
        });
        count <= self.most || count <= own.count()
    }
}

/// A change to a world that adds copies.
#[derive(Default)]
pub struct Addition<'a> {
    /// The copies, where they would be.
    pub copies: &'a [Object],
    /// How many lights they bring.
    pub lights: usize,
    /// What cuts leave of the objects that go, as far as that is copies. They keep their lights.
    pub pieces: Vec<Object>,
    /// The objects that go.
    pub gone: BTreeSet<RowId>,
    /// How many more come that are no copies, as what a cut leaves of a level's own objects.
    pub others: usize,
}

impl<'a> Addition<'a> {
    /// One of copies alone.
    pub fn of(copies: &'a [Object]) -> Self {
        Self { copies, ..Self::default() }
    }

    /// Whether the world would stay within every limit.
    pub fn fits(&self, cx: &Context) -> bool {
        let (state, blobs) = (cx.state(), cx.blobs());
        let objects = state.rows::<Object>();
        let limit = state.rows().cell(RowId::ONLY, Stage::object_limit).unwrap_or_default();
        let added = self.copies.len() + self.pieces.len() + self.others;
        if objects.len() + added > limit as usize + self.gone.len() {
            return false;
        }
        let staying = objects.cells().filter(|(id, cells)| {
            Copies::is_copy(&Object::name.read(cells)) && !self.gone.contains(id)
        });
        let (mut costs, mut lights) = (Vec::new(), BTreeSet::new());
        for copy in
            staying.map(|(_, cells)| Object::from_cells(cells)).chain(self.pieces.iter().cloned())
        {
            lights.extend(Some(copy.light).filter(|&light| light != Light::OF_LEVEL));
            costs.push(Cost::of(&copy, blobs));
        }
        costs.extend(self.copies.iter().map(|copy| Cost::of(copy, blobs)));
        let bodies = costs.iter().filter(|cost| cost.moves).count();
        lights.len() + self.lights <= MAX_LIGHTS
            && bodies <= MAX_BODIES
            && costs.iter().filter(|cost| cost.components.is_some() && !cost.moves).count()
                <= MAX_WORKING
            && Game::of(cx).all::<Quota>().iter().all(|quota| quota.allows(&costs, state, blobs))
            && costs.iter().map(|cost| cost.triangles).sum::<usize>() <= MAX_TRIANGLES
            && pairs_fit(&costs, bodies)
    }
}

struct Cost {
    bounds: Aabb,
    moves: bool,
    components: Option<BlobId>,
    triangles: usize,
}

impl Cost {
    fn of(copy: &Object, blobs: &Blobs) -> Self {
        let bounds = copy.bounds();
        Self {
            bounds: Aabb::new(bounds.min, bounds.max),
            moves: copy.body == Body::Dynamic,
            components: copy.luggage,
            triangles: blobs.get::<Mesh>(copy.mesh).map_or(0, |mesh| mesh.triangle_count()),
        }
    }

    fn with(&self, other: &Self) -> usize {
        let chunks = 1 + self.triangles.min(other.triangles) / TRIANGLES_A_PAIR;
        if self.moves || other.moves { MOVING_PAIR } else { chunks }
    }
}

/// It stops counting at the limit, so that it takes no longer than the pairs that are allowed.
fn pairs_fit(costs: &[Cost], bodies: usize) -> bool {
    let tree =
        Bvh::from_iter(BvhBuildStrategy::Binned, costs.iter().map(|cost| cost.bounds).enumerate());
    let (limit, mut pairs, mut deepest) = (MAX_PAIRS + NEIGHBOURS * costs.len(), 0, 0);
    costs.iter().enumerate().all(|(index, cost)| {
        let mut depth = 0;
        for other in tree
            .intersect_aabb(&cost.bounds)
            .map(|other| other as usize)
            .filter(|&other| other < index)
        {
            let other = &costs[other];
            pairs += cost.with(other);
            depth += usize::from(
                !other.moves && other.bounds.contains_local_point(cost.bounds.center()),
            );
        }
        deepest = depth.max(deepest);
        pairs + POSSIBLE_PAIR * bodies * deepest <= limit
    })
}
