//! What a game has said and the writer has yet to take.
//!
//! Waking a thread costs as much as serialising a thousand entities, so the writer looks in by itself.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Sender};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::ThreadId;
use std::time::Duration;

use tintype_kernel::{Text, WorldTick};

use crate::tape::Tape;

const LOOKS_IN_EVERY: Duration = Duration::from_millis(20);
/// A game that runs at full speed wakes the writer at the first of these, and waits for it at the second.
const WAKING_BYTES: usize = 8 << 20;
const MAX_BYTES: usize = 64 << 20;
/// The most tapes that are kept to be used again.
const BLANKS: usize = 64;

pub(super) enum Entry {
    Inputs(Tape),
    State(Tape),
    RolledBack(WorldTick, Tape),
    Confirmed(WorldTick),
    Note {
        name: String,
        detail: String,
    },
    Cause {
        path: String,
        cause: String,
    },
    Mark(Text),
    /// A receipt is dropped when the file has all that came before.
    Flush {
        _receipt: Sender<()>,
    },
    Panic {
        message: String,
        _receipt: Sender<()>,
    },
    Unrecordable(String),
    End {
        panic: Option<String>,
    },
}

impl Entry {
    fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Inputs(tape) | Self::State(tape) | Self::RolledBack(_, tape) => tape.bytes(),
                Self::Note { detail: text, .. } | Self::Cause { cause: text, .. } => text.len(),
                _ => 0,
            }
    }
}

#[derive(Default)]
pub(super) struct Queue {
    waiting: Mutex<Waiting>,
    filled: Condvar,
    drained: Condvar,
}

#[derive(Default)]
struct Waiting {
    entries: VecDeque<Entry>,
    bytes: usize,
    /// For inputs and for states, which are far apart in size.
    blanks: [Vec<Tape>; 2],
    /// The thread that pushed last.
    user: Option<ThreadId>,
    /// How many threads wait for room.
    blocked: usize,
    is_closed: bool,
}

impl Queue {
    pub(super) fn push(&self, entry: Entry) {
        drop(self.pushed(entry));
    }

    /// Pushes an entry that has a tape, and gives one for the entry that usually follows it.
    pub(super) fn push_tape(&self, entry: Entry) -> Tape {
        let is_state_next = matches!(entry, Entry::Inputs(_));
        self.pushed(entry).blanks[usize::from(is_state_next)].pop().unwrap_or_default()
    }

    /// Pushes an entry, and waits until the writer has seen to it.
    pub(super) fn ask(&self, entry: impl FnOnce(Sender<()>) -> Entry, patience: Option<Duration>) {
        let (receipt, dropped) = mpsc::channel();
        self.push(entry(receipt));
        _ = dropped.recv_timeout(patience.unwrap_or(Duration::MAX));
    }

    fn pushed(&self, entry: Entry) -> MutexGuard<'_, Waiting> {
        let is_urgent =
            matches!(entry, Entry::Flush { .. } | Entry::Panic { .. } | Entry::End { .. });
        let mut waiting = self.lock();
        if waiting.bytes > MAX_BYTES && !is_urgent {
            waiting.blocked += 1;
            let room = self.drained.wait_while(waiting, |waiting| waiting.bytes > MAX_BYTES);
            waiting = room.unwrap_or_else(PoisonError::into_inner);
            waiting.blocked -= 1;
        }
        if !waiting.is_closed {
            let was_slack = waiting.bytes < WAKING_BYTES;
            waiting.bytes += entry.bytes();
            waiting.entries.push_back(entry);
            waiting.user = Some(std::thread::current().id());
            if is_urgent || was_slack && waiting.bytes >= WAKING_BYTES {
                self.filled.notify_one();
            }
        }
        waiting
    }

    /// Takes back the last entry's tape, and waits for the next entry.
    pub(super) fn pop(&self, last: Option<Entry>) -> Entry {
        let mut waiting = self.lock();
        let blank = match last {
            Some(Entry::Inputs(tape)) => Some((0, tape)),
            Some(Entry::State(tape) | Entry::RolledBack(_, tape)) => Some((1, tape)),
            other => {
                drop(other);
                None
            }
        };
        if let Some((kind, tape)) = blank.filter(|(kind, _)| waiting.blanks[*kind].len() < BLANKS) {
            waiting.blanks[kind].push(tape);
        }
        loop {
            if let Some(entry) = waiting.entries.pop_front() {
                waiting.bytes -= entry.bytes();
                if waiting.blocked > 0 {
                    self.drained.notify_all();
                }
                return entry;
            }
            let rested = self.filled.wait_timeout(waiting, LOOKS_IN_EVERY);
            waiting = rested.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    /// From now on, entries are dropped.
    pub(super) fn close(&self) {
        let mut waiting = self.lock();
        *waiting = Waiting { is_closed: true, blocked: waiting.blocked, ..Waiting::default() };
        self.drained.notify_all();
    }

    pub(super) fn is_closed(&self) -> bool {
        self.lock().is_closed
    }

    pub(super) fn user(&self) -> Option<ThreadId> {
        self.lock().user
    }

    fn lock(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
