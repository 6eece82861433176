//! Keeps in a cache folder the fingerprints of the code that has been checked.
//!
//! Each group is one file of 64-bit numbers, to which any process appends. A damaged number matches no code, so the
//! files need no locks and no checksums.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use hlslc::CheckStore;

use crate::cache::{VARIABLE, with_folder};

/// Every compilation reads a whole file, so one that is larger starts afresh.
const MAX_BYTES: u64 = 512 << 10;

/// The [`CheckStore`] of a cache folder.
pub struct CheckedCode(PathBuf);

impl CheckedCode {
    pub fn in_cache(folder: &Path) -> Self {
        Self(folder.join("checked"))
    }

    /// That of the folder that `HLSLC_CACHE` names, if it is set.
    pub fn from_environment() -> Option<Self> {
        std::env::var_os(VARIABLE).filter(|path| !path.is_empty()).map(|path| Self::in_cache(path.as_ref()))
    }

    fn path(&self, group: u64) -> PathBuf {
        self.0.join(format!("{}-{group:016x}.hlslc", env!("HLSLC_IDENTITY")))
    }

    fn append(path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = with_folder(path, || File::options().create(true).append(true).open(path))?;
        let length = file.metadata()?.len();
        // After a write that was cut short, every later number would be misread.
        if length > MAX_BYTES || length % 8 != 0 {
            return fs::write(path, bytes);
        }
        file.write_all(bytes)
    }
}

impl CheckStore for CheckedCode {
    fn load(&self, group: u64) -> Vec<u64> {
        let bytes = fs::read(self.path(group)).unwrap_or_default();
        bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
    }

    /// A folder that cannot be written only makes the next compilation check more.
    fn add(&self, group: u64, fingerprints: &[u64]) {
        let bytes: Vec<u8> = fingerprints.iter().copied().flat_map(u64::to_le_bytes).collect();
        _ = Self::append(&self.path(group), &bytes);
    }
}
