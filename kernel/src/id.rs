//! What rows and players are known by.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A row's stable id within its table.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct RowId(pub u64);

impl RowId {
    /// The id of the row in a table that has just one.
    pub const ONLY: Self = Self(0);

    /// An id derived from a name, for tables that are looked up by one. It fits a JSON number.
    pub fn of_name(name: &str) -> Self {
        Self(xxhash_rust::xxh3::xxh3_64(name.as_bytes()) >> 11)
    }
}

impl fmt::Display for RowId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which player an input belongs to.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct PlayerId(pub u8);

impl From<PlayerId> for RowId {
    fn from(player: PlayerId) -> Self {
        Self(player.0.into())
    }
}
