//! Notes whether checking has depended on the target. If it has not, what it found holds for both.

use std::cell::Cell;

use hlslc_ir::Target;

/// A target that remembers having been asked for. A comparison with a [`Target`] counts as asking, so ask last.
#[derive(Debug, Clone)]
pub struct WatchedTarget {
    target: Target,
    was_asked: Cell<bool>,
}

impl WatchedTarget {
    pub fn new(target: Target) -> Self {
        Self { target, was_asked: Cell::new(false) }
    }

    pub fn was_asked(&self) -> bool {
        self.was_asked.get()
    }

    pub(crate) fn get(&self) -> Target {
        self.was_asked.set(true);
        self.target
    }

    /// For a decision that can change no diagnostic.
    pub(crate) fn peek(&self) -> Target {
        self.target
    }
}

impl PartialEq<Target> for WatchedTarget {
    fn eq(&self, other: &Target) -> bool {
        self.get() == *other
    }
}
