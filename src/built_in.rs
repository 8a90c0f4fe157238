//! The levels that are built into the program: the campaign's, and the gallery with each mechanic's.

use std::path::{Component, Path, PathBuf};

use include_dir::{Dir, include_dir};
use tintype_services::Gallery;

use crate::program;

static LEVELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/levels");

/// The folder that built-in files seem to be in.
pub(crate) const ROOT: &str = "<built-in>";
const GALLERY: &str = "gallery";

/// Each with its path from the root.
fn mechanics_files() -> impl Iterator<Item = (PathBuf, &'static [u8])> {
    let files = program::game().all::<Gallery>().iter().flat_map(|gallery| gallery.0);
    files.map(|&(path, bytes)| (Path::new(GALLERY).join(path), bytes))
}

/// The paths of the gallery's levels, by name.
pub(crate) fn gallery() -> Vec<PathBuf> {
    let own = LEVELS.get_dir(GALLERY).into_iter().flat_map(Dir::files);
    let added = mechanics_files()
        .map(|(path, _)| path)
        .filter(|path| path.parent() == Some(GALLERY.as_ref()));
    let files = own.map(|file| file.path().to_owned()).chain(added);
    let levels = files.filter(|path| path.extension().is_some_and(|e| e == "toml"));
    let mut levels = Vec::from_iter(levels.map(|path| Path::new(ROOT).join(path)));
    levels.sort_by_key(|path| stem(path));
    levels
}

/// Whether a path is a built-in file's.
pub(crate) fn has(path: &Path) -> bool {
    path.starts_with(ROOT)
}

/// A built-in file's content.
pub(crate) fn file(path: &Path) -> Option<&'static [u8]> {
    let path = has(path).then(|| plain(path))?;
    let path = path.strip_prefix(ROOT).ok()?;
    let added = || mechanics_files().find(|(own, _)| own == path).map(|(_, bytes)| bytes);
    LEVELS.get_file(path).map(|file| file.contents()).or_else(added)
}

/// A built-in path without its `..`.
pub(crate) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            part => plain.push(part),
        }
    }
    plain
}

/// A file's name without its folder and extension.
pub(crate) fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
