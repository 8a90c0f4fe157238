//! Borrowing the terminal, and giving it back however the inspector ends.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::{io, panic};

use ratatui::crossterm::event::{DisableMouseCapture, EnableMouseCapture};
use ratatui::crossterm::terminal::{
    Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode,
};
use ratatui::crossterm::{cursor, execute};

thread_local! {
    /// Whether this thread has the terminal. Another thread's panic may be survived, and must
    /// leave the screen alone.
    static HAS_TERMINAL: Cell<bool> = const { Cell::new(false) };
}

/// The terminal in full-screen mode, until this is dropped. ratatui's own `init` would leave the
/// mouse captured after a panic.
pub(crate) struct TerminalGuard {
    recalled: Arc<AtomicBool>,
}

impl TerminalGuard {
    pub(crate) fn take() -> io::Result<Self> {
        // Unwinding drops the guard too late: the message would vanish with the alternate screen.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                give_back();
                report(info);
            }));
        });
        let guard = Self { recalled: Arc::default() };
        #[cfg(unix)]
        signals::hear(&guard.recalled)?;
        enable_raw_mode()?;
        HAS_TERMINAL.set(true);
        let erase_progress = Clear(ClearType::UntilNewLine);
        execute!(io::stdout(), erase_progress, EnterAlternateScreen, EnableMouseCapture)?;
        Ok(guard)
    }

    /// Whether a signal has asked the program to end.
    pub(crate) fn is_recalled(&self) -> bool {
        self.recalled.load(Ordering::Relaxed)
    }
}

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        give_back();
    }
}

fn give_back() {
    if HAS_TERMINAL.replace(false) {
        restore();
    }
}

/// Each step is tried whatever became of the last; there is nowhere left to complain.
fn restore() {
    let _ = execute!(io::stdout(), DisableMouseCapture);
    let _ = execute!(io::stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = disable_raw_mode();
}

#[cfg(unix)]
mod signals {
    use std::sync::{Mutex, PoisonError, Weak};
    use std::time::Duration;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;
    use signal_hook::low_level::emulate_default_handler;

    use super::*;

    /// How long the program has to end by itself. Writing to a terminal that is stopped can hang.
    const GRACE: Duration = Duration::from_secs(3);

    /// The flag of the latest guard. A handler cannot be taken off, so one thread serves them all.
    static RECALLED: Mutex<Option<Weak<AtomicBool>>> = Mutex::new(None);

    pub(super) fn hear(recalled: &Arc<AtomicBool>) -> io::Result<()> {
        if RECALLED
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .replace(Arc::downgrade(recalled))
            .is_none()
        {
            let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
            std::thread::Builder::new()
                .name("signals".into())
                .spawn(move || signals.forever().for_each(end))?;
        }
        Ok(())
    }

    fn end(signal: i32) {
        let guard = || RECALLED.lock().unwrap_or_else(PoisonError::into_inner).as_ref()?.upgrade();
        if guard().map(|recalled| recalled.store(true, Ordering::Relaxed)).is_some() {
            std::thread::sleep(GRACE);
        }
        if guard().is_some() {
            restore();
        }
        let _ = emulate_default_handler(signal);
    }
}
