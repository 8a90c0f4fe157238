//! The whole `tintype` program, for any [`Game`]: the command line, the window and the devices, or in a browser the
//! page. It is wiring only.
//!
//! `tintype::main(Game::standard().with(Mine))` is that program with one more mechanic.
//! `docs/mechanics.md` builds one step by step, from the [`prelude`].

#![cfg_attr(
    target_family = "wasm",
    allow(
        dead_code,
        unused_imports,
        reason = "a page has no commands, and uses only part of what is shared"
    )
)]

mod blender;
#[cfg(target_family = "wasm")]
mod browser;
mod built_in;
mod command_files;
#[cfg(not(target_family = "wasm"))]
mod desktop;
mod failure;
mod game_view;
mod headless;
mod map;
mod pack;
mod platform;
mod play;
pub mod prelude;
mod profile;
mod program;
mod simulation;
#[cfg(test)]
mod slips;
mod solution;
mod solver;
#[cfg(feature = "sound")]
mod sound;
mod watch;

use std::process::ExitCode;

pub use tintype_kernel as kernel;
pub use tintype_services as services;
pub use tintype_services::Game;

/// Does what the process's arguments ask, with this game. It is to be all of a program's `main`. In a browser it returns
/// at once, and the page plays the game.
///
/// # Panics
/// If it is called twice.
pub fn main(game: Game) -> ExitCode {
    program::install(game);
    cfg_select! {
        target_family = "wasm" => browser::main(),
        _ => desktop::main(),
    }
}
