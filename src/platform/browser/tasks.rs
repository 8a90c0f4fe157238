//! Tasks that take turns on the page's one thread, before each frame.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::num::NonZeroUsize;
use std::pin::{Pin, pin};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use web_time::Instant;

use crate::failure::{Failure, Outcome};

/// Whether a task can be long without stalling a frame.
pub(crate) const HAS_THREADS: bool = false;

/// A task that is behind lets a frame be drawn after so long.
const LONGEST_TURN: Duration = Duration::from_millis(50);

type Work = Pin<Box<dyn Future<Output = ()>>>;

thread_local! {
    static WAITING: RefCell<Vec<Work>> = RefCell::default();
    static TURN_ENDS: Cell<Instant> = Cell::new(Instant::now());
}

/// Work that goes on between the frames, for as long as this is kept.
pub(crate) struct Task<T> {
    ended: crossbeam_channel::Receiver<Outcome<T>>,
    _is_kept: Arc<()>,
}

impl<T: 'static> Task<T> {
    pub(crate) fn start(
        _name: &'static str,
        work: impl Future<Output = Outcome<T>> + 'static,
    ) -> Outcome<Self> {
        let (end, ended) = crossbeam_channel::bounded(1);
        let mut work = Box::pin(async move { drop(end.try_send(work.await)) });
        let kept = Arc::new(());
        let keeper = Arc::downgrade(&kept);
        let while_kept = poll_fn(move |context| match keeper.strong_count() {
            0 => Poll::Ready(()),
            _ => work.as_mut().poll(context),
        });
        WAITING.with_borrow_mut(|all| all.push(Box::pin(while_kept)));
        Ok(Self { ended, _is_kept: kept })
    }

    pub(crate) fn is_finished(&self) -> bool {
        !self.ended.is_empty()
    }

    /// Runs the tasks until its end. It must await nothing but the clock, as the browser gets no turn.
    pub(crate) fn join(self) -> Outcome<T> {
        while !self.is_finished() {
            run_tasks();
        }
        self.ended.try_recv().map_err(Failure::trouble)?
    }

    /// Nothing is at work between turns, so there is nothing to wait for.
    pub(crate) fn stop(self) {}
}

/// Gives each task a turn.
pub(crate) fn run_tasks() {
    // A task may start another.
    let mut all = WAITING.take();
    all.retain_mut(|work| take_turn(work.as_mut()).is_pending());
    WAITING.with_borrow_mut(|started| started.append(&mut all));
}

fn take_turn<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Poll<T> {
    TURN_ENDS.set(Instant::now() + LONGEST_TURN);
    work.poll(&mut Context::from_waker(Waker::noop()))
}

/// It also ends a turn that has been long, even if the time has come.
pub(crate) async fn sleep_until(time: Instant) {
    let has_come = |_: &mut Context| match (time..TURN_ENDS.get()).contains(&Instant::now()) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    };
    poll_fn(has_come).await;
}

/// Runs work that ticks a kernel.
pub(crate) fn block_on<T>(
    _threads: NonZeroUsize,
    work: impl Future<Output = Outcome<T>>,
) -> Outcome<T> {
    let mut work = pin!(work);
    loop {
        if let Poll::Ready(outcome) = take_turn(work.as_mut()) {
            return outcome;
        }
    }
}
