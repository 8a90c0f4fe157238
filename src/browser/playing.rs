//! Starting a game or a recording for the page, with the rows that it adds to the menus.

use std::path::Path;

use tintype_kernel::Tick;
use tintype_services::viewer::SharedSettings;

use super::viewing;
use crate::command_files::Level;
use crate::failure::Outcome;
use crate::play::game_loop::GameLoop;
use crate::play::link::{self, Link};
use crate::play::{InputRouter, Offers, Past, PlayOptions, Role, replay_viewer};
use crate::profile::Profile;
use crate::watch::Watch;

pub(super) const OPEN: &str = "Open a file…";
const HOME: &str = "Back to the title";
const LEAVE_PACK: &str = "Leave this pack";
pub(super) const DOWNLOAD_PROGRESS: &str = "Download the progress";
pub(super) const DOWNLOAD_RECORDING: &str = "Download the recording";
pub(super) const DOWNLOAD_PREVIOUS: &str = "Download the last level's";

fn offers(profile: &Profile) -> Offers {
    let leave = (!profile.pack.is_built_in()).then_some(LEAVE_PACK);
    Offers {
        at_title: [OPEN, DOWNLOAD_PROGRESS].into_iter().chain(leave).collect(),
        in_pause: vec![DOWNLOAD_RECORDING, DOWNLOAD_PROGRESS, OPEN, leave.unwrap_or(HOME)],
        own_levels: None,
        how_to_look: "Click to look around.",
    }
}

pub(super) fn game(
    mut options: PlayOptions,
    profile: Profile,
    settings: &SharedSettings,
) -> Outcome<InputRouter> {
    options.machine.settings = settings.clone();
    let (role, offers) = (Role::of(&options, &profile), offers(&profile));
    let link = Link::start(link::feeder(|feed| GameLoop::run(feed, options)))?;
    Ok(InputRouter::new(link, profile, role, offers))
}

pub(super) fn taken_over(recording: &Path, until: Tick) -> Outcome<PlayOptions> {
    let recording = viewing::open(recording)?;
    let (level, until) = (Level::of_recording(&recording)?, until.min(recording.timeline().last()));
    Ok(PlayOptions {
        past: Some(Past { recording, until }),
        ..PlayOptions::of(level, Watch::default())
    })
}

/// Starts paused if there is a `tick`.
pub(super) fn watched(recording: &Path, tick: Option<Tick>) -> Outcome<InputRouter> {
    let (recording, profile) = (viewing::open(recording)?, Profile::load());
    let (tick, offers) = (tick.map(|tick| tick.min(recording.timeline().last())), offers(&profile));
    let link = Link::start(link::feeder(move |feed| replay_viewer::run(feed, recording, tick)))?;
    Ok(InputRouter::new(link, profile, Role::Watching, offers))
}
