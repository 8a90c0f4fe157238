//! Opening a window on a game, a recording or the editor.

use tintype_kernel::Tick;
use tintype_replay::Recording;
use tintype_services::viewer::SharedSettings;
use winit::event_loop::EventLoop;

use super::{App, Played};
use crate::desktop::editor::Editor;
use crate::failure::{Failure, Outcome, Status};
use crate::play::{Role, link, replay_viewer};
use crate::profile::Profile;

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
        self.show(App::new(game.feeder(), profile, role, settings))
    }

    /// Edits, and plays what is edited, until the window is closed.
    pub(crate) fn edit(self, editor: Editor) -> Outcome<Status> {
        let app = App::new(link::idle(), Profile::load(), Role::Own, SharedSettings::default());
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
        self.show(App::new(
            link::feeder(move |feed| replay_viewer::run(feed, recording, tick)),
            Profile::load(),
            Role::Watching,
            SharedSettings::default(),
        ))
    }

    fn show(self, mut app: App) -> Outcome<Status> {
        let shown = self
            .0
            .run_app(&mut app)
            .map_err(|error| Failure::trouble(format!("the display failed: {error}")));
        app.finish().and(shown).map(|()| Status::Success)
    }
}
