//! Starting a level, and running it with no window.

use std::num::NonZeroUsize;
use std::path::Path;

use tintype_kernel::{Kernel, KernelBuilder, Tick};
use tintype_replay::{Pace, Recorder, Session, SessionOptions};
use tintype_services::game;
use tintype_services::script::{Driver, Script};

use crate::failure::{Failure, Outcome};
use crate::interrupt::Interrupt;
use crate::library::Level;

pub(crate) const BUILD: &str = env!("TINTYPE_BUILD");

/// Runs work that ticks a kernel, with its services on this many threads.
pub(crate) fn block_on<T: Send + 'static>(
    threads: NonZeroUsize,
    work: impl Future<Output = Outcome<T>> + Send + 'static,
) -> Outcome<T> {
    let runtime = match threads.get() {
        1 => tokio::runtime::Builder::new_current_thread().build(),
        threads => tokio::runtime::Builder::new_multi_thread().worker_threads(threads).build(),
    };
    let runtime =
        runtime.map_err(|error| Failure::trouble(format!("threads cannot be started: {error}")))?;
    // Asking an actor costs ten times as much from outside the runtime as from a task.
    runtime.block_on(runtime.spawn(work)).map_err(Failure::trouble)?
}

pub(crate) fn build(kernel: KernelBuilder) -> Kernel {
    kernel.build().expect("the game's own services fit together")
}

/// Where a session is written.
#[derive(Clone, Copy)]
pub(crate) struct Destination<'a> {
    pub path: &'a Path,
    pub pace: Pace,
}

/// A session that is about to run a level's [opening](game::opening).
pub(crate) fn session(
    level: &Level,
    kernel: KernelBuilder,
    options: SessionOptions,
    destination: Option<Destination>,
) -> Outcome<Session> {
    let kernel = build(kernel);
    let mut header = game::header(&level.file);
    header.build = BUILD.into();
    let recorder =
        destination.map(|Destination { path, pace }| Recorder::create(path, header, &kernel, pace));
    Ok(Session::new(kernel, options, recorder.transpose()?))
}

/// A session that is not recorded.
pub(crate) fn unrecorded(level: &Level) -> Session {
    Session::new(build(game::kernel(&level.blobs)), SessionOptions::default(), None)
}

/// Opens the level, plays the script, and then idles until a tick.
pub(crate) async fn play_out(
    session: &mut Session,
    level: &Level,
    script: Option<Script>,
    until: Tick,
    interrupt: &Interrupt,
) -> Outcome<()> {
    session.step(game::opening(&level.file)).await?;
    let mut driver = script.map(Driver::new);
    while !interrupt.has_come() {
        let scripted = driver
            .as_mut()
            .map(|driver| driver.next(session))
            .transpose()
            .map_err(Failure::of_line)?;
        match scripted.flatten() {
            Some(inputs) => session.step(inputs).await?,
            None if session.timeline().last() < until => session.step(Driver::idle()).await?,
            None => return Ok(()),
        };
    }
    Err(Failure::interrupted())
}

/// Completes the recording, however the session ended.
pub(crate) fn finish<T>(session: Session, outcome: Outcome<T>) -> Outcome<T> {
    match (session.finish(), outcome) {
        (Ok(()), outcome) => outcome,
        (Err(unwritten), outcome) => {
            outcome.err().as_ref().map(Failure::report);
            Err(unwritten.into())
        }
    }
}
