//! Playing in a window.
//!
//! The window's thread sends what the devices do, and draws the latest view. The simulation has a
//! thread of its own, so a slow frame never stalls a tick.

mod flight;
mod game_loop;
#[cfg(feature = "gamepad")]
mod gamepad;
mod keys;
mod layout;
mod link;
mod menus;
mod motions;
mod mouse;
mod recordings;
mod remote;
mod replay_viewer;
mod router;
mod visit;
mod window;

pub(crate) use visit::Visit;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use tintype_kernel::Tick;
use tintype_replay::{Recording, Session};
use tintype_services::game::Machine;
use tintype_services::script::Script;
use tintype_services::viewer::SharedSettings;
use tintype_tools::output;
use tintype_tools::stderr;
use winit::event_loop::EventLoop;

use self::router::Role;
use crate::command_files::Level;
use crate::failure::{Failure, Outcome, Status};
use crate::net::Party;
use crate::profile::Profile;
use crate::simulation;
use crate::watch::Watch;

/// What to play.
pub(crate) struct PlayOptions {
    pub level: Level,
    /// The files that it was read from.
    pub watch: Watch,
    /// Whether it waits behind the title menu.
    pub at_title: bool,
    pub script: Option<Script>,
    /// Whether the player goes on where the script ends.
    pub take_over: bool,
    /// Whether the script is meant to solve the level.
    pub is_solution: bool,
    /// Where the first level is recorded. Later ones go beside it.
    pub output: Option<PathBuf>,
    pub past: Option<Past>,
    /// Whether the inspector runs beside the window.
    pub inspect: bool,
    pub machine: Machine,
    /// Those who play along.
    pub party: Option<Party>,
    /// The tick after which it ends.
    pub last_tick: Option<Tick>,
}

/// A game, wherever it is simulated.
pub(crate) enum Played {
    Own(Box<PlayOptions>),
    Visited(Box<Visit>),
}

impl Played {
    fn feeder(self) -> link::Feeder {
        Box::new(|feed| match self {
            Self::Own(options) => {
                simulation::block_on(NonZeroUsize::MIN, game_loop::GameLoop::run(feed, *options))
            }
            Self::Visited(visit) => simulation::block_on(NonZeroUsize::MIN, visit.run(feed)),
        })
    }

    /// Plays in real time with no window, until it ends or a signal comes.
    pub(crate) fn run_headless(self) -> Outcome<Status> {
        let link = link::Link::start(self.feeder())?;
        link.views.iter().for_each(drop);
        link.finish().map(|()| Status::Success)
    }
}

/// A recording that is taken over.
pub(crate) struct Past {
    pub recording: Recording,
    pub until: Tick,
}

impl Past {
    /// Makes it the past of a new session.
    async fn give_to(&self, session: &mut Session) -> Outcome<()> {
        let bar = output::progress(self.until);
        let taken = session.take_over(&self.recording, self.until, |tick| bar.set_position(tick.0));
        if let Some(tick) = taken.await? {
            bar.finish_and_clear();
            stderr::tell(format_args!(
                "tick {tick} comes out differently in this build, so from there the past is kept as it was recorded"
            ));
        }
        Ok(())
    }
}

/// A connection to the desktop.
pub(crate) struct Display(EventLoop<()>);

impl Display {
    /// Connects, or says why it cannot.
    pub(crate) fn open() -> Result<Self, String> {
        // winit starts its message with the place in its own source.
        let cause = |error: winit::error::EventLoopError| {
            error
                .to_string()
                .rsplit(": ")
                .next()
                .unwrap_or_default()
                .trim_end_matches('.')
                .to_owned()
        };
        EventLoop::new().map(Self).map_err(cause)
    }

    /// Plays until the window is closed, or the script ends.
    pub(crate) fn play(self, game: Played, profile: Profile) -> Outcome<Status> {
        let (role, machine) = match &game {
            Played::Own(own) if own.at_title => {
                (Role::Campaign { has_save: profile.progress.place.is_some() }, &own.machine)
            }
            Played::Own(own) => (Role::Own, &own.machine),
            Played::Visited(visit) => (Role::Guest, &visit.machine),
        };
        let settings = machine.settings.clone();
        self.show(window::App::new(game.feeder(), profile, role, settings))
    }

    /// Connects, or fails and names what a command could do `instead`.
    pub(crate) fn require(instead: &str) -> Outcome<Self> {
        Self::open().map_err(|cause| {
            Failure::trouble(format!(
                "there is no display to play on ({cause}); {instead} needs none"
            ))
        })
    }

    /// Shows a recording until the window is closed, starting paused if there is a `tick`.
    pub(crate) fn watch(self, recording: Recording, tick: Option<Tick>) -> Outcome<Status> {
        self.show(window::App::new(
            Box::new(move |feed| replay_viewer::run(feed, recording, tick)),
            Profile::load(),
            Role::Watching,
            SharedSettings::default(),
        ))
    }

    fn show(self, mut app: window::App) -> Outcome<Status> {
        let shown = self
            .0
            .run_app(&mut app)
            .map_err(|error| Failure::trouble(format!("the display failed: {error}")));
        app.finish().and(shown).map(|()| Status::Success)
    }
}
