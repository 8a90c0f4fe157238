//! A kernel with a past: ticking, recording, rewinding and resuming.

mod retrying;
mod take_over;

use std::path::PathBuf;
use std::sync::Arc;

use tintype_kernel::{
    Blobs, Command, Fault, Inputs, Kernel, Kind, ResumePoint, State, Tick, TickRecord, WorldTick,
};

use crate::format::{Crash, Label};
use crate::liveness::BlobLiveness;
use crate::rehearsal::Rehearsal;
use crate::resume::{Point, ResumePoints};
use crate::seal::Sealed;
use crate::{Divergence, Entry, RecordError, Recorder, RecordingError, SessionError, Timeline};

/// How a [`Session`] keeps and tests its past.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SessionOptions {
    /// The memory for resume points. With fewer, the first tick after a rewind takes longer.
    pub resume_budget_bytes: usize,
    /// After every tick, go back this many, simulate them again, and compare.
    pub sync_test_ticks: Option<u64>,
    /// Whether blobs stay when no rewind can reach them, so that any tick can still be drawn.
    pub keeps_blobs: bool,
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self { resume_budget_bytes: 96 << 20, sync_test_ticks: None, keeps_blobs: false }
    }
}

/// Runs a kernel, and keeps the promise that going back to any tick and giving the same inputs
/// gives the same hashes.
pub struct Session {
    kernel: Kernel,
    timeline: Timeline,
    points: ResumePoints,
    rehearsal: Rehearsal,
    liveness: BlobLiveness,
    sync_test_ticks: Option<u64>,
    keeps_blobs: bool,
    /// Whether the services' private state is not that of the tables: after a rewind or a fault.
    stale: bool,
    recorder: Option<Recorder>,
    recording_error: Option<RecordingError>,
}

impl Session {
    /// Takes over a kernel that has not run yet, and writes its ticks to `recorder` if given one.
    ///
    /// # Panics
    /// If the kernel has already run a tick.
    pub fn new(kernel: Kernel, options: SessionOptions, recorder: Option<Recorder>) -> Self {
        assert!(kernel.lineage().latest().is_none(), "a session starts at tick 0");
        Self {
            timeline: Timeline::new(kernel.schema().clone()),
            kernel,
            points: ResumePoints::new(options.resume_budget_bytes),
            rehearsal: Rehearsal::default(),
            liveness: BlobLiveness::default(),
            sync_test_ticks: options.sync_test_ticks,
            keeps_blobs: options.keeps_blobs,
            stale: false,
            recorder,
            recording_error: None,
        }
    }

    /// The tables after the last tick.
    pub fn state(&self) -> &State {
        self.kernel.state()
    }

    /// The blob store. Blobs that neither the world nor a rewind can need are freed from it.
    pub fn blobs(&self) -> &Blobs {
        self.kernel.blobs()
    }

    /// The kernel that it runs.
    pub fn kernel(&self) -> &Kernel {
        &self.kernel
    }

    /// Every tick so far.
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Why the file is no longer being written, if it is not. The session itself goes on.
    pub fn recording_error(&self) -> Option<&RecordingError> {
        self.recording_error.as_ref()
    }

    /// Names the last tick.
    pub fn mark(&mut self, name: &str) {
        let mark = Label { name: name.into(), tick: self.timeline.last() };
        self.timeline.marks.push(mark.clone());
        if let Some(recorder) = &mut self.recorder {
            recorder.mark(mark);
        }
    }

    /// Runs one tick, which a session service may turn into a rewind.
    ///
    /// If a service breaks down, the session stays at the last good tick. Then, and if a sync test
    /// fails, the file gets everything so far and the inputs that did it.
    pub async fn step(&mut self, inputs: Inputs) -> Result<Entry, SessionError> {
        let tick = self.timeline.lineage.next();
        let (outcome, sync_test_ticks) = match self.run(inputs.clone()).await {
            Ok(record) => (self.keep(record).await, self.sync_test_ticks),
            Err(error) => (Err(error), None),
        };
        if let Err(error) = &outcome {
            self.stale = true;
            let message = match (error, sync_test_ticks) {
                (SessionError::Timeline(_), _) => return outcome,
                (SessionError::Fault { fault, .. }, None) => fault.to_string(),
                (_, None) => format!("after a rewind, {error}"),
                (_, Some(_)) => format!("the sync test failed: {error}"),
            };
            let message = message.replace("\n  ", "; ");
            self.flush()?;
            self.write(|file| file.crash(Crash { tick, inputs, message, sync_test_ticks }));
        }
        outcome
    }

