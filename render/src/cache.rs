//! Keeps things for as long as frames use them.

use std::collections::HashMap;
use std::hash::Hash;

/// How many frames something may go unused. A short rewind then finds it still there.
const IDLE_FRAMES: u64 = 120;

/// Things by key, each with the frame that last used it.
pub(crate) struct Cache<K, T>(HashMap<K, (T, u64)>);

impl<K, T> Default for Cache<K, T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Copy + Eq + Hash, T> Cache<K, T> {
    pub(crate) fn get(&self, id: K) -> Option<&T> {
        self.0.get(&id).map(|(item, _)| item)
    }

    pub(crate) fn get_mut(&mut self, id: K) -> Option<&mut T> {
        self.0.get_mut(&id).map(|(item, _)| item)
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = K> {
        self.0.keys().copied()
    }

    /// Each, with the frame that last used it.
    pub(crate) fn values(&self) -> impl Iterator<Item = &(T, u64)> {
        self.0.values()
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Marks an item as used, if it is there.
    pub(crate) fn touch(&mut self, id: K, frame: u64) -> bool {
        self.0.get_mut(&id).map(|(_, used)| *used = frame).is_some()
    }

    pub(crate) fn insert(&mut self, id: K, item: T, frame: u64) {
        self.0.insert(id, (item, frame));
    }

    pub(crate) fn sweep(&mut self, frame: u64) {
        self.0.retain(|_, (_, used)| frame - *used < IDLE_FRAMES);
    }

    pub(crate) fn keep_latest(&mut self, count: usize) {
        while let Some((&oldest, _)) =
            self.0.iter().min_by_key(|(_, (_, used))| *used).filter(|_| self.0.len() > count)
        {
            self.0.remove(&oldest);
        }
    }
}
