//! Sharing work among the cores, where there is enough of it. The results are those of one thread, in their order.

use rayon::prelude::*;

/// Handing over fewer takes as long as cutting them.
const WORTH_SHARING: usize = 4096;

/// How much work something is.
#[derive(Clone, Copy)]
pub struct Effort {
    /// As many as it has to go through.
    pub triangles: usize,
}

impl Effort {
    /// Does two things.
    pub fn both<A: Send, B: Send>(
        self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        if self.triangles < WORTH_SHARING { (a(), b()) } else { rayon::join(a, b) }
    }

    /// Does one thing for each item.
    pub fn map<T: Send, U: Send>(
        self,
        items: Vec<T>,
        work: impl Fn(T) -> U + Send + Sync,
    ) -> Vec<U> {
        match self.triangles < WORTH_SHARING || items.len() < 2 {
            true => items.into_iter().map(work).collect(),
            false => items.into_par_iter().with_max_len(1).map(work).collect(),
        }
    }
}
