//! Finds the file that an `#include` names.
//!
//! A path is shortened, `a/b/../c.h` to `a/c.h`, so that a header is recognised however it is reached. That is right
//! only if `a/b` is a real folder: after a symbolic link, `..` leads to the parent of the link's target. So the
//! resolver is asked about the folder, and a `..` after a link stays in the path for the file system to follow.

use hlslc_source::{SourceText, Symbol};
use hlslc_stdlib::headers as built_in;
use rustc_hash::FxHashMap;

mod searches;

use searches::Search;
pub(crate) use searches::Searches;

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

    /// Whether `folder` is a symbolic link, or `None` if this resolver cannot tell.
    ///
    /// It is asked about a folder that `..` follows in a path. Without an answer, [`load`](Self::load) is asked for
    /// the path with its `..` first, and then for the shortened one.
    fn is_link(&self, _folder: &str) -> Option<bool> {
        None
    }
}

impl<F: Fn(&str) -> Option<SourceText>> IncludeResolver for F {
    fn load(&self, path: &str) -> Option<SourceText> {
        self(path)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct HeaderId(usize);

/// When reading a header again would produce nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guard {
    Never,
    /// `#pragma once`.
    Always,
    WhileDefined(Symbol),
}

#[derive(Clone)]
pub(crate) struct Header {
    pub path: String,
    pub text: SourceText,
    pub guard: Guard,
}

/// A path to try.
struct Candidate {
    /// Without any `..` that is not known to follow a link.
    short: String,
    /// With every `..`, if the resolver cannot tell whether `short` is the same file.
    literal: Option<String>,
}

pub(crate) struct Headers<'a> {
    resolver: &'a dyn IncludeResolver,
    include_dirs: &'a [String],
    by_path: FxHashMap<String, Option<HeaderId>>,
    by_lowercase_path: FxHashMap<String, Vec<HeaderId>>,
    listings: FxHashMap<String, Vec<String>>,
    links: FxHashMap<String, Option<bool>>,
    headers: Vec<Header>,
    /// The files being read, the main file first.
    pub open: Vec<HeaderId>,
    /// Every search so far, if headers are being recorded.
    pub log: Option<Vec<Search>>,
}

impl<'a> Headers<'a> {
    pub fn new(resolver: &'a dyn IncludeResolver, include_dirs: &'a [String]) -> Self {
        let (by_path, by_lowercase_path, listings, links, headers, open) = Default::default();
        Self { resolver, include_dirs, by_path, by_lowercase_path, listings, links, headers, open, log: None }
    }

    pub fn get(&mut self, header: HeaderId) -> &mut Header {
        &mut self.headers[header.0]
    }

    /// Makes known a file that was not found by searching.
    pub fn add(&mut self, path: &str, text: SourceText) -> HeaderId {
        let Candidate { short, literal } = self.shorten(join("", path));
        self.register(literal.as_ref().unwrap_or(&short), &short, text)
    }

    /// Files with the same text and the same `short` path are one header.
    fn register(&mut self, path: &str, short: &str, text: SourceText) -> HeaderId {
        // Where the file system ignores letter case, one file has many paths, and `#pragma once` holds for all.
        let namesakes = self.by_lowercase_path.entry(short.to_lowercase()).or_default();
        let known = namesakes.iter().copied().find(|known| self.headers[known.0].text == text);
        let header = known.unwrap_or(HeaderId(self.headers.len()));
        if known.is_none() {
            namesakes.push(header);
            self.headers.push(Header { path: path.to_owned(), text, guard: Guard::Never });
        }
        self.by_path.insert(path.to_owned(), Some(header));
        header
    }

    /// The header with this very name or, if there is none, those whose letter case differs, or else the built-in one.
    pub fn find(&mut self, name: &str, angled: bool) -> Vec<HeaderId> {
        let found = self.search(name, angled);
        if let Some(log) = &mut self.log {
            let found = found.iter().map(|&id| (id, self.headers[id.0].guard)).collect();
            log.push(Search { name: name.into(), angled, open: self.open.as_slice().into(), found });
        }
        found
    }

    fn search(&mut self, name: &str, angled: bool) -> Vec<HeaderId> {
        let steps = 0..self.open.len() + self.include_dirs.len();
        for step in steps.clone() {
            let Candidate { short, literal } = self.candidate(name, angled, step);
            if let Some(header) = literal.iter().chain([&short]).find_map(|path| self.load(path, &short)) {
                return vec![header];
            }
        }
        let parts = name.split(SEPARATORS).filter(|part| !matches!(*part, "" | "." | "..")).count().min(MAX_PARTS);
        for step in steps {
            let path = self.candidate(name, angled, step).short;
            let mut headers: Vec<_> =
                self.spellings(&path, parts).iter().filter_map(|path| self.load(path, path)).collect();
            headers.dedup();
            if !headers.is_empty() {
                return headers;
            }
        }
        let path = join(built_in::FOLDER, name);
        self.load(&path, &path).into_iter().collect()
    }

