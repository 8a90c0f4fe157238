//! A level that is ready to be played.

use std::path::{Path, PathBuf};

use tintype_geometry::files::{beside, has_extension};
use tintype_kernel::{BlobError, Blobs, Command, Inputs, State, Tick};
use tintype_level::scene;
use tintype_replay::{Recording, RecordingError};

use crate::commands::LOAD;
use crate::object::Level;
use crate::player::Player;
use crate::{Files, Game, Problem, Source};

/// The text of the level at a path. A glTF scene is a level too, with a camera in hand.
pub fn source(files: &dyn Files, path: &Path) -> Result<Source, Problem> {
    let is_scene = has_extension(path, &crate::model::EXTENSIONS);
    if is_scene && files.exists(path) {
        Ok(Source::new(path, &scene::level_around(path)))
    } else {
        Source::read(files, path)
    }
}

/// A level that has been loaded, and is ready to be [started](crate::game::opening).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedLevel {
    /// Its text.
    pub source: Source,
    /// Its name, or else its file's.
    pub name: String,
    /// The name of its file, without the folder, if that is known.
    pub file_name: String,
    /// The game that it was read for.
    pub game: Game,
    pub(crate) opening: Inputs,
    /// What may be a mistake, but does not stop it from being played.
    pub warnings: Vec<Problem>,
}

impl LoadedLevel {
    /// The level that a recording was started on, whose blobs are the recording's.
    pub fn of_recording(game: &Game, recording: &Recording) -> Result<Self, RecordingError> {
        let (header, opening) = (recording.header(), recording.at(Tick(0))?.record.inputs.clone());
        Ok(Self {
            source: Source::new(recording.path(), &header.level_source),
            name: header.level.clone(),
            file_name: header.level_file.clone(),
            game: game.clone(),
            opening,
            warnings: Vec::new(),
        })
    }

    /// The same level, but starting from the world of a state, which may be another version's.
    pub fn starting_from(self, state: &State) -> Self {
        Self {
            opening: Inputs { commands: vec![Command::rebase_onto(state)], ..Inputs::default() },
            ..self
        }
    }

    /// The same level, in `blobs`, but starting where a player stands.
    pub fn starting_as(mut self, player: &Player, blobs: &Blobs) -> Result<Self, BlobError> {
        for command in &mut self.opening.commands {
            if let Some(id) = command.argument_of(LOAD) {
                let mut level = Level::copy_of(id, blobs)?;
                (level.stage.start, level.stage.start_yaw, level.stage.start_pitch) =
                    (player.position, player.yaw, player.pitch);
                *command = Command::new(LOAD, &blobs.put(level));
            }
        }
        Ok(self)
    }

    /// The path of a file that this level names, such as an exit's `next`.
    pub fn path_of(&self, named: &str) -> PathBuf {
        beside(self.source.path(), named)
    }
}
