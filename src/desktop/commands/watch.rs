use std::path::PathBuf;

use clap::Args;

use crate::desktop::window::Display;
use crate::failure::{Failure, Outcome, Status};

#[derive(Args)]
pub(crate) struct Watch {
    /// A recording
    file: PathBuf,
    /// Start paused at this session tick, or mark
    #[arg(long, value_name = "T")]
    tick: Option<String>,
}

impl Watch {
    pub(crate) fn run(self) -> Outcome<Status> {
        let recording = super::open(&self.file)?;
        crate::command_files::check_is_own(&recording)?;
        let tick = self.tick.map(|name| super::resolve(&recording, &name)).transpose()?;
        let headless = |cause| {
            Failure::trouble(format!(
                "there is no display to watch on ({cause}); `inspect` and `export` need none"
            ))
        };
        Display::open().map_err(headless)?.watch(recording, tick)
    }
}
