//! Noticing that a file has been saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: Option<SystemTime>,
    bytes: u64,
}

/// Some files, as they were just before they were read. One that was missing has no stamp.
#[derive(Clone, Default)]
pub(crate) struct Watch(BTreeMap<PathBuf, Option<Stamp>>);

fn stamp(path: &Path) -> Option<Stamp> {
    path.metadata().ok().map(|file| Stamp { modified: file.modified().ok(), bytes: file.len() })
}

impl Watch {
    pub(crate) fn add(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.0.iter().any(|(path, then)| stamp(path) != *then)
    }
}
