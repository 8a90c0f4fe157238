//! Levels: from a TOML file to the blob that the `load` command takes.

mod arrays;
mod bundle;
mod cache;
mod cameras;
mod chains;
mod circuits;
mod findings;
mod forms;
mod glass;
mod likeness;
mod limits;
mod links;
mod objects;
mod pockets;
mod projections;
mod props;
mod read;
mod rules;
mod scene;
mod scenery;
mod schema;
mod section;
mod surfaces;
mod templates;
mod views;

pub use schema::schema;
pub(crate) use views::built_in_views;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tintype_kernel::BlobError;
use tintype_kernel::{Blob, BlobId, Blobs, Command, Inputs, State, Text, Tick};
use tintype_replay::{Recording, RecordingError};

use crate::camera::Catalog;
use crate::game::{FIRST_PLAYER, JOIN, LOAD};
use crate::photo::Camera;
use crate::player::Player;
use crate::pocket::Feature;
use crate::registrar::{Light, Object, Stage};
use crate::surface::Glazing;
use crate::{Files, Pose, Problem, Problems, Source, packed};

/// The newest version of the level format. A level may say which it is in, as `format = 1`.
pub const FORMAT_VERSION: u32 = 1;

/// A level with every file read and every default filled in. A recording carries it, and so
/// never needs those files again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Level {
    pub stage: Stage,
    pub light: Light,
    pub objects: Vec<Object>,
    /// Those that are not among the objects.
    pub cameras: Vec<Camera>,
    pub prints: Vec<Print>,
    pub gates: Vec<crate::signals::Part>,
    pub rules: Vec<crate::signals::Rule>,
    pub templates: Vec<crate::meshes::Template>,
    /// What is added to all glass.
    pub glazing: Glazing,
}

packed::layout!(Level, up to glazing);

impl Level {
    pub(crate) fn pocketed(mut self, without: &[Feature]) -> Self {
        (self.stage.in_pocket, self.stage.without) = (true, without.to_vec());
        self
    }
}

/// A photo that is taken as the level loads.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, remote = "Self")]
pub(crate) struct Print {
    /// The name of its [`Prefab`](crate::photo::Prefab).
    pub name: Text,
    /// The level that it is taken in, as an [`Exposure`](crate::photo::Exposure) from the origin.
    pub set: BlobId,
    pub eye: Pose,
    pub camera: Camera,
    /// Whether it holds all of that level, uncut.
    pub whole: bool,
}

packed::layout!(Print, up to whole);

impl Blob for Level {
    const KIND: &'static str = "level/1";

    fn encode(&self, bytes: &mut Vec<u8>) {
        packed::encode(self, bytes);
    }

    fn decode(mut bytes: &[u8]) -> Result<Self, String> {
        packed::decode(&mut bytes)
    }

    fn references(&self) -> Vec<BlobId> {
        let sets = BTreeSet::from_iter(self.prints.iter().map(|print| print.set));
        Object::blobs_of(self.objects.iter())
            .into_iter()
            .chain(sets)
            .chain(self.cameras.iter().filter_map(|camera| camera.icon))
            .chain(self.stage.playbook)
            .chain(self.stage.phrases)
            .chain(self.templates.iter().map(|template| template.family))
            .collect()
    }
}

/// A level that has been loaded, and is ready to be [started](crate::game::opening).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelFile {
    /// Its text.
    pub source: Source,
    /// Its name, or else its file's.
    pub name: String,
    pub(crate) opening: Inputs,
    /// What may be a mistake, but does not stop it from being played.
    pub warnings: Vec<Problem>,
}

impl LevelFile {
    /// The text of the level at a path. A glTF scene is a level too, with a camera in hand.
    pub fn source(files: &dyn Files, path: &Path) -> Result<Source, Problem> {
        let is_scene = crate::files::has_extension(path, &["glb", "gltf"]);
        if is_scene && files.exists(path) {
            Ok(Source::new(path, &scene::level_around(path)))
        } else {
            Source::read(files, path)
        }
    }

    /// Reads a level and its models into a blob store, or says all that is wrong with them.
    pub fn load(source: Source, files: &dyn Files, blobs: &Blobs) -> Result<Self, Problems> {
        Self::load_with(source, files, blobs, &Catalog::default())
    }

    /// [Loads](Self::load) a level for a program that has camera nodes of its own.
    pub fn load_with(
        source: Source,
        files: &dyn Files,
        blobs: &Blobs,
        catalog: &Catalog,
    ) -> Result<Self, Problems> {
        let (level, warnings) =
            cache::level(&source, files, blobs, &pockets::PocketNesting::new(catalog))?;
        let name = level.stage.name.to_string();
        let commands =
            vec![Command::new(LOAD, &blobs.put(level)), Command::new(JOIN, &FIRST_PLAYER)];
        Ok(Self { source, name, opening: Inputs { commands, ..Inputs::default() }, warnings })
    }

    /// The level that a recording was started on, whose blobs are the recording's.
    pub fn of_recording(recording: &Recording) -> Result<Self, RecordingError> {
        let (header, opening) = (recording.header(), recording.at(Tick(0))?.record.inputs.clone());
        Ok(Self {
            source: Source::new(recording.path(), &header.level_source),
            name: header.level.clone(),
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
                let mut level = Level::clone(&*blobs.get(id)?);
                (level.stage.start, level.stage.start_yaw, level.stage.start_pitch) =
                    (player.position, player.yaw, player.pitch);
                *command = Command::new(LOAD, &blobs.put(level));
            }
        }
        Ok(self)
    }

    /// The path of a file that this level names, such as an exit's `next`.
    pub fn path_of(&self, named: &str) -> PathBuf {
        crate::files::beside(self.source.path(), named)
    }
}
