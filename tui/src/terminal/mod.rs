//! The real terminal and the real clock: the event loop.

mod event_reader;
mod graphics;
mod guard;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui_image::picker::Picker;
use tintype_kernel::Tick;

use self::event_reader::EventReader;
use self::guard::TerminalGuard;
use crate::Inspector;
use crate::app::{App, FRAME, Outcome};
use crate::palette::Palette;
use crate::picture::PictureWorker;
use crate::screen::Screen;

/// How often a file that may grow is looked at, and how often signals are when nothing else is due.
const FOLLOWING: Duration = Duration::from_millis(40);
const IDLE: Duration = Duration::from_millis(200);

const TICKS_PER_PROGRESS: u64 = 4096;

impl Inspector {
    /// Takes over the terminal until the user quits, or a signal asks the program to end. It is
    /// given back after a panic, too.
    pub fn run(self) -> Result<(), InspectorError> {
        if !io::stdout().is_terminal() {
            return Err(InspectorError::NotATerminal);
        }
        Ok(run(self)?)
    }
}

/// Why the inspector could not run. Damage to a recording is no reason: it is shown in place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InspectorError {
    /// Standard output is a file or a pipe.
    #[error("the inspector needs a terminal, and standard output is not one")]
    NotATerminal,
    /// The terminal could not be set up, read or written.
    #[error("the terminal failed: {0}")]
    Terminal(#[from] io::Error),
}

fn run(inspector: Inspector) -> io::Result<()> {
    // Comparing long recordings takes a while, and outside raw mode Ctrl-C can interrupt it.
    let mut app = App::open(inspector, show_progress);
    let mut screen = Screen::new(Palette::honouring(env::var_os("NO_COLOR").as_deref()));

    let (guard, events) = (TerminalGuard::take()?, EventReader::start()?);
    // Dropping it would show the cursor, as the guard does, and panic if the terminal has gone.
    let mut terminal =
        ManuallyDrop::new(Terminal::new(CrosstermBackend::new(io::BufWriter::new(io::stdout())))?);
    let mut outcome = Outcome::Changed;
    let mut then = Instant::now();
    let mut has_developed = false;
    while outcome != Outcome::Quit && !guard.is_recalled() {
        if outcome == Outcome::Changed {
            app.catch_up();
            terminal.draw(|frame| screen.draw(&app, frame.buffer_mut()))?;
        }
        if let Some(picture_worker) =
            app.picture_worker.as_mut().filter(|_| screen.picture_room.is_some())
        {
            picture_worker.graphics.get_or_insert_with(|| {
                Arc::new(Picker::from_query_stdio().unwrap_or_else(|_| Picker::halfblocks()))
            });
        }
        outcome = app.work_for_a_frame(&screen);
        // Graphics drivers write to the terminal as they start.
        if !has_developed
            && app
                .picture_worker
                .iter()
                .any(|picture_worker| picture_worker.prints.iter().any(Option::is_some))
        {
            has_developed = true;
            let size = terminal.size()?;
            terminal.resize(size.into())?;
        }

        let was_playing = app.playhead.is_playing();
        let patience = match outcome {
            Outcome::Changed => Duration::ZERO,
            _ if was_playing || app.picture_worker.as_ref().is_some_and(PictureWorker::is_busy) => {
                FRAME.saturating_sub(then.elapsed())
            }
            _ if app.is_following() => FOLLOWING,
            _ => IDLE,
        };
        for event in events.wait(patience, || guard.is_recalled())? {
            if outcome != Outcome::Quit {
                outcome = outcome.max(app.handle(&event, &screen));
            }
        }
        let now = Instant::now();
        if was_playing {
            outcome = outcome.max(app.pass(now - then));
        }
        (outcome, then) = (outcome.max(app.follow_files()), now);
    }
    Ok(())
}

fn show_progress(tick: Tick) {
    if tick.0 > 0 && tick.0.is_multiple_of(TICKS_PER_PROGRESS) {
        // A terminal that fails here fails again in a moment, where that is reported.
        let _ = write!(io::stdout(), "The same up to tick {tick}\r").and(io::stdout().flush());
    }
}
