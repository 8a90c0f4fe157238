//! What is recorded, with its types erased.

use std::any::type_name;
use std::sync::Arc;

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use serde::Serialize;

pub(crate) type Erased<'a> = &'a dyn erased_serde::Serialize;

#[derive(Clone)]
pub(crate) struct ChosenComponent {
    pub name: &'static str,
    pub type_name: &'static str,
    pub read: for<'a> fn(EntityRef<'a>) -> Option<Erased<'a>>,
    holders: fn(&mut World) -> Vec<Entity>,
    watch: fn(&mut App, Requirements),
}

#[derive(Clone)]
pub(crate) struct ChosenResource {
    pub name: &'static str,
    pub read: fn(&World) -> Option<Erased<'_>>,
}

type Requirements = Arc<[fn(EntityRef) -> bool]>;

/// An entity's place in an order of spawning that every peer shares, if it has one.
type PlaceOf = fn(&World, EntityRef) -> Option<u64>;

#[derive(Clone, Default)]
pub(crate) struct Choice {
    pub components: Vec<ChosenComponent>,
    pub keys: Vec<ChosenComponent>,
    pub resources: Vec<ChosenResource>,
    pub inputs: Option<ChosenResource>,
    /// In place of the plugin's own count.
    pub place_of: Option<PlaceOf>,
    requirements: Vec<fn(EntityRef) -> bool>,
}

/// The order in which entities came to be recorded.
#[derive(Resource, Default)]
struct Spawns {
    places: EntityHashMap<u64>,
    count: u64,
}

impl Choice {
    pub(crate) fn add_component<C: Component + Serialize>(&mut self) {
        if self.components.iter().all(|known| known.type_name != type_name::<C>()) {
            let name = name_among::<C>(self.components.iter().map(|known| known.name));
            self.components.push(ChosenComponent::of::<C>(name));
        }
    }

    pub(crate) fn add_key<K: Component + Serialize>(&mut self) {
        let name = name_among::<K>(self.keys.iter().map(|known| known.name));
        self.keys.push(ChosenComponent::of::<K>(name));
    }

    pub(crate) fn add_resource<R: Resource + Serialize>(&mut self) {
        let name = name_among::<R>(self.resources.iter().map(|known| known.name));
        self.resources.push(ChosenResource::of::<R>(name));
    }

    pub(crate) fn take_inputs_from<R: Resource + Serialize>(&mut self) {
        self.inputs = Some(ChosenResource::of::<R>(type_name::<R>()));
    }

    pub(crate) fn require<C: Component>(&mut self) {
        self.requirements.push(|entity| entity.contains::<C>());
    }

    pub(crate) fn watch_spawns(&self, app: &mut App) {
        app.init_resource::<Spawns>();
        for component in self.components.iter().filter(|_| self.place_of.is_none()) {
            (component.watch)(app, self.requirements[..].into());
        }
    }

    /// The entities that are recorded, in the order of their places. One that has a key may have no place.
    pub(crate) fn entities(&self, world: &mut World) -> Vec<(Option<u64>, Entity)> {
        let mut entities =
            Vec::from_iter(self.components.iter().flat_map(|it| (it.holders)(world)));
        entities.sort();
        entities.dedup();
        entities.retain(|&entity| self.requirements.iter().all(|has| has(world.entity(entity))));
        world.resource_scope(|world, mut spawns: Mut<Spawns>| {
            spawns.places.retain(|&entity, _| world.get_entity(entity).is_ok());
            let mut placed = Vec::from_iter(entities.into_iter().filter_map(|id| {
                let entity = world.entity(id);
                let place = self
                    .place_of
                    .map_or_else(|| Some(spawns.place(id)), |place_of| place_of(world, entity));
                (place.is_some() || self.keys.iter().any(|key| (key.read)(entity).is_some()))
                    .then_some((place, id))
            }));
            placed.sort();
            placed
        })
    }
}

impl Spawns {
    fn place(&mut self, entity: Entity) -> u64 {
        *self.places.entry(entity).or_insert_with(|| {
            self.count += 1;
            self.count - 1
        })
    }
}

impl ChosenComponent {
    fn of<C: Component + Serialize>(name: &'static str) -> Self {
        Self {
            name,
            type_name: type_name::<C>(),
            read: |entity| Some(entity.get::<C>()?),
            holders: |world| world.query_filtered::<Entity, With<C>>().iter(world).collect(),
            watch: |app, requirements| {
                app.add_observer(
                    move |added: On<Add, C>, mut world: bevy::ecs::world::DeferredWorld| {
                        if requirements.iter().all(|has| has(world.entity(added.entity))) {
                            world.resource_mut::<Spawns>().place(added.entity);
                        }
                    },
                );
            },
        }
    }
}

impl ChosenResource {
    fn of<R: Resource + Serialize>(name: &'static str) -> Self {
        Self { name, read: |world| Some(world.get_resource::<R>()?) }
    }
}

/// A type's name without its modules or its parameters, unless another has that already.
fn name_among<T>(mut taken: impl Iterator<Item = &'static str>) -> &'static str {
    let whole = type_name::<T>();
    let short =
        whole.split('<').next().and_then(|outer| outer.rsplit("::").next()).unwrap_or(whole);
    if taken.any(|name| name == short) { whole } else { short }
}
