//! What joins the window to whatever feeds it: a game, or a recording.

use std::path::PathBuf;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, TryRecvError};
use tintype_kernel::{Blobs, PlayerId, State, Tick};
use tintype_render::DeadEnd;
use tintype_services::Pose;
use tintype_services::game::FIRST_PLAYER;
use tintype_services::surface::Past;
use tintype_tools::interrupt::Interrupt;
use web_time::Instant;

use super::motions::{LookTotal, Motion};
use crate::failure::Outcome;
use crate::pack::{Achieved, Pack};
use crate::platform::{self, Task};
use crate::profile::{Place, Reloading};

pub(crate) const TICK: Duration = Duration::from_nanos(1_000_000_000 / Tick::RATE as u64);
/// After a longer stall the game goes on from now, instead of hurrying to catch up.
const MAX_LAG: Duration = Duration::from_millis(250);

/// What the window needs to draw the time around one tick.
#[derive(Clone)]
pub(crate) struct View {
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
    /// In place of the hints, and after the playhead if there is one.
    pub caption: Option<String>,
    /// In a recording that is being watched.
    pub playhead: Option<Playhead>,
    pub dead_end: Option<DeadEnd>,
    /// Which level this is and where it is recorded, if it is simulated here.
    pub place: Option<Place>,
}

#[derive(Clone, Copy, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Playhead {
    pub tick: Tick,
    pub last: Tick,
    /// Negative backwards.
    pub speed: f64,
    pub is_playing: bool,
}

impl std::fmt::Display for Playhead {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Tick {} of {}, ", self.tick, self.last)?;
        if self.is_playing { write!(f, "{}×", self.speed) } else { write!(f, "paused") }
    }
}

impl View {
    pub(crate) fn still(state: State, blobs: &Blobs) -> Self {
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
            playhead: None,
            dead_end: None,
            place: None,
        }
    }
}

/// What the window asks of a game, beside playing it.
pub(crate) enum Request {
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
pub(crate) struct Link {
    pub motions: Sender<Motion>,
    requests: Sender<Request>,
    /// Holds only the latest. It hangs up when there will be no more.
    pub views: Receiver<View>,
    task: Task<()>,
}

/// The other end.
pub(crate) struct Feed {
    motions: Receiver<Motion>,
    pub requests: Receiver<Request>,
    views: Sender<View>,
    /// For taking back a view that the window was too slow for.
    unseen: Receiver<View>,
    interrupt: Interrupt,
    /// When the next tick should run.
    pub due: Instant,
}

/// What feeds a window, as a task of its own.
pub(crate) type Feeder = Box<dyn FnOnce(Feed) -> Pin<Box<dyn Future<Output = Outcome<()>> + Send>>>;

pub(crate) fn feeder<F>(run: impl FnOnce(Feed) -> F + 'static) -> Feeder
where
    F: Future<Output = Outcome<()>> + Send + 'static,
{
    Box::new(|feed| Box::pin(run(feed)))
}

/// One that shows nothing, and ends at a signal.
pub(crate) fn idle() -> Feeder {
    feeder(async |mut feed: Feed| {
        while feed.wait().await.is_some() {}
        Ok(())
    })
}

impl Link {
    pub(crate) fn start(feeder: Feeder) -> Outcome<Self> {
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
        Ok(Self { motions, requests, views, task: Task::start("simulation", feeder(feed))? })
    }

    /// Only a game that is simulated here listens.
    pub(crate) fn ask(&self, request: Request) {
        _ = self.requests.try_send(request);
    }

    /// Ends the feed, and waits until any recording is complete.
    pub(crate) fn finish(self) -> Outcome<()> {
        drop(self.motions);
        self.task.join()
    }
}

impl Feed {
    /// Whether it is a signal that has ended it, and not its user.
    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupt.has_come()
    }

    /// Shows a view, and gives what the devices did until the next tick is due; `None` when the
    /// window has closed.
    pub(crate) async fn show(&mut self, view: &View) -> Option<Vec<Motion>> {
        drop(self.unseen.try_recv());
        drop(self.views.try_send(view.clone()));
        self.wait().await
    }

    /// Gives what the devices did until the next tick is due; `None` when the window has closed.
    pub(crate) async fn wait(&mut self) -> Option<Vec<Motion>> {
        self.due = (self.due + TICK).max(Instant::now().checked_sub(MAX_LAG).unwrap_or(self.due));
        platform::sleep_until(self.due).await;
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
