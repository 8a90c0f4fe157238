//! The chosen parts of a world, as one value for `serde`.

use bevy::prelude::*;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::choice::Choice;

pub(crate) const ENTITIES: &str = "entities";

pub(crate) struct Snapshot<'a> {
    pub world: &'a World,
    pub choice: &'a Choice,
    pub entities: &'a [(Option<u64>, Entity)],
}

struct Entities<'a>(&'a Snapshot<'a>);

struct Components<'a>(&'a Choice, EntityRef<'a>);

/// What an entity is known by.
pub(crate) struct Key<'a> {
    pub choice: &'a Choice,
    pub entity: EntityRef<'a>,
    pub place: Option<u64>,
}

impl Serialize for Snapshot<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("World", self.choice.resources.len() + 1)?;
        for resource in &self.choice.resources {
            (resource.read)(self.world)
                .map_or(Ok(()), |value| fields.serialize_field(resource.name, value))?;
        }
        fields.serialize_field(ENTITIES, &Entities(self))?;
        fields.end()
    }
}

impl Serialize for Entities<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Snapshot { world, choice, entities } = *self.0;
        serializer.collect_map(entities.iter().map(|&(place, entity)| {
            let entity = world.entity(entity);
            (Key { choice, entity, place }, Components(choice, entity))
        }))
    }
}

impl Serialize for Components<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(choice, entity) = *self;
        let mut fields = serializer.serialize_struct("Entity", choice.components.len())?;
        for component in &choice.components {
            (component.read)(entity)
                .map_or(Ok(()), |value| fields.serialize_field(component.name, value))?;
        }
        fields.end()
    }
}

impl Serialize for Key<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let own =
            self.choice.keys.iter().find_map(|key| Some((key.name, (key.read)(self.entity)?)));
        let place = self.place.unwrap_or_default();
        match (own, self.entity.get::<Name>()) {
            (Some((name, value)), _) => serializer.serialize_newtype_variant("Key", 0, name, value),
            (None, Some(name)) => serializer.collect_str(&format_args!("{name}-{place}")),
            (None, None) => serializer.serialize_u64(place),
        }
    }
}
