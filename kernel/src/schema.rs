//! The names of a kernel's services, tables, fields and controls, as data.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{FieldType, Row, Text};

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
}

impl TableSchema {
    pub(crate) fn of<R: Row>(owner: ServiceId, kind: Kind) -> Self {
        let field = |&(name, holds): &(&str, _)| FieldSchema { name: name.into(), holds };
        let fields = R::FIELDS.iter().map(field).collect();
        Self { world: "".into(), name: R::TABLE.into(), kind, owner, fields }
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
}

/// One field of a table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FieldSchema {
    /// Its name.
    pub name: Text,
    /// Its type.
    pub holds: FieldType,
}

/// Names for the parts of an [`Input`](crate::Input), so that tools can show them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Controls {
    /// The buttons, from the lowest bit up.
    pub buttons: Vec<Text>,
    /// The axes, in order.
    pub axes: Vec<Text>,
}
