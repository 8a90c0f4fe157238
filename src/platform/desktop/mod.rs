//! The seams on Linux, Windows and macOS.

mod files;
#[cfg(feature = "sound")]
mod mixer;
#[cfg(all(feature = "sound", target_os = "linux"))]
mod pulse;
mod recordings;
mod tasks;

use image::RgbaImage;
use tintype_kernel::Tick;
use tintype_render::{Frame, Offscreen, Quality, Size};

pub(crate) use files::{
    Storage, folders, is_kept, make_folder, open_recording, recorder, rename, write_whole,
};
#[cfg(feature = "sound")]
pub(crate) use mixer::Mixer;
pub(crate) use recordings::{claim_recording, recordings_folder};
pub(crate) use tasks::{HAS_THREADS, Task, block_on, sleep_until};

/// Whether others can join a game.
pub(crate) const HAS_SOCKETS: bool = true;

/// Prints something for the player to copy.
pub(crate) fn print(text: &str) {
    drop(tintype_tools::output::say(text));
}

/// Draws pictures that are not for the screen.
pub(crate) struct Darkroom(Offscreen);

impl Darkroom {
    pub(crate) async fn open() -> Option<Self> {
        Offscreen::new(Quality::Fast).ok().map(Self)
    }

    pub(crate) fn draw(&mut self, frame: &Frame, size: Size) -> Option<RgbaImage> {
        self.0.draw(frame, size).ok()
    }
}

/// Shows how far some ticks have come, until it is dropped.
pub(crate) struct Progress(indicatif::ProgressBar);

impl Progress {
    pub(crate) fn up_to(last: Tick) -> Self {
        Self(tintype_tools::output::progress(last))
    }

    pub(crate) fn reach(&self, tick: Tick) {
        self.0.set_position(tick.0);
    }
}
