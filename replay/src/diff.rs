//! Where two recordings first differ, from their records alone.

use serde::Serialize;
use tintype_kernel::{Difference, Kind, Tick};

use crate::{Recording, RecordingError};

/// What made two recordings differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DiffKind {
    /// They were started on different levels.
    Level,
    /// Their inputs differed, at the first differing tick or before.
    Input,
    /// The same level and inputs gave different states.
    State,
    /// They agree until one of them ends.
    Length,
}

/// The first tick whose state differs, or that only one recording has.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct FirstDifference {
    /// That tick.
    pub tick: Tick,
    /// The fields that differ in it.
    pub changes: Vec<Difference>,
}

/// The result of [`diff`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether they have the same ticks, with the same state in each.
    pub same: bool,
    /// Why not.
    pub kind: Option<DiffKind>,
    /// Where not.
    pub first: Option<FirstDifference>,
    /// The first tick whose inputs differ, if one comes no later than the first difference.
    pub first_input: Option<Tick>,
}

/// Compares two recordings tick by tick. Local tables are ignored.
///
/// The commands of tick 0 count as the level. `progress` hears of each tick that has been compared.
pub fn diff(
    a: &Recording,
    b: &Recording,
    mut progress: impl FnMut(Tick),
) -> Result<Diff, RecordingError> {
    a.check()?;
    b.check()?;
    let (last_a, last_b) = (a.timeline().last(), b.timeline().last());
    let same_level = a.at(Tick(0))?.record.inputs.commands == b.at(Tick(0))?.record.inputs.commands;
    let mut first_input = None;
    let differ = |kind, tick, changes, first_input| {
        let first = Some(FirstDifference { tick, changes });
        Diff { same: false, kind: Some(kind), first, first_input }
    };
    let shared = last_a.min(last_b);
    for tick in (0..=shared.0).map(Tick) {
        let (a, b) = (a.at(tick)?, b.at(tick)?);
        let (inputs_a, inputs_b) = (&a.record.inputs, &b.record.inputs);
        if inputs_a.players != inputs_b.players || (tick != Tick(0) && inputs_a != inputs_b) {
            first_input.get_or_insert(tick);
        }
        let changes = a.state.differences(&b.state, Kind::Session);
        if !changes.is_empty() {
            let kind = match first_input {
                Some(_) if same_level || tick != Tick(0) => DiffKind::Input,
                None if same_level => DiffKind::State,
                _ => DiffKind::Level,
            };
            return Ok(differ(kind, tick, changes, first_input));
        }
        progress(tick);
    }
    Ok(if last_a == last_b {
        Diff { same: true, kind: None, first: None, first_input }
    } else {
        differ(DiffKind::Length, Tick(shared.0 + 1), Vec::new(), first_input)
    })
}
