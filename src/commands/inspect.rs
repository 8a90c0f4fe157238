use std::path::PathBuf;

use clap::Args;

use tintype_tui::{Inspector, InspectorError};

use crate::failure::{Failure, Outcome, Status};
use crate::map;

#[derive(Args)]
pub(crate) struct Inspect {
    /// A recording
    pub file: PathBuf,
    /// A second recording, to show beside it
    pub other: Option<PathBuf>,
}

impl Inspect {
    pub(crate) fn run(self) -> Outcome<Status> {
        let mut inspector = Inspector::new(super::open(&self.file)?);
        if let Some(other) = &self.other {
            inspector = inspector.beside(super::open(other)?);
        }
        match map::equipped(inspector).run() {
            Ok(()) => Ok(Status::Success),
            Err(error @ InspectorError::NotATerminal) => {
                Err(Failure::trouble(format!("{error}; `info`, `dump` and `diff` print to a pipe")))
            }
            Err(error) => Err(Failure::trouble(error)),
        }
    }
}
