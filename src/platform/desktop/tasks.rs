//! Threads.

use std::num::NonZeroUsize;
use std::thread::JoinHandle;
use std::time::Instant;

use crate::failure::{Failure, Outcome};

/// Whether a task can be long without stalling a frame.
pub(crate) const HAS_THREADS: bool = true;

/// Work that goes on beside the frames.
pub(crate) struct Task<T> {
    name: &'static str,
    thread: JoinHandle<Outcome<T>>,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(
        name: &'static str,
        work: impl Future<Output = Outcome<T>> + Send + 'static,
    ) -> Outcome<Self> {
        let thread = std::thread::Builder::new()
            .name(name.into())
            .spawn(|| block_on(NonZeroUsize::MIN, work));
        Ok(Self { name, thread: thread.map_err(Failure::trouble)? })
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.thread.is_finished()
    }

    /// Waits for its end.
    pub(crate) fn join(self) -> Outcome<T> {
        let stopped = |_| Err(Failure::trouble(format!("the {} stopped unexpectedly", self.name)));
        self.thread.join().unwrap_or_else(stopped)
    }

    /// Sees to it that it is no longer at work.
    pub(crate) fn stop(self) {
        drop(self.join());
    }
}

/// Where tasks share a thread, this gives the others their turn, even if the time has come.
pub(crate) async fn sleep_until(time: Instant) {
    // On Windows a wait on a channel or a timer is rounded to 15.6 ms, and a sleep is not.
    std::thread::sleep(time.saturating_duration_since(Instant::now()));
}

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
