//! Includes from the file system: the library's only I/O, and only for a caller that passes it in.

use std::fs;
use std::path::Path;

use crate::{IncludeResolver, SourceText};

/// Reads files. Relative paths start from the folder that it holds.
#[derive(Clone, Copy, Debug)]
pub struct Disk<'a>(pub &'a Path);

impl Default for Disk<'_> {
    /// From the working directory.
    fn default() -> Self {
        Self(Path::new(""))
    }
}

impl IncludeResolver for Disk<'_> {
    fn load(&self, path: &str) -> Option<SourceText> {
        fs::read(self.0.join(path)).ok().map(SourceText::decode)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let entries = self.0.join(folder).read_dir().into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.sort_unstable();
        names
    }

    fn is_link(&self, folder: &str) -> Option<bool> {
        Some(self.0.join(folder).is_symlink())
    }
}
