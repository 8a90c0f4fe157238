//! The tools that simulate, for a game that gives a step function.

mod from_value;
mod plainer;

use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tintype_kernel::{Difference, Inputs, Tick, Value, WorldTick};

use crate::inference::Inference;
use crate::shrink::Search;
use crate::tape::{Tape, TapeReader, TapeWriter};
use crate::{
    DiffOptions, Divergence, RecordError, Recording, RecordingError, RollbackFault, StateRecorder,
    TickRate, Trial, Verification, check_rollbacks,
};
use from_value::from_value;

type Step<'a, S, I> = Box<dyn Fn(&mut S, &I) + 'a>;

/// A game as two functions: one that gives frame 0, and one that runs a tick. Its state `S` and its inputs `I`
/// are what a [`StateRecorder`] is given.
///
/// ```
/// # use tintype_replay::{Recording, Simulation, Verification};
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("sum.ttr");
/// let game = Simulation::new(|| 0, |sum: &mut i32, push: &i32| *sum += push);
/// game.record(&path, &[1, 2, 70, 4])?;
///
/// let recording = Recording::open(&path)?;
/// assert_eq!(game.verify(&recording)?, Verification::Same);
/// assert_eq!(game.minimize(&game.inputs(&recording)?, |sum| *sum > 50), Some(vec![70]));
/// # Ok::<(), tintype_replay::RecordingError>(())
/// ```
pub struct Simulation<'a, S, I> {
    start: Box<dyn Fn() -> S + 'a>,
    step: Step<'a, S, I>,
    /// What [`Self::verify`] and [`Self::sync_test`] tolerate and ignore.
    pub options: DiffOptions,
    /// The rate of the recordings that it makes.
    pub rate: TickRate,
}

impl<'a, S: Serialize, I: Serialize + DeserializeOwned> Simulation<'a, S, I> {
    /// One that tolerates nothing.
    pub fn new(start: impl Fn() -> S + 'a, step: impl Fn(&mut S, &I) + 'a) -> Self {
        let (options, rate) = Default::default();
        Self { start: Box::new(start), step: Box::new(step), options, rate }
    }

    /// The inputs that led to a recording's last frame, without what rollbacks undid. If it ends in a panic
    /// whose inputs it has, those come last.
    pub fn inputs(&self, recording: &Recording) -> Result<Vec<I>, RecordingError> {
        let kept = kept_ticks(recording).skip(1);
        let inputs = kept.map(|tick| typed(recording, tick, &recording.at(tick)?.record.inputs));
        inputs.chain(fatal_inputs(recording).map(Ok)).collect()
    }

    /// Runs some inputs, and records that.
    pub fn record(&self, path: impl AsRef<Path>, inputs: &[I]) -> Result<(), RecordingError> {
        let mut state = (self.start)();
        let mut recorder = StateRecorder::create(path, self.rate.per_second(), &state)?;
        inputs.iter().for_each(|inputs| self.run(&mut state, inputs, &mut recorder));
        recorder.finish()
    }

    /// Runs a recording's [inputs](Self::inputs) again, and compares every frame.
    pub fn verify(&self, recording: &Recording) -> Result<Verification, RecordingError> {
        recording.check()?;
        let (mut state, mut tables) = ((self.start)(), Tabulator::default());
        for (frame, tick) in kept_ticks(recording).enumerate() {
            let recorded = recording.at(tick)?;
            if frame > 0 {
                let inputs = typed(recording, tick, &recorded.record.inputs)?;
                if let Err(message) = self.try_step(&mut state, &inputs) {
                    return Ok(Verification::Crashed { tick, message, recorded: false });
                }
            }
            tables
                .take(&state)
                .map_err(|cause| recording.error(RecordError::Unrecordable(cause)))?;
            let changes: Vec<Difference> =
                self.options.compare(&recorded.state, tables.inference.state());
            if !changes.is_empty() {
                let frame = Some(WorldTick(frame as u64));
                return Ok(Verification::Diverged(Divergence {
                    tick,
                    frame,
                    services: Vec::new(),
                    changes,
                }));
            }
        }
        let tick = recording.timeline().lineage().next();
        Ok(match fatal_inputs(recording).map(|inputs| self.try_step(&mut state, &inputs)) {
            Some(Err(message)) => Verification::Crashed { tick, message, recorded: true },
            _ => Verification::Same,
        })
    }

    /// After every tick, goes back some frames and runs them again, as a rollback would. It gives the first
    /// that `load` does not restore, or that comes out differently. The run is recorded, to be inspected.
    ///
    /// For a game that saves all of its state, `save` and `load` are `Clone::clone` and `Clone::clone_from`.
    pub fn sync_test<Saved>(
        &self,
        path: impl AsRef<Path>,
        inputs: &[I],
        frames: usize,
        save: impl Fn(&S) -> Saved,
        load: impl Fn(&mut S, &Saved),
    ) -> Result<Option<RollbackFault>, RecordingError> {
        let (path, mut state) = (path.as_ref(), (self.start)());
        let frames = NonZeroUsize::new(frames).unwrap_or(NonZeroUsize::MIN).get();
        let mut recorder = StateRecorder::create(path, self.rate.per_second(), &state)?;
        // One for each frame from the oldest that will be gone back to.
        let mut saved = VecDeque::new();
        for (frame, newest) in inputs.iter().enumerate() {
            saved.push_back(save(&state));
            saved.drain(..saved.len().saturating_sub(frames));
            self.run(&mut state, newest, &mut recorder);
            let oldest = frame + 1 - saved.len();
            load(&mut state, &saved[0]);
            recorder.rolled_back(oldest as u64, &state);
            for (slot, inputs) in saved.iter_mut().zip(&inputs[oldest..]) {
                *slot = save(&state);
                self.run(&mut state, inputs, &mut recorder);
            }
        }
        recorder.finish()?;
        Ok(check_rollbacks(&Recording::open(path)?, &self.options)?.fault)
    }

