//! A terminal inspector for the recordings of any game.
//!
//! It shows one tick at a time: the tables, what changed in them, and the messages that caused
//! it. It only reads the record and never simulates, so it needs nothing from the game. What has
//! a position is drawn on a map. A game that wants more seen lends it a [`Cartographer`] or a [`Photographer`], and one that is
//! still running can lend it a [`Remote`].
//!
//! ```no_run
//! use tintype_replay::Recording;
//! use tintype_tui::Inspector;
//!
//! let good = Recording::open("good.ttr".as_ref())?;
//! let bad = Recording::open("bad.ttr".as_ref())?;
//! Inspector::new(good).beside(bad).opening_on("players").run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(
    target_family = "wasm",
    allow(dead_code, reason = "there is no terminal, and no file grows")
)]

// Events change an `app::App`, which `view` draws. Only `terminal` has a device.
mod aliases;
mod app;
mod atlas;
mod axis;
mod branch;
mod browser;
mod command;
mod comparison;
mod embedded;
mod filter;
pub mod input;
mod landmark;
mod mail;
mod map;
mod palette;
mod pane;
mod picture;
mod playhead;
mod positions;
mod remote;
mod ruler;
mod screen;
mod search;
mod side;
mod still;
mod survey;
#[cfg(not(target_family = "wasm"))]
mod terminal;
#[cfg(test)]
mod tests;
mod totals;
mod view;

use tintype_kernel::Tick;
use tintype_replay::{DiffOptions, Recording};

pub use embedded::Embedded;
pub use map::{Cartographer, Map, Marker, RowRef, Shape};
pub use picture::Photographer;
pub use positions::Positions;
pub use remote::{Order, Remote};
#[cfg(not(target_family = "wasm"))]
pub use terminal::InspectorError;

/// What to inspect. [`Self::run`] shows it in the terminal, and [`Self::embed`] anywhere else.
#[must_use]
pub struct Inspector {
    recording: Recording,
    other: Option<Recording>,
    cartographer: Option<Box<dyn Cartographer>>,
    photographer: Option<Box<dyn Photographer>>,
    remote: Option<Box<dyn Remote>>,
    table: Option<String>,
    tick: Option<Tick>,
    options: Option<DiffOptions>,
}

impl Inspector {
    /// An inspector that opens at a recording's first tick, and follows the file if it grows.
    pub fn new(recording: Recording) -> Self {
        Self {
            recording,
            other: None,
            cartographer: None,
            photographer: None,
            remote: None,
            table: None,
            tick: None,
            options: None,
        }
    }

    /// Puts a second recording on the same playhead, and opens where the two first differ.
    pub fn beside(self, other: Recording) -> Self {
        Self { other: Some(other), ..self }
    }

    /// Lines two recordings up and compares them in this way, and not in [the usual one](DiffOptions::usual).
    pub fn comparing(self, options: DiffOptions) -> Self {
        Self { options: Some(options), ..self }
    }

    /// Opens at one of the first recording's ticks.
    pub fn opening_at(self, tick: Tick) -> Self {
        Self { tick: Some(tick), ..self }
    }

    /// Adds a top-down map, in place of that of [`Positions`].
    pub fn with_map(self, cartographer: impl Cartographer + 'static) -> Self {
        Self { cartographer: Some(Box::new(cartographer)), ..self }
    }

    /// Adds the rendered picture.
    pub fn with_pictures(self, photographer: impl Photographer + 'static) -> Self {
        Self { photographer: Some(Box::new(photographer)), ..self }
    }

    /// Takes control of the game that is writing the recording, and opens at its latest tick.
    pub fn controlling(self, game: impl Remote + 'static) -> Self {
        Self { remote: Some(Box::new(game)), ..self }
    }

    /// Selects this table at first, if there is one of that name. A difference between two
    /// recordings takes precedence.
    pub fn opening_on(self, table: &str) -> Self {
        Self { table: Some(table.to_owned()), ..self }
    }
}
