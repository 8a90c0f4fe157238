//! The whole game, tested as its users meet it. One program, so that it is linked once.

#![allow(clippy::unwrap_used)]

mod bad_input;
mod commands;
mod determinism;
mod mechanics;
mod models;
mod pictures;
mod terminal;
mod window;
mod workshop;
