//! Finds the file that an `#include` names.

use hlslc_source::{SourceText, Symbol};
use rustc_hash::FxHashMap;

/// Supplies the files that a shader includes.
pub trait IncludeResolver {
    /// The text of the file at `path`, or `None` if there is none.
    ///
    /// The compiler does the searching: `path` is one candidate, with `/` between its parts.
    /// Each path is asked for at most once in a compilation.
    fn load(&self, path: &str) -> Option<SourceText>;
}

impl<F: Fn(&str) -> Option<SourceText>> IncludeResolver for F {
    fn load(&self, path: &str) -> Option<SourceText> {
        self(path)
    }
}

#[derive(Clone, Copy)]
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
    headers: Vec<Header>,
    /// The files being read, the main file first.
    pub open: Vec<HeaderId>,
}

impl<'a> Headers<'a> {
    pub fn new(resolver: &'a dyn IncludeResolver, include_dirs: &'a [String]) -> Self {
        Self { resolver, include_dirs, by_path: FxHashMap::default(), headers: Vec::new(), open: Vec::new() }
    }

    pub fn get(&mut self, header: HeaderId) -> &mut Header {
        &mut self.headers[header.0]
    }

    /// Makes known a file that was not found by searching.
    pub fn add(&mut self, path: &str, text: SourceText) -> HeaderId {
        let (header, path) = (HeaderId(self.headers.len()), join("", path));
        self.by_path.insert(path.clone(), Some(header));
        self.headers.push(Header { path, text, guard: Guard::Never });
        header
    }

    /// A name in quotes is looked for beside each open file, the innermost first,
    /// and then in the include directories. Angle brackets reverse the two.
    pub fn find(&mut self, name: &str, angled: bool) -> Option<HeaderId> {
        let (open, dirs) = (self.open.len(), self.include_dirs.len());
        (0..open + dirs).find_map(|step| {
            let step = if angled { (step + open) % (open + dirs) } else { step };
            let directory = match step.checked_sub(open) {
                Some(index) => self.include_dirs[index].as_str(),
                None => {
                    let path = &self.headers[self.open[open - 1 - step].0].path;
                    &path[..path.rfind('/').map_or(0, |slash| slash + 1)]
                }
            };
            self.load(join(directory, name))
        })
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

/// `name` within `directory`, spelled one way so that a header is recognised however it is reached.
fn join(directory: &str, name: &str) -> String {
    const SEPARATORS: [char; 2] = ['/', '\\'];
    let is_absolute = name.starts_with(SEPARATORS) || name.as_bytes().get(1) == Some(&b':');
    let directory = if is_absolute { "" } else { directory };
    let first = if directory.is_empty() { name } else { directory };
    let root = first.len() - first.trim_start_matches(SEPARATORS).len();
    let mut path = String::with_capacity(directory.len() + name.len() + 1);
    path.extend(std::iter::repeat_n('/', root));
    for part in directory.split(SEPARATORS).chain(name.split(SEPARATORS)).filter(|part| !matches!(*part, "" | ".")) {
        let last = path.rfind('/').map_or(0, |slash| slash + 1);
        if part == ".." && !matches!(&path[last..], "" | "..") {
            path.truncate(last.saturating_sub(1).max(root));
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
