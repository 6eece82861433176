//! The files that a build reads. Each is read once, so the whole build sees one version of it.
//!
//! A folder that was listed counts as a file of its names, under its path with a final `/`. One that was asked
//! about and is a symbolic link counts as an empty file, under its path with a final `/..`.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLock};

use hlslc::{Disk, IncludeResolver, SourceText};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::key::Key;

pub(crate) struct Sources<'a> {
    root: &'a Path,
    /// A path that was looked for in vain is here too: a file that appears there may shadow another.
    files: RwLock<FxHashMap<String, Option<(SourceText, Key)>>>,
}

/// Paths, and what was at each of them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dependencies {
    paths: Vec<String>,
    pub contents: Key,
}

impl<'a> Sources<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, files: RwLock::default() }
    }

    fn dependencies(&self, paths: Vec<String>) -> Dependencies {
        Dependencies { contents: self.contents(&paths), paths }
    }

    /// Of every path so far.
    pub fn all_dependencies(&self) -> Dependencies {
        self.dependencies(self.paths().into_iter().map(|(path, _)| path).collect())
    }

    pub fn are_as_in(&self, dependencies: &Dependencies) -> bool {
        self.contents(&dependencies.paths) == dependencies.contents
    }

    /// Every path so far, and whether it has a file.
    pub fn paths(&self) -> Vec<(String, bool)> {
        let files = self.files.read().unwrap_or_else(PoisonError::into_inner);
        let mut paths: Vec<_> = files.iter().map(|(path, file)| (path.clone(), file.is_some())).collect();
        paths.sort_unstable();
        paths
    }

    /// Drops what was read only to find that an earlier build is out of date.
    pub fn forget(&self) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).clear();
    }

    pub fn locate(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn contents(&self, paths: &[String]) -> Key {
        let content = |path: &str| self.with(path, |file| file.1).unwrap_or(Key(0));
        paths.iter().fold(Key::start("files"), |parts, path| parts.text(path).key(content(path))).finish()
    }

    fn with<T>(&self, path: &str, take: impl FnOnce(&(SourceText, Key)) -> T) -> Option<T> {
        if let Some(known) = self.files.read().unwrap_or_else(PoisonError::into_inner).get(path) {
            return known.as_ref().map(take);
        }
        let bytes = match Kind::of(path) {
            Kind::File => std::fs::read(self.locate(path)).ok(),
            Kind::Listing => Some(Disk(self.root).list(path).join("/").into_bytes()).filter(|names| !names.is_empty()),
            Kind::Link(folder) => self.locate(folder).is_symlink().then(Vec::new),
        };
        let file = bytes.map(|bytes| {
            let key = Key::of(&bytes);
            (SourceText::decode(bytes), key)
        });
        let mut files = self.files.write().unwrap_or_else(PoisonError::into_inner);
        files.entry(path.to_owned()).or_insert(file).as_ref().map(take)
    }
}

/// What a path stands for.
pub(crate) enum Kind<'a> {
    File,
    Listing,
    /// Whether this folder is a link.
    Link(&'a str),
}

impl<'a> Kind<'a> {
    pub fn of(path: &'a str) -> Self {
        match path.strip_suffix("/..") {
            Some(folder) => Self::Link(folder),
            None if path.ends_with('/') => Self::Listing,
            None => Self::File,
        }
    }
}

/// Serves the files of one compilation, and notes which it asks for.
pub(crate) struct Reader<'a> {
    sources: &'a Sources<'a>,
    paths: RefCell<Vec<String>>,
}

impl<'a> Reader<'a> {
    pub fn new(sources: &'a Sources<'a>) -> Self {
        Self { sources, paths: RefCell::default() }
    }

    pub fn dependencies(&self) -> Dependencies {
        self.sources.dependencies(self.paths.borrow().clone())
    }
}

impl IncludeResolver for Reader<'_> {
    fn load(&self, path: &str) -> Option<SourceText> {
        self.paths.borrow_mut().push(path.to_owned());
        self.sources.with(path, |file| file.0.clone())
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.load(folder).map_or_else(Vec::new, |names| names.split('/').map(str::to_owned).collect())
    }

    fn is_link(&self, folder: &str) -> Option<bool> {
        Some(self.load(&format!("{folder}/..")).is_some())
    }
}
