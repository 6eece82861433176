//! Finds the file that an `#include` names.

use hlslc_source::{SourceText, Symbol};
use rustc_hash::FxHashMap;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// More than any path has, and a bound on the recursion over them.
const MAX_PARTS: usize = 64;

/// Supplies the files that a shader includes.
pub trait IncludeResolver {
    /// The text of the file at `path`, or `None` if there is none.
    ///
    /// The compiler does the searching: `path` is one candidate, with `/` between its parts.
    /// Each path is asked for at most once in a compilation.
    fn load(&self, path: &str) -> Option<SourceText>;

    /// The names of the files and folders in `folder`, which ends in `/`.
    ///
    /// It is asked only when no candidate exists, to find a file whose name has another letter case.
    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}

impl<F: Fn(&str) -> Option<SourceText>> IncludeResolver for F {
    fn load(&self, path: &str) -> Option<SourceText> {
        self(path)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct HeaderId(usize);

/// When reading a header again would produce nothing.
#[derive(Clone, Copy)]
pub(crate) enum Guard {
    Never,
    /// `#pragma once`.
    Always,
    WhileDefined(Symbol),
}

pub(crate) struct Header {
    pub path: String,
    pub text: SourceText,
    pub guard: Guard,
}

pub(crate) struct Headers<'a> {
    resolver: &'a dyn IncludeResolver,
    include_dirs: &'a [String],
    by_path: FxHashMap<String, Option<HeaderId>>,
    by_lowercase_path: FxHashMap<String, HeaderId>,
    listings: FxHashMap<String, Vec<String>>,
    headers: Vec<Header>,
    /// The files being read, the main file first.
    pub open: Vec<HeaderId>,
}

impl<'a> Headers<'a> {
    pub fn new(resolver: &'a dyn IncludeResolver, include_dirs: &'a [String]) -> Self {
        let (by_path, by_lowercase_path, listings, headers, open) = Default::default();
        Self { resolver, include_dirs, by_path, by_lowercase_path, listings, headers, open }
    }

    pub fn get(&mut self, header: HeaderId) -> &mut Header {
        &mut self.headers[header.0]
    }

    /// Makes known a file that was not found by searching.
    pub fn add(&mut self, path: &str, text: SourceText) -> HeaderId {
        let (new, path) = (HeaderId(self.headers.len()), join("", path));
        // Where the file system ignores letter case, one file has many paths, and `#pragma once` holds for all.
        let first = *self.by_lowercase_path.entry(path.to_lowercase()).or_insert(new);
        let header = if self.headers.get(first.0).is_some_and(|first| *first.text == *text) { first } else { new };
        self.by_path.insert(path.clone(), Some(header));
        if header == new {
            self.headers.push(Header { path, text, guard: Guard::Never });
        }
        header
    }

    /// The header with this very name or, if there is none, those whose letter case differs.
    pub fn find(&mut self, name: &str, angled: bool) -> Vec<HeaderId> {
        let mut steps = 0..self.open.len() + self.include_dirs.len();
        if let Some(header) = steps.clone().find_map(|step| self.load(self.candidate(name, angled, step))) {
            return vec![header];
        }
        let parts = name.split(SEPARATORS).filter(|part| !matches!(*part, "" | "." | "..")).count().min(MAX_PARTS);
        let found = steps.find_map(|step| {
            let paths = self.spellings(&self.candidate(name, angled, step), parts);
            let mut headers: Vec<_> = paths.into_iter().filter_map(|path| self.load(path)).collect();
            headers.dedup();
            (!headers.is_empty()).then_some(headers)
        });
        found.unwrap_or_default()
    }

    /// A name in quotes is looked for beside each open file, the innermost first,
    /// and then in the include directories. Angle brackets reverse the two.
    fn candidate(&self, name: &str, angled: bool, step: usize) -> String {
        let (open, dirs) = (self.open.len(), self.include_dirs.len());
        let step = if angled { (step + open) % (open + dirs) } else { step };
        let directory = match step.checked_sub(open) {
            Some(index) => self.include_dirs[index].as_str(),
            None => split(&self.headers[self.open[open - 1 - step].0].path).0,
        };
        join(directory, name)
    }

    /// The paths that exist and are `path` but for the letter case of its last `parts`.
    fn spellings(&mut self, path: &str, parts: usize) -> Vec<String> {
        let (folder, name) = split(path);
        if parts == 0 || matches!(name, "" | "..") {
            return vec![path.to_owned()];
        }
        let folders = match folder.trim_end_matches('/') {
            "" => vec![folder.to_owned()],
            inner => self.spellings(inner, parts - 1).into_iter().map(|folder| folder + "/").collect(),
        };
        let (wanted, mut paths) = (name.to_lowercase(), Vec::new());
        for folder in folders {
            let list = || self.resolver.list(if folder.is_empty() { "./" } else { &folder });
            let names = self.listings.entry(folder.clone()).or_insert_with(list).iter();
            paths.extend(names.filter(|name| name.to_lowercase() == wanted).map(|name| format!("{folder}{name}")));
        }
        paths
    }

    fn load(&mut self, path: String) -> Option<HeaderId> {
        if let Some(&known) = self.by_path.get(&path) {
            return known;
        }
        let Some(text) = self.resolver.load(&path) else {
            self.by_path.insert(path, None);
            return None;
        };
        Some(self.add(&path, text))
    }
}

/// The folder, with its final `/`, and the name in it.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// `name` within `directory`, spelled one way so that a header is recognised however it is reached.
fn join(directory: &str, name: &str) -> String {
    let is_absolute = name.starts_with(SEPARATORS) || name.as_bytes().get(1) == Some(&b':');
    let directory = if is_absolute { "" } else { directory };
    let first = if directory.is_empty() { name } else { directory };
    let root = first.len() - first.trim_start_matches(SEPARATORS).len();
    let mut path = String::with_capacity(directory.len() + name.len() + 1);
    path.extend(std::iter::repeat_n('/', root));
    for part in directory.split(SEPARATORS).chain(name.split(SEPARATORS)).filter(|part| !matches!(*part, "" | ".")) {
        if let ("..", (folder, last)) = (part, split(&path))
            && !matches!(last, "" | "..")
        {
            path.truncate(folder.len().saturating_sub(1).max(root));
        } else {
            if path.len() > root {
                path.push('/');
            }
            path.push_str(part);
        }
    }
    path
}

#[cfg(test)]
mod tests {
    use super::join;

    #[test]
    fn paths_have_one_spelling() {
        assert_eq!(join("a/b/", "..\\c/./d.h"), "a/c/d.h");
        assert_eq!(join("../a", "../../d.h"), "../../d.h");
        assert_eq!(join("/a", "../d.h"), "/d.h");
        assert_eq!(join("a", "/d.h"), "/d.h");
        assert_eq!(join("a", "C:\\d.h"), "C:/d.h");
        assert_eq!(join("", "./d.h"), "d.h");
    }
}
