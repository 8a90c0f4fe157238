//! Making a recording a session's past, whichever version made it.

use tintype_kernel::{State, Tick, TickRecord};

use super::Session;
use crate::format::Depth;
use crate::translation::Translation;
use crate::{Pace, RecordError, Recording, RecordingError};

impl Session {
    /// Makes a recording's ticks up to `until` this session's past, with their marks. The kernel must
    /// be on the [recording's blobs](Recording::blobs).
    ///
    /// Each tick is simulated for as long as it comes out as recorded. From the first that does
    /// not, which is returned, they are [inherited](crate::Timeline::inherited): a rewind reaches them all
    /// the same, and where play goes on from one, the services start cold from its tables.
    ///
    /// # Panics
    /// If the session has already run a tick.
    pub async fn take_over(
        &mut self,
        recording: &Recording,
        until: Tick,
        mut progress: impl FnMut(Tick),
    ) -> Result<Option<Tick>, RecordingError> {
        let between = |tick| {
            progress(tick);
            std::future::ready(())
        };
        self.take_over_awaiting(recording, until, between).await
    }

    /// As [`Self::take_over`], but it awaits something after each tick, so that it can share a thread.
    pub async fn take_over_awaiting<F: Future<Output = ()>>(
        &mut self,
        recording: &Recording,
        until: Tick,
        mut between: impl FnMut(Tick) -> F,
    ) -> Result<Option<Tick>, RecordingError> {
        assert!(self.timeline.lineage.latest().is_none(), "a past starts at tick 0");
        // Hours go by in seconds here, and no player is waiting for a frame.
        let pace = self.recorder.as_mut().map(|r| std::mem::replace(&mut r.pace, Pace::Patient));
        let (source, unkept) = (recording.timeline(), |cause| recording.error(cause));
        let mut past = Translation::new(recording, self.timeline.schema.clone(), Depth::Whole);
        let (mut marks, mut departure) = (source.marks().iter().peekable(), None);
        while let Some(recorded) = past.next()? {
            let tick = recorded.tick;
            let mut simulated = None;
            if departure.is_none() && !source.is_inherited(tick) {
                simulated = self.run(recorded.inputs.clone()).await.ok().filter(|own| {
                    own.equals == recorded.equals && past.differences(self.state()).is_empty()
                });
                departure = simulated.is_none().then_some(tick);
            }
            match simulated {
                Some(record) => self.keep(record).await.map(drop).map_err(|error| {
                    RecordError::Damaged { part: format!("tick {tick}"), cause: error.to_string() }
                }),
                None => self.inherit(recorded, past.state()),
            }
            .map_err(unkept)?;
            while let Some(mark) = marks.next_if(|mark| mark.tick <= tick) {
                self.mark(&mark.name);
            }
            between(tick).await;
            if tick >= until {
                break;
            }
        }
        self.recorder.iter_mut().zip(pace).for_each(|(recorder, pace)| recorder.pace = pace);
        Ok(departure)
    }

    /// Adds a tick of a record, given the tables after it, and simulates nothing.
    pub(crate) fn inherit(
        &mut self,
        mut record: TickRecord,
        state: &State,
    ) -> Result<(), RecordError> {
        // After a tick that was simulated here, the local tables are not the record's.
        if let Some(last) = self.timeline.lineage.latest()
            && !self.timeline.is_inherited(last)
        {
            record.changes = self.timeline.at(last)?.state.changes_to(state);
        }
        self.kernel.inherit(&record, state.clone());
        self.timeline.note_inherited(record.tick..=record.tick);
        self.stale = true;
        self.append(record);
        Ok(())
    }
}
