use tintype_kernel::{Message, RowId, Text, WorldTick, row};

use super::{Frustum, Keep};
use crate::object::{Form, Object, list};

row! {
    /// The last time that an object could not be cut, and so stayed whole.
    #[non_exhaustive]
    pub struct FailedCut in "failed_cuts" {
        /// The object's name.
        pub name: Text,
        /// When.
        pub world_tick: WorldTick,
        /// Why.
        pub cause: Text,
    }
}

/// Asks for objects to be cut by a frustum. The world is not changed.
#[derive(Clone, Debug)]
pub struct Cut {
    /// Comes back in the answer, so that the asker knows it.
    pub ticket: &'static str,
    /// What to cut by.
    pub frustum: Frustum,
    /// What to cut.
    pub objects: Vec<(RowId, Object)>,
    /// Which pieces to make.
    pub keep: Keep,
}

/// One piece of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Piece {
    /// All of it.
    Whole,
    /// Part of it, which stands where the object does.
    Part(Form),
}

/// What became of an object that reaches into the frustum.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Division {
    /// Its id.
    pub id: RowId,
    /// The object as it was.
    pub object: Object,
    /// Its pieces in the frustum, if those were wanted.
    pub inside: Vec<Piece>,
    /// Its other pieces, if those were wanted.
    pub outside: Vec<Piece>,
}

/// The answer to a [`Cut`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pieces {
    /// The request's ticket.
    pub ticket: &'static str,
    /// One for each object that reaches into the frustum, unless its cut failed.
    pub divisions: Vec<Division>,
}

impl Message for Cut {
    const NAME: &'static str = "cut";

    fn detail(&self) -> Option<String> {
        Some(list(self.objects.iter().map(|(_, object)| &object.name)))
    }
}

impl Message for Pieces {
    const NAME: &'static str = "pieces";

    fn detail(&self) -> Option<String> {
        Some(format!("of {}", list(self.divisions.iter().map(|division| &division.object.name))))
    }
}
