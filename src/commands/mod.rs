//! One file for each command: its arguments, and what it prints.

mod check;
mod diff;
mod dump;
mod info;
mod inspect;
mod levels;
mod play;
mod run;
mod shot;
mod slice;
mod start;
mod verify;

use std::path::Path;

use tintype_kernel::Tick;
use tintype_replay::Recording;

use crate::failure::{Failure, Outcome};
use crate::output;

pub(crate) use check::Check;
pub(crate) use diff::Diff;
pub(crate) use dump::Dump;
pub(crate) use info::Info;
pub(crate) use inspect::Inspect;
pub(crate) use levels::Levels;
pub(crate) use play::Play;
pub(crate) use run::Run;
pub(crate) use shot::Shot;
pub(crate) use slice::Slice;
pub(crate) use start::start;
pub(crate) use verify::Verify;

/// Opens a recording to look at. One that is cut off gets a warning.
fn open(path: &Path) -> Outcome<Recording> {
    open_to_judge(path, true)
}

/// Opens a recording for a verdict, which half a file must not get by accident.
fn open_to_judge(path: &Path, allow_partial: bool) -> Outcome<Recording> {
    let recording = Recording::open(path)?;
    if !recording.is_complete() {
        let cause = format!("it is cut off or damaged after tick {}", recording.timeline().last());
        if !allow_partial {
            return Err(Failure::in_file(
                path,
                format!("{cause}; --allow-partial uses what is there"),
            ));
        }
        output::tell(format_args!("warning: {}: {cause}", path.display()));
    }
    Ok(recording)
}

/// The tick that `--tick` names.
fn resolve(recording: &Recording, name: &str) -> Outcome<Tick> {
    recording.timeline().resolve(name).map_err(|error| Failure::in_file(recording.path(), error))
}
