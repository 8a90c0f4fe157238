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
}

/// The answer to a [`Walk`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Walked {
    /// Who.
    pub player: PlayerId,
    /// How they stand now.
    pub walker: Walker,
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
