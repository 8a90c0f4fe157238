//! The real terminal and the real clock: borrowing the screen, the event loop, and giving it back.

use std::cell::Cell;
use std::io::{self, Write};
use std::sync::Once;
use std::time::{Duration, Instant};
use std::{env, panic};

use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};
use tintype_kernel::Tick;

use crate::Inspector;
use crate::app::{App, Outcome};
use crate::view::{Palette, Screen};

/// How long a frame stays while playing.
const FRAME: Duration = Duration::from_millis(16);

/// Waiting events are handled before the next draw, so that a drag never lags, but only so many.
const EVENTS_PER_FRAME: usize = 256;

const TICKS_PER_PROGRESS: u64 = 4096;

pub(crate) fn run(inspector: Inspector) -> io::Result<()> {
    // Comparing long recordings takes a while, and outside raw mode Ctrl-C can interrupt it.
    let mut app = App::open(inspector, show_progress);
    let mut screen = Screen::new(Palette::honouring(env::var_os("NO_COLOR").as_deref()));

    let _lease = Lease::take()?;
    let mut terminal = Terminal::new(CrosstermBackend::new(io::BufWriter::new(io::stdout())))?;
    let mut outcome = Outcome::Changed;
    let mut then = Instant::now();
    while outcome != Outcome::Quit {
        if outcome == Outcome::Changed {
            app.catch_up();
            terminal.draw(|frame| screen.draw(&app, frame.buffer_mut()))?;
        }
        let was_playing = app.playhead.is_playing();
        outcome = Outcome::Unchanged;
        if !was_playing || event::poll(FRAME.saturating_sub(then.elapsed()))? {
            outcome = handle_events(&mut app, &screen)?;
        }
        let now = Instant::now();
        if was_playing {
            outcome = outcome.max(app.pass(now - then));
        }
        then = now;
    }
    Ok(())
}

/// Waits for one event, and also handles those that are queued behind it.
fn handle_events(app: &mut App, screen: &Screen) -> io::Result<Outcome> {
    let mut outcome = Outcome::Unchanged;
    for _ in 0..EVENTS_PER_FRAME {
        outcome = outcome.max(app.handle(&event::read()?, screen));
        if outcome == Outcome::Quit || !event::poll(Duration::ZERO)? {
            break;
        }
    }
    Ok(outcome)
}

fn show_progress(tick: Tick) {
    if tick.0 > 0 && tick.0.is_multiple_of(TICKS_PER_PROGRESS) {
        // A terminal that fails here fails again in a moment, where that is reported.
        let _ = write!(io::stdout(), "The same up to tick {tick}\r").and(io::stdout().flush());
    }
}

thread_local! {
    /// Whether this thread has the terminal. Another thread's panic may be survived, and must
    /// leave the screen alone.
    static LEASED: Cell<bool> = const { Cell::new(false) };
}

/// The terminal in full-screen mode, until this is dropped. ratatui's own `init` would leave the
/// mouse captured after a panic.
struct Lease;

impl Lease {
    fn take() -> io::Result<Self> {
        // Unwinding drops the lease too late: the message would vanish with the alternate screen.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                Self::give_back();
                report(info);
            }));
        });

        enable_raw_mode()?;
        LEASED.set(true);
        let lease = Self;
        let erase_progress = Clear(ClearType::UntilNewLine);
        execute!(io::stdout(), erase_progress, EnterAlternateScreen, EnableMouseCapture)?;
        Ok(lease)
    }

    fn give_back() {
        if LEASED.replace(false) {
            // Each step is tried whatever became of the last; there is nowhere left to complain.
            let _ = execute!(io::stdout(), DisableMouseCapture);
            let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
            let _ = disable_raw_mode();
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        Self::give_back();
    }
}
