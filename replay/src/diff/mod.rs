//! Where two recordings first differ, and how that spreads, from their records alone.

mod alignment;
mod lines;
mod matching;
mod options;
mod pattern;
mod rollback;

use std::collections::BTreeSet;

use serde::Serialize;
use tintype_kernel::{Difference, Tick, Value, WorldTick};

use crate::{Entry, Recording, RecordingError};

pub use alignment::Alignment;
pub use lines::LineDifference;
pub use options::DiffOptions;
pub use rollback::{RollbackCheck, RollbackFault, RollbackFaultKind, check_rollbacks};

/// After the first difference, this many ticks are all compared. Later ones are sampled.
const WATCHED_TICKS: u64 = 600;
/// The most fields whose first difference is kept.
const MAX_SPREAD: usize = 200;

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
    /// What it goes with in the second recording.
    pub tick_b: Tick,
    /// For a game with a loop of its own, that tick's frame.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<WorldTick>,
    /// The fields that differ in it, the most telling first.
    pub changes: Vec<Difference>,
    /// The messages and notes that do.
    pub messages: Vec<LineDifference>,
}

/// A field, in the first tick in which it differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Onset {
    /// That tick.
    pub tick: Tick,
    /// The field.
    #[serde(flatten)]
    pub difference: Difference,
}

/// How much differs in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Extent {
    /// That tick.
    pub tick: Tick,
    /// How many rows.
    pub rows: usize,
    /// How many fields.
    pub fields: usize,
}

/// The result of [`diff`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// Whether they have the same ticks, with the same state in each. Peers must also have had no
    /// [fault](Self::rollback_faults) and no crash.
    pub same: bool,
    /// Why not.
    pub kind: Option<DiffKind>,
    /// Where not.
    pub first: Option<FirstDifference>,
    /// The first tick whose inputs differ, if one comes no later than the first difference.
    pub first_input: Option<Tick>,
    /// Whether different builds made them, which alone is no difference.
    pub other_build: bool,
    /// Whether each names its build. If not, two builds may look like one.
    pub builds_named: bool,
    /// If they are the same, the first and the last of the ticks that were compared, in each.
    /// There are none if the range was empty.
    pub compared: Option<[[Tick; 2]; 2]>,
    /// The tables and fields that only the first has, which are not compared.
    pub only_a: Vec<String>,
    /// Those that only the second has.
    pub only_b: Vec<String>,
    /// For two peers, the first frame that each had in two ways. That is a difference too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rollback_faults: Vec<Option<RollbackFault>>,
    /// The lines in which the texts of their levels differ.
    pub level_lines: Vec<LineDifference>,
    /// The fields that came to differ after the first ones, in that order.
    pub spread: Vec<Onset>,
    /// How much differs at ever greater distances from the first difference, and in the last tick.
    pub extents: Vec<Extent>,
}

impl FirstDifference {
    fn new(
        recordings: [&Recording; 2],
        entries: [&Entry; 2],
        changes: Vec<Difference>,
        options: &DiffOptions,
    ) -> Self {
        let ticks = [0, 1].map(|side| (entries[side], &**recordings[side].timeline().schema()));
        let (timeline, tick) = (recordings[0].timeline(), entries[0].record.tick);
        let frame = timeline.schema().is_inferred().then(|| timeline.lineage().world_tick(tick));
        // Tick 0 has a message for all that two levels differ in, and a replica gets none of the world's.
        let is_telling = tick > Tick(0) && !matches!(options.alignment, Alignment::Replica(_));
        let messages = if is_telling { options.compare_messages(ticks) } else { Vec::new() };
        Self { tick, tick_b: entries[1].record.tick, frame, changes, messages }
    }

    fn without_changes([tick, tick_b]: [Tick; 2]) -> Self {
        Self { tick, tick_b, frame: None, changes: Vec::new(), messages: Vec::new() }
    }
}

/// For each recording, its ticks at two steps.
fn span(
    recordings: [&Recording; 2],
    options: &DiffOptions,
    first: u64,
    last: u64,
) -> Option<[[Tick; 2]; 2]> {
    let (first, last) = (options.pair(recordings, first)?, options.pair(recordings, last)?);
    Some([0, 1].map(|side| [first[side], last[side]]))
}

