//! The disk.

use std::io;
use std::path::Path;

use tintype_kernel::Kernel;
use tintype_replay::output::Output;
use tintype_replay::{Header, Pace, Recorder, Recording, RecordingError};
pub(crate) use tintype_services::Disk as Storage;

use crate::failure::Outcome;
use crate::platform::Folders;

/// `None` if there is no home folder.
pub(crate) fn folders() -> Option<Folders> {
    let own = directories::ProjectDirs::from("", "", "tintype")?;
    let [config, data, cache] = [own.config_dir(), own.data_dir(), own.cache_dir()].map(Into::into);
    Some(Folders { config, data, cache: Some(cache) })
}

pub(crate) fn make_folder(path: &Path) -> io::Result<()> {
    std::fs::create_dir_all(path)
}

/// Replaces a file all at once, so that a failure halfway leaves the old one.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Output::claim(path)?.write(bytes)
}

/// Gives a file a name that nothing has yet.
pub(crate) fn rename(path: &Path, to: &Path) -> io::Result<()> {
    if to.exists() { Err(io::ErrorKind::AlreadyExists.into()) } else { std::fs::rename(path, to) }
}

pub(crate) fn open_recording(path: &Path) -> Outcome<Recording> {
    Ok(Recording::open(path)?)
}

pub(crate) fn recorder(
    path: &Path,
    header: Header,
    kernel: &Kernel,
    pace: Pace,
) -> Result<Recorder, RecordingError> {
    Recorder::create(path, header, kernel, pace)
}

/// Whether a recording that has caught up would outlast the program, so that a save may name it.
pub(crate) fn is_kept(_: &Path) -> bool {
    true
}
