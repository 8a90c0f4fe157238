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
mod lookout;
mod menus;
mod motions;
mod mouse;
mod options;
mod pictures;
mod recordings;
mod remote;
mod replay_viewer;
mod router;
mod settling;
mod visit;
mod window;

pub(crate) use options::{Past, PlayOptions};
pub(crate) use visit::Visit;

use std::num::NonZeroUsize;

use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_services::game::Machine;
use tintype_services::viewer::SharedSettings;
use winit::event_loop::EventLoop;

use self::router::Role;
use crate::editor::Editor;
use crate::failure::{Failure, Outcome, Status};
use crate::profile::Profile;
use crate::simulation;

/// A game, wherever it is simulated.
pub(crate) enum Played {
    Own(Box<PlayOptions>),
    Visited(Box<Visit>),
}

impl Played {
    fn role(&self, profile: &Profile) -> Role {
        match self {
            Self::Own(own) if own.at_title => {
                Role::Campaign { has_save: profile.progress.place.is_some() }
            }
            Self::Own(own) if own.party.is_some() => Role::Host,
            Self::Own(_) => Role::Own,
            Self::Visited(_) => Role::Guest,
        }
    }

    fn machine(&self) -> &Machine {
        match self {
            Self::Own(own) => &own.machine,
            Self::Visited(visit) => &visit.machine,
        }
    }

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
        let (role, settings) = (game.role(&profile), game.machine().settings.clone());
        self.show(window::App::new(game.feeder(), profile, role, settings))
    }

    /// Edits, and plays what is edited, until the window is closed.
    pub(crate) fn edit(self, editor: Editor) -> Outcome<Status> {
        let app =
            window::App::new(link::idle(), Profile::load(), Role::Own, SharedSettings::default());
        self.show(app.editing(editor))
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
