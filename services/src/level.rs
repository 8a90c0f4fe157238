//! Reading levels: those of the standard game with [`LevelFile`], and any game's with
//! [`Game::load`](crate::Game::load).

use std::ops::Deref;

use tintype_kernel::Blobs;

pub use tintype_world::level::*;

use crate::camera::Catalog;
use crate::game::{self, Machine};
use crate::{Files, Problems, Source};

/// A level of the standard game.
#[derive(Clone, Debug)]
pub struct LevelFile(pub LoadedLevel);

impl LevelFile {
    /// Reads a level and its models into a blob store, or says all that is wrong with them.
    pub fn load(source: Source, files: &dyn Files, blobs: &Blobs) -> Result<Self, Problems> {
        game::standard().load(source, files, blobs).map(Self)
    }

    /// [Loads](Self::load) a level for a program that has camera nodes of its own.
    pub fn load_with(
        source: Source,
        files: &dyn Files,
        blobs: &Blobs,
        catalog: &Catalog,
    ) -> Result<Self, Problems> {
        let mut machine = Machine::default();
        machine.catalog = catalog.clone();
        game::standard().on(&machine).load(source, files, blobs).map(Self)
    }
}

impl Deref for LevelFile {
    type Target = LoadedLevel;

    fn deref(&self) -> &LoadedLevel {
        &self.0
    }
}
