//! What this machine shows, which only local services may know.

use std::sync::{Arc, Mutex, PoisonError};

use tintype_kernel::{PlayerId, Tick, choice};

use crate::{Extension, Game};

/// The tangent of half a player's view's height, which is 66 degrees.
pub const HALF_HEIGHT: f32 = 0.65;

choice! {
    /// How well a view within the view is drawn.
    pub enum Tier {
        /// Not at all.
        Off = "off",
        /// With no shadows and no effects.
        Low = "low",
        /// With shadows, and the surfaces that it shows.
        Medium = "medium",
        /// With the filters that look at their neighbours too.
        High = "high",
        /// With everything.
        Hero = "hero",
    }
}

impl Tier {
    /// The most pixels along a side.
    pub fn size(self) -> u32 {
        [0, 256, 512, 1024, 2048][self as usize]
    }

    /// The most that its render target takes.
    pub fn bytes(self) -> u64 {
        4 * u64::from(self.size()).pow(2)
    }

    /// Ticks from one capture to the next.
    pub fn period_ticks(self) -> u32 {
        Tick::RATE / [1, 4, 15, 30, 60][self as usize]
    }

    /// How many surfaces may have it at once.
    pub fn places(self) -> usize {
        [usize::MAX, usize::MAX, 6, 3, 1][self as usize]
    }
}

/// What this machine shows, and can afford.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Whose view it is.
    pub player: PlayerId,
    /// Its width over its height.
    pub aspect: f32,
    /// The best tier that any surface gets.
    pub cap: Tier,
    /// The memory for render targets.
    pub budget_bytes: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { player: PlayerId(0), aspect: 16.0 / 9.0, cap: Tier::Hero, budget_bytes: 128 << 20 }
    }
}

/// [`Settings`] that can be changed while a kernel runs. Clones are handles to the same ones.
#[derive(Clone, Debug, Default)]
pub struct SharedSettings(Arc<Mutex<Settings>>);

impl SharedSettings {
    /// Changes them, from the next tick on.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Settings) -> T) -> T {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Extension for SharedSettings {}

impl Settings {
    /// Those of the machine that a game is [on](Game::on), as they are now.
    pub fn of(game: &Game) -> Self {
        game.all::<SharedSettings>()
            .last()
            .map_or_else(Self::default, |shared| shared.edit(|settings| *settings))
    }
}
