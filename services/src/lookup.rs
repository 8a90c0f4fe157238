//! A hash map that simulation code may use.

use std::hash::Hash;

/// A hash map that cannot be iterated, so that its order cannot reach a result.
pub(crate) struct Lookup<K, V>(rustc_hash::FxHashMap<K, V>);

impl<K, V> Default for Lookup<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Hash + Eq, V: Copy> Lookup<K, V> {
    pub(crate) fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).copied()
    }

    pub(crate) fn insert(&mut self, key: K, value: V) {
        self.0.insert(key, value);
    }

    pub(crate) fn get_or(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        *self.0.entry(key).or_insert_with(make)
    }
}
