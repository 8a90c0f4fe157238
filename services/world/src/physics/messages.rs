use std::collections::BTreeMap;

use glam::Vec3;
use tintype_kernel::{Message, PlayerId, RowId, Text, row};

use crate::Pose;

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

/// Adds the velocity of what a player stands on to a dynamic object's, as this tick's step begins. It is sent
/// before the physics phase, with each [`Knock`] that sets the velocity of what they hold.
#[derive(Clone, Copy, Debug)]
pub struct Convey {
    /// Which.
    pub object: RowId,
    /// With whom.
    pub player: PlayerId,
}

impl Message for Convey {
    const NAME: &'static str = "convey";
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
    /// Where its last stretch starts: at the eye, or at the far side of a gateway.
    pub from: Pose,
    /// How far it came from there.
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

/// A player or a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mover {
    /// A player.
    Player(PlayerId),
    /// A dynamic object.
    Body(RowId),
}

/// For this tick, the planes that each mover stands before, on their +Z. What is wholly behind one, such
/// as the wall that it is in, does not stop them. It is sent before the physics phase.
#[derive(Clone, Debug, Default)]
pub struct Openings(pub BTreeMap<Mover, Vec<Pose>>);

impl Message for Openings {
    const NAME: &'static str = "openings";
}
