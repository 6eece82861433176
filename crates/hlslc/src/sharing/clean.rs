//! Remembers which declarations are clean, by their fingerprints.

use std::sync::{PoisonError, RwLock};

use rustc_hash::{FxHashMap, FxHashSet};

/// A group with more fingerprints than this starts afresh, so that memory stays flat.
const MAX_FINGERPRINTS: usize = 1 << 17;

/// Carries from process to process what has been checked, so that each function of a header is checked once.
///
/// What it stores are 64-bit fingerprints, in groups that stand for the options. They mean something only to the build
/// of hlslc that made them. A store may forget any of them, and one that is damaged matches nothing.
pub trait CheckStore: Send + Sync {
    /// What has been added to `group`.
    fn load(&self, group: u64) -> Vec<u64>;

    fn add(&self, group: u64, fingerprints: &[u64]);
}

#[derive(Default)]
pub(crate) struct CleanSet {
    groups: RwLock<FxHashMap<u64, FxHashSet<u64>>>,
    store: Option<Box<dyn CheckStore>>,
    /// A shader with fewer tokens is checked whole, which costs less than asking.
    pub least_tokens: usize,
}

impl CleanSet {
    pub fn with_store(store: impl CheckStore + 'static, least_tokens: usize) -> Self {
        Self { groups: RwLock::default(), store: Some(Box::new(store)), least_tokens }
    }

    /// Lends the fingerprints of `group` to `work`.
    pub fn read<T>(&self, group: u64, work: impl FnOnce(&FxHashSet<u64>) -> T) -> T {
        if let Some(known) = self.groups.read().unwrap_or_else(PoisonError::into_inner).get(&group) {
            return work(known);
        }
        let stored = self.store.iter().flat_map(|store| store.load(group));
        let mut groups = self.groups.write().unwrap_or_else(PoisonError::into_inner);
        work(groups.entry(group).or_insert_with(|| stored.collect::<Vec<_>>().into_iter().collect()))
    }

    pub fn add(&self, group: u64, mut fingerprints: Vec<u64>) {
        let mut groups = self.groups.write().unwrap_or_else(PoisonError::into_inner);
        let known = groups.entry(group).or_default();
        if known.len() > MAX_FINGERPRINTS {
            known.clear();
        }
        fingerprints.retain(|&fingerprint| known.insert(fingerprint));
        drop(groups);
        if let Some(store) = self.store.as_ref().filter(|_| !fingerprints.is_empty()) {
            store.add(group, &fingerprints);
        }
    }
}
