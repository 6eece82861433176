//! Bounds the size of what is made from a module. Metadata shares its nodes, so a small module can describe an
//! enormous tree.

use std::cell::Cell;

use crate::{Malformed, Result};

#[derive(Default)]
pub(crate) struct Budget {
    spent: Cell<usize>,
}

impl Budget {
    const MOST_BYTES: usize = 64 << 20;
    const BYTES_PER_ITEM: usize = 64;

    /// Accounts for one item of the result, which has this many bytes of text.
    pub fn spend(&self, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(Self::BYTES_PER_ITEM + bytes));
        if self.spent.get() > Self::MOST_BYTES {
            return Err(Malformed("reflection data of more than 64 MiB"));
        }
        Ok(())
    }

    /// Accounts for one item, and copies its name.
    pub fn name(&self, name: Option<&str>) -> Result<String> {
        let name = name.unwrap_or_default();
        self.spend(name.len())?;
        Ok(name.to_owned())
    }
}
