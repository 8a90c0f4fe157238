//! All that the shared code asks of a desktop or of a browser. Each gives the same names.
//!
//! | seam | names | on a desktop | in a browser |
//! | --- | --- | --- | --- |
//! | files | `Storage`, `write_whole`, `open_recording`, `recorder`… | the disk | the page's storage, and what was dropped on it |
//! | threads | `Task`, `sleep_until`, `block_on` | a thread for each task | turns before each frame |
//! | pictures | `Darkroom` | a second device | a second canvas |
//! | sound | `Mixer` | kira | Web Audio |
//! | the terminal | `Progress`, `print` | itself | the page |
//! | co-op | `HAS_SOCKETS` | yes | no |
//!
//! The clock is `web_time`'s on both.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod desktop;

use std::path::PathBuf;

#[cfg(target_family = "wasm")]
pub(crate) use browser::*;
#[cfg(not(target_family = "wasm"))]
pub(crate) use desktop::*;

/// Where recordings that nobody has named go, in the data folder.
pub(crate) const RECORDINGS: &str = "recordings";

/// Where a player's own files are kept.
pub(crate) struct Folders {
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: Option<PathBuf>,
}

/// A sound, as it is to be heard once.
#[cfg(feature = "sound")]
pub(crate) struct Voicing {
    /// From 0 to 1.
    pub gain: f32,
    /// How far to the right it is, from -1 to 1.
    pub pan: f32,
    /// Of its own speed.
    pub rate: f64,
}

/// A level's name as part of a file's. A host or a stranger's file may have chosen it.
fn fit_for_a_file(level: &str) -> String {
    String::from_iter(level.chars().take(40).map(|c| if c.is_alphanumeric() { c } else { '-' }))
}
