//! How a mechanic takes part in reading a level.

use tintype_kernel::Text;

use super::{Draft, Reader, Section};
use crate::Extension;

type ReadThing = fn(&mut Reader, &Section, Text) -> Option<Draft>;

/// A kind of thing that levels may have, as `[[name]]`.
#[derive(Clone)]
pub struct LevelKind {
    pub(super) name: &'static str,
    pub(super) read: ReadThing,
    pub(super) rank: i8,
}

impl Extension for LevelKind {}

impl LevelKind {
    /// `read` is given each table, with the thing's name, and gives `None` only after it has reported
    /// an error. It should ask for all its keys before that, as the others are reported as unknown.
    pub fn new(name: &'static str, read: ReadThing) -> Self {
        Self { name, read, rank: 0 }
    }

    /// Things get their ids kind by kind: by rising rank, which is 0 unless this says otherwise, and then
    /// in the order of the mechanics. Changing that order changes the hashes.
    #[must_use]
    pub fn ranked(self, rank: i8) -> Self {
        Self { rank, ..self }
    }
}

type ReadKeys = fn(&mut Reader, &Section, &mut Draft);

/// More keys for the things of a kind that the core or another mechanic has added.
#[derive(Clone)]
pub struct LevelKeys {
    pub(super) kind: Option<&'static str>,
    pub(super) read: ReadKeys,
}

impl Extension for LevelKeys {}

impl LevelKeys {
    /// `read` is called after the kind's own reading. If that has failed, or if it is a `camera` that is
    /// not in the world, its draft is a blank with its name.
    pub fn of(kind: &'static str, read: ReadKeys) -> Self {
        Self { kind: Some(kind), read }
    }

    /// For the things of every kind.
    pub fn of_all(read: ReadKeys) -> Self {
        Self { kind: None, read }
    }
}

/// Work on a level as a whole, which is given its top table.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum LevelStep {
    /// Before any thing is read.
    Start(fn(&mut Reader, &Section)),
    /// When all are [drafts](Reader::drafts), in the world's space. It is the time to follow names.
    Link(fn(&mut Reader, &Section)),
    /// When nothing more will be done to them.
    End(fn(&mut Reader, &Section)),
}

impl Extension for LevelStep {}
