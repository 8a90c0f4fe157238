//! Frames that are encoded and compressed by whichever thread needs them first.

use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, LazyLock};

use crate::format::{Frame, Malformed};

type Packed = Result<Frame, Malformed>;

#[derive(Clone)]
pub(crate) struct Packing(Arc<LazyLock<Packed, Box<dyn FnOnce() -> Packed + Send>>>);

impl Packing {
    pub(crate) fn of(pack: impl FnOnce() -> io::Result<Frame> + Send + 'static) -> Self {
        Self(Arc::new(LazyLock::new(Box::new(|| pack().map_err(|error| error.to_string())))))
    }

    /// Packs it, or waits for the thread that is doing so.
    pub(crate) fn frame(&self) -> Result<&Frame, Malformed> {
        self.0.as_ref().as_ref().map_err(Clone::clone)
    }
}

/// The latest chunks, which may not have been packed yet, and until then take a hundred times the memory.
#[derive(Default)]
pub(crate) struct Backlog {
    /// Each with its weight, counted in changes.
    chunks: VecDeque<(Packing, usize)>,
    weight: usize,
}

impl Backlog {
    /// What a tick weighs beside its changes.
    pub(crate) const TICK: usize = 32;
    const MAX_WEIGHT: usize = 1 << 19;

    /// A session that outruns the packing waits for it here.
    pub(crate) fn add(&mut self, chunk: Packing, weight: usize) {
        // No one chunk, such as that of tick 0, makes those after it wait.
        let weight = weight.min(Self::MAX_WEIGHT / 2);
        self.weight += weight;
        self.chunks.push_back((chunk, weight));
        while let Some((oldest, weight)) =
            self.chunks.pop_front_if(|_| self.weight > Self::MAX_WEIGHT)
        {
            self.weight -= weight;
            _ = oldest.frame();
        }
    }
}
