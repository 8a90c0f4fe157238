//! The file that a recording replaces, which is kept until the run has ended well.
//!
//! A recording says which backup is its own. If its run failed, the next one keeps that backup in
//! place of the failure, so they never pile up. If not, that is struck out, so the same run gives the
//! same bytes whatever it replaced.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use crate::format::{Ending, Frame, FrameHead, Part, Replaced};
use crate::frames::{FileFrame, Scanner};

/// How many backups may lie beside one recording.
const MAX_BACKUPS: u64 = 100;

pub(crate) struct Backup {
    pub path: PathBuf,
    /// How the new recording names it.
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
        let is_free = |&number: &u64| numbered(recording, number).symlink_metadata().is_err();
        let number = (1..=MAX_BACKUPS).find(is_free).ok_or_else(crowded)?;
        let entry = Replaced { number, hash: hash_of(recording)? };
        Ok(Self { path: numbered(recording, number), entry, is_new: true })
    }
}

/// Removes a backup once the recording that replaces it is safe on the disk, unless it is read-only.
pub(crate) fn discard(backup: &Path, recording: &Path) -> io::Result<()> {
    let mut file = File::options().write(true).open(recording)?;
    file.sync_all()?;
    if let Some((offset, _)) = named_backup(&frames_of(recording)) {
        file.seek(SeekFrom::Start(offset))?;
        Frame::pack(Part::Replaces(Replaced::default()), &[])?.write_to(&mut file)?;
    }
    if backup.metadata()?.permissions().readonly() { Ok(()) } else { std::fs::remove_file(backup) }
}

/// Whether a file is the backup that recording to a path would in the end remove.
pub fn is_backup_of(file: &Path, recording: &Path) -> bool {
    left_by_failure(recording)
        .is_some_and(|entry| crate::output::is_one_file(file, &numbered(recording, entry.number)))
}

fn numbered(recording: &Path, number: u64) -> PathBuf {
    match number {
        1 => recording.with_added_extension("old"),
        _ => recording.with_added_extension(format!("old-{number}")),
    }
}

/// The backup of a recording that is cut off, or whose run went wrong.
fn left_by_failure(recording: &Path) -> Option<Replaced> {
    let frames = frames_of(recording);
    let end = frames.last().filter(|frame| frame.head.part == Part::End);
    let has_failed = end.is_none_or(|end| end.json().is_ok_and(|end: Ending| end.failed));
    named_backup(&frames).map(|(_, entry)| entry).filter(|_| has_failed)
}

fn frames_of(recording: &Path) -> Vec<FileFrame> {
    let scanner = recording.is_file().then(|| Scanner::open(recording).ok()).flatten();
    scanner.and_then(|mut scanner| scanner.advance().ok()).unwrap_or_default()
}

/// Also gives where its frame starts.
fn named_backup(frames: &[FileFrame]) -> Option<(u64, Replaced)> {
    frames.iter().find_map(|frame| match frame.head.part {
        Part::Replaces(entry) if entry.number > 0 => {
            Some((frame.offset - FrameHead::SIZE as u64, entry))
        }
        _ => None,
    })
}

fn hash_of(path: &Path) -> io::Result<u64> {
    let mut hasher = Xxh3::new();
    io::copy(&mut File::open(path)?, &mut hasher)?;
    Ok(hasher.digest())
}
