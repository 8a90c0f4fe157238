//! Keys that a mechanic has taken from their usual work.

use tintype_kernel::{PlayerId, RowId, State};

use crate::{Extension, Game, Key, Keys};

/// What a mechanic has of one player just now. It hears their keys by
/// [`HandInput`](super::HandInput) or by their inputs, as ever.
#[derive(Clone, Copy, Debug, Default)]
pub struct Claim {
    /// The keys that the core leaves alone: with `Use` nothing is in reach, and with `Drop` no
    /// camera or photo is put down.
    pub keys: Keys,
    /// Whether the wheel does something else than turn their photo.
    pub wheel: bool,
    /// An object in their hands, which they neither bump into nor aim at.
    pub held: Option<RowId>,
    /// The path of the [inner world](crate::inner) that all their input goes to. Their body stands still.
    pub world: Option<&'static str>,
    /// The view that takes the place of the first person's.
    pub view: Option<&'static str>,
    /// What the HUD says that the keys do.
    pub hints: &'static [Hint],
}

/// Some keys, and what they do, in English.
#[derive(Clone, Copy, Debug)]
pub struct Hint(pub &'static [Key], pub &'static str);

/// Gives a mechanic's claim on a player, if it has one.
#[derive(Clone)]
pub struct Claims(pub fn(&State, PlayerId) -> Option<Claim>);

impl Extension for Claims {}

impl Game {
    /// Every claim on a player.
    pub fn claims(&self, state: &State, player: PlayerId) -> impl Iterator<Item = Claim> {
        self.all::<Claims>().iter().filter_map(move |claims| claims.0(state, player))
    }

    /// Whether a mechanic has taken one of a player's keys.
    pub fn is_claimed(&self, state: &State, player: PlayerId, key: Key) -> bool {
        self.claims(state, player).any(|claim| claim.keys.has(key))
    }

    /// The path of the inner world that a player's input goes to, if it does.
    pub fn world_played_by(&self, state: &State, player: PlayerId) -> Option<&'static str> {
        self.claims(state, player).find_map(|claim| claim.world)
    }
}
