use tintype_kernel::{Message, RowId};

use crate::registrar::{Object, list};

/// Adds objects to the world.
#[derive(Clone, Debug)]
pub struct Spawn {
    /// The objects.
    pub objects: Vec<Object>,
    /// Whether they are copies, whose names get a suffix.
    pub copies: bool,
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
    /// Whether they are copies.
    pub copies: bool,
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
