//! What the settings' file and the save have in common: each is written all at once, and never lost.

use std::fmt::Display;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use tintype_services::Files;

use crate::platform::{self, Storage};

const MAX_BYTES: u64 = 1 << 20;

/// What went wrong with one.
#[derive(Debug)]
pub(super) enum FileProblem {
    SetAside {
        path: PathBuf,
        to: PathBuf,
        cause: String,
    },
    LeftAlone {
        path: PathBuf,
        cause: String,
    },
    Unwritten {
        path: PathBuf,
        cause: String,
    },
    /// The rest of the file is used.
    BadLine {
        path: PathBuf,
        line: usize,
        cause: String,
    },
}

/// Why none of a file can be used.
pub(super) enum Flaw {
    Damaged(String),
    /// It may well be sound.
    Unusable(String),
}

impl Flaw {
    pub(super) fn of_format(format: impl Display, newest: i64) -> Self {
        Self::Unusable(format!(
            "it is in format {format}, and this version reads up to format {newest}"
        ))
    }

    /// Moves a damaged file out of the way. Any other stays, and must not be written.
    pub(super) fn deal_with(self, path: &Path) -> FileProblem {
        match self {
            Self::Damaged(cause) if let Some(to) = set_aside(path) => {
                FileProblem::SetAside { path: path.into(), to, cause }
            }
            Self::Damaged(cause) | Self::Unusable(cause) => {
                FileProblem::LeftAlone { path: path.into(), cause }
            }
        }
    }
}

/// A file's text, if there is one. Bytes that are not text become replacement characters.
pub(super) fn read(path: &Path) -> Result<Option<String>, Flaw> {
    match Storage.read(path, MAX_BYTES) {
        Ok(bytes) => Ok(Some(encoding_rs::UTF_8.decode(&bytes).0.into())),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Flaw::Unusable(error.to_string())),
    }
}

pub(super) fn write(path: &Path, text: &str) -> Result<(), FileProblem> {
    let folder = path.parent().map_or(Ok(()), platform::make_folder);
    let written = folder.and_then(|()| platform::write_whole(path, text.as_bytes()));
    written.map_err(|error| unwritten(path, error))
}

pub(super) fn unwritten(path: &Path, cause: impl Display) -> FileProblem {
    FileProblem::Unwritten { path: path.into(), cause: cause.to_string() }
}

/// The line that a byte is in, from 1.
pub(super) fn line_at(text: &str, byte: usize) -> usize {
    text.bytes().take(byte).filter(|&byte| byte == b'\n').count() + 1
}

fn set_aside(path: &Path) -> Option<PathBuf> {
    let names = (1..1000).map(|attempt| path.with_added_extension(format!("damaged-{attempt}")));
    names.into_iter().find(|name| platform::rename(path, name).is_ok())
}
