//! A level, and the other level files that its photos and projections are taken in. Each is read
//! once, however they name one another.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use tintype_geometry::files::{beside, has_extension};
use tintype_geometry::model;
use tintype_kernel::{Blobs, Text};
use tintype_level::limits::{Allowance, MAX_THINGS};
use tintype_level::{Bundle, Document, Findings, Key};

use super::cameras::{self, Mounted};
use super::forms::Forms;
use super::{Progress, loaded, stage};
use crate::object::Level;
use crate::{Files, Game, Pose, Problem, Source};

/// The most level files that one level may reach.
const MAX_FILES: usize = 256;

/// Where a level is being read: which levels it is inside, and what has been read for them.
#[derive(Clone)]
pub(super) struct Nesting {
    pub game: Game,
    pub progress: Rc<Progress>,
    /// How many more things all the files may have.
    pub things: Rc<Allowance>,
    pub outer: Vec<PathBuf>,
    pub read: Rc<RefCell<InnerLevels>>,
}

/// By path and depth. One that has problems, which have been reported, is `None`.
type InnerLevels = BTreeMap<(PathBuf, usize), Option<Level>>;

impl Nesting {
    pub(super) fn new(game: &Game) -> Self {
        let things = Allowance::new(MAX_THINGS).into();
        let (progress, outer, read) = Default::default();
        Self { game: game.clone(), progress, things, outer, read }
    }
}

/// What one level needs to know of another before that has been read in full.
pub(super) struct Outline {
    pub bundle: Bundle,
    pub cameras: Vec<Mounted>,
    pub start: Pose,
}

/// A [`Print`](crate::photo::Print) whose level is still to be read.
pub(super) struct Order {
    pub name: Text,
    pub level: Key,
    pub eye: Pose,
    pub camera: crate::photo::Camera,
    pub whole: bool,
}

pub(super) struct LevelCache<'a> {
    first: PathBuf,
    pub files: &'a dyn Files,
    pub blobs: &'a Blobs,
    pub forms: Forms<'a>,
    pub outlines: BTreeMap<Key, Outline>,
    pub orders: Vec<Order>,
    pub nesting: &'a Nesting,
}

impl<'a> LevelCache<'a> {
    pub(super) fn new(
        first: &Source,
        files: &'a dyn Files,
        blobs: &'a Blobs,
        nesting: &'a Nesting,
    ) -> Self {
        Self {
            first: first.path().into(),
            files,
            blobs,
            forms: Forms::new(files, blobs),
            outlines: BTreeMap::new(),
            orders: Vec::new(),
            nesting,
        }
    }

    /// Its problems are left for the full reading to report.
    pub(super) fn add(&mut self, key: Key, source: Source) -> Result<(), Problem> {
        let bundle = Bundle::gather(source, self.files, &mut |path| self.forms.scene(path))?;
        let (cameras, start) = {
            let findings = Findings::new(&bundle);
            let document = Document::new(&findings)?;
            let top = document.top();
            let start =
                top.section("player").map_or_else(Default::default, |player| stage::start(&player));
            (
                top.sections("camera")
                    .iter()
                    .enumerate()
                    .map(|(i, section)| cameras::read(section, i))
                    .collect(),
                start.eye(),
            )
        };
        self.outlines.insert(key, Outline { bundle, cameras, start });
        Ok(())
    }

    pub(super) fn outline(&mut self, key: &Key) -> Result<&Outline, String> {
        if !self.outlines.contains_key(key) {
            if self.outlines.len() >= MAX_FILES {
                return Err(format!("a level may reach at most {MAX_FILES} level files"));
            }
            require_level(Path::new(&key.0))?;
            loaded::source(self.files, &beside(&self.first, &key.0))
                .and_then(|source| self.add(key.clone(), source))
                .map_err(|problem| problem.to_string())?;
        }
        Ok(&self.outlines[key])
    }
}

/// Refuses a path that one level gives for another, unless it is fit to be one.
pub(super) fn require_level(path: &Path) -> Result<(), String> {
    if has_extension(path, &["toml"]) || has_extension(path, &model::EXTENSIONS) {
        Ok(())
    } else {
        Err(format!(
            "{} is no level: its name must end in .toml, .glb, .gltf or .blend",
            path.display()
        ))
    }
}
