//! Opening a recording, and reading the ticks, paths and conditions that are asked about in it.

use std::path::Path;

use tintype_kernel::{Schema, Tick};
use tintype_replay::{Condition, FieldPath, Recording, Timeline, unseen_names};

use crate::failure::{Failure, Outcome};
use crate::{GameView, stderr};

/// Opens a recording to look at. One that is cut off gets a warning.
pub fn open(path: &Path, game: &dyn GameView) -> Outcome<Recording> {
    open_to_judge(path, true, game)
}

/// Opens a recording for a verdict, which half a file must not get by accident.
pub fn open_to_judge(path: &Path, allow_partial: bool, game: &dyn GameView) -> Outcome<Recording> {
    let mut recording = Recording::open(path)?;
    game.complete(&mut recording);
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
pub fn resolve(recording: &Recording, name: &str) -> Outcome<Tick> {
    recording.timeline().resolve(name).map_err(|error| Failure::in_file(recording.path(), error))
}

pub fn condition(text: &str, schema: &Schema) -> Outcome<Condition> {
    Condition::parse(text, schema)
        .map_err(|error| Failure::trouble(format!("in `{text}`: {error}")))
}

/// Warns of the names in some conditions that are in no tick, and fails at one that looks like a slip.
pub fn check_names<'a>(
    timeline: &Timeline,
    conditions: impl IntoIterator<Item = &'a Condition>,
) -> Outcome<()> {
    let unseen = unseen_names(timeline, conditions);
    let (slips, others): (Vec<_>, Vec<_>) = unseen.into_iter().partition(|name| name.is_slip);
    others.iter().for_each(|name| stderr::tell(format_args!("warning: {}", name.message)));
    slips.first().map_or(Ok(()), |slip| Err(Failure::trouble(&slip.message)))
}

pub fn field_path(text: &str, recording: &Recording) -> Outcome<FieldPath> {
    FieldPath::parse(text, recording.timeline().schema())
        .map_err(|error| Failure::in_file(recording.path(), error))
}