    /// The name that `name`, which names no header, is most likely a slip for.
    pub fn nearest(&mut self, name: &str, angled: bool) -> Option<String> {
        let (written_folder, file) = split(name);
        let mut names = Vec::new();
        for step in 0..self.open.len() + self.include_dirs.len() {
            let path = self.candidate(name, angled, step).short;
            let folder = split(&path).0;
            names.extend(self.resolver.list(if folder.is_empty() { "./" } else { folder }));
        }
        // A file that is being read is not the one that is missing.
        names.retain(|name| self.open.iter().all(|header| split(&self.headers[header.0].path).1 != name));
        names.sort_unstable();
        let nearest = hlslc_source::nearest(file, names.iter().map(String::as_str))?;
        Some(format!("{written_folder}{nearest}"))
    }

    /// A name in quotes is looked for beside each open file, the innermost first,
    /// and then in the include directories. Angle brackets reverse the two.
    fn candidate(&mut self, name: &str, angled: bool, step: usize) -> Candidate {
        let (open, dirs) = (self.open.len(), self.include_dirs.len());
        let step = if angled { (step + open) % (open + dirs) } else { step };
        let directory = match step.checked_sub(open) {
            Some(index) => self.include_dirs[index].as_str(),
            None => split(&self.headers[self.open[open - 1 - step].0].path).0,
        };
        self.shorten(join(directory, name))
    }

    fn shorten(&mut self, path: String) -> Candidate {
        if !path.contains("..") {
            return Candidate { short: path, literal: None };
        }
        let (root, rest) = path.split_at(path.len() - path.trim_start_matches('/').len());
        let mut short = root.to_owned();
        let mut is_certain = true;
        for part in rest.split('/') {
            let (parent, last) = split(&short);
            if part == ".." && !matches!(last, "" | "..") {
                let is_link = *self.links.entry(short.clone()).or_insert_with(|| self.resolver.is_link(&short));
                is_certain &= is_link.is_some();
                if is_link != Some(true) {
                    short.truncate(parent.len().saturating_sub(1).max(root.len()));
                    continue;
                }
            }
            if short.len() > root.len() {
                short.push('/');
            }
            short.push_str(part);
        }
        Candidate { short, literal: (!is_certain).then_some(path) }
    }

    /// The paths that exist and are `path` but for the letter case of its last `parts`.
    fn spellings(&mut self, path: &str, parts: usize) -> Vec<String> {
        let (folder, name) = split(path);
        if parts == 0 || matches!(name, "" | "..") || path.starts_with(built_in::FOLDER) {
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

    fn load(&mut self, path: &str, short: &str) -> Option<HeaderId> {
        if let Some(&known) = self.by_path.get(path) {
            return known;
        }
        let text = match path.starts_with(built_in::FOLDER) {
            true => built_in::load(path).map(SourceText::from),
            false => self.resolver.load(path),
        };
        let Some(text) = text else {
            self.by_path.insert(path.to_owned(), None);
            return None;
        };
        Some(self.register(path, short, text))
    }
}

/// The folder, with its final `/`, and the name in it.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

/// `name` within `directory`, with one `/` between its parts and no `.` among them.
fn join(directory: &str, name: &str) -> String {
    let is_absolute = name.starts_with(SEPARATORS) || name.as_bytes().get(1) == Some(&b':');
    let directory = if is_absolute { "" } else { directory };
    let first = if directory.is_empty() { name } else { directory };
    let root = first.len() - first.trim_start_matches(SEPARATORS).len();
    let mut path = String::with_capacity(directory.len() + name.len() + 1);
    path.extend(std::iter::repeat_n('/', root));
    for part in directory.split(SEPARATORS).chain(name.split(SEPARATORS)).filter(|part| !matches!(*part, "" | ".")) {
        if path.len() > root {
            path.push('/');
        }
        path.push_str(part);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every folder called `link` is one.
    struct Links;

    impl IncludeResolver for Links {
        fn load(&self, _path: &str) -> Option<SourceText> {
            None
        }

        fn is_link(&self, folder: &str) -> Option<bool> {
            Some(folder.ends_with("link"))
        }
    }

    fn path(directory: &str, name: &str) -> String {
        Headers::new(&Links, &[]).shorten(join(directory, name)).short
    }

    #[test]
    fn paths_have_one_spelling() {
        assert_eq!(path("a/b/", "..\\c/./d.h"), "a/c/d.h");
        assert_eq!(path("../a", "../../d.h"), "../../d.h");
        assert_eq!(path("/a", "../d.h"), "/d.h");
        assert_eq!(path("a", "/d.h"), "/d.h");
        assert_eq!(path("a", "C:\\d.h"), "C:/d.h");
        assert_eq!(path("", "./d.h"), "d.h");
    }

    #[test]
    fn the_parent_of_a_link_is_left_to_the_file_system() {
        assert_eq!(path("a/link/b", "../../../c/../d.h"), "a/link/../../d.h");
    }
}
