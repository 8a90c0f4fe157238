//! Playing in a window.
//!
//! The window's thread sends what the devices do, and draws the latest view. The simulation has a
//! thread of its own, so a slow frame never stalls a tick.

mod devices;
mod game;
mod motions;
mod window;

use std::path::PathBuf;

use tintype_services::script::Script;
use winit::event_loop::EventLoop;

use crate::failure::{Failure, Outcome, Status};
use crate::library::Level;

/// What to play.
pub(crate) struct Programme {
    pub level: Level,
    pub script: Option<Script>,
    /// Whether the player goes on where the script ends.
    pub take_over: bool,
    /// Where the first level is recorded. Later ones go beside it.
    pub output: Option<PathBuf>,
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
    pub(crate) fn play(self, programme: Programme) -> Outcome<Status> {
        let mut app = window::App::new(programme);
        let shown = self
            .0
            .run_app(&mut app)
            .map_err(|error| Failure::trouble(format!("the display failed: {error}")));
        app.finish().and(shown).map(|()| Status::Success)
    }
}
