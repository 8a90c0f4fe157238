//! Where recordings that nobody has named go, and how long they stay.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::files::{folders, write_whole};
use crate::built_in;
use crate::failure::{Failure, Outcome};
use crate::platform::{RECORDINGS, fit_for_a_file};

/// How much the automatic recordings may take in all.
const BUDGET_BYTES: u64 = 500_000_000;
/// The latest few are kept whatever their size.
const SPARED: usize = 3;

/// The folder for recordings that nobody has named. It is made if it is missing.
pub(crate) fn recordings_folder() -> Outcome<PathBuf> {
    let homeless = || Failure::trouble("there is no home folder to record in; name a file with -o");
    let folder = folders().ok_or_else(homeless)?.data.join(RECORDINGS);
    std::fs::create_dir_all(&folder)
        .map_err(|error| Failure::in_file(&folder, format!("{error}; name a file with -o")))?;
    Ok(folder)
}

/// Claims a name that no file has: beside the first recording if that was named, and otherwise in
/// the user's data folder.
pub(crate) fn claim_recording(level: &str, first: Option<&Path>) -> Outcome<PathBuf> {
    let start = match first.filter(|first| first.is_file()) {
        Some(first) => first.with_file_name(built_in::stem(first)),
        None => {
            recordings_folder()?.join(jiff::Zoned::now().strftime("%Y-%m-%d-%H%M%S").to_string())
        }
    };
    let name = fit_for_a_file(level);
    let mut attempt = 1;
    loop {
        let mut path = start.clone().into_os_string();
        path.push(if attempt == 1 {
            format!("-{name}.ttr")
        } else {
            format!("-{name}-{attempt}.ttr")
        });
        match File::create_new(&path) {
            Ok(_) => {
                let path = PathBuf::from(path);
                if first.is_none_or(|first| !first.is_file()) {
                    // Failing to tidy up is no reason not to play.
                    _ = enter(&path, BUDGET_BYTES);
                }
                return Ok(path);
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            // Trying to record there says so, and play goes on.
            Err(error) if error.kind() == ErrorKind::StorageFull => return Ok(path.into()),
            Err(error) => return Err(Failure::in_file(path.as_ref(), error)),
        }
    }
}

/// Enters a recording in the ledger of automatic ones, and deletes the oldest that are over a budget.
/// Only what is in the ledger ever goes, so renaming a recording keeps it. So does a save naming it.
fn enter(recording: &Path, budget_bytes: u64) -> std::io::Result<()> {
    let folder = recording.parent().unwrap_or(recording);
    let read = |path: &Path| std::fs::read_to_string(path).unwrap_or_default();
    let ledger = folder.with_file_name("automatic-recordings.txt");
    let beside = folder.parent().unwrap_or(folder).read_dir()?.flatten();
    let saves = beside.filter(|file| file.file_name().to_string_lossy().starts_with("save"));
    let (entries, save) = (read(&ledger), String::from_iter(saves.map(|file| read(&file.path()))));
    let (newest, mut total, mut kept) =
        (recording.file_name().unwrap_or_default().to_string_lossy(), 0, Vec::new());
    for name in entries.lines().filter(|name| !name.contains(['/', '\\'])).chain([&*newest]).rev() {
        let Some(file) = folder.join(name).metadata().ok().filter(|file| file.is_file()) else {
            continue;
        };
        total += file.len();
        if total <= budget_bytes
            || kept.len() < SPARED
            || save.contains(name)
            || std::fs::remove_file(folder.join(name)).is_err()
        {
            kept.push(format!("{name}\n"));
        }
    }
    write_whole(&ledger, String::from_iter(kept.into_iter().rev()).as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_automatic_recordings_go_but_none_that_was_named_or_saved() {
        let data = tempfile::tempdir().unwrap();
        let folder = data.path().join("recordings");
        std::fs::create_dir(&folder).unwrap();
        std::fs::write(folder.join("0-mine.ttr"), [0; 900]).unwrap();
        std::fs::write(data.path().join("save.toml"), "recording = '2.ttr'").unwrap();
        for number in 1..=8 {
            let path = folder.join(format!("{number}.ttr"));
            std::fs::write(&path, [0; 100]).unwrap();
            enter(&path, 450).unwrap();
        }
        let mut left = Vec::from_iter(
            folder.read_dir().unwrap().map(|entry| built_in::stem(&entry.unwrap().path())),
        );
        left.sort();
        assert_eq!(left, ["0-mine", "2", "5", "6", "7", "8"]);
    }
}
