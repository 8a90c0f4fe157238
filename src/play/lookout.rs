//! Notices when a level can no longer be solved. It looks in a task of its own, so that no tick waits for it.

use tintype_kernel::{RowId, Tick};
use tintype_render::DeadEnd;
use tintype_replay::Session;
use tintype_services::Action;
use tintype_services::steps::Clock;
use web_time::Instant;

use crate::platform::{self, Task};
use crate::{program, solver};

/// It takes no more than one part in so many of a core.
const IDLENESS: u32 = 10;
/// So many looks must agree, a second or more apart, since a lift may yet come back.
const AGREEING: u32 = 3;

pub(super) struct Lookout {
    /// A level with no exit has no dead end.
    has_exit: bool,
    looking: Option<Task<Option<DeadEnd>>>,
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

    /// Is asked after each tick, with what the player did in it.
    pub(super) fn dead_end(&mut self, session: &Session, action: Action) -> Option<DeadEnd> {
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
        // A look that stalls a frame is felt only by one who is moving.
        if !platform::HAS_THREADS && action != Action::default() {
            self.next_look = Tick(now.0 + u64::from(Tick::RATE));
        }
        if self.looking.is_none() && now >= self.next_look {
            let (state, blobs) = (state.clone(), session.blobs().clone());
            self.next_look = Tick(now.0 + u64::from(Tick::RATE));
            let look = async move {
                let began = Instant::now();
                let seen = solver::dead_end(&state, &blobs);
                drop(state);
                platform::sleep_until(began + began.elapsed() * IDLENESS).await;
                Ok(seen)
            };
            self.looking = Task::start("lookout", look).ok();
        }
        self.seen.filter(|_| self.times_seen >= AGREEING)
    }
}
