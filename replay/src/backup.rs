//! The file that a recording replaces, which is kept until the run has ended well.
//!
//! A recording's header has the hash of that file. So if a backup with that hash is still there,
//! the run failed, and the next one keeps that backup in place of the failure.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::frames::Scanner;

/// How many backups may lie beside one recording.
const MAX_BACKUPS: u32 = 100;

pub(crate) struct Backup {
    pub path: PathBuf,
    /// Of its content.
    pub hash: String,
    /// Whether the file has yet to be moved there.
    pub is_new: bool,
}

impl Backup {
    /// What to keep when the file at a path is replaced.
    pub(crate) fn of(path: &Path) -> io::Result<Self> {
        let mut names = (1..=MAX_BACKUPS).map(|number| match number {
            1 => path.with_added_extension("old"),
            _ => path.with_added_extension(format!("old-{number}")),
        });
        if let Some(hash) = replaced_by(path) {
            let is_it = |name: &PathBuf| name.is_file() && hash_of(name).is_ok_and(|h| h == hash);
            if let Some(path) = names.clone().find(is_it) {
                return Ok(Self { path, hash, is_new: false });
            }
        }
        let crowded = || io::Error::other("it has too many .old files beside it; delete some");
        let free = names.find(|name| name.symlink_metadata().is_err()).ok_or_else(crowded)?;
        Ok(Self { path: free, hash: hash_of(path)?, is_new: true })
    }
}

fn replaced_by(recording: &Path) -> Option<String> {
    Scanner::open(recording).ok()?.start().ok()?.0.replaces
}

fn hash_of(path: &Path) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}