/// Compares two recordings tick by tick. Local tables are ignored.
///
/// The commands of tick 0 count as the level. `progress` hears how far the first has been compared.
pub fn diff(
    a: &Recording,
    b: &Recording,
    options: &DiffOptions,
    progress: impl FnMut(Tick),
) -> Result<Diff, RecordingError> {
    let mut diff = of_ticks(a, b, options, progress)?;
    // Their hashes differ, so they are not the same unless that is what was asked for.
    let is_exact = !DiffOptions { by_content: false, ..options.clone() }.is_lenient();
    if let Some([[tick, _], [tick_b, _]]) = diff.compared.filter(|_| options.by_content && is_exact)
        && a.at(tick)?.record.hash != b.at(tick_b)?.record.hash
    {
        let first = Some(FirstDifference::without_changes([tick, tick_b]));
        diff = Diff { same: false, kind: Some(DiffKind::Level), first, compared: None, ..diff };
    }
    for recording in [a, b].into_iter().filter(|_| options.alignment == Alignment::Confirmed) {
        let timeline = recording.timeline();
        let is_suspect =
            !diff.same || timeline.moments().iter().any(|it| timeline.is_unrestored(it.tick));
        let check = is_suspect.then(|| check_rollbacks(recording, options)).transpose()?;
        diff.rollback_faults.push(check.and_then(|check| check.fault));
    }
    let faulty = diff.rollback_faults.iter().flatten().flat_map(|fault| &fault.changes);
    let faulty = BTreeSet::from_iter(faulty.map(Difference::path));
    for first in diff.first.iter_mut() {
        first.changes.sort_by_cached_key(|it| (!faulty.contains(&it.path()), obscurity(it)));
    }
    let has_crashed = [a, b].iter().any(|it| !it.crashes().is_empty());
    diff.same &= faulty.is_empty() && !(has_crashed && options.alignment == Alignment::Confirmed);
    Ok(diff)
}

/// How little a difference says: two blobs' ids say nothing, and a missing row without a name is bookkeeping for
/// one that has.
fn obscurity(difference: &Difference) -> impl Ord + use<> {
    (difference.is_of_row && difference.name.is_none(), matches!(difference.a, Value::Blob(_)))
}

fn of_ticks(
    a: &Recording,
    b: &Recording,
    options: &DiffOptions,
    mut progress: impl FnMut(Tick),
) -> Result<Diff, RecordingError> {
    a.check()?;
    b.check()?;
    let build = |recording: &Recording| {
        let header = recording.header();
        (header.program.clone(), header.build.clone(), header.simulation)
    };
    let schemas = [a, b].map(|recording| recording.timeline().schema());
    let mut diff = Diff {
        other_build: build(a) != build(b),
        builds_named: [a, b].iter().all(|recording| !recording.header().build.is_empty()),
        only_a: schemas[0].beyond(schemas[1]),
        only_b: schemas[1].beyond(schemas[0]),
        level_lines: lines::of_levels([a.header(), b.header()]),
        ..Diff::default()
    };
    if let Alignment::Replica(side) = options.alignment {
        return of_replica([a, b], side.min(1), options, diff, progress);
    }
    let same_level = match schemas[0].is_inferred() {
        true => a.header().level == b.header().level && diff.level_lines.is_empty(),
        false => a.at(Tick(0))?.record.inputs.commands == b.at(Tick(0))?.record.inputs.commands,
    };
    let last_step = |side: usize| options.alignment.last_step([a, b][side], side);
    let [first, wanted] = options.alignment.steps_within(a, [options.from, options.to]);
    let last = wanted.min(last_step(0)).min(last_step(1));

    let identical = identical_steps([a, b], options, last);
    // Inputs that differ before the range may be what explains a difference in it.
    for step in identical..=last {
        let Some([tick, tick_b]) = options.pair([a, b], step) else { break };
        let (ours, theirs) = (a.at(tick)?, b.at(tick_b)?);
        let (inputs_a, inputs_b) = (&ours.record.inputs, &theirs.record.inputs);
        if step > 0 && inputs_a != inputs_b
            || tick == Tick(0) && inputs_a.players != inputs_b.players
        {
            diff.first_input.get_or_insert(tick);
        }
        let changes =
            if step < first { Vec::new() } else { options.compare(&ours.state, &theirs.state) };
        if !changes.is_empty() {
            if let (Alignment::From(starts), None) = (options.alignment, diff.first_input) {
                diff.first_input = parting([a, b], starts)?;
            }
            diff.kind = Some(match diff.first_input {
                Some(_) if same_level || tick != Tick(0) => DiffKind::Input,
                None if same_level => DiffKind::State,
                _ => DiffKind::Level,
            });
            diff.first = Some(FirstDifference::new([a, b], [&ours, &theirs], changes, options));
            return follow_spread([a, b], options, step..=last, &mut diff).map(|()| diff);
        }
        progress(tick);
    }
    diff.same = last_step(0).min(wanted) == last_step(1).min(wanted)
        || options.alignment == Alignment::Confirmed;
    if diff.same {
        diff.compared = span([a, b], options, first, last).filter(|_| first <= last);
    } else {
        let ticks = [0, 1].map(|side| {
            options
                .alignment
                .tick([a, b], side, last + 1)
                .unwrap_or(Tick([a, b][side].timeline().last().0 + 1))
        });
        (diff.kind, diff.first) =
            (Some(DiffKind::Length), Some(FirstDifference::without_changes(ticks)));
    }
    Ok(diff)
}

