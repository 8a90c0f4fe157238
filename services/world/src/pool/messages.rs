use tintype_kernel::{Message, RowId};

use crate::object::{Light, Object, list};

/// Adds objects to the world.
#[derive(Clone, Debug, Default)]
pub struct Spawn {
    /// The objects. A `parent` is an index into them.
    pub objects: Vec<Object>,
    /// New lights for them. If there are any, each object's `light` is an index into these.
    pub lights: Vec<Light>,
    /// Whether they are copies, whose names get a suffix.
    pub copies: bool,
    /// The object in the world that becomes the parent of those that have none.
    pub under: Option<RowId>,
    /// Comes back in the answer, so that the asker knows it.
    pub ticket: &'static str,
}

impl Spawn {
    /// Of objects that keep their names and lights.
    pub fn new(objects: Vec<Object>) -> Self {
        Self { objects, ..Self::default() }
    }
}

/// Removes objects from the world.
#[derive(Clone, Debug)]
pub struct Despawn {
    /// Their ids.
    pub ids: Vec<RowId>,
}

/// The objects of a [`Spawn`] have been given their ids.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Allotted {
    /// Each, with its id.
    pub objects: Vec<(RowId, Object)>,
    /// Their new lights.
    pub lights: Vec<Light>,
    /// Whether they are copies.
    pub copies: bool,
    /// The parent of those that have none.
    pub under: Option<RowId>,
    /// The request's ticket.
    pub ticket: &'static str,
}

/// The ids of a [`Despawn`] are no longer valid.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Released {
    /// Those ids.
    pub ids: Vec<RowId>,
}

/// A [`Despawn`] named an object that is gone. Whatever has its slot now was left alone.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refused {
    /// The stale id.
    pub id: RowId,
}

impl Message for Spawn {
    const NAME: &'static str = "spawn";

    fn detail(&self) -> Option<String> {
        Some(list(self.objects.iter().map(|object| &object.name)))
    }
}

impl Message for Despawn {
    const NAME: &'static str = "despawn";

    fn detail(&self) -> Option<String> {
        Some(list(self.ids.iter()))
    }
}

impl Message for Allotted {
    const NAME: &'static str = "allotted";

    fn detail(&self) -> Option<String> {
        Some(list(self.objects.iter().map(|(id, _)| id)))
    }
}

impl Message for Released {
    const NAME: &'static str = "released";
}

impl Message for Refused {
    const NAME: &'static str = "refused";

    fn detail(&self) -> Option<String> {
        Some(format!("{} is a stale id", self.id))
    }
}
