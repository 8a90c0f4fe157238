//! `tintype` with no command.

use std::io::{self, IsTerminal};

use tintype_replay::Recording;
use tintype_services::Source;

use super::info::Summary;
use super::{Inspect, Play, Run};
use crate::campaign::{DEMONSTRATION, HUB};
use crate::failure::{Failure, Outcome, Status};
use crate::interrupt::Interrupt;
use crate::library::Level;
use crate::library::{self};
use crate::output;
use crate::play::Display;
use crate::play::{Game, Past, Programme};
use crate::profile::{Place, Profile};

pub(crate) fn start() -> Outcome<Status> {
    match Display::open() {
        Ok(display) => {
            let mut profile = Profile::load();
            let programme = saved_game(&mut profile)
                .map_or_else(|| Play::of(library::built_in_path(HUB)).programme(), Ok)?;
            display.play(Game::Own(Programme { at_title: true, ..programme }.into()), profile)
        }
        Err(cause) => {
            output::tell(format_args!(
                "There is no display to play on ({cause}), so here is a recorded solution instead."
            ));
            demonstrate()
        }
    }
}

/// The level that was in play, with its past if that can still be read.
fn saved_game(profile: &mut Profile) -> Option<Programme> {
    let Place { level, recording } = profile.progress.value.place.clone()?;
    let mut tell =
        |failure: Failure| profile.tell("The saved game cannot be continued: {}", &[&failure]);
    let mut programme = Play::of(level.clone()).programme().map_err(&mut tell).ok()?;
    let past = Recording::open(&recording).map_err(Failure::from).and_then(|recording| {
        recording.check()?;
        Ok((
            Level::of_recording(&recording)?,
            Past { until: recording.timeline().last(), recording },
        ))
    });
    if let Ok((mut recorded, past)) = past.map_err(tell) {
        // Its exits lead on from where the level is, and not from the recording.
        recorded.file.source = Source::new(level, recorded.file.source.text());
        (programme.level, programme.past) = (recorded, Some(past));
    }
    Some(programme)
}

/// Records a solution, and shows that.
fn demonstrate() -> Outcome<Status> {
    let level = DEMONSTRATION;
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
