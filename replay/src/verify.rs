//! Simulates a recording's inputs again, and compares every tick.

use serde::Serialize;
use tintype_kernel::{Kernel, Tick};

use crate::format::Depth;
use crate::translation::Translation;
use crate::{Divergence, Recording, RecordingError, Session, SessionError, SessionOptions};

/// How a recording held up.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "result", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verification {
    /// Every tick came out as recorded, and no recorded crash happened again.
    Same,
    /// A tick came out differently.
    Diverged(Divergence),
    /// A service broke down.
    Crashed {
        /// The tick that was being run.
        tick: Tick,
        /// What happened.
        message: String,
        /// Whether the recording has a crash on these inputs too.
        recorded: bool,
    },
}

/// Verifies a recording, and then tries the inputs of each crash in it.
///
/// Tables and fields are matched by name. A world's field that has gone is a difference, and so
/// is a new one that holds other than its default. [Inherited](crate::Timeline::inherited) ticks
/// are taken as they are.
///
/// `new_kernel` must give the game's services on the [recording's blobs](Recording::blobs).
/// `progress` hears of each tick that has been compared.
pub async fn verify(
    recording: &Recording,
    new_kernel: impl Fn() -> Kernel,
    mut progress: impl FnMut(Tick),
) -> Result<Verification, RecordingError> {
    recording.check()?;
    let new_session = |sync_test_ticks| {
        Session::new(new_kernel(), SessionOptions { sync_test_ticks, ..Default::default() }, None)
    };
    let end = recording.timeline().lineage().next();
    if let Some(failure) = replay(recording, &mut new_session(None), end, &mut progress).await? {
        return Ok(failure);
    }
    // A crash that has been mended would move the session on, so each gets a run of its own.
    for crash in recording.crashes().iter().filter(|crash| crash.tick <= end) {
        let mut session = new_session(crash.sync_test_ticks);
        if let Some(failure) = replay(recording, &mut session, crash.tick, &mut progress).await? {
            return Ok(failure);
        }
        if let Err(error) = session.step(crash.inputs.clone()).await {
            return Ok(failure(error, crash.tick, true));
        }
    }
    Ok(Verification::Same)
}

/// Runs the ticks before `end`, and gives the first failure.
async fn replay(
    recording: &Recording,
    session: &mut Session,
    end: Tick,
    progress: &mut impl FnMut(Tick),
) -> Result<Option<Verification>, RecordingError> {
    let (timeline, schema) = (recording.timeline(), session.timeline().schema().clone());
    // An inherited tick goes into the session's own timeline, where its causes must be whole.
    let depth = if timeline.inherited().is_empty() { Depth::WithoutMessages } else { Depth::Whole };
    let mut recorded = Translation::new(recording, schema.clone(), depth);
    while let Some(record) = recorded.next()?.filter(|record| record.tick < end) {
        let tick = record.tick;
        if timeline.is_inherited(tick) {
            session.inherit(record, recorded.state()).map_err(|cause| recording.error(cause))?;
            continue;
        }
        let simulated = match session.step(record.inputs).await {
            Ok(entry) => entry,
            Err(error) => return Ok(Some(failure(error, tick, false))),
        };
        let sides = [
            (recorded.left_over(), timeline.schema()),
            (recorded.differences(&simulated.state), &schema),
        ];
        if let Some((changes, schema)) = sides.into_iter().find(|(changes, _)| !changes.is_empty())
        {
            return Ok(Some(Verification::Diverged(Divergence::in_tables(tick, changes, schema))));
        }
        progress(tick);
    }
    Ok(None)
}

fn failure(error: SessionError, tick: Tick, recorded: bool) -> Verification {
    match error {
        SessionError::Diverged(divergence) => Verification::Diverged(divergence),
        SessionError::Fault { tick, fault } => {
            Verification::Crashed { tick, message: fault.to_string(), recorded }
        }
        SessionError::Timeline(error) => {
            Verification::Crashed { tick, message: error.to_string(), recorded }
        }
    }
}
