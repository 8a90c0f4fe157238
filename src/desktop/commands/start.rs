//! `tintype` with no command.

use std::io::{self, IsTerminal};

use tintype_tools::commands::Summary;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output;
use tintype_tools::stderr;

use super::{Inspect, Run};
use crate::desktop::window::{Display, Played};
use crate::failure::{Failure, Outcome, Status};
use crate::game_view::OwnGame;
use crate::platform;
use crate::play::PlayOptions;
use crate::profile::Profile;

/// What is shown where there is no display. Its solution has a rewind in it.
const DEMONSTRATION: &str = "fall";

pub(crate) fn start() -> Outcome<Status> {
    match Display::open() {
        Ok(display) => {
            let mut profile = Profile::load();
            display.play(Played::Own(PlayOptions::at_title(&mut profile)?.into()), profile)
        }
        Err(cause) => {
            stderr::tell(format_args!(
                "There is no display to play on ({cause}), so here is a recorded solution instead."
            ));
            demonstrate()
        }
    }
}

/// Records a solution, and shows that.
fn demonstrate() -> Outcome<Status> {
    let level = DEMONSTRATION;
    let scratch;
    let folder = match platform::recordings_folder() {
        Ok(folder) => folder,
        Err(_) => {
            scratch = tempfile::tempdir().map_err(|error| {
                Failure::trouble(format!("there is no folder to record in: {error}"))
            })?;
            scratch.path().into()
        }
    };
    let file = folder.join(format!("{level}-solution.ttr"));
    Run::of_solution(level, file.clone()).simulate(Interrupt::default())?;
    if io::stdin().is_terminal() && io::stdout().is_terminal() {
        return Ok(Inspect::of(file).run(&OwnGame)?);
    }
    output::say(Summary::of(&super::open(&file)?, &OwnGame))?;
    Ok(Status::Success)
}
