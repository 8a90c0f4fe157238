//! The kinds of file that people cannot make again by running a command again.

use std::fmt;
use std::path::Path;

use tintype_replay::{RecordError, Recording};

/// What a file holds. One of the first five is replaced only by another of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Product {
    Recording,
    Level,
    Script,
    Model,
    Pack,
    Picture,
    /// A report.
    Other,
}

impl Product {
    /// Whether a terminal can show it.
    pub fn is_text(self) -> bool {
        !matches!(self, Self::Recording | Self::Model | Self::Pack | Self::Picture)
    }

    /// What the file at a path is, if there is one.
    pub fn at(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            _ if !path.is_file() => Self::Other,
            _ if is_recording(path) => Self::Recording,
            Some("toml") => Self::Level,
            Some("script") => Self::Script,
            Some("glb" | "gltf") => Self::Model,
            Some("ttp") => Self::Pack,
            _ => Self::Other,
        }
    }
}

impl fmt::Display for Product {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Recording => "recording",
            Self::Level => "level",
            Self::Script => "script",
            Self::Model => "model",
            Self::Pack => "pack",
            Self::Picture => "picture",
            Self::Other => "file",
        })
    }
}

pub fn is_recording(path: &Path) -> bool {
    let other = |cause| matches!(cause, RecordError::NotARecording | RecordError::Io(_));
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ttr"))
        || path.is_file() && !Recording::open(path).is_err_and(|error| other(error.cause))
}
