//! Lanterns: what has a lantern's tag is there only in its light.
//!
//! Owns `lanterns`. Sends [`Alter`] to flatten what is in the dark and bring back what is lit.
//! A photo's copies are no longer hidden, wherever they are placed.

use std::collections::BTreeMap;

use glam::Vec3;
use serde::{Deserialize, Serialize};
use tintype_kernel::{
    Context, Declaration, Handled, Notice, Phase, RowId, Service, State, Text, row,
};

use crate::registrar::{self, Alter, Alteration, Object};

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

crate::packed::layout!(Lantern, up to radius);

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
    for (id, Lantern { reveals, radius, .. }) in state.rows::<Lantern>().iter() {
        let halo = state.get::<Object>(id).filter(Object::is_active).map(|lantern| Halo {
            lantern: id,
            middle: lantern.position,
            radius,
        });
        for (id, object) in
            registrar::tagged(state, &reveals).filter(|(_, object)| object.original.is_none())
        {
            let depth = halo.map_or(0.0, |halo| {
                radius - object.own_bounds().distance(object.pose().untransform(halo.middle))
            });
            let best = best.entry(id).or_default();
            if depth > best.0 {
                *best = (depth, halo);
            }
        }
    }
    best.into_iter().map(|(id, (_, halo))| (id, halo)).collect()
}

#[derive(Default)]
pub(crate) struct Lanterns;

impl Service for Lanterns {
    const NAME: &'static str = "lantern";

    fn declare(service: &mut Declaration<Self>) {
        service
            .owns::<Lantern>()
            .watch(Object::luggage.only(), Self::objects_changed)
            .on_phase(Phase::Act, Self::shine)
            .only_while::<Lantern>();
    }
}

impl Lanterns {
    fn objects_changed(&mut self, notice: &Notice<Object>, cx: &mut Context) -> Handled {
        for change in notice.iter() {
            match change
                .new
                .map(|object| {
                    Ok::<_, tintype_kernel::BlobError>((
                        object.unpack::<Lantern>(cx.blobs())?,
                        object.name,
                    ))
                })
                .transpose()?
            {
                Some((Some(lantern), name)) => {
                    cx.put(change.id, &Lantern { name, ..lantern });
                    self.shine(cx)?;
                }
                Some((None, _)) => cx.remove::<Lantern>(change.id),
                // What it showed goes dark before it is forgotten.
                None if cx.state().rows::<Lantern>().contains(change.id) => {
                    self.shine(cx)?;
                    cx.remove::<Lantern>(change.id);
                }
                None => {}
            }
        }
        Ok(())
    }

    fn shine(&mut self, cx: &mut Context) -> Handled {
        let halos = halos(cx.state());
        for flat in [false, true] {
            let changes = |(id, halo): &(&RowId, &Option<Halo>)| {
                halo.is_none() == flat && cx.state().rows().cell(**id, Object::flat) != Some(flat)
            };
            let ids = Vec::from_iter(halos.iter().filter(changes).map(|(&id, _)| id));
            if !ids.is_empty() {
                cx.send(Alter {
                    ids,
                    alteration: Alteration::new(move |object| object.flat = flat),
                });
            }
        }
        Ok(())
    }
}
