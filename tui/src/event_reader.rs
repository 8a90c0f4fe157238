//! The terminal's events, read on a thread of their own.
//!
//! crossterm never returns from reading a terminal that has gone. Here that holds up only the
//! thread, and the inspector can still end.

use std::io::{self, IsTerminal};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use ratatui::crossterm::event::{self, Event};

/// Waiting events are handled before the next draw, so that a drag never lags, but only so many.
const EVENTS_PER_FRAME: usize = 256;
/// How often the terminal is looked for while an answer is due.
const HANGUP_CHECK: Duration = Duration::from_millis(50);

/// It reads only when asked to, so that the terminal's answers to other queries are left alone.
pub(crate) struct EventReader {
    requests: Sender<Duration>,
    answers: Receiver<io::Result<Vec<Event>>>,
    /// Which of standard input and output are terminals.
    terminals: [bool; 2],
}

impl EventReader {
    pub(crate) fn start() -> io::Result<Self> {
        let (requests, asked) = crossbeam_channel::bounded(1);
        let (answer, answers) = crossbeam_channel::bounded(1);
        std::thread::Builder::new()
            .name("events".into())
            .spawn(move || asked.iter().try_for_each(|patience| answer.send(read(patience))))?;
        Ok(Self { requests, answers, terminals: terminals() })
    }

    /// Waits a while for an event, and gives it with those that are queued behind it. It gives up
    /// early once it is `called_off`.
    pub(crate) fn wait(
        &self,
        patience: Duration,
        called_off: impl Fn() -> bool,
    ) -> io::Result<Vec<Event>> {
        self.check_terminal()?;
        self.requests.send(patience).map_err(io::Error::other)?;
        loop {
            match self.answers.recv_timeout(HANGUP_CHECK) {
                Ok(events) => return events,
                Err(RecvTimeoutError::Timeout) if called_off() => return Ok(Vec::new()),
                Err(RecvTimeoutError::Timeout) => self.check_terminal()?,
                Err(error) => return Err(io::Error::other(error)),
            }
        }
    }

    /// One that has hung up is no longer a terminal, whether or not a signal has said so.
    fn check_terminal(&self) -> io::Result<()> {
        if terminals() == self.terminals { Ok(()) } else { Err(io::Error::other("it has gone")) }
    }
}

fn terminals() -> [bool; 2] {
    [io::stdin().is_terminal(), io::stdout().is_terminal()]
}

fn read(mut patience: Duration) -> io::Result<Vec<Event>> {
    let mut events = Vec::new();
    while events.len() < EVENTS_PER_FRAME && event::poll(std::mem::take(&mut patience))? {
        events.push(event::read()?);
    }
    Ok(events)
}