    /// Runs one tick as a [replica](Kernel::mirror) of another session's. A replica neither rewinds nor frees
    /// blobs, and its file gets each blob when the store has it.
    pub async fn mirror(
        &mut self,
        mut inputs: Inputs,
        original: Tick,
        state: &State,
    ) -> Result<Entry, SessionError> {
        inputs.commands.push(Command::mirror(original));
        let record = self
            .kernel
            .mirror(inputs, state)
            .await
            .map_err(in_tick(self.timeline.lineage.next()))?;
        let entry = Entry { record: Arc::new(record), state: self.kernel.state().clone() };
        let sealed = self.timeline.push(entry.clone(), self.kernel.busy());
        self.write_chunk(sealed);
        Ok(entry)
    }

    /// Sends every tick so far to the file, without waiting for the second to be full.
    pub fn flush(&mut self) -> Result<(), RecordError> {
        let sealed = self.timeline.seal();
        self.write_chunk(sealed);
        Ok(())
    }

    /// Flushes, and waits until the file has it all.
    pub fn catch_up(&mut self) -> Result<(), RecordError> {
        self.flush()?;
        self.write(Recorder::catch_up);
        Ok(())
    }

    /// Completes the file, if there is one, and lets go of the one that it replaced. A session that
    /// is dropped leaves it cut off.
    pub fn finish(self) -> Result<(), RecordingError> {
        self.end(false).map(drop)
    }

    /// Completes the file of a run that went wrong, and says where an earlier recording is kept.
    pub fn finish_failed(self) -> Result<Option<PathBuf>, RecordingError> {
        self.end(true)
    }

    fn end(mut self, failed: bool) -> Result<Option<PathBuf>, RecordingError> {
        if let Err(cause) = self.flush() {
            self.write(|file| Err(file.error(cause)));
        }
        self.recording_error.map_or(Ok(()), Err)?;
        self.recorder.map_or(Ok(None), |recorder| recorder.finish(failed))
    }

    /// Has the kernel run a tick, which is not yet in the timeline.
    async fn run(&mut self, inputs: Inputs) -> Result<TickRecord, SessionError> {
        let in_this_tick = in_tick(self.timeline.lineage.next());
        if self.timeline.is_inherited(self.timeline.last()) {
            self.kernel.restart_outer().await.map_err(in_this_tick)?;
        }
        let open = self.kernel.open(inputs).await.map_err(in_this_tick)?;
        if let Some(target) = open.rewind_to() {
            let past = self.timeline.at(target)?.state;
            self.stale = true;
            return self.kernel.rewind(open, &past).await.map_err(in_this_tick);
        }
        if let Some(present) = self.timeline.lineage.latest().filter(|_| self.stale) {
            self.points.follow(&self.timeline.lineage, present);
            self.simulate_again(self.timeline.lineage.world_tick(present)).await?;
        }
        self.stale = false;
        self.kernel.advance(open).await.map_err(in_this_tick)
    }

    /// Keeps the tick that the kernel has just run.
    async fn keep(&mut self, record: TickRecord) -> Result<Entry, SessionError> {
        let (entry, between_chunks) = self.append(record);
        if entry.record.equals.is_none() {
            self.keep_and_test(&entry.record).await?;
        }
        // Only between chunks does the file have every blob so far.
        if between_chunks && !self.keeps_blobs {
            self.free_blobs();
        }
        if between_chunks && !self.points.dropped.is_empty() {
            let dropped = std::mem::take(&mut self.points.dropped);
            self.timeline.chores.add(|| drop(dropped));
        }
        Ok(entry)
    }

    /// Puts the kernel's last tick in the timeline and the file, and says whether it ends a chunk.
    fn append(&mut self, record: TickRecord) -> (Entry, bool) {
        let entry = Entry { record: Arc::new(record), state: self.kernel.state().clone() };
        self.liveness.note(&entry.record);
        let sealed = self.timeline.push(entry.clone(), self.kernel.busy());
        let ends_chunk = sealed.is_some();
        self.write_chunk(sealed);
        (entry, ends_chunk)
    }

