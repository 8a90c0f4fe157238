//! The standard game, as a program.

use tintype::prelude::{Game, Standard};

#[cfg(not(target_family = "wasm"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    tintype::main(Game::standard())
}