    /// Shrinks some inputs to few and plain ones that still come to a state for which `shows` holds. It removes
    /// ticks, and sets numbers to 0 and truths to false. It gives `None` if the inputs never come to that.
    pub fn minimize(&self, inputs: &[I], shows: impl Fn(&S) -> bool) -> Option<Vec<I>> {
        self.shrink(inputs, |outcome| outcome.is_ok_and(&shows))
    }

    /// [Shrinks](Self::minimize) some inputs to those that still cause a panic with the same message, but for its
    /// numbers. Each trial's panic is printed as usual.
    pub fn minimize_panic(&self, inputs: &[I]) -> Option<Vec<I>> {
        let mut first = None;
        self.shrink(inputs, |outcome| {
            let words =
                outcome.err().map(|message| message.replace(|c: char| c.is_ascii_digit(), ""));
            words.is_some_and(|words| *first.get_or_insert_with(|| words.clone()) == words)
        })
    }

    fn shrink(
        &self,
        inputs: &[I],
        mut shows: impl FnMut(Result<&S, &str>) -> bool,
    ) -> Option<Vec<I>> {
        let (mut writer, mut reader) = (TapeWriter::default(), TapeReader::default());
        let mut untyped =
            |inputs| Some(reader.read(&writer.write(inputs, Tape::default()).ok()?).value());
        let mut values = inputs.iter().map(&mut untyped).collect::<Option<Vec<_>>>()?;
        let mut play = |values: &[Value]| {
            let mut state = (self.start)();
            if shows(Ok(&state)) {
                return Trial::Shown(0);
            }
            for (index, value) in values.iter().enumerate() {
                let Ok(inputs) = from_value(value) else { break };
                let outcome = self.try_step(&mut state, &inputs);
                if shows(outcome.as_ref().map(|()| &state).map_err(String::as_str)) {
                    return Trial::Shown(index + 1);
                } else if outcome.is_err() {
                    break;
                }
            }
            Trial::NotShown
        };
        let Trial::Shown(count) = play(&values) else { return None };
        values.truncate(count);
        // `None` removes a stretch.
        let ways =
            Vec::from_iter([None].into_iter().chain(plainer::ways(&values).into_iter().map(Some)));
        let simplify = |way: &Option<plainer::Way>, stretch: &[Value]| {
            let plainer = |way| stretch.iter().map(|value| plainer::at_rest(value, way)).collect();
            way.as_deref().map(plainer).unwrap_or_default()
        };
        Search::new(values, NonZeroUsize::MIN, |batch| vec![play(&batch[0])])
            .run(&ways, simplify)
            .iter()
            .map(|value| from_value(value).ok())
            .collect()
    }

    fn run(&self, state: &mut S, inputs: &I, recorder: &mut StateRecorder) {
        recorder.begin(inputs);
        (self.step)(state, inputs);
        recorder.end(state);
    }

    fn try_step(&self, state: &mut S, inputs: &I) -> Result<(), String> {
        catch_unwind(AssertUnwindSafe(|| (self.step)(state, inputs))).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message").to_owned()
        })
    }
}

/// Makes tables of states on the caller's thread.
#[derive(Default)]
struct Tabulator {
    writer: TapeWriter,
    reader: TapeReader,
    inference: Inference,
}

impl Tabulator {
    fn take(&mut self, state: &impl Serialize) -> Result<(), String> {
        let tape = self.writer.write(state, Tape::default());
        let tape = tape.map_err(|cause| format!("the state cannot be serialised: {cause}"))?;
        let changes = self.inference.changes_to(self.reader.read(&tape))?;
        self.inference.apply(&changes);
        Ok(())
    }
}

/// One for each frame.
fn kept_ticks(recording: &Recording) -> impl Iterator<Item = Tick> {
    (0..).map_while(|frame| recording.timeline().kept(WorldTick(frame)))
}

fn typed<I: DeserializeOwned>(
    recording: &Recording,
    tick: Tick,
    inputs: &Inputs,
) -> Result<I, RecordingError> {
    from_value(inputs.value().unwrap_or(&Value::List([].into()))).map_err(|cause| {
        recording.error(RecordError::OtherInputs { tick, cause: cause.to_string() })
    })
}

/// Those of the panic that ended a recording, if it came after [`StateRecorder::begin`].
fn fatal_inputs<I: DeserializeOwned>(recording: &Recording) -> Option<I> {
    let crash =
        recording.crashes().iter().find(|crash| crash.tick > recording.timeline().last())?;
    from_value(crash.inputs.value()?).ok()
}
