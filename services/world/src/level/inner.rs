//! The other levels that a level has running inside it.

use tintype_geometry::files::beside;
use tintype_kernel::BlobId;

use super::{Reader, Section, cache, load, loaded};
use crate::Pose;
use crate::object::Feature;

/// How many worlds may be inside one another.
const MAX_DEPTH: usize = 3;

/// A level that is to run inside another.
#[derive(Clone, Copy)]
pub struct InnerLevel {
    /// Its blob.
    pub level: BlobId,
    /// Where its player's feet start, and the way that they look.
    pub start: Pose,
}

impl Feature {
    /// Reads `physics`, `signals` and `sound`, and gives those that are off.
    pub fn left_out_by(section: &Section) -> Vec<Self> {
        let is_on = |feature: Self| section.flag(feature.name()).unwrap_or(feature != Self::Sound);
        Self::ALL.iter().copied().filter(|&feature| !is_on(feature)).collect()
    }
}

impl Reader<'_, '_> {
    /// Whether the level is to be played itself, and not inside another.
    pub fn is_outermost(&self) -> bool {
        self.cache.nesting.outer.is_empty()
    }

    /// Reads the level that a key names, if it does.
    pub fn inner_level(
        &mut self,
        section: &Section,
        key: &'static str,
        without: &[Feature],
    ) -> Option<InnerLevel> {
        let named = if key == "next" { self.next_level(section) } else { section.path(key) }?;
        let (path, mut nesting) = (beside(self.source.path(), &named), self.cache.nesting.clone());
        cache::require_level(&path).map_err(|cause| section.error(key, cause)).ok()?;
        nesting.outer.push(self.source.path().into());
        let depth = nesting.outer.len();
        if depth > MAX_DEPTH {
            let chain = Vec::from_iter(
                nesting
                    .outer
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
            let source = loaded::source(self.cache.files, &path)
                .map_err(|problem| section.error(key, problem.to_string()))
                .ok()?;
            let level = load::level(&source, self.cache.files, self.cache.blobs, &nesting)
                .map_err(|problems| section.findings.adopt(problems.0));
            nesting
                .read
                .borrow_mut()
                .insert((path.clone(), depth), level.ok().map(|(level, _)| level));
        }
        let level = nesting.read.borrow()[&(path, depth)].clone()?.inside(without);
        let start =
            Pose::new(level.stage.start, level.stage.start_yaw, level.stage.start_pitch, 0.0);
        Some(InnerLevel { level: self.cache.blobs.put(level), start })
    }
}
