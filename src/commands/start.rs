//! `tintype` with no command.

use std::io::{self, IsTerminal};

use super::info::Summary;
use super::{Inspect, Play, Run};
use crate::failure::{Failure, Outcome, Status};
use crate::interrupt::Interrupt;
use crate::library::{self, CAMPAIGN};
use crate::output;
use crate::play::{Display, Game};

pub(crate) fn start() -> Outcome<Status> {
    match Display::open() {
        Ok(display) => display.play(Game::Own(Play::default().programme()?.into())),
        Err(cause) => {
            output::tell(format_args!(
                "There is no display to play on ({cause}), so here is a recorded solution instead."
            ));
            demonstrate()
        }
    }
}

/// Records the campaign's last solution, which has a rewind in it, and shows that.
fn demonstrate() -> Outcome<Status> {
    let [.., level] = CAMPAIGN;
    let scratch;
    let folder = match library::recordings_folder() {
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
        return Inspect { file, other: None }.run();
    }
    output::say(Summary::of(&super::open(&file)?)).map(|()| Status::Success)
}
