use tintype_kernel::{Message, PlayerId};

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
pub struct Handles {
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

impl Message for Arriving {
    const NAME: &'static str = "arriving";
}

impl Message for Joined {
    const NAME: &'static str = "joined";

    fn detail(&self) -> Option<String> {
        Some(format!("player {}", self.player.0))
    }
}

impl Message for Handles {
    const NAME: &'static str = "handles";
}
