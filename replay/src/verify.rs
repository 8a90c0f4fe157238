//! Simulates a recording's inputs again, and compares every tick.

use serde::Serialize;
use tintype_kernel::{Kernel, Kind, State, Tick};

use crate::format::Depth;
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
/// `new_kernel` must give the game's services on the [recording's blobs](Recording::blobs).
/// `progress` hears of each tick that has been compared.
pub async fn verify(
    recording: &Recording,
    new_kernel: impl Fn() -> Kernel,
    mut progress: impl FnMut(Tick),
) -> Result<Verification, RecordingError> {
    recording.check()?;
    let new_session = || Session::new(new_kernel(), SessionOptions::default(), None);
    let end = recording.timeline().lineage().next();
    if let Some(failure) = replay(recording, &mut new_session(), end, &mut progress).await? {
        return Ok(failure);
    }
    // A crash that has been mended would move the session on, so each gets a run of its own.
    for crash in recording.crashes().iter().filter(|crash| crash.tick <= end) {
        let mut session = new_session();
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
    // Going through in order, one state serves, and no message need be read.
    let (timeline, unreadable) = (recording.timeline(), |cause| recording.error(cause));
    let mut recorded = State::empty(timeline.schema());
    for chunk in timeline.chunks.iter().take_while(|chunk| chunk.first < end) {
        for record in chunk
            .records(Depth::WithoutMessages)
            .map_err(unreadable)?
            .into_iter()
            .take_while(|record| record.tick < end)
        {
            chunk.apply(&record, &mut recorded).map_err(unreadable)?;
            let simulated = match session.step(record.inputs).await {
                Ok(entry) => entry,
                Err(error) => return Ok(Some(failure(error, record.tick, false))),
            };
            let changes = recorded.differences(&simulated.state, Kind::Session);
            if !changes.is_empty() {
                return Ok(Some(Verification::Diverged(Divergence::in_tables(
                    record.tick,
                    changes,
                    timeline.schema(),
                ))));
            }
            progress(record.tick);
        }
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
