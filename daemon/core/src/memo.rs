//! A small cache in memory, for what is slow to find out and seldom changes.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use docket_base::MutexExt;

const CAPACITY: usize = 256;
/// Bounds the harm of a change that its user has no way to notice.
const LIFETIME: Duration = Duration::from_secs(5 * 60);

pub struct Memo<K, V>(Mutex<HashMap<K, (Instant, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        let entries = self.entries();
        entries.get(key).filter(|(kept, _)| kept.elapsed() < LIFETIME).map(|(_, it)| it.clone())
    }

    pub fn put(&self, key: K, value: V) {
        let mut entries = self.entries();
        entries.retain(|_, (kept, _)| kept.elapsed() < LIFETIME);
        if entries.len() >= CAPACITY {
            entries.clear();
        }
        entries.insert(key, (Instant::now(), value));
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<K, (Instant, V)>> {
        self.0.locked()
    }
}
