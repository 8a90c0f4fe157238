//! The other levels that a level has running inside it.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;

use tintype_kernel::BlobId;

use super::limits::{Allowance, MAX_THINGS};
use super::read::Reader;
use super::section::Section;
use super::{Level, cache};
use crate::Pose;
use crate::camera::Catalog;
use crate::files::beside;
use crate::pocket::Feature;

/// How many pocket worlds may be inside one another.
const MAX_DEPTH: usize = 3;

/// Where a level is being read: which files include it, and what has been read for them.
#[derive(Clone)]
pub(super) struct PocketNesting {
    /// How many more things all the files may have.
    pub things: Rc<Allowance>,
    includers: Vec<PathBuf>,
    read: Rc<RefCell<Library>>,
    pub catalog: Catalog,
}

/// By path and depth. One that has problems, which have been reported, is `None`.
type Library = BTreeMap<(PathBuf, usize), Option<Level>>;

impl PocketNesting {
    pub(super) fn new(catalog: &Catalog) -> Self {
        Self {
            things: Allowance::new(MAX_THINGS).into(),
            includers: Vec::new(),
            read: Rc::default(),
            catalog: catalog.clone(),
        }
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.includers.is_empty()
    }
}

/// A level as a pocket world.
#[derive(Clone, Copy)]
pub(super) struct Pocketed {
    pub level: BlobId,
    /// Where its player's feet start, and the way that they look.
    pub start: Pose,
}

/// `physics`, `signals` and `sound`.
pub(super) fn without(section: &Section) -> Vec<Feature> {
    Feature::ALL
        .iter()
        .copied()
        .filter(|&feature| !section.flag(feature.name()).unwrap_or(feature != Feature::Sound))
        .collect()
}

impl Reader<'_, '_> {
    /// Reads the level that a key names, if it does.
    pub(super) fn pocket(
        &mut self,
        section: &Section,
        key: &'static str,
        without: &[Feature],
    ) -> Option<Pocketed> {
        let (path, mut nesting) =
            (beside(self.source.path(), section.text(key)?), self.cache.nesting.clone());
        cache::require_level(&path).map_err(|cause| section.error(key, cause)).ok()?;
        nesting.includers.push(self.source.path().into());
        let depth = nesting.includers.len();
        if depth > MAX_DEPTH {
            let chain = Vec::from_iter(
                nesting
                    .includers
                    .iter()
                    .chain([&path])
                    .map(|path| path.file_name().unwrap_or_default().to_string_lossy()),
            );
            section.error(
                key,
                format!(
                    "worlds may include one another {MAX_DEPTH} deep, and these go deeper: {}",
                    chain.join(" → ")
                ),
            );
            return None;
        }
        if !nesting.read.borrow().contains_key(&(path.clone(), depth)) {
            let source = super::LevelFile::source(self.cache.files, &path)
                .map_err(|problem| section.error(key, problem.to_string()))
                .ok()?;
            let level = cache::level(&source, self.cache.files, self.cache.blobs, &nesting)
                .map_err(|problems| section.findings.errors.borrow_mut().extend(problems.0));
            nesting
                .read
                .borrow_mut()
                .insert((path.clone(), depth), level.ok().map(|(level, _)| level));
        }
        let level = nesting.read.borrow()[&(path, depth)].clone()?.pocketed(without);
        let start =
            Pose::new(level.stage.start, level.stage.start_yaw, level.stage.start_pitch, 0.0);
        Some(Pocketed { level: self.cache.blobs.put(level), start })
    }
}
