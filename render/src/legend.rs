//! The names of a player's own buttons.

use std::collections::BTreeMap;

use tintype_services::Key;

/// What hints call the buttons.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Legend {
    /// Those of the game's keys. One that is missing has its usual name.
    pub keys: BTreeMap<Key, String>,
    /// What turns a photo.
    pub roll: String,
    /// What shows the level's hint.
    pub hint: String,
    /// Whether a press raises, instead of holding.
    pub raise_toggles: bool,
}
