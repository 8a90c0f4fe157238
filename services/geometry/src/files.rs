//! Where levels, scripts and models are read from.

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

/// The file system. It reads only files: a pipe or a device could keep a reader waiting for ever.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let metadata = path.metadata().map_err(|error| match error.kind() {
            kind @ io::ErrorKind::NotFound => {
                io::Error::new(kind, format!("{error}; {}", hint_for_missing(path)))
            }
            _ => error,
        })?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is a folder, a pipe or a device, and not a file"));
        }
        if metadata.len() > limit_bytes {
            return Err(too_large(limit_bytes));
        }
        Self::read_stream(path, limit_bytes)
    }

    fn exists(&self, path: &Path) -> bool {
        path.exists() && !path.is_dir()
    }
}

impl Disk {
    /// Reads to its end whatever is at a path, even a pipe. It is for what a user has named on a
    /// command line, and not for what a file names.
    pub fn read_stream(path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(limit_bytes + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > limit_bytes { Err(too_large(limit_bytes)) } else { Ok(bytes) }
    }
}

fn too_large(limit_bytes: u64) -> io::Error {
    io::Error::other(format!("it is larger than {} MiB", limit_bytes >> 20))
}

/// What to look at when there is no file at a path.
pub fn hint_for_missing(path: &Path) -> &'static str {
    match path.to_string_lossy().contains(char::is_control) {
        true => "write a path with `/`, or in 'single quotes'",
        false => "check its spelling and its letter case",
    }
}

/// The path that one file means when it names another, with either kind of slash.
pub fn beside(file: &Path, named: &str) -> PathBuf {
    file.parent().unwrap_or(Path::new("")).join(named.replace('\\', "/"))
}

/// Whether a path ends in one of these, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension()
        .is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}
