//! The page's files: those that it has been given, by their bare names, and those that it stores.

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tintype_kernel::Kernel;
use tintype_replay::{Header, Pace, Recorder, Recording, RecordingError};
use tintype_services::Files;

use super::host;
use crate::built_in;
use crate::failure::{Failure, Outcome};
use crate::platform::{Folders, RECORDINGS, fit_for_a_file};

/// As `web/page/files.js` has it.
const STORED: &str = "storage";

pub(crate) struct Storage;

fn name(path: &Path) -> String {
    built_in::plain(path).to_string_lossy().trim_start_matches("./").into()
}

fn missing() -> io::Error {
    io::Error::new(
        ErrorKind::NotFound,
        "the page has no such file; open it together with the others",
    )
}

impl Files for Storage {
    fn read(&self, path: &Path, limit_bytes: u64) -> io::Result<Vec<u8>> {
        if host::file_size(&name(path)).ok_or_else(missing)? > limit_bytes as f64 {
            return Err(io::Error::other(format!("it is larger than {} MiB", limit_bytes >> 20)));
        }
        host::read_file(&name(path)).ok_or_else(missing)
    }

    fn exists(&self, path: &Path) -> bool {
        host::file_size(&name(path)).is_some()
    }
}

pub(crate) fn folders() -> Option<Folders> {
    Some(Folders { config: STORED.into(), data: STORED.into(), cache: None })
}

/// A folder here is only the start of some names.
pub(crate) fn make_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Only text is written whole. If the browser will not store it, the page keeps it and says so.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    host::write_text(&name(path), str::from_utf8(bytes).map_err(io::Error::other)?);
    Ok(())
}

/// Gives a file a name that nothing has yet.
pub(crate) fn rename(path: &Path, to: &Path) -> io::Result<()> {
    if Storage.exists(to) {
        return Err(ErrorKind::AlreadyExists.into());
    }
    write_whole(to, &Storage.read(path, u64::MAX)?)?;
    host::remove_text(&name(path));
    Ok(())
}

pub(crate) fn open_recording(path: &Path) -> Outcome<Recording> {
    let bytes = Storage.read(path, u64::MAX).map_err(|cause| Failure::in_file(path, cause))?;
    Ok(Recording::from_bytes(path, bytes)?)
}

/// Claims a name that no recording has.
pub(crate) fn claim_recording(level: &str, _beside: Option<&Path>) -> Outcome<PathBuf> {
    Ok(host::claim_recording(&format!("{STORED}/{RECORDINGS}"), &fit_for_a_file(level)).into())
}

pub(crate) fn recorder(
    path: &Path,
    header: Header,
    kernel: &Kernel,
    _: Pace,
) -> Result<Recorder, RecordingError> {
    Recorder::writing_to(path, Appender(name(path)), header, kernel)
}

/// Whether a recording would outlast the tab as it is now, so that a save may name it.
pub(crate) fn is_kept(recording: &Path) -> bool {
    host::is_kept(&name(recording))
}

struct Appender(String);

impl Write for Appender {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        host::append_recording(&self.0, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
