//! What the players ask of physics, and its answers.

use glam::Vec3;
use tintype_kernel::{Message, PlayerId, RowId};

use super::gateway::Gateway;

/// All that walking needs to know of a player.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Walker {
    /// Where the feet are.
    pub position: Vec3,
    /// The upward speed.
    pub rise: f32,
    /// The level speed that they have been thrown with.
    pub drift: Vec3,
    /// Whether they stand on something.
    pub grounded: bool,
    /// How much longer they can jump without ground.
    pub grace_ticks: u32,
    /// Where they are being eased to.
    pub escape: Option<Vec3>,
}

impl Walker {
    /// Half a player's width.
    pub const RADIUS: f32 = 0.3;
    /// A player's height.
    pub const HEIGHT: f32 = 1.8;
    /// Their speed, in m/s.
    pub const SPEED: f32 = 4.0;
}

/// How a gait moves a player in one tick: with no gravity, and as far as there is room.
#[derive(Clone, Copy, Debug)]
pub struct Glide {
    /// How far.
    pub step: Vec3,
    /// The object that they hold on to. It carries them, and its velocity is left in their `drift` and `rise`.
    pub anchor: Option<RowId>,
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
    /// How to move instead, if a [gait](super::Gait) has taken over.
    pub glide: Option<Glide>,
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
    /// The gateway that they reach through to its start.
    pub through: Option<Gateway>,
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
