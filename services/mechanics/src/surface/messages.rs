use std::sync::Arc;

use tintype_kernel::{Message, PlayerId, RowId, choice};

use super::Glazing;
use tintype_world::physics::Mover;

/// Switches a surface on or off.
#[derive(Clone, Copy, Debug)]
pub struct Activate {
    /// Which.
    pub surface: RowId,
    /// Which way.
    pub active: bool,
}

/// Breaks a surface for good.
#[derive(Clone, Copy, Debug)]
pub struct Destroy {
    /// Which.
    pub surface: RowId,
}

/// Has a surface's view drawn afresh, whatever its rate.
#[derive(Clone, Copy, Debug)]
pub struct Recapture {
    /// Which.
    pub surface: RowId,
}

/// Changes how glass looks.
#[derive(Clone)]
pub struct Glaze {
    pub(super) glazing: RowId,
    pub(super) change: Arc<dyn Fn(&mut Glazing) + Send + Sync>,
}

impl Glaze {
    /// For a surface, or for [`Glazing::LEVEL_WIDE`]. `change` must do the same every time.
    pub fn new(glazing: RowId, change: impl Fn(&mut Glazing) + Send + Sync + 'static) -> Self {
        Self { glazing, change: Arc::new(change) }
    }
}

choice! {
    /// How far a wrong reflection has come.
    #[non_exhaustive]
    pub enum Fright {
        /// It has begun to fade in.
        Stirs = "stirs",
        /// It is fully there.
        Strikes = "strikes",
        /// It is gone again.
        Passes = "passes",
    }
}

/// A wrong reflection has changed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scare {
    /// Whose.
    pub surface: RowId,
    /// Who is staring at it, if anybody is.
    pub player: Option<PlayerId>,
    /// How.
    pub fright: Fright,
}

/// Something has gone through a portal or a filter door.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Passed {
    /// Through which.
    pub surface: RowId,
    /// What.
    pub traveller: Mover,
}

impl Message for Activate {
    const NAME: &'static str = "activate";
}

impl Message for Destroy {
    const NAME: &'static str = "destroy";
}

impl Message for Recapture {
    const NAME: &'static str = "recapture";
}

impl Message for Glaze {
    const NAME: &'static str = "glaze";
}

impl Message for Scare {
    const NAME: &'static str = "scare";

    fn detail(&self) -> Option<String> {
        Some(format!("{} {}", self.surface, self.fright.name()))
    }
}

impl Message for Passed {
    const NAME: &'static str = "passed";

    fn detail(&self) -> Option<String> {
        Some(match self.traveller {
            Mover::Player(player) => format!("player {} through {}", player.0, self.surface),
            Mover::Body(body) => format!("{body} through {}", self.surface),
        })
    }
}
