//! The text of files: the editor's where it has them open, and otherwise the disk's.
//!
//! An `#include` and the editor may spell one file in different letter case. It goes by the editor's name if it is
//! open, and otherwise by the disk's.

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use hlslc::{Disk, IncludeResolver, SourceText};
use rustc_hash::FxHashMap;

/// A larger file is not a shader that somebody edits.
const MAX_FILE_SIZE: u64 = 64 << 20;

#[derive(Default)]
struct Texts {
    open: FxHashMap<String, SourceText>,
    read: FxHashMap<String, Read>,
}

struct Read {
    /// The time stamp and the size that the file had.
    stamp: (Option<SystemTime>, u64),
    text: SourceText,
    /// Its path on the disk, where that is in another letter case.
    spelling: Option<String>,
}

impl Texts {
    /// The open file that is the one at `path`, under a name in another letter case.
    fn twin(&self, path: &str) -> Option<&String> {
        let is_namesake =
            |open: &str| open != path && open.len() == path.len() && open.to_lowercase() == path.to_lowercase();
        let is_same_file = |open: &str| match (fs::canonicalize(open), fs::canonicalize(path)) {
            (Ok(first), Ok(second)) => first == second,
            (Err(_), Ok(_)) => true,
            (_, Err(_)) => false,
        };
        self.open.keys().find(|open| is_namesake(open) && is_same_file(open))
    }
}

/// Makes a line feed of each carriage return that ends a line alone. No offset changes.
pub fn with_line_feeds(text: SourceText) -> SourceText {
    if text.match_indices('\r').all(|(at, _)| text[at..].starts_with("\r\n")) {
        return text;
    }
    text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

/// A clone is the same set of files.
#[derive(Clone, Default)]
pub(crate) struct Files(Arc<Mutex<Texts>>);

impl Files {
    fn texts(&self) -> MutexGuard<'_, Texts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// `None` hands the file back to the disk. Returns what was set before.
    pub fn set(&self, path: &str, text: Option<SourceText>) -> Option<SourceText> {
        match text {
            Some(text) => self.texts().open.insert(path.to_owned(), with_line_feeds(text)),
            None => self.texts().open.remove(path),
        }
    }

    pub fn open_paths(&self) -> Vec<String> {
        let mut paths: Vec<_> = self.texts().open.keys().cloned().collect();
        paths.sort();
        paths
    }

    pub fn is_open(&self, path: &str) -> bool {
        self.texts().open.contains_key(path)
    }

    /// What the file at `path` goes by, if not by that.
    pub fn usual_name(&self, path: &str) -> Option<String> {
        let texts = self.texts();
        if texts.open.contains_key(path) {
            return None;
        }
        texts.twin(path).or_else(|| texts.read.get(path)?.spelling.as_ref()).cloned()
    }

    /// As `load`, but not kept: a search reads every header of an engine, and most are C++.
    pub fn glance_at(&self, path: &str) -> Option<SourceText> {
        self.read(path, false)
    }

    fn read(&self, path: &str, keeps: bool) -> Option<SourceText> {
        let mut texts = self.texts();
        if let Some(text) = texts.open.get(path).or_else(|| texts.open.get(texts.twin(path)?)) {
            return Some(text.clone());
        }
        if let Some(text) = hlslc_stdlib::headers::load(path) {
            return Some(text.into());
        }
        let metadata = fs::metadata(path).ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_SIZE)?;
        let stamp = (metadata.modified().ok(), metadata.len());
        if let Some(known) = texts.read.get(path).filter(|known| known.stamp == stamp) {
            return Some(known.text.clone());
        }
        let text = with_line_feeds(SourceText::decode(fs::read(path).ok()?));
        if keeps {
            let real = fs::canonicalize(path)
                .ok()
                .map(|real| real.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/"));
            let spelling = real.filter(|real| real != path && real.to_lowercase() == path.to_lowercase());
            texts.read.insert(path.to_owned(), Read { stamp, text: text.clone(), spelling });
        }
        Some(text)
    }
}

impl IncludeResolver for Files {
    fn load(&self, path: &str) -> Option<SourceText> {
        self.read(path, true)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut names = Disk::default().list(folder);
        // A file may be open that has not been saved yet.
        for open in self.open_paths().iter().filter(|open| folder_of(open) == folder) {
            if !names.iter().any(|name| name.to_lowercase() == name_of(open).to_lowercase()) {
                names.push(name_of(open).to_owned());
            }
        }
        names
    }

    fn is_link(&self, folder: &str) -> Option<bool> {
        Disk::default().is_link(folder)
    }
}

/// With its final `/`.
pub(crate) fn folder_of(path: &str) -> &str {
    &path[..path.rfind(['/', '\\']).map_or(0, |slash| slash + 1)]
}

pub(crate) fn name_of(path: &str) -> &str {
    &path[folder_of(path).len()..]
}

/// The files under `folder`, without hidden folders.
pub(crate) fn files_under(folder: &str, depth: usize) -> impl Iterator<Item = String> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(folder).max_depth(depth).into_iter().filter_entry(is_shown).flatten();
    entries
        .filter(|entry| !entry.file_type().is_dir())
        .filter_map(|entry| Some(entry.path().to_str()?.replace('\\', "/")))
}
