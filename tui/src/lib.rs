//! A terminal inspector for the recordings of any game on `tintype-kernel`.
//!
//! It shows one tick at a time: the tables, what changed in them, and the messages that caused
//! it. It only reads the record and never simulates, so it needs nothing from the game. A game
//! that wants a picture of its world lends it a [`Cartographer`].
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

// Events change an `app::App`, which `view` draws. Only `terminal` has a device or a clock.
mod app;
mod atlas;
mod browser;
mod command;
mod comparison;
mod filter;
mod landmark;
mod mail;
mod map;
mod playhead;
mod side;
mod still;
mod terminal;
#[cfg(test)]
mod tests;
mod view;

use std::io::{self, IsTerminal};

use tintype_replay::Recording;

pub use map::{Cartographer, Map, Marker, RowRef, Shape};

/// What to inspect. [`Self::run`] shows it.
#[must_use]
pub struct Inspector {
    recording: Recording,
    other: Option<Recording>,
    cartographer: Option<Box<dyn Cartographer>>,
    table: Option<String>,
}

impl Inspector {
    /// An inspector that opens at a recording's first tick.
    pub fn new(recording: Recording) -> Self {
        Self { recording, other: None, cartographer: None, table: None }
    }

    /// Puts a second recording on the same playhead, and opens where the two first differ.
    pub fn beside(self, other: Recording) -> Self {
        Self { other: Some(other), ..self }
    }

    /// Adds a top-down map.
    pub fn with_map(self, cartographer: impl Cartographer + 'static) -> Self {
        Self { cartographer: Some(Box::new(cartographer)), ..self }
    }

    /// Selects this table at first, if there is one of that name. A difference between two
    /// recordings takes precedence.
    pub fn opening_on(self, table: &str) -> Self {
        Self { table: Some(table.to_owned()), ..self }
    }

    /// Takes over the terminal until the user quits. It is given back after a panic, too.
    pub fn run(self) -> Result<(), InspectorError> {
        if !io::stdout().is_terminal() {
            return Err(InspectorError::NotATerminal);
        }
        Ok(terminal::run(self)?)
    }
}

/// Why the inspector could not run. Damage to a recording is no reason: it is shown in place.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InspectorError {
    /// Standard output is a file or a pipe.
    #[error("the inspector needs a terminal, and standard output is not one")]
    NotATerminal,
    /// The terminal could not be set up, read or written.
    #[error("the terminal failed: {0}")]
    Terminal(#[from] io::Error),
}
