//! `tintype` with no command.

use std::io::{self, IsTerminal};

use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_services::Source;
use tintype_tools::commands::Summary;
use tintype_tools::interrupt::Interrupt;
use tintype_tools::output;
use tintype_tools::stderr;

use super::{Inspect, Play, Run};
use crate::built_in;
use crate::campaign::{DEMONSTRATION, HUB};
use crate::command_files::Level;
use crate::command_files::{self};
use crate::failure::{Failure, Outcome, Status};
use crate::game_view::OwnGame;
use crate::play::Display;
use crate::play::{Past, PlayOptions, Played};
use crate::profile::{Place, Profile};

pub(crate) fn start() -> Outcome<Status> {
    match Display::open() {
        Ok(display) => {
            let mut profile = Profile::load();
            let options = saved_game(&mut profile)
                .map_or_else(|| Play::of(built_in::path(HUB)).options(), Ok)?;
            display.play(Played::Own(PlayOptions { at_title: true, ..options }.into()), profile)
        }
        Err(cause) => {
            stderr::tell(format_args!(
                "There is no display to play on ({cause}), so here is a recorded solution instead."
            ));
            demonstrate()
        }
    }
}

/// The level that was in play, with its past if that can still be read.
fn saved_game(profile: &mut Profile) -> Option<PlayOptions> {
    let Place { level, recording } = profile.progress.place.clone()?;
    const CANNOT_CONTINUE: &str = "The saved game cannot be continued: {}";
    let options = Play::of(level.clone()).options();
    let mut options = options.map_err(|failure| profile.tell(CANNOT_CONTINUE, &[&failure])).ok()?;
    let past = Recording::open(&recording).map_err(Failure::from).and_then(|recording| {
        // Damage costs only the ticks from there on.
        let lost = recording.damage().into_iter().filter_map(|damage| Some(damage.ticks?[0])).min();
        let until =
            lost.map_or(recording.timeline().last(), |first| Tick(first.0.saturating_sub(1)));
        Ok((Level::of_recording(&recording)?, Past { until, recording }))
    });
    if let Some(Err(damage)) = past.as_ref().ok().map(|(_, past)| past.recording.check()) {
        profile.tell("The saved game goes on from before its damage: {}", &[&damage]);
    }
    let tell = |failure: Failure| profile.tell(CANNOT_CONTINUE, &[&failure]);
    if let Ok((mut recorded, past)) = past.map_err(tell) {
        // Its exits lead on from where the level is, and not from the recording.
        recorded.file.source = Source::new(level, recorded.file.source.text());
        (options.level, options.past) = (recorded, Some(past));
    }
    Some(options)
}

/// Records a solution, and shows that.
fn demonstrate() -> Outcome<Status> {
    let level = DEMONSTRATION;
    let scratch;
    let folder = match command_files::recordings_folder() {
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
