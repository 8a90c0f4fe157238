//! The file that a recording replaces, which is kept until the run has ended well.
//!
//! A recording's header says which backup is its own. If its run failed, the next one keeps that
//! backup in place of the failure, so they never pile up.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::format::{Ending, Part, Replaced};
use crate::frames::Scanner;

/// How many backups may lie beside one recording.
const MAX_BACKUPS: u32 = 100;

pub(crate) struct Backup {
    pub path: PathBuf,
    /// How the new recording's header names it.
    pub entry: Replaced,
    /// Whether the file has yet to be moved there.
    pub is_new: bool,
}

impl Backup {
    /// What to keep when the file at a path is replaced.
    pub(crate) fn of(recording: &Path) -> io::Result<Self> {
        if let Some(entry) = left_by_failure(recording) {
            let path = numbered(recording, entry.number);
            if path.is_file() && hash_of(&path).is_ok_and(|hash| hash == entry.hash) {
                return Ok(Self { path, entry, is_new: false });
            }
        }
        let crowded = || io::Error::other("it has too many .old files beside it; delete some");
        let is_free = |&number: &u32| numbered(recording, number).symlink_metadata().is_err();
        let number = (1..=MAX_BACKUPS).find(is_free).ok_or_else(crowded)?;
        let entry = Replaced { number, hash: hash_of(recording)? };
        Ok(Self { path: numbered(recording, number), entry, is_new: true })
    }
}

/// Removes a backup once the recording that replaces it is safe on the disk, unless it is read-only.
pub(crate) fn discard(backup: &Path, recording: &Path) -> io::Result<()> {
    File::options().append(true).open(recording)?.sync_all()?;
    if backup.metadata()?.permissions().readonly() { Ok(()) } else { std::fs::remove_file(backup) }
}

/// Whether a file is the backup that recording to a path would in the end remove.
pub fn is_backup_of(file: &Path, recording: &Path) -> bool {
    left_by_failure(recording)
        .is_some_and(|entry| crate::output::is_one_file(file, &numbered(recording, entry.number)))
}

fn numbered(recording: &Path, number: u32) -> PathBuf {
    match number {
        1 => recording.with_added_extension("old"),
        _ => recording.with_added_extension(format!("old-{number}")),
    }
}

/// The backup of a recording that is cut off, or whose run went wrong.
fn left_by_failure(recording: &Path) -> Option<Replaced> {
    let (preamble, frames) = Scanner::open(recording).ok()?.start().ok()?;
    let end = frames.last().filter(|frame| frame.head.part == Part::End);
    let has_failed = end.is_none_or(|end| end.json().is_ok_and(|end: Ending| end.failed));
    preamble.replaces.filter(|_| has_failed)
}

fn hash_of(path: &Path) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(format!("{:016x}", hasher.digest()))
}