    /// After an ordinary tick: takes a resume point if one is due, and runs the sync test.
    async fn keep_and_test(&mut self, record: &TickRecord) -> Result<(), SessionError> {
        let (tick, age) = (record.tick, self.timeline.lineage.world_tick(record.tick));
        let testing = self.sync_test_ticks.is_some();
        if testing || self.needs_point(record, age) {
            let resume = self.kernel.save().await.map_err(in_tick(tick))?;
            let fingerprints = match testing {
                true => self.kernel.fingerprints().await.map_err(in_tick(tick))?,
                false => Vec::new(),
            };
            self.points.add(Point { tick, age, resume, fingerprints });
            // A sync test makes them faster than they would be freed.
            self.points.dropped.retain(|_| !testing);
        }
        match self.sync_test_ticks {
            Some(ticks) => self.simulate_again(WorldTick(age.0.saturating_sub(ticks))).await,
            None => Ok(()),
        }
    }

    /// Whether one is due, and is not being made on another thread.
    fn needs_point(&mut self, record: &TickRecord, age: WorldTick) -> bool {
        let Self { kernel, timeline, points, rehearsal, .. } = self;
        match rehearsal.finished() {
            Some(point)
                if timeline.lineage.leads_to(point.tick, record.tick)
                    && points.is_due(point.age) =>
            {
                points.add(point)
            }
            undone => points.dropped.extend(undone),
        }
        rehearsal.note(age, &record.inputs, points.last());
        points.is_due(age)
            && !points.last().is_some_and(|last| rehearsal.provides(last, record.tick, age, kernel))
    }

    /// Restores the last resume point at or before `from`, and simulates the ordinary ticks that
    /// led from it to the present, holding each against the record. An inherited tick on the way
    /// cannot be simulated, so the last of those is the start instead.
    async fn simulate_again(&mut self, from: WorldTick) -> Result<(), SessionError> {
        let Self { kernel, timeline, points, rehearsal, liveness, .. } = self;
        let (lineage, point) = (&timeline.lineage, points.at_or_before(from));
        let (mut start, mut way) = (lineage.origin(timeline.last()), Vec::new());
        let resume = loop {
            match point.filter(|point| point.tick == start) {
                Some(point) => break point.resume.clone(),
                None if timeline.is_inherited(start) => {
                    break ResumePoint::cold(timeline.at(start)?.state);
                }
                None => way.push(start),
            }
            start = lineage.parent(start).ok_or(RecordError::NoSuchTick(Tick(0)))?;
        };
        kernel.restore(&resume).await.map_err(in_tick(start))?;
        let mut state = resume.state().clone();
        for tick in way.into_iter().rev() {
            let age = lineage.world_tick(tick);
            let recorded = timeline.record(tick)?;
            // If this past had been given up, its blobs are being made again.
            liveness.note(&recorded);
            rehearsal.note(age, &recorded.inputs, point);
            let inputs = recorded.inputs.clone();
            state = kernel.resimulate(state, age, inputs).await.map_err(in_tick(tick))?;
            if state.hash() != recorded.hash {
                let changes = timeline.at(tick)?.state.differences(&state, Kind::World);
                return Err(SessionError::Diverged(Divergence::in_tables(
                    tick,
                    changes,
                    kernel.schema(),
                )));
            }
            let point = points.at_or_before(age);
            if let Some(point) = point.filter(|p| p.age == age && !p.fingerprints.is_empty()) {
                let again = kernel.fingerprints().await.map_err(in_tick(tick))?;
                let differing = again.iter().filter(|print| !point.fingerprints.contains(print));
                let name = |id| kernel.schema().service_name(id).into();
                let services: Vec<_> = differing.map(|print| name(print.service)).collect();
                if !services.is_empty() {
                    return Err(SessionError::Diverged(Divergence {
                        tick,
                        frame: None,
                        services,
                        changes: Vec::new(),
                    }));
                }
            }
        }
        Ok(())
    }

    fn free_blobs(&mut self) {
        let horizon = self.kernel.horizon().0.saturating_sub(self.sync_test_ticks.unwrap_or(0));
        if let Some(oldest) = self.points.forget_before(WorldTick(horizon))
            && self.liveness.prune(&self.timeline.lineage, self.timeline.last(), oldest.age)
        {
            self.kernel
                .blobs()
                .retain(self.liveness.roots([oldest.resume.state(), self.kernel.state()]));
        }
    }

    fn write_chunk(&mut self, sealed: Option<Sealed>) {
        if let Some(chunk) = sealed {
            self.write(|file| file.chunk(&chunk));
        }
    }

    fn write(&mut self, write: impl FnOnce(&mut Recorder) -> Result<(), RecordingError>) {
        if let Some(Err(error)) = self.recorder.as_mut().map(write) {
            (self.recorder, self.recording_error) = (None, Some(error));
        }
    }
}

fn in_tick(tick: Tick) -> impl Fn(Fault) -> SessionError + Copy {
    move |fault| SessionError::Fault { tick, fault }
}
