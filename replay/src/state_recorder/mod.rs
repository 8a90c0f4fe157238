//! Recording a game that keeps its own loop.
//!
//! The game's thread only copies its state onto a [tape](crate::tape), and puts that in a queue. Another
//! thread works out the changes, and writes the file.

mod notes;
mod panics;
mod queue;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;

use serde::Serialize;
use tintype_kernel::{Blobs, Schema, WorldTick};

use crate::tape::{Tape, TapeWriter};
use crate::{Header, Pace, RecordError, Recorder, RecordingError, TickRate};
use queue::{Entry, Queue};
use writer::Writer;

pub use notes::{Notes, row_name};

/// Records any game, from its inputs and its state as `serde` sees them.
///
/// Nothing that goes wrong with the recording stops the game: [`Self::finish`] reports it. Dropping the
/// recorder completes the file too, and a panic leaves its message there.
///
/// ```
/// # use tintype_replay::StateRecorder;
/// #[derive(serde::Serialize)]
/// struct Rocket { height: f64, fuel: u32 }
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("rocket.ttr");
/// let mut rocket = Rocket { height: 0.0, fuel: 3 };
/// let mut recorder = StateRecorder::create(&path, 30, &rocket)?;
/// for burns in [true, true, false] {
///     if burns {
///         (rocket.height, rocket.fuel) = (rocket.height + 2.5, rocket.fuel - 1);
///     }
///     recorder.tick(&burns, &rocket);
/// }
/// recorder.finish()?;
/// # assert_eq!(tintype_replay::Recording::open(&path)?.timeline().last().0, 3);
/// # Ok::<(), tintype_replay::RecordingError>(())
/// ```
pub struct StateRecorder {
    path: PathBuf,
    tapes: TapeWriter,
    /// One that the writer has done with.
    blank: Tape,
    notes: Notes,
    frame: u64,
    writer: Option<JoinHandle<Result<(), RecordingError>>>,
}

impl StateRecorder {
    /// Creates the file, for a game with so many ticks a second. `state` is frame 0.
    ///
    /// A file that is there becomes `PATH.old` until this one has ended well.
    pub fn create<S: Serialize + ?Sized>(
        path: impl AsRef<Path>,
        rate: impl Into<f64>,
        state: &S,
    ) -> Result<Self, RecordingError> {
        let path = path.as_ref();
        let rate = TickRate::try_from(rate.into()).map_err(|cause| unrecordable(path, cause))?;
        let program = PathBuf::from(std::env::args_os().next().unwrap_or_default());
        let program = program.file_stem().unwrap_or_default().to_string_lossy().into();
        Self::with_header(path, Header { program, rate, ..Header::default() }, state)
    }

    /// As [`Self::create`], with more to say: the build and the level, which `diff` compares.
    pub fn with_header<S: Serialize + ?Sized>(
        path: impl AsRef<Path>,
        header: Header,
        state: &S,
    ) -> Result<Self, RecordingError> {
        let (path, mut tapes, rate) = (path.as_ref(), TapeWriter::default(), header.rate);
        let start = tapes.write(state, Tape::default()).map_err(|cause| {
            unrecordable(path, format!("the state cannot be serialised: {cause}"))
        })?;
        let file =
            Recorder::of_schema(path, header, &Schema::default(), Blobs::default(), Pace::Patient)?;
        let queue = Arc::new(Queue::default());
        queue.push(Entry::State(start));
        let (entries, thread) =
            (queue.clone(), std::thread::Builder::new().name("state recorder".into()));
        let writer = thread
            .spawn(move || Writer::new(file, rate).run(&entries))
            .map_err(|error| RecordingError { path: path.into(), cause: error.into() })?;
        panics::watch(&queue);
        let (notes, blank) = (Notes(queue), Tape::default());
        Ok(Self { path: path.into(), tapes, blank, notes, frame: 0, writer: Some(writer) })
    }

    /// Records a tick that has been run: what went into it, and the state after it.
    pub fn tick<I: Serialize + ?Sized, S: Serialize + ?Sized>(&mut self, inputs: &I, state: &S) {
        self.begin(inputs);
        self.end(state);
    }

    /// The first half of [`Self::tick`], for before the tick is run. If that panics, the file then has the
    /// inputs that did it.
    pub fn begin<I: Serialize + ?Sized>(&mut self, inputs: &I) {
        self.send("inputs", inputs, Entry::Inputs);
    }

    /// The second half of [`Self::tick`].
    pub fn end<S: Serialize + ?Sized>(&mut self, state: &S) {
        self.frame += 1;
        self.send("state", state, Entry::State);
    }

    /// Says that the game has gone back to a frame, and what its state now is. The frames after that stay in
    /// the file, as a branch.
    pub fn rolled_back<S: Serialize + ?Sized>(&mut self, frame: u64, state: &S) {
        if frame > self.frame {
            let cause = format!(
                "the game went back to frame {frame}, but was only at frame {}",
                self.frame
            );
            self.fail(cause);
        }
        self.frame = frame;
        self.send("state", state, |tape| Entry::RolledBack(WorldTick(frame), tape));
    }

    /// Says that the frames up to this one, as they were last run, had every player's true inputs. Two peers
    /// are compared that far.
    pub fn confirm(&mut self, frame: u64) {
        self.notes.0.push(Entry::Confirmed(WorldTick(frame.min(self.frame))));
    }

    /// The frame that was recorded last: how many ticks have led to the state.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// For notes, marks and causes. It can go wherever those are known.
    pub fn notes(&self) -> Notes {
        self.notes.clone()
    }

    /// Waits until the file has every tick so far. Otherwise it is about a second behind.
    pub fn flush(&mut self) {
        self.notes.0.ask(|_receipt| Entry::Flush { _receipt }, None);
    }

    /// Ends the recording, as it would be wrong from here on. The file has the cause, and [`Self::finish`] reports it.
    pub fn fail(&mut self, cause: impl std::fmt::Display) {
        self.notes.0.push(Entry::Unrecordable(cause.to_string()));
    }

    /// Whether something has gone wrong, which [`Self::finish`] will report.
    pub fn has_failed(&self) -> bool {
        self.notes.0.is_closed()
    }

    /// Completes the file, and waits until it is written.
    pub fn finish(mut self) -> Result<(), RecordingError> {
        self.close()
    }

    fn send<T: Serialize + ?Sized>(
        &mut self,
        what: &str,
        value: &T,
        entry: impl FnOnce(Tape) -> Entry,
    ) {
        let entry = self.tapes.write(value, std::mem::take(&mut self.blank)).map_or_else(
            |cause| {
                Entry::Unrecordable(format!(
                    "in frame {}, the {what} cannot be serialised: {cause}",
                    self.frame
                ))
            },
            entry,
        );
        self.blank = self.notes.0.push_tape(entry);
    }

    fn close(&mut self) -> Result<(), RecordingError> {
        let Some(writer) = self.writer.take() else { return Ok(()) };
        self.notes
            .0
            .push(Entry::End { panic: std::thread::panicking().then(panics::last_message) });
        writer
            .join()
            .unwrap_or_else(|_| Err(unrecordable(&self.path, "the writer has stopped".into())))
    }
}

impl Drop for StateRecorder {
    fn drop(&mut self) {
        if let Err(error) = self.close() {
            // There is nobody left to return it to.
            let warning = format!("the recording is incomplete: {error}");
            eprintln!("{}", crate::text::printable(&warning));
        }
    }
}

fn unrecordable(path: &Path, cause: String) -> RecordingError {
    RecordingError { path: path.into(), cause: RecordError::Unrecordable(cause) }
}
