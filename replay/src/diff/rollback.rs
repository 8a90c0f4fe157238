//! Holds the runs of each frame on one peer against one another.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use serde::Serialize;
use tintype_kernel::{Difference, Inputs, StateHash, Tick, WorldTick};

use super::DiffOptions;
use crate::text::printable;
use crate::{Recording, RecordingError};

/// How far back frames' runs are remembered, and how many of each.
const FRAMES: u64 = 1024;
const RUNS: usize = 16;

/// What [`check_rollbacks`] went through, up to the first fault.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RollbackCheck {
    /// How often the game went back.
    pub rollbacks: u64,
    /// How often it ran a frame again from the same state, and on the same inputs.
    pub reruns: u64,
    /// The first time that either went wrong.
    pub fault: Option<RollbackFault>,
}

/// A frame that one peer had in two ways.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RollbackFault {
    /// How that came about.
    pub kind: RollbackFaultKind,
    /// The frame.
    pub frame: WorldTick,
    /// The tick that first had it, and the one that had it otherwise.
    pub ticks: [Tick; 2],
    /// The fields that differ, with the first tick as `a`.
    pub changes: Vec<Difference>,
}

/// How a frame came to be had in two ways.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RollbackFaultKind {
    /// Going back to it gave another state than it had: those fields are not saved, or not loaded.
    Unrestored,
    /// The same state and inputs led to another: it depends on something that is not recorded.
    Unrepeatable,
}

struct Run {
    tick: Tick,
    inputs: Inputs,
}

/// Finds the first rollback that did not restore its frame, or the first frame that came out differently when it
/// was run again.
pub fn check_rollbacks(
    recording: &Recording,
    options: &DiffOptions,
) -> Result<RollbackCheck, RecordingError> {
    recording.check()?;
    let options = DiffOptions { alignment: super::Alignment::World, ..options.clone() };
    let (timeline, mut check) = (recording.timeline(), RollbackCheck::default());
    let (mut hashes, mut runs) =
        (Vec::<StateHash>::new(), BTreeMap::<WorldTick, VecDeque<Run>>::new());
    while hashes.len() as u64 <= timeline.last().0 {
        let records = timeline.records_around(Tick(hashes.len() as u64));
        for record in records.map_err(|cause| recording.error(cause))? {
            hashes.push(record.hash);
            let (tick, frame) = (record.tick, timeline.lineage().world_tick(record.tick));
            let is_equal = |ticks: [Tick; 2]| {
                hashes.get(ticks[0].0 as usize) == hashes.get(ticks[1].0 as usize)
            };
            let compare =
                |ticks: [Tick; 2]| match is_equal(ticks) {
                    true => Ok::<_, RecordingError>(Vec::new()),
                    false => Ok(options
                        .compare(&recording.at(ticks[0])?.state, &recording.at(ticks[1])?.state)),
                };
            let mut earlier = record.equals.map(|origin| (RollbackFaultKind::Unrestored, origin));
            check.rollbacks += u64::from(earlier.is_some());
            if earlier.is_none() && tick > Tick(0) {
                let runs = runs.entry(frame).or_default();
                for run in runs.iter().rev().filter(|run| run.inputs == record.inputs) {
                    let starts = [run.tick, tick].map(|tick| Tick(tick.0 - 1));
                    if is_equal(starts) || options.is_lenient() && compare(starts)?.is_empty() {
                        earlier = Some((RollbackFaultKind::Unrepeatable, run.tick));
                        check.reruns += 1;
                        break;
                    }
                }
                runs.drain(..runs.len().saturating_sub(RUNS - 1));
                runs.push_back(Run { tick, inputs: record.inputs.clone() });
            }
            if let Some((kind, first)) = earlier
                && let changes = compare([first, tick])?
                && !changes.is_empty()
            {
                check.fault = Some(RollbackFault { kind, frame, ticks: [first, tick], changes });
                return Ok(check);
            }
            runs.remove(&WorldTick(frame.0.wrapping_sub(FRAMES)));
        }
    }
    Ok(check)
}

/// A line on what happened, and then one for each of the first fields.
impl fmt::Display for RollbackFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        let Self { frame, ticks: [first, again], changes, .. } = self;
        match self.kind {
            RollbackFaultKind::Unrestored => {
                write!(
                    f,
                    "the rollback to frame {frame} failed to restore (ticks {first} and {again})"
                )
            }
            RollbackFaultKind::Unrepeatable => write!(
                f,
                "frame {frame} came out in two ways from the same state and inputs (ticks {first} and {again})"
            ),
        }?;
        let (before, after) = match self.kind {
            RollbackFaultKind::Unrestored => ("in that frame", "after loading it"),
            RollbackFaultKind::Unrepeatable => ("at first", "when run again"),
        };
        for change in changes.iter().take(SHOWN) {
            let (path, Difference { a, b, .. }) = (change.path(), change);
            write!(f, "\n  {}: {a} {before}, {b} {after}", printable(&path))?;
        }
        if changes.len() > SHOWN {
            write!(f, "\n  and {} more", changes.len() - SHOWN)
        } else {
            Ok(())
        }
    }
}
