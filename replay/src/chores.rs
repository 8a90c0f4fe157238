//! Work that no tick should wait for.

use std::sync::OnceLock;

use crossbeam_channel::Sender;

type Chore = Box<dyn FnOnce() + Send>;

/// A thread that does chores in their order. It starts with the first, and ends after the last.
#[derive(Default)]
pub(crate) struct Chores(OnceLock<Sender<Chore>>);

impl Chores {
    /// Where no thread can be had, it is done at once.
    pub(crate) fn add(&self, chore: impl FnOnce() + Send + 'static) {
        let queue = self.0.get_or_init(|| {
            let (queue, waiting) = crossbeam_channel::unbounded::<Chore>();
            let thread = std::thread::Builder::new().name("chores".into());
            _ = thread.spawn(|| waiting.into_iter().for_each(|chore| chore()));
            queue
        });
        if let Err(refused) = queue.send(Box::new(chore)) {
            refused.0();
        }
    }
}
