//! What a level has that a way through it did without.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tintype_kernel::{State, Text};
use tintype_services::game::FIRST_PLAYER;
use tintype_services::level::Outline;
use tintype_services::photo::{Camera, Hands, Photo};
use tintype_services::player::Player;
use tintype_services::registrar::{Body, Copies, Object};
use tintype_services::script::Step;

use crate::solution::Rehearsal;

/// The things of a level that a way could need, by name, each with its kind.
pub(super) struct Inventory(BTreeMap<Text, String>);

#[derive(Clone, PartialEq, Serialize)]
pub(crate) struct Needs {
    pub takes: usize,
    pub placements: usize,
    /// Whether a photo is turned before it is placed.
    pub turns_a_photo: bool,
    pub unneeded: Vec<Thing>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct Thing {
    pub kind: String,
    pub name: Text,
}

impl Inventory {
    pub(super) fn of(outline: &Outline, start: &State) -> Self {
        let does_something = |object: &Object| {
            (object.luggage.is_some() || object.prompt.is_some())
                && !object.has_tag(Object::LAMP)
                && !object.has_tag(Object::EXIT)
        };
        let objects = start.rows::<Object>().iter().filter(|(_, object)| does_something(object));
        let held = start.rows::<Camera>().iter().filter(|(_, camera)| camera.holder.is_some());
        let names = BTreeSet::from_iter(
            objects.map(|(_, object)| object.name).chain(held.map(|(_, camera)| camera.name)),
        );
        let things = outline
            .entries
            .iter()
            .flat_map(|entry| entry.names.iter().map(|name| (name.clone(), entry.kind.clone())));
        Self(things.filter(|(name, _)| names.contains(name)).collect())
    }

    /// A photo is needed if it is placed, and a camera if it takes one. Anything else is if it has an event,
    /// or if the player stands on it.
    pub(super) fn needs(&self, world: &mut Rehearsal, steps: &[Step]) -> Option<Needs> {
        world.restore(&world.start.clone())?;
        let (mut needed, mut turns_a_photo) = (BTreeSet::<Text>::new(), false);
        for step in steps {
            let (state, mut ticks) = (world.state(), 0u32);
            let hands = state.get::<Hands>(FIRST_PLAYER.into()).unwrap_or_default();
            if let (Step::Place, Some(photo)) =
                (step, hands.photo.and_then(|id| state.get::<Photo>(id)))
            {
                needed.insert(Copies::source_of(&photo.name).into());
                turns_a_photo |= photo.roll != 0.0;
            }
            needed.extend(
                hands
                    .camera
                    .filter(|_| *step == Step::Take)
                    .and_then(|id| state.rows().cell(id, Camera::name)),
            );
            world.play_watching(step, |state| {
                ticks += 1;
                needed.extend((ticks % 10 == 0).then(|| touched(state)).into_iter().flatten());
            })?;
            let is_gear = |name: &Text| self.0.get(name).is_some_and(|kind| kind == "photo");
            needed.extend(
                world.take_deeds().into_iter().map(|deed| deed.name).filter(|name| !is_gear(name)),
            );
        }
        let unneeded = self.0.iter().filter(|(name, _)| !needed.contains(*name));
        let mut unneeded = Vec::from_iter(
            unneeded.map(|(name, kind)| Thing { kind: kind.clone(), name: name.clone() }),
        );
        unneeded.sort();
        let count = |wanted| steps.iter().filter(|&step| *step == wanted).count();
        Some(Needs {
            takes: count(Step::Take),
            placements: count(Step::Place),
            turns_a_photo,
            unneeded,
        })
    }
}

/// The mechanics' things that the player's feet are on.
fn touched(state: &State) -> Vec<Text> {
    let feet = state.get::<Player>(FIRST_PLAYER.into()).unwrap_or_default().position;
    let parts =
        state.rows::<Object>().cells().filter(|(_, cells)| Object::luggage.read(cells).is_some());
    let is_under = |part: &Object| {
        part.solidity() != Body::None
            && part.own_bounds().distance(part.pose().untransform(feet)) < 0.1
    };
    parts
        .filter_map(|(id, _)| state.get(id).filter(is_under))
        .map(|part| Copies::source_of(&part.name).into())
        .collect()
}
