//! The seams in a browser. The other half of each is in `web/page`.

mod darkroom;
mod files;
pub(crate) mod host;
#[cfg(feature = "sound")]
mod mixer;
mod tasks;

use tintype_kernel::Tick;

pub(crate) use darkroom::Darkroom;
pub(crate) use files::{
    Storage, claim_recording, folders, is_kept, make_folder, open_recording, recorder, rename,
    write_whole,
};
pub(crate) use host::print;
#[cfg(feature = "sound")]
pub(crate) use mixer::Mixer;
pub(crate) use tasks::{HAS_THREADS, Task, block_on, run_tasks, sleep_until};

/// Whether others can join a game.
pub(crate) const HAS_SOCKETS: bool = false;

/// Shows how far some ticks have come, until it is dropped.
pub(crate) struct Progress {
    last: Tick,
}

impl Progress {
    pub(crate) fn up_to(last: Tick) -> Self {
        Self { last }
    }

    pub(crate) fn reach(&self, tick: Tick) {
        if tick.0.is_multiple_of(Tick::RATE.into()) {
            host::show_progress(Some(tick.0 as f64 / self.last.0.max(1) as f64));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        host::show_progress(None);
    }
}
