//! Playing at random, and what must hold however one plays.

mod invariants;
mod monkey;

pub use invariants::{Invariant, Invariants};
pub use monkey::Monkey;
