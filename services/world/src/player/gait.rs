//! Ways of moving that take the place of walking.

use tintype_kernel::{Context, Message, PlayerId, Row, State};

use super::{Glide, Player};
use crate::{Extension, Game, Keys};

/// What a player has just done. [`Player::held`] has the keys that are down.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Intent<'a> {
    /// The keys that were not down in the tick before.
    pub pressed: Keys,
    /// Their yaw before they turned their head.
    pub yaw_before: f32,
    /// The game that they are in.
    pub game: &'a Game,
}

/// A row that moves a player for as long as it is there, under their id. Its owner
/// [declares](crate::Declare::gait) it and puts the first, and its mechanic adds a [`Takeover`].
pub trait Gait: Row + Send + Sync {
    /// The row after this tick, and how the player moves. `None` hands them back to walking. It may turn or
    /// throw them, and must be a pure function, since a co-op client predicts with it.
    fn advance(self, player: &mut Player, intent: Intent, state: &State) -> Option<(Self, Glide)>;
}

/// Has the players follow a [`Gait`].
#[derive(Clone)]
pub struct Takeover {
    pub(super) advance: fn(PlayerId, &mut Player, Intent, &mut Context) -> Option<Glide>,
    pub(crate) predict: fn(PlayerId, &mut Player, Intent, &mut State) -> Option<Glide>,
}

impl Extension for Takeover {}

impl Takeover {
    /// For one type of row.
    pub fn by<G: Gait>() -> Self {
        Self {
            advance: |player, row, intent, cx| {
                let (next, glide) =
                    cx.get::<G>(player.into())?.advance(row, intent, cx.state()).unzip();
                cx.send(Advanced { player, next });
                glide
            },
            predict: |player, row, intent, state| {
                let (next, glide) =
                    state.get::<G>(player.into())?.advance(row, intent, state).unzip();
                match next {
                    Some(next) => state.put(player.into(), &next),
                    None => state.remove::<G>(player.into()),
                }
                glide
            },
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
