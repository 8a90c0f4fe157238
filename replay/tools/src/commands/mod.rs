//! One file for each command: its arguments, and what it prints.

mod diff;
mod dump;
mod export;
mod find;
mod info;
mod inspect;
mod why;

pub use diff::Diff;
pub use dump::Dump;
pub use export::{Export, TextFormat};
pub use find::Find;
pub use info::{Info, Summary};
pub use inspect::Inspect;
pub use why::Why;
