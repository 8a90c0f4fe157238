//! Records a [GGRS](ggrs) game with its rollbacks, so that a desync can be named by frame, entity and field.
//!
//! ```no_run
//! # use ggrs::{Config, GgrsRequest, P2PSession};
//! # use tintype_ggrs::GgrsRecorder;
//! # fn play<C: Config>(mut session: P2PSession<C>, mut game: u32, handle: fn(&mut u32, GgrsRequest<C>)) -> Result<(), Box<dyn std::error::Error>> {
//! let mut recorder = GgrsRecorder::create("peer.ttr", 60, &game)?;
//! loop {
//!     for request in session.advance_frame()? {
//!         recorder.before(&request);
//!         handle(&mut game, request);
//!         recorder.after(&game);
//!     }
//!     recorder.confirm(&session);
//! }
//! # }
//! ```

use std::path::Path;

use ggrs::{Config, Frame, GgrsRequest, P2PSession, SpectatorSession, SyncTestSession};
use serde::Serialize;
use tintype_replay::{Notes, RecordingError, StateRecorder};

pub use tintype_replay;

/// No one turn of a game's loop runs this many frames.
const UNCONFIRMED_FRAMES: u64 = 120;

/// A [`StateRecorder`] that follows a session's requests. Its frames are GGRS's: frame N is the state that is saved
/// as N, before the inputs of N are applied.
pub struct GgrsRecorder {
    recorder: StateRecorder,
    /// The one that the game is handling.
    request: Option<Request>,
    /// The last frame whose inputs had all arrived, when the session was last asked.
    arrived: Option<u64>,
    /// Whether a request has come since, and with it any rollback that those inputs called for.
    is_corrected: bool,
}

enum Request {
    Other,
    Load(Frame),
    Advance,
}

impl GgrsRecorder {
    /// Creates the file, as [`StateRecorder::create`] does. `state` is frame 0.
    pub fn create<S: Serialize + ?Sized>(
        path: impl AsRef<Path>,
        fps: u32,
        state: &S,
    ) -> Result<Self, RecordingError> {
        StateRecorder::create(path, fps, state).map(Self::from)
    }

    /// To be called before the game handles each request.
    pub fn before<C: Config>(&mut self, request: &GgrsRequest<C>) {
        self.is_corrected = true;
        if self.request.is_some() {
            self.recorder.fail("`after` must follow each request, and `before` came again first");
        } else if self.recorder.frame() == UNCONFIRMED_FRAMES {
            self.demand_confirmation();
        }
        self.request = Some(match request {
            GgrsRequest::SaveGameState { .. } => Request::Other,
            GgrsRequest::LoadGameState { frame, .. } => Request::Load(*frame),
            GgrsRequest::AdvanceFrame { inputs } => {
                // Two peers agree on an input, but not on whether it was predicted.
                self.recorder.begin(&Vec::from_iter(inputs.iter().map(|(input, _)| input)));
                Request::Advance
            }
        });
    }

    /// To be called when the game has handled it. Give the state that the game runs on, and not the copy that it
    /// saves: what is missing from that is then found.
    pub fn after<S: Serialize + ?Sized>(&mut self, state: &S) {
        match self.request.take() {
            None => self
                .recorder
                .fail("`before` must come ahead of each request, and `after` came without it"),
            Some(Request::Other) => {}
            Some(Request::Load(frame)) => {
                self.recorder.rolled_back(frame.try_into().unwrap_or(0), state)
            }
            Some(Request::Advance) => self.recorder.end(state),
        }
    }

    /// To be called once in each turn of the game's loop.
    pub fn confirm(&mut self, session: &impl Session) {
        // Polling takes in inputs that only the next `advance_frame` acts on, so each answer waits for that.
        if std::mem::take(&mut self.is_corrected) {
            self.recorder.confirm(self.arrived.unwrap_or(0));
        }
        self.arrived = Some(session.certain_frame());
    }

    /// For notes, marks and causes.
    pub fn notes(&self) -> Notes {
        self.recorder.notes()
    }

    /// Completes the file. Dropping the recorder does too, but can only print an error.
    pub fn finish(mut self) -> Result<(), RecordingError> {
        self.demand_confirmation();
        self.recorder.finish()
    }

    /// Without it, predictions would be taken for what happened.
    fn demand_confirmation(&mut self) {
        if self.arrived.is_none() && self.recorder.frame() > 0 {
            self.recorder.fail("`confirm` must be called in each turn of the loop, and never was");
        }
    }
}

/// For a recorder with [a header](StateRecorder::with_header) of the game's own, which is still at frame 0.
impl From<StateRecorder> for GgrsRecorder {
    fn from(recorder: StateRecorder) -> Self {
        Self { recorder, request: None, arrived: None, is_corrected: false }
    }
}

/// Any of GGRS's sessions.
pub trait Session {
    /// The last frame that follows from inputs which are all known.
    fn certain_frame(&self) -> u64;
}

impl<C: Config> Session for P2PSession<C> {
    fn certain_frame(&self) -> u64 {
        (self.confirmed_frame() + 1).try_into().unwrap_or(0)
    }
}

impl<C: Config> Session for SpectatorSession<C> {
    fn certain_frame(&self) -> u64 {
        u64::MAX
    }
}

impl<C: Config> Session for SyncTestSession<C> {
    fn certain_frame(&self) -> u64 {
        u64::MAX
    }
}
