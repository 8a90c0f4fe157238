use glam::Vec3;
use tintype_kernel::{Input, Message, PlayerId, RowId};

use super::{Gateway, Player};
use crate::{Keys, Pose, Turn};

/// A player is waiting for the level to settle.
pub(super) struct Arriving {
    pub player: PlayerId,
}

/// A player has entered the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Joined {
    /// Who.
    pub player: PlayerId,
}

/// A player has pressed or released a key that is not for walking, or turned the wheel.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct HandInput {
    /// Who.
    pub player: PlayerId,
    /// Where they see from.
    pub eye: Pose,
    /// The keys that are down.
    pub held: Keys,
    /// Those that were not down in the tick before.
    pub pressed: Keys,
    /// How far the wheel turned.
    pub roll: Turn,
}

/// A player has used an object that is within their reach and sight.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Used {
    /// Who.
    pub player: PlayerId,
    /// What.
    pub object: RowId,
    /// The place on it that they aimed at.
    pub at: Vec3,
    /// The gateway that they reached through.
    pub through: Option<Gateway>,
}

impl Used {
    /// Where a player stands as the object has it, which is behind the far side of any gateway.
    pub fn stance(&self, player: &Player) -> Pose {
        self.through.map_or(player.stance(), |gateway| gateway.carry(player.stance()))
    }
}

/// Puts a player somewhere else, upright and at rest.
#[derive(Clone, Copy, Debug)]
pub struct Teleport {
    /// Who.
    pub player: PlayerId,
    /// Where their feet go.
    pub position: Vec3,
    /// Their new yaw.
    pub yaw: f32,
    /// Their new pitch.
    pub pitch: f32,
}

/// Throws a player, in place of any speed that they had.
#[derive(Clone, Copy, Debug)]
pub struct Launch {
    /// Who.
    pub player: PlayerId,
    /// In m/s.
    pub velocity: Vec3,
}

impl Message for Launch {
    const NAME: &'static str = "launch";
}

impl Message for Used {
    const NAME: &'static str = "used";

    fn detail(&self) -> Option<String> {
        Some(self.object.to_string())
    }
}

impl Message for Teleport {
    const NAME: &'static str = "teleport";

    fn detail(&self) -> Option<String> {
        Some(format!("player {} to {:.2}", self.player.0, self.position))
    }
}

impl Message for Arriving {
    const NAME: &'static str = "arriving";
}

impl Message for Joined {
    const NAME: &'static str = "joined";

    fn detail(&self) -> Option<String> {
        Some(format!("player {}", self.player.0))
    }
}

impl Message for HandInput {
    const NAME: &'static str = "handles";
}

/// Gives a player an input that is not their own: it has the same effects, but for rewinding. Send it in the input phase.
#[derive(Clone, Copy, Debug)]
pub struct Steer {
    /// Whom.
    pub player: PlayerId,
    /// What they do.
    pub input: Input,
}

impl Message for Steer {
    const NAME: &'static str = "steer";
}

/// Puts a double of a player in the world, with copies of their cameras and photos, in place of any of its id.
#[derive(Clone, Debug)]
pub struct Double {
    /// Whose.
    pub of: PlayerId,
    /// The double's id, which is at least [`MAX_PLAYERS`](crate::net::MAX_PLAYERS).
    pub player: PlayerId,
    /// Its row.
    pub row: Player,
}

impl Message for Double {
    const NAME: &'static str = "double";
}
