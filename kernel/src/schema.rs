//! The names of a kernel's services, tables and fields, as data.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Cells, Controls, Domain, Field, FieldType, Role, Text, Value};

/// How far a service, and the tables that it owns, take part in time.
///
/// Influence flows one way, in the order of the variants: a service cannot send to, or be read
/// by, one of an earlier kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Deterministic, in the world hash, and rewound.
    World,
    /// Deterministic, verified and diffed, but never rewound.
    Session,
    /// Depends on this machine. Recorded only to be looked at.
    Local,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::World => "world",
            Self::Session => "session",
            Self::Local => "local",
        })
    }
}

/// A service's fixed slot: its index in [`Schema::services`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ServiceId(pub u8);

/// Some of a kernel's services, one bit for each slot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ServiceSet(pub u64);

impl ServiceSet {
    pub(crate) const CAPACITY: usize = 64;

    pub(crate) fn insert(&mut self, service: ServiceId) {
        self.0 |= 1 << service.0;
    }

    /// The members, by slot.
    pub fn iter(self) -> impl Iterator<Item = ServiceId> {
        (0..Self::CAPACITY as u8).filter(move |slot| self.0 >> slot & 1 == 1).map(ServiceId)
    }
}

/// A table's index in [`Schema::tables`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TableId(pub u16);

impl TableId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// Everything that is needed to name what a kernel holds and does.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Schema {
    /// The services, by slot.
    pub services: Vec<ServiceSchema>,
    /// The tables: the world's first, then the session's, then the local ones.
    pub tables: Vec<Arc<TableSchema>>,
    /// What the bits and axes of an input mean.
    pub controls: Controls,
}

impl Schema {
    /// The name of a service, or `?` if there is none in that slot.
    pub fn service_name(&self, id: ServiceId) -> &str {
        self.services.get(usize::from(id.0)).map_or("?", |service| &service.name)
    }

    /// Whether its tables were [inferred](TableSchema::inferred) from a game's own state.
    pub fn is_inferred(&self) -> bool {
        self.tables.first().is_some_and(|table| table.inferred)
    }

    /// The table that has the path of one in another schema.
    pub fn counterpart(&self, other: &TableSchema) -> Option<(TableId, &TableSchema)> {
        let mut tables = (0..=u16::MAX).map(TableId).zip(self.tables.iter().map(|table| &**table));
        tables.find(|(_, table)| table.name == other.name && table.world == other.world)
    }

    /// What it has and another lacks, each as `TABLE` or `TABLE.FIELD`. Local tables are left out, and
    /// so are inferred ones, in which what is lacking counts as empty.
    pub fn beyond(&self, other: &Self) -> Vec<String> {
        let mut names = Vec::new();
        for table in self.tables.iter().filter(|table| table.kind != Kind::Local && !table.inferred)
        {
            let Some((_, theirs)) = other.counterpart(table) else {
                names.push(table.path());
                continue;
            };
            let own = table.fields.iter().filter(|field| theirs.field_index(&field.name).is_none());
            names.extend(own.map(|field| format!("{}.{}", table.path(), field.name)));
        }
        names
    }
}

/// One service.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ServiceSchema {
    /// Its name.
    pub name: Text,
    /// Its kind.
    pub kind: Kind,
}

impl ServiceSchema {
    /// A world service.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), kind: Kind::World }
    }
}

/// One table. Tables are addressed by world path and name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TableSchema {
    /// The path of the world that it belongs to; empty for the outermost.
    pub world: Text,
    /// Its name within that world.
    pub name: Text,
    /// The kind of its owner.
    pub kind: Kind,
    /// The one service that writes it.
    pub owner: ServiceId,
    /// Its fields, in the order of a row's cells.
    pub fields: Vec<FieldSchema>,
    /// Whether it was worked out from a game's own state, and gained its fields as they first had a value.
    /// A field that is not set is then the same as one that is not there.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub inferred: bool,
}

impl TableSchema {
    /// The inferred table whose one row has all that is in no collection.
    pub const ROOT: &str = "state";
    /// The field of an inferred table that has a map's keys, unless they serve as the ids.
    pub const KEY: &str = "$key";

    /// An [inferred](Self::inferred) table, with no fields yet.
    pub fn inferred(name: &str) -> Self {
        let (world, name, fields) = ("".into(), name.into(), Vec::new());
        Self { world, name, kind: Kind::World, owner: ServiceId(0), fields, inferred: true }
    }

    /// Whether it is [`Self::ROOT`], whose fields go by their names alone.
    pub fn is_root(&self) -> bool {
        self.inferred && &*self.name == Self::ROOT
    }

    /// The field that says what a row is called.
    pub fn name_field(&self) -> Option<usize> {
        self.field_index(if self.inferred { Self::KEY } else { "name" })
    }

    /// What a row's id is listed as, beside its fields.
    pub fn id_label(&self) -> &'static str {
        if self.field_index("id").is_some() { "$id" } else { "id" }
    }

    /// The name, behind the world's path and a slash if it is in an inner world.
    pub fn path(&self) -> String {
        match &*self.world {
            "" => self.name.to_string(),
            world => format!("{world}/{}", self.name),
        }
    }

    /// Where the field of this name stands in a row's cells.
    pub fn field_index(&self, name: &str) -> Option<usize> {
        self.fields.iter().position(|field| &*field.name == name)
    }

    /// Whether another has fields of the same names, in the same order.
    pub fn has_fields_of(&self, other: &Self) -> bool {
        self.fields.iter().map(|field| &field.name).eq(other.fields.iter().map(|field| &field.name))
    }

    /// Turns cells that have these names into a row of this table. A field that they lack gets its default.
    pub fn conforming(&self, names: &[Text]) -> impl Fn(&[Value]) -> Cells + use<> {
        let sources = Vec::from_iter(self.fields.iter().map(|field| {
            (names.iter().position(|name| *name == field.name), field.default.clone())
        }));
        move |cells| {
            let cell = |(source, default): &(Option<usize>, Value)| {
                source.and_then(|index| cells.get(index)).unwrap_or(default).clone()
            };
            sources.iter().map(cell).collect()
        }
    }

    /// The names of its fields, in order.
    pub fn field_names(&self) -> Vec<Text> {
        self.fields.iter().map(|field| field.name.clone()).collect()
    }
}

/// One field of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldSchema {
    /// Its name.
    pub name: Text,
    /// Its type.
    pub holds: FieldType,
    /// Which values of that type it holds, unless that was not recorded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub domain: Option<Domain>,
    /// What it is for.
    #[serde(default, skip_serializing_if = "Role::is_plain")]
    pub role: Role,
    /// What it holds in a row that was stored without it. Only a running kernel's schema knows.
    #[serde(skip)]
    pub default: Value,
}

impl FieldSchema {
    /// A field of the type of its default.
    pub fn new<T: Field>(name: &str, default: &T) -> Self {
        let (holds, domain) = (T::TYPE, Some(T::domain()));
        Self { name: name.into(), holds, domain, role: T::ROLE, default: default.to_value() }
    }

    /// A field of an [inferred](TableSchema::inferred) table.
    pub fn inferred(name: &str, holds: FieldType) -> Self {
        Self { name: name.into(), holds, domain: None, role: Role::Plain, default: Value::None }
    }
}
