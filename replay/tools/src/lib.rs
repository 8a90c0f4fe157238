//! The commands that only read a recording, and what every command needs to report and to write files.
//!
//! The program `ttr` is these commands alone. `tintype` has the same ones, and lends them a [`GameView`].
//! Nothing else is meant to use this library, and it may change in any release.

#![expect(missing_docs, reason = "it serves only the two programs")]

pub mod arguments;
#[cfg(not(target_family = "wasm"))]
pub mod commands;
pub mod destination;
pub mod failure;
mod game_view;
pub mod interrupt;
pub mod markup;
pub mod output;
pub mod outputs;
pub mod product;
pub mod reading;
pub mod stderr;

pub use game_view::{AnyGame, GameView};
