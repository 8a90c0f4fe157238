//! A hash map that simulation code may use.

use std::hash::Hash;

/// A hash map that cannot be iterated, so that its order cannot reach a result.
pub struct Lookup<K, V>(rustc_hash::FxHashMap<K, V>);

impl<K, V> Default for Lookup<K, V> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Hash + Eq, V: Copy> Lookup<K, V> {
    /// A key's value.
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.get(key).copied()
    }

    /// Sets a key's value.
    pub fn insert(&mut self, key: K, value: V) {
        self.0.insert(key, value);
    }

    /// A key's value, which is made if it is missing.
    pub fn get_or(&mut self, key: K, make: impl FnOnce() -> V) -> V {
        *self.0.entry(key).or_insert_with(make)
    }
}
