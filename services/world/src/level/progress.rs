//! How far a player has come in a pack. It is settled as a level is read, so a recording needs none of it.

use std::collections::BTreeMap;

/// A pack's puzzles, by their names in lower case. With none, as for a level that is in no pack, nothing is kept
/// out of the world.
pub type Progress = BTreeMap<String, Standing>;

/// How things stand with one puzzle.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Standing {
    /// Whether its chapter can be played.
    pub is_open: bool,
    /// Whether it has been solved.
    pub is_solved: bool,
    /// Whether what it hides has been found.
    pub is_found: bool,
    /// Whether it is known to have nothing to find. Only a check of the whole pack knows that.
    pub hides_nothing: bool,
    /// The path of the level that an exit to it leads to instead.
    pub onward: Option<String>,
}
