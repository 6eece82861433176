//! The text of files: the editor's where it has them open, and otherwise the disk's.

use std::fs;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use hlslc::{Disk, IncludeResolver, SourceText};
use rustc_hash::FxHashMap;

/// Of files that are compiled.
pub const SHADER_EXTENSIONS: [&str; 12] =
    ["hlsl", "fx", "usf", "compute", "vert", "frag", "comp", "geom", "tesc", "tese", "mesh", "task"];
/// Of files that are only included.
pub const HEADER_EXTENSIONS: [&str; 6] = ["hlsli", "fxh", "ush", "cginc", "h", "inc"];

/// A larger file is not a shader that somebody edits.
const MAX_FILE_SIZE: u64 = 64 << 20;

#[derive(Default)]
struct Texts {
    open: FxHashMap<String, SourceText>,
    /// With the time stamp and the size that the file had.
    read: FxHashMap<String, ((Option<SystemTime>, u64), SourceText)>,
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
            Some(text) => self.texts().open.insert(path.to_owned(), text),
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

    /// As `load`, but not kept: a search reads every header of an engine, and most are C++.
    pub fn glance_at(&self, path: &str) -> Option<SourceText> {
        self.read(path, false)
    }

    fn read(&self, path: &str, keeps: bool) -> Option<SourceText> {
        let mut texts = self.texts();
        if let Some(text) = texts.open.get(path) {
            return Some(text.clone());
        }
        let metadata = fs::metadata(path).ok().filter(|found| found.is_file() && found.len() <= MAX_FILE_SIZE)?;
        let stamp = (metadata.modified().ok(), metadata.len());
        if let Some((_, text)) = texts.read.get(path).filter(|known| known.0 == stamp) {
            return Some(text.clone());
        }
        let text = SourceText::decode(fs::read(path).ok()?);
        texts.read.extend(keeps.then(|| (path.to_owned(), (stamp, text.clone()))));
        Some(text)
    }
}

impl IncludeResolver for Files {
    fn load(&self, path: &str) -> Option<SourceText> {
        self.read(path, true)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        Disk::default().list(folder)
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

fn extension(path: &str) -> &str {
    name_of(path).rsplit_once('.').map_or("", |(_, extension)| extension)
}

pub(crate) fn is_header(path: &str) -> bool {
    HEADER_EXTENSIONS.contains(&extension(path))
}

pub(crate) fn is_source(path: &str) -> bool {
    is_header(path) || SHADER_EXTENSIONS.contains(&extension(path))
}

/// The shaders and headers under `folder`, without hidden folders.
pub(crate) fn sources_under(folder: &str) -> impl Iterator<Item = String> {
    let is_shown =
        |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
    let entries = walkdir::WalkDir::new(folder).into_iter().filter_entry(is_shown).flatten();
    entries.filter_map(|entry| Some(entry.path().to_str()?.replace('\\', "/"))).filter(|path| is_source(path))
}
