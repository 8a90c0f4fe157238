//! The terminal's events, read on a thread of their own.
//!
//! crossterm never returns from reading a terminal that has gone. Here that holds up only the
//! thread, and the inspector can still end.

use std::io::{self, IsTerminal};
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use ratatui::crossterm::event;

use crate::input::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};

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
    for _ in 0..EVENTS_PER_FRAME {
        if !event::poll(std::mem::take(&mut patience))? {
            break;
        }
        events.extend(own_event(event::read()?));
    }
    Ok(events)
}

fn own_event(event: event::Event) -> Option<Event> {
    use event::{KeyCode as Key, MouseButton::Left, MouseEventKind as Mouse};

    Some(match event {
        event::Event::Key(key) if !key.is_release() => {
            let code = match key.code {
                Key::Char(c) => KeyCode::Char(c),
                Key::Backspace => KeyCode::Backspace,
                Key::Enter => KeyCode::Enter,
                Key::Esc => KeyCode::Esc,
                Key::Tab => KeyCode::Tab,
                Key::BackTab => KeyCode::BackTab,
                Key::Left => KeyCode::Left,
                Key::Right => KeyCode::Right,
                Key::Up => KeyCode::Up,
                Key::Down => KeyCode::Down,
                Key::Home => KeyCode::Home,
                Key::End => KeyCode::End,
                Key::PageUp => KeyCode::PageUp,
                Key::PageDown => KeyCode::PageDown,
                _ => return None,
            };
            Event::Key(KeyEvent::new(code, own_modifiers(key.modifiers)))
        }
        event::Event::Mouse(event::MouseEvent { kind, column, row, modifiers }) => {
            let kind = match kind {
                Mouse::Down(Left) => MouseEventKind::Down,
                Mouse::Drag(Left) => MouseEventKind::Drag,
                Mouse::Up(Left) => MouseEventKind::Up,
                Mouse::ScrollUp => MouseEventKind::ScrollUp,
                Mouse::ScrollDown => MouseEventKind::ScrollDown,
                _ => return None,
            };
            Event::Mouse(MouseEvent { kind, column, row, modifiers: own_modifiers(modifiers) })
        }
        event::Event::Resize(..) => Event::Resize,
        _ => return None,
    })
}

fn own_modifiers(held: event::KeyModifiers) -> KeyModifiers {
    held.iter_names().filter_map(|(name, _)| KeyModifiers::from_name(name)).collect()
}
