//! The game that this process is the program of.

use std::path::PathBuf;
use std::sync::OnceLock;

use tintype_services::{Game, game};

static GAME: OnceLock<Game> = OnceLock::new();

pub(crate) fn install(game: Game) {
    GAME.set(game).expect("a process is the program of one game");
}

/// The one that [`main`](crate::main) was given. A unit test has the standard one.
pub(crate) fn game() -> &'static Game {
    GAME.get().unwrap_or_else(game::standard)
}

/// What its user called it by, without its folder.
pub(crate) fn name() -> String {
    let path = PathBuf::from(std::env::args_os().next().unwrap_or_default());
    path.file_stem().map_or("tintype".into(), |stem| stem.to_string_lossy().into_owned())
}
