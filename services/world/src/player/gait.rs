//! Ways of moving that take the place of walking.

use glam::Vec3;
use tintype_kernel::{Context, Message, PlayerId, Row, State};

use super::Player;
use crate::{Extension, Keys};

/// What a player has just done. [`Player::held`] has the keys that are down.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Intent {
    /// The keys that were not down in the tick before.
    pub pressed: Keys,
    /// Their yaw before they turned their head.
    pub yaw_before: f32,
}

/// A row that moves a player for as long as it is there, under their id. Its owner
/// [declares](crate::Declare::gait) it and puts the first, and its mechanic adds a [`Takeover`].
pub trait Gait: Row + Send + Sync {
    /// The row after this tick, and how far the player moves, with no gravity and as far as there is
    /// room. `None` hands them back to walking. It may turn or throw them, and must be a pure function.
    fn advance(self, player: &mut Player, intent: Intent, state: &State) -> Option<(Self, Vec3)>;
}

/// Has the players follow a [`Gait`].
#[derive(Clone)]
pub struct Takeover {
    pub(super) advance: fn(PlayerId, &mut Player, Intent, &mut Context) -> Option<Vec3>,
    pub(crate) moves: fn(&State, PlayerId) -> bool,
}

impl Extension for Takeover {}

impl Takeover {
    /// For one type of row.
    pub fn by<G: Gait>() -> Self {
        Self {
            advance: |player, row, intent, cx| {
                let (next, step) =
                    cx.get::<G>(player.into())?.advance(row, intent, cx.state()).unzip();
                cx.send(Advanced { player, next });
                step
            },
            moves: |state, player| state.rows::<G>().contains(player.into()),
        }
    }
}

/// Tells a gait's owner what has become of a row.
pub(crate) struct Advanced<G> {
    pub player: PlayerId,
    pub next: Option<G>,
}

impl<G: Gait> Message for Advanced<G> {
    const NAME: &'static str = "advanced";
}
