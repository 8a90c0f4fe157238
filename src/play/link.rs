//! What joins the window to whatever feeds it: a game, or a recording.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use tintype_kernel::{Blobs, PlayerId, State, Tick};
use tintype_render::DeadEnd;
use tintype_services::Pose;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::surface::Past;
use tintype_tools::interrupt::Interrupt;

use super::motions::{LookTotal, Motion};
use crate::failure::{Failure, Outcome};
use crate::pack::{Achieved, Pack};
use crate::profile::{Place, Reloading};

pub(super) const TICK: Duration = Duration::from_nanos(1_000_000_000 / Tick::RATE as u64);
/// After a longer stall the game goes on from now, instead of hurrying to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// What the window needs to draw the time around one tick.
#[derive(Clone)]
pub(super) struct View {
    pub state: State,
    pub previous: State,
    pub past: Past,
    pub blobs: Blobs,
    pub player: PlayerId,
    /// When the tick was due.
    pub at: Instant,
    /// How much of the player's looking the state has; `None` while looking does nothing.
    pub looked: Option<LookTotal>,
    /// A free camera.
    pub eye: Option<Pose>,
    pub notice: Option<String>,
    /// In place of the hints.
    pub caption: Option<String>,
    pub dead_end: Option<DeadEnd>,
    /// Which level this is and where it is recorded, if it is simulated here.
    pub place: Option<Place>,
}

impl View {
    pub(super) fn still(state: State, blobs: &Blobs) -> Self {
        Self {
            previous: state.clone(),
            state,
            past: Past::default(),
            blobs: blobs.clone(),
            player: FIRST_PLAYER,
            at: Instant::now(),
            looked: None,
            eye: None,
            notice: None,
            caption: None,
            dead_end: None,
            place: None,
        }
    }
}

/// What the window asks of a game, beside playing it.
pub(super) enum Request {
    Pause(bool),
    Restart,
    Open(Arc<Pack>, PathBuf),
    /// Has the way that the level was just solved written down.
    KeepSolution,
    Reloading(Reloading),
    /// What the levels of a pack are to be read for from now on.
    Achieved(Achieved),
}

/// The window's end.
pub(super) struct Link {
    pub motions: Sender<Motion>,
    requests: Sender<Request>,
    /// Holds only the latest. It hangs up when there will be no more.
    pub views: Receiver<View>,
    thread: JoinHandle<Outcome<()>>,
}

/// The other end.
pub(super) struct Feed {
    motions: Receiver<Motion>,
    pub requests: Receiver<Request>,
    views: Sender<View>,
    /// For taking back a view that the window was too slow for.
    unseen: Receiver<View>,
    interrupt: Interrupt,
    /// When the next tick should run.
    pub due: Instant,
}

/// What feeds a window, on a thread of its own.
pub(super) type Feeder = Box<dyn FnOnce(Feed) -> Outcome<()> + Send>;

/// One that shows nothing, and ends at a signal.
pub(super) fn idle() -> Feeder {
    Box::new(|mut feed| {
        while feed.wait().is_some() {}
        Ok(())
    })
}

impl Link {
    pub(super) fn start(feeder: Feeder) -> Outcome<Self> {
        let (motions, heard) = crossbeam_channel::bounded(1 << 16);
        let (shown, views) = crossbeam_channel::bounded(1);
        let (requests, asked) = crossbeam_channel::bounded(64);
        let feed = Feed {
            motions: heard,
            requests: asked,
            views: shown,
            unseen: views.clone(),
            interrupt: Interrupt::listen(),
            due: Instant::now(),
        };
        let thread =
            std::thread::Builder::new().name("simulation".into()).spawn(move || feeder(feed));
        Ok(Self { motions, requests, views, thread: thread.map_err(Failure::trouble)? })
    }

    /// Only a game that is simulated here listens.
    pub(super) fn ask(&self, request: Request) {
        _ = self.requests.try_send(request);
    }

    /// Ends the feed, and waits until any recording is complete.
    pub(super) fn finish(self) -> Outcome<()> {
        drop(self.motions);
        self.thread
            .join()
            .unwrap_or_else(|_| Err(Failure::trouble("the simulation stopped unexpectedly")))
    }
}

impl Feed {
    /// Whether it is a signal that has ended it, and not its user.
    pub(super) fn is_interrupted(&self) -> bool {
        self.interrupt.has_come()
    }

    /// Shows a view, and gives what the devices did until the next tick is due; `None` when the
    /// window has closed.
    pub(super) fn show(&mut self, view: &View) -> Option<Vec<Motion>> {
        drop(self.unseen.try_recv());
        drop(self.views.try_send(view.clone()));
        self.wait()
    }

    /// Gives what the devices did until the next tick is due; `None` when the window has closed.
    pub(super) fn wait(&mut self) -> Option<Vec<Motion>> {
        self.due = (self.due + TICK).max(Instant::now().checked_sub(MAX_LAG).unwrap_or(self.due));
        // On Windows a wait on a channel is rounded to 15.6 ms, and a sleep is not.
        std::thread::sleep(self.due.saturating_duration_since(Instant::now()));
        let mut motions = Vec::new();
        while !self.interrupt.has_come() {
            match self.motions.try_recv() {
                Ok(motion) => motions.push(motion),
                Err(TryRecvError::Empty) => return Some(motions),
                Err(TryRecvError::Disconnected) => break,
            }
        }
        None
    }
}
