//! The program in a browser: what `web/page` calls.

#![allow(unreachable_pub, reason = "what is exported to the page has to be `pub`")]

mod app;
mod cells;
mod chart;
mod devices;
mod opening;
mod playing;
mod viewing;

use std::num::NonZeroUsize;
use std::path::Path;
use std::process::ExitCode;

use tintype_kernel::Tick;
use tintype_replay::Recorder;
use tintype_tools::interrupt::Interrupt;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

use crate::command_files::CommandFiles;
use crate::failure::Failure;
use crate::platform::{self, host};
use crate::simulation;

pub(crate) fn main() -> ExitCode {
    std::panic::set_hook(Box::new(|panic| host::report_panic(&panic.to_string())));
    ExitCode::SUCCESS
}

impl From<Failure> for JsError {
    fn from(failure: Failure) -> Self {
        Self::new(&failure.to_string())
    }
}

/// A recording that is still being written, as a complete one.
#[wasm_bindgen]
pub fn completed(mut recording: Vec<u8>) -> Result<Vec<u8>, JsError> {
    Recorder::complete_copy(&mut recording)?;
    Ok(recording)
}

/// How a solution has ended.
#[wasm_bindgen(getter_with_clone)]
pub struct Solved {
    /// As `tintype run` gives it.
    pub hash: String,
    /// How many it took.
    pub ticks: u32,
}

/// Plays a built-in level's solution at full speed, with no picture.
#[wasm_bindgen(js_name = runSolution)]
pub fn run_solution(level: &str) -> Result<Solved, JsError> {
    let files = CommandFiles::default();
    let level = files.level(Path::new(level))?;
    let script = files.solution(&level)?;
    Ok(platform::block_on(NonZeroUsize::MIN, async move {
        let mut session = simulation::unrecorded(&level);
        simulation::open(&mut session, &level).await?;
        simulation::play_out(&mut session, Some(script), Tick(0), &Interrupt::default()).await?;
        Ok(Solved {
            hash: session.state().hash().to_string(),
            ticks: session.timeline().last().0 as u32 + 1,
        })
    })?)
}
