//! Where levels, scripts and models are read from.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// A place to read files from: the disk, or files that are built into a program.
pub trait Files {
    /// A file's content. One of more than `limit_bytes` must be refused.
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>>;

    /// Whether there is a file at this path.
    fn exists(&self, path: &Path) -> bool;

    /// What was [kept](Self::keep) under this name, which is fit to be a file's.
    fn recall(&self, name: &str) -> Option<Vec<u8>> {
        let _ = name;
        None
    }

    /// Keeps the result of slow work for a later run, if there is a place for it.
    fn keep(&self, name: &str, bytes: &[u8]) {
        let _ = (name, bytes);
    }
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let too_large = || io::Error::other(format!("it is larger than {} MiB", limit_bytes >> 20));
        let file = std::fs::File::open(path).map_err(|error| match error.kind() {
            kind @ io::ErrorKind::NotFound => {
                io::Error::new(kind, format!("{error}{}", hint_for_missing(path)))
            }
            _ => error,
        })?;
        if file.metadata()?.len() > limit_bytes {
            return Err(too_large());
        }
        // A pipe has no length to ask for.
        let mut bytes = Vec::new();
        file.take(limit_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit_bytes { Err(too_large()) } else { Ok(bytes) }
    }

    fn exists(&self, path: &Path) -> bool {
        path.is_file()
    }
}

/// The likely reason why there is no file at a path, after a semicolon; or nothing.
pub(crate) fn hint_for_missing(path: &Path) -> String {
    if path.to_string_lossy().contains(char::is_control) {
        return "; write a path with `/`, or in 'single quotes'".into();
    }
    in_any_case(path)
        .map(|found| format!("; letter case counts here, and there is a {}", found.display()))
        .unwrap_or_default()
}

/// The file that a system which ignores letter case would open.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.as_os_str().is_empty() || path.exists() {
        return Some(path.into());
    }
    let lowered = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let (folder, wanted) = (in_any_case(path.parent()?)?, lowered(path.file_name()?));
    let entries = Path::new(".").join(&folder).read_dir().ok()?.flatten();
    entries
        .map(|entry| entry.file_name())
        .find(|name| lowered(name) == wanted)
        .map(|name| folder.join(name))
}

/// The path that one file means when it names another, with either kind of slash.
pub(crate) fn beside(file: &Path, named: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(named.replace('\\', "/"))
}

/// Whether a path ends in one of these, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
