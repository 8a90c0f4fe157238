//! Gets a panic's message into the recordings that it cuts short, even where no destructor will run.

use std::panic::PanicHookInfo;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use super::queue::{Entry, Queue};

/// A disk that hangs must not keep a game from ending.
const PATIENCE: Duration = Duration::from_secs(10);

struct Watched {
    queues: Vec<Weak<Queue>>,
    last_message: Option<String>,
}

fn watched() -> MutexGuard<'static, Watched> {
    static WATCHED: Mutex<Watched> = Mutex::new(Watched { queues: Vec::new(), last_message: None });
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The first call adds to the process's panic hook. The hook that was there still runs.
pub(super) fn watch(queue: &Arc<Queue>) {
    static HOOKED: Once = Once::new();
    // The hook cannot be changed while a panic is under way.
    if !std::thread::panicking() {
        HOOKED.call_once(|| {
            let earlier = std::panic::take_hook();
            std::panic::set_hook(Box::new(move |panic| {
                record(panic);
                earlier(panic);
            }));
        });
    }
    let queues = &mut watched().queues;
    queues.retain(|queue| queue.strong_count() > 0);
    queues.push(Arc::downgrade(queue));
}

/// For a recorder that is dropped by a panic from another thread, as one of a task pool's is.
pub(super) fn last_message() -> String {
    watched().last_message.clone().unwrap_or_else(|| "the game panicked".into())
}

fn record(panic: &PanicHookInfo) {
    let place = panic.location().map(|place| format!(" at {place}")).unwrap_or_default();
    let message = format!("panicked{place}: {}", panic.payload_as_str().unwrap_or("no message"));
    let queues = {
        let mut watched = watched();
        watched.last_message = Some(message.clone());
        Vec::from_iter(watched.queues.iter().filter_map(Weak::upgrade))
    };
    let thread = std::thread::current();
    let ends_process = cfg!(panic = "abort") || thread.name() == Some("main");
    for queue in queues.iter().filter(|queue| ends_process || queue.user() == Some(thread.id())) {
        queue.ask(|_receipt| Entry::Panic { message: message.clone(), _receipt }, Some(PATIENCE));
    }
}
