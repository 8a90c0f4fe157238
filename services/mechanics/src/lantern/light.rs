//! A lantern's row, and what its light reaches.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{RowId, State, Text, row};

use tintype_world::registrar::{self, Object};

row! {
    /// A light that shows hidden things. The row's id is its object's.
    #[derive(Default, Serialize, Deserialize)]
    #[serde(default, remote = "Self")]
    #[non_exhaustive]
    pub struct Lantern in "lanterns" {
        /// The object's name.
        pub name: Text,
        /// The tag of what it shows.
        pub reveals: Text,
        /// How far its light reaches.
        pub radius: f32,
    }
}

tintype_kernel::layout!(Lantern, up to radius);

/// The light that reaches furthest into a hidden object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Halo {
    /// The lantern's object.
    pub lantern: RowId,
    /// Its middle.
    pub middle: Vec3,
    /// How far it reaches.
    pub radius: f32,
}

/// Every hidden object, with the light that it is in, if any.
pub fn halos(state: &State) -> BTreeMap<RowId, Option<Halo>> {
    let mut best = BTreeMap::<RowId, (f32, Option<Halo>)>::new();
    let mut hidden = BTreeMap::new();
    for (id, Lantern { reveals, radius, .. }) in state.rows::<Lantern>().iter() {
        let halo = state.get::<Object>(id).filter(Object::is_active).map(|lantern| Halo {
            lantern: id,
            middle: lantern.position,
            radius,
        });
        let hidden = hidden.entry(reveals).or_insert_with_key(|tag| {
            let originals =
                registrar::tagged(state, tag).filter(|(_, object)| object.original.is_none());
            Vec::from_iter(originals.map(|(id, object)| (id, object.pose(), object.own_bounds())))
        });
        for &(id, pose, bounds) in &*hidden {
            let depth =
                halo.map_or(0.0, |halo| radius - bounds.distance(pose.untransform(halo.middle)));
            let best = best.entry(id).or_default();
            if depth > best.0 {
                *best = (depth, halo);
            }
        }
    }
    best.into_iter().map(|(id, (_, halo))| (id, halo)).collect()
}
