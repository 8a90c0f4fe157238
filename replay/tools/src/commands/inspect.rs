use std::path::PathBuf;

use clap::Args;
use tintype_tui::InspectorError;

use crate::arguments::{Comparing, Moment};
use crate::failure::{Failure, Outcome, Status};
use crate::{GameView, reading};

#[derive(Args, Default)]
pub struct Inspect {
    /// A recording
    file: PathBuf,
    /// A second recording, to show beside it
    other: Option<PathBuf>,
    #[command(flatten)]
    moment: Moment,
    #[command(flatten)]
    comparing: Comparing,
}

impl Inspect {
    pub fn of(file: PathBuf) -> Self {
        Self { file, ..Self::default() }
    }

    pub fn run(self, game: &dyn GameView) -> Outcome<Status> {
        let recording = reading::open(&self.file, game)?;
        let tick = self.moment.given(&recording)?;
        let mut inspector = match &self.other {
            Some(other) => {
                let other = reading::open(other, game)?;
                // Two clients' recordings, which `diff` refuses, can still be looked at.
                let options = self
                    .comparing
                    .is_given()
                    .then(|| self.comparing.options([&recording, &other]))
                    .transpose()?;
                options.into_iter().fold(game.inspector(recording).beside(other), |it, options| {
                    it.comparing(options)
                })
            }
            None if self.comparing.is_given() => {
                return Err(Failure::trouble(
                    "to align, tolerate or ignore, name a second recording",
                ));
            }
            None => game.inspector(recording),
        };
        if let Some(tick) = tick {
            inspector = inspector.opening_at(tick);
        }
        match inspector.run() {
            Ok(()) => Ok(Status::Success),
            Err(error @ InspectorError::NotATerminal) => {
                Err(Failure::trouble(format!("{error}; `info`, `dump` and `diff` print to a pipe")))
            }
            Err(error) => Err(Failure::trouble(error)),
        }
    }
}
