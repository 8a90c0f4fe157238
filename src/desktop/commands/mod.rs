//! One file for each command: its arguments, and what it prints. Those that only read are `tintype_tools`'.

mod check;
mod edit;
mod export;
mod host;
mod join;
mod levels;
mod manuals;
mod minimize;
mod new;
mod pack;
mod play;
mod run;
mod shot;
mod slice;
mod soak;
mod solve;
mod start;
mod verify;
mod watch;

use std::path::Path;

use tintype_replay::Recording;
use tintype_tools::reading::{self, check_names, condition, resolve};

use crate::failure::Outcome;
use crate::game_view::OwnGame;

pub(crate) use check::Check;
pub(crate) use edit::Edit;
pub(crate) use export::Export;
pub(crate) use host::Host;
pub(crate) use join::Join;
pub(crate) use levels::Levels;
pub(crate) use manuals::{Completions, man};
pub(crate) use minimize::Minimize;
pub(crate) use new::New;
pub(crate) use pack::Pack;
pub(crate) use play::Play;
pub(crate) use run::Run;
pub(crate) use shot::Shot;
pub(crate) use slice::Slice;
pub(crate) use soak::Soak;
pub(crate) use solve::Solve;
pub(crate) use start::start;
pub(crate) use tintype_tools::commands::{Diff, Dump, Find, Info, Inspect, Why};
pub(crate) use verify::Verify;
pub(crate) use watch::Watch;

fn open(path: &Path) -> Outcome<Recording> {
    Ok(reading::open(path, &OwnGame)?)
}
