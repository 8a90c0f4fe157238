//! One file for each command: its arguments, and what it prints.

mod check;
mod diff;
mod dump;
mod export;
mod find;
mod host;
mod info;
mod inspect;
mod join;
mod levels;
mod manuals;
mod minimize;
mod new;
mod play;
mod run;
mod shot;
mod slice;
mod soak;
mod start;
mod verify;
mod watch;
mod why;

use std::path::Path;

use tintype_kernel::{Schema, Tick};
use tintype_replay::{Condition, FieldPath, Recording, Timeline, unseen_names};
use tintype_services::game;

use crate::failure::{Failure, Outcome};
use crate::output;
use crate::program;
use crate::stderr;

pub(crate) use check::Check;
pub(crate) use diff::Diff;
pub(crate) use dump::Dump;
pub(crate) use export::Export;
pub(crate) use find::Find;
pub(crate) use host::Host;
pub(crate) use info::Info;
pub(crate) use join::Join;
pub(crate) use manuals::{Completions, man};
pub(crate) use minimize::Minimize;
pub(crate) use new::New;
pub(crate) use soak::Soak;
pub(crate) use watch::Watch;
pub(crate) use why::Why;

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
    let mut recording = Recording::open(path)?;
    if game::is_own(recording.timeline().schema()) {
        recording.assume_domains(program::game().schema());
    }
    if recording.may_lack_marks() {
        stderr::tell(format_args!(
            "warning: {}: it is damaged, and marks may be missing; `info` says where",
            path.display()
        ));
    }
    if !recording.is_complete() {
        let cause = format!("it is cut off after tick {}", recording.timeline().last());
        if !allow_partial {
            return Err(Failure::in_file(
                path,
                format!("{cause}; --allow-partial uses what is there"),
            ));
        }
        stderr::tell(format_args!("warning: {}: {cause}", path.display()));
    }
    Ok(recording)
}

/// The tick that `--tick` names.
fn resolve(recording: &Recording, name: &str) -> Outcome<Tick> {
    recording.timeline().resolve(name).map_err(|error| Failure::in_file(recording.path(), error))
}

/// `--from` and `--to`.
#[derive(clap::Args)]
struct Stretch {
    /// The first tick: a session tick, or the name of a mark
    #[arg(long, value_name = "T")]
    from: Option<String>,
    /// The last tick
    #[arg(long, value_name = "T")]
    to: Option<String>,
}

impl Stretch {
    fn ends(&self, recording: &Recording) -> Outcome<[Option<Tick>; 2]> {
        let [from, to] = [&self.from, &self.to]
            .map(|name| name.as_ref().map(|name| resolve(recording, name)).transpose());
        match [from?, to?] {
            [Some(from), Some(to)] if from > to => {
                Err(Failure::trouble(format!("--from, tick {from}, is after --to, tick {to}")))
            }
            ends => Ok(ends),
        }
    }

    /// Every tick, or every so many, with a bar for the progress.
    fn ticks(
        &self,
        recording: &Recording,
        every: usize,
    ) -> Outcome<impl Iterator<Item = Tick> + use<>> {
        let [from, to] = self.ends(recording)?;
        let (from, to) = (from.unwrap_or_default(), to.unwrap_or(recording.timeline().last()));
        let bar = output::progress(to);
        Ok((from.0..=to.0).step_by(every).inspect(move |&tick| bar.set_position(tick)).map(Tick))
    }
}

fn condition(text: &str, schema: &Schema) -> Outcome<Condition> {
    Condition::parse(text, schema)
        .map_err(|error| Failure::trouble(format!("in `{text}`: {error}")))
}

/// Warns of the names in some conditions that are in no tick, and fails at one that looks like a slip.
fn check_names<'a>(
    timeline: &Timeline,
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Outcome<()> {
    let unseen = unseen_names(timeline, conditions);
    let (slips, others): (Vec<_>, Vec<_>) = unseen.into_iter().partition(|name| name.is_slip);
    others.iter().for_each(|name| stderr::tell(format_args!("warning: {}", name.message)));
    slips.first().map_or(Ok(()), |slip| Err(Failure::trouble(&slip.message)))
}

fn field_path(text: &str, recording: &Recording) -> Outcome<FieldPath> {
    FieldPath::parse(text, recording.timeline().schema())
        .map_err(|error| Failure::in_file(recording.path(), error))
}
