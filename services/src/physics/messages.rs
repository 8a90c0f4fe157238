use std::collections::BTreeMap;

use glam::Vec3;
use tintype_kernel::{Message, PlayerId, RowId, Text, row};

use super::Walker;
use crate::Pose;
use crate::surface::Traveller;

row! {
    /// How a dynamic object moves. The row's id is the object's.
    #[derive(Default)]
    #[non_exhaustive]
    pub struct Motion in "bodies" {
        /// The object's name.
        pub name: Text,
        /// Its velocity, to the nearest 1/1024 m/s.
        pub velocity: Vec3,
        /// Its angular velocity, in radians a second.
        pub spin: Vec3,
        /// Its mass, in kg.
        pub mass: f32,
        /// Whether it has come to rest, and is not simulated until something disturbs it.
        pub asleep: bool,
    }
}

/// Moves a player for one tick. It is sent for the physics phase, and handled after the step.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Walk {
    /// Who.
    pub player: PlayerId,

    /// The way that they want to go: level, and of length 1 or 0.
    pub heading: Vec3,
    /// Whether they want to jump.
    pub jump: bool,
    /// How far to move instead, with no gravity, as on a ladder.
    pub glide: Option<Vec3>,
}

impl Walk {
    pub(crate) fn standing(player: PlayerId) -> Self {
        Self { player, heading: Vec3::ZERO, jump: false, glide: None }
    }
}

/// The answer to a [`Walk`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Walked {
    /// Who.
    pub player: PlayerId,
    /// How they stand now.
    pub walker: Walker,
    /// What they walked into.
    pub bumped: Option<RowId>,
}

/// Moves an object that is not dynamic in this tick's step, so that it pushes what is in its way
/// and carries what stands on it. It is sent before the physics phase.
#[derive(Clone, Copy, Debug)]
pub struct Drive {
    /// Which.
    pub object: RowId,
    /// Where it is after the step.
    pub to: Pose,
}

impl Message for Drive {
    const NAME: &'static str = "drive";
}

/// A body has hit something hard.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Impact {
    /// Which.
    pub body: RowId,
    /// Where its middle is.
    pub at: Vec3,
    /// What it hit.
    pub struck: RowId,
}

/// Those of one step.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Impacts(pub Vec<Impact>);

impl Message for Impacts {
    const NAME: &'static str = "impacts";
}

/// Asks what solid thing a player's line of sight meets first. It is sent for the physics phase.
#[derive(Clone, Copy, Debug)]
pub struct Probe {
    /// Comes back in the answer, so that the asker knows it.
    pub ticket: &'static str,
    /// Whose.
    pub player: PlayerId,
    /// Where it starts, and the way that it goes.
    pub eye: Pose,
    /// How far.
    pub range: f32,
}

/// The answer to a [`Probe`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Probed {
    /// The question.
    pub probe: Probe,
    /// What it met.
    pub object: Option<RowId>,
    /// How far it came.
    pub distance: f32,
}

impl Message for Probe {
    const NAME: &'static str = "probe";
}

impl Message for Probed {
    const NAME: &'static str = "probed";
}

/// Adds to a dynamic object's velocity, and wakes it.
#[derive(Clone, Copy, Debug)]
pub struct Knock {
    /// Which.
    pub object: RowId,
    /// How much, in m/s.
    pub velocity: Vec3,
    /// What is added to its angular velocity, in radians a second.
    pub spin: Vec3,
}

impl Message for Knock {
    const NAME: &'static str = "knock";
}

/// For this tick, the glass that each player or body stands before. What is wholly behind it, such as
/// the wall that a portal hangs on, does not stop them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doorways(pub BTreeMap<Traveller, Vec<Pose>>);

impl Message for Doorways {
    const NAME: &'static str = "doorways";
}

/// Asks whether a player has a clear line to an object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look {
    /// Who is looking.
    pub player: PlayerId,
    /// What they are looking at.
    pub object: RowId,
    /// Where the line starts.
    pub from: Vec3,
    /// Where it ends.
    pub to: Vec3,
}

/// The answer to a [`Look`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Seen {
    /// The question.
    pub look: Look,
    /// The first object on the line.
    pub blocked_by: Option<RowId>,
}

impl Message for Walk {
    const NAME: &'static str = "walk";
}

impl Message for Walked {
    const NAME: &'static str = "walked";
}

impl Message for Look {
    const NAME: &'static str = "look";

    fn detail(&self) -> Option<String> {
        Some(format!("at {}", self.object))
    }
}

impl Message for Seen {
    const NAME: &'static str = "seen";

    fn detail(&self) -> Option<String> {
        self.blocked_by.map(|object| format!("blocked by {object}"))
    }
}
