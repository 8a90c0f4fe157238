//! Notices when a level can no longer be solved. It looks on a thread of its own, so that no tick waits for it.

use std::thread::JoinHandle;
use std::time::Instant;

use tintype_kernel::{RowId, Tick};
use tintype_render::DeadEnd;
use tintype_replay::Session;
use tintype_services::steps::Clock;

use crate::{program, solver};

/// It takes no more than one part in so many of a core.
const IDLENESS: u32 = 10;
/// So many looks must agree, a second or more apart, since a lift may yet come back.
const AGREEING: u32 = 3;

pub(super) struct Lookout {
    /// A level with no exit has no dead end.
    has_exit: bool,
    looking: Option<JoinHandle<Option<DeadEnd>>>,
    next_look: Tick,
    seen: Option<DeadEnd>,
    times_seen: u32,
}

impl Lookout {
    pub(super) fn over(session: &Session) -> Self {
        let exits = session
            .timeline()
            .at(Tick(0))
            .ok()
            .and_then(|start| program::game().exits(&start.state, session.blobs()).ok());
        let has_exit = exits.is_some_and(|all| !all.is_empty());
        Self { has_exit, looking: None, next_look: Tick(0), seen: None, times_seen: 0 }
    }

    /// Is asked after each tick.
    pub(super) fn dead_end(&mut self, session: &Session) -> Option<DeadEnd> {
        let (state, now) = (session.state(), session.timeline().last());
        if !self.has_exit || state.rows().cell(RowId::ONLY, Clock::rewinding) == Some(true) {
            (self.looking, self.times_seen) = (None, 0);
            return None;
        }
        if let Some(look) = self.looking.take_if(|look| look.is_finished()) {
            let seen = look.join().ok().flatten();
            self.times_seen = if seen == self.seen { self.times_seen.saturating_add(1) } else { 1 };
            self.seen = seen;
        }
        if self.looking.is_none() && now >= self.next_look {
            let (state, blobs) = (state.clone(), session.blobs().clone());
            self.next_look = Tick(now.0 + u64::from(Tick::RATE));
            let look = move || {
                let began = Instant::now();
                let seen = solver::dead_end(&state, &blobs);
                drop(state);
                std::thread::sleep(began.elapsed() * (IDLENESS - 1));
                seen
            };
            self.looking = std::thread::Builder::new().name("lookout".into()).spawn(look).ok();
        }
        self.seen.filter(|_| self.times_seen >= AGREEING)
    }
}
