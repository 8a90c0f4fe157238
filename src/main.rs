//! The standard game, as a program.

use tintype::prelude::{Game, Standard};

fn main() -> std::process::ExitCode {
    tintype::main(Game::standard())
}
