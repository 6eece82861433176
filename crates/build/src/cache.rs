//! Results on disk, by key.
//!
//! An entry starts with a checksum of its key and its contents. One that is damaged, cut short, or being written by
//! another build is therefore merely absent, and the cache needs no locks and no temporary files.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Error;
use crate::key::Key;

pub(crate) const VARIABLE: &str = "HLSLC_CACHE";
const EXTENSION: &str = "hlslc";
/// Holds an estimate of the entries' size, so that most builds need not measure it.
const SIZE_FILE: &str = "size.hlslc";
/// What a file takes on disk is a multiple of this.
const BLOCK: u64 = 4096;

pub(crate) struct Cache {
    folder: PathBuf,
    added_bytes: AtomicU64,
    first_error: OnceLock<Error>,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, added_bytes: AtomicU64::new(0), first_error: OnceLock::new() }
    }

    pub fn get<T: DeserializeOwned>(&self, key: Key) -> Option<(T, Vec<u8>)> {
        unseal(key, fs::read(self.path(key)).ok()?)
    }

    /// A cache that cannot be written only makes builds slower, so that is not a reason to stop.
    pub fn put(&self, key: Key, record: &impl Serialize, attachment: &[u8]) {
        let path = self.path(key);
        let bytes = seal(key, record, attachment);
        match with_folder(&path, || fs::write(&path, &bytes)) {
            Ok(()) => _ = self.added_bytes.fetch_add((bytes.len() as u64).next_multiple_of(BLOCK), Ordering::Relaxed),
            Err(error) => {
                _ = fs::remove_file(&path);
                _ = self.first_error.set(Error::io("write", &path)(error));
            }
        }
    }

    /// Keeps the cache within `limit` bytes, and tells whether anything could not be stored.
    pub fn finish(self, limit: u64) -> Option<Error> {
        if let added @ 1.. = self.added_bytes.load(Ordering::Relaxed) {
            let file = self.folder.join(SIZE_FILE);
            let known = fs::read_to_string(&file).map_or(Some(0), |text| text.parse::<u64>().ok());
            let estimate = known.map(|known| known.saturating_add(added)).filter(|&size| size <= limit);
            _ = fs::write(file, estimate.unwrap_or_else(|| self.trim(limit / 4 * 3)).to_string());
        }
        self.first_error.into_inner()
    }

    /// Removes the oldest entries until `goal` bytes are left, and returns how many are.
    fn trim(&self, goal: u64) -> u64 {
        let files = walkdir::WalkDir::new(&self.folder).min_depth(2).max_depth(2).into_iter().flatten();
        let entries =
            files.filter(|file| file.path().extension().is_some_and(|it| it == EXTENSION)).filter_map(|file| {
                let metadata = file.metadata().ok()?;
                Some((metadata.modified().ok()?, metadata.len().next_multiple_of(BLOCK), file.into_path()))
            });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_unstable();
        let mut size = entries.iter().map(|entry| entry.1).sum();
        for (_, length, path) in entries {
            if size > goal && fs::remove_file(path).is_ok() {
                size -= length;
            }
        }
        size
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder.join(format!("{:x}/{:032x}.{EXTENSION}", key.0 >> 124, key.0))
    }
}

/// Runs `write`, and again if the folder of `path` had to be made first.
pub(crate) fn with_folder<T>(path: &Path, write: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match (write(), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(folder).and_then(|()| write())
        }
        (result, _) => result,
    }
}

/// A checksum, a line of JSON, and any further bytes.
pub(crate) fn seal(key: Key, record: &impl Serialize, attachment: &[u8]) -> Vec<u8> {
    let mut bytes = key.0.to_le_bytes().to_vec();
    serde_json::to_writer(&mut bytes, record).expect("a record is plain data");
    bytes.push(b'\n');
    bytes.extend_from_slice(attachment);
    let checksum = Key::of(&bytes).0.to_le_bytes();
    bytes[..checksum.len()].copy_from_slice(&checksum);
    bytes
}

pub(crate) fn unseal<T: DeserializeOwned>(key: Key, mut bytes: Vec<u8>) -> Option<(T, Vec<u8>)> {
    let checksum = std::mem::replace(bytes.first_chunk_mut()?, key.0.to_le_bytes());
    if Key::of(&bytes).0.to_le_bytes() != checksum {
        return None;
    }
    let line = bytes[checksum.len()..].split(|&byte| byte == b'\n').next()?;
    let attachment = bytes.get(checksum.len() + line.len() + 1..)?;
    Some((serde_json::from_slice(line).ok()?, attachment.to_vec()))
}