/// A replica has other inputs, and may start later and end sooner. So only state can differ, unless it has
/// seen a tick that the other lacks.
fn of_replica(
    recordings: [&Recording; 2],
    side: usize,
    options: &DiffOptions,
    mut diff: Diff,
    mut progress: impl FnMut(Tick),
) -> Result<Diff, RecordingError> {
    let wanted = options.from.unwrap_or_default()..=options.to.unwrap_or(Tick(u64::MAX));
    let is_wanted = |&step: &u64| {
        let mirrored = || recordings[side].at(Tick(step)).ok()?.record.inputs.mirrored();
        wanted.contains(&if side == 0 { Tick(step) } else { mirrored().unwrap_or_default() })
    };
    let steps = 0..=recordings[side].timeline().last().0;
    let Some((first, last)) = steps.clone().find(is_wanted).zip(steps.rev().find(is_wanted)) else {
        return Ok(Diff { same: true, ..diff });
    };
    for step in first..=last {
        let Some([tick, tick_b]) = options.pair(recordings, step) else {
            let mut ticks = [Tick(recordings[1 - side].timeline().last().0 + 1); 2];
            ticks[side] = Tick(step);
            return Ok(Diff {
                kind: Some(DiffKind::Length),
                first: Some(FirstDifference::without_changes(ticks)),
                ..diff
            });
        };
        let (ours, theirs) = (recordings[0].at(tick)?, recordings[1].at(tick_b)?);
        let changes = options.compare(&ours.state, &theirs.state);
        if !changes.is_empty() {
            diff.kind = Some(DiffKind::State);
            diff.first = Some(FirstDifference::new(recordings, [&ours, &theirs], changes, options));
            return follow_spread(recordings, options, step..=last, &mut diff).map(|()| diff);
        }
        progress(tick);
    }
    let compared = span(recordings, options, first, last);
    Ok(Diff { same: true, compared, ..diff })
}

/// The first tick in which the ways to two starts differ, in their inputs or their length.
fn parting([a, b]: [&Recording; 2], starts: [Tick; 2]) -> Result<Option<Tick>, RecordingError> {
    let shared = starts[0].min(starts[1]);
    for tick in (1..=shared.0).map(Tick) {
        if a.at(tick)?.record.inputs != b.at(tick)?.record.inputs {
            return Ok(Some(tick));
        }
    }
    Ok((starts[0] != starts[1]).then_some(Tick(shared.0 + 1)))
}

/// How many steps from the start pair a tick with its own copy, and so need no decoding.
fn identical_steps([a, b]: [&Recording; 2], options: &DiffOptions, last: u64) -> u64 {
    let end = identical_ticks(a, b);
    // Ticks rise with steps, and those that are identical have identical pasts.
    let is_identical = |step| options.pair([a, b], step).is_some_and(|[a, b]| a == b && a.0 < end);
    alignment::count_while(last + 1, is_identical)
}

/// How many ticks from the start are stored as the same bytes.
fn identical_ticks(a: &Recording, b: &Recording) -> u64 {
    let (a, b) = (a.timeline(), b.timeline());
    let same = a.chunks.iter().zip(&b.chunks).take_while(|(ours, theirs)| {
        ours.last == theirs.last
            && ours.checksum().is_some()
            && ours.checksum() == theirs.checksum()
    });
    same.last().filter(|_| a.schema == b.schema).map_or(0, |(chunk, _)| chunk.last.0 + 1)
}

fn follow_spread(
    recordings: [&Recording; 2],
    options: &DiffOptions,
    steps: std::ops::RangeInclusive<u64>,
    diff: &mut Diff,
) -> Result<(), RecordingError> {
    let (first, length) = (*steps.start(), steps.end() - steps.start());
    let sampled = (0..64)
        .map(|doublings| 1 << doublings)
        .filter(|distance| (WATCHED_TICKS..length).contains(distance));
    let mut known = BTreeSet::new();
    for distance in (0..WATCHED_TICKS.min(length)).chain(sampled).chain([length]) {
        let Some([tick, tick_b]) = options.pair(recordings, first + distance) else { break };
        let differences =
            options.compare(&recordings[0].at(tick)?.state, &recordings[1].at(tick_b)?.state);
        if distance == 0 || distance.is_power_of_two() || distance == length {
            let rows = differences.chunk_by(|a, b| a.row == b.row && a.table == b.table).count();
            diff.extents.push(Extent { tick, rows, fields: differences.len() });
        }
        for difference in differences {
            if diff.spread.len() < MAX_SPREAD && known.insert(difference.path()) && distance > 0 {
                diff.spread.push(Onset { tick, difference });
            }
        }
    }
    Ok(())
}
