//! How a command ends.

use std::fmt::{self, Display};
use std::path::Path;

use tintype_replay::RecordingError;

use crate::stderr;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    /// A difference, a divergence, or a run that failed.
    Different = 1,
    /// Bad arguments, or a file that cannot be used.
    Trouble = 2,
    /// What shells give for Ctrl-C.
    Interrupted = 130,
}

pub type Outcome<T> = Result<T, Failure>;

/// Why a command stopped short.
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn trouble(message: impl Display) -> Self {
        Self { status: Status::Trouble, message: message.to_string() }
    }

    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::trouble(format!("{}: {cause}", path.display()))
    }

    pub fn interrupted() -> Self {
        Self { status: Status::Interrupted, message: "interrupted".into() }
    }

    /// Shows it on standard error.
    pub fn report(&self) -> Status {
        stderr::tell(format_args!("error: {self}"));
        self.status
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.message.fmt(f)
    }
}

impl From<RecordingError> for Failure {
    fn from(error: RecordingError) -> Self {
        Self::trouble(error)
    }
}
