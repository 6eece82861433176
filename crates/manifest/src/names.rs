//! Where a manifest names the macros and the entry points of its shaders, so that an editor can rename them there too.

use std::ops::Range;

use hlslc_source::Span;

use crate::filter::is_word;
use crate::table::Value;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub text: String,
    pub kind: NameKind,
    /// Bytes of the manifest.
    pub range: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    /// A macro that the manifest defines, or may.
    Macro,
    /// A word in a filter or in a macro's value.
    Use,
    /// Of the shader with this index.
    Entry(usize),
    /// The `main` that a shader gets by saying nothing. The range is that of its key `profile`.
    DefaultEntry(usize),
}

impl Name {
    /// `span` is that of a key or a string, with any quotes.
    pub(crate) fn new(text: &str, kind: NameKind, span: Span) -> Self {
        let range = span.start() as usize - 1..span.end() as usize - 1;
        let quotes = match kind {
            NameKind::DefaultEntry(_) => 0,
            _ => range.len().saturating_sub(text.len()) / 2,
        };
        Self { text: text.to_owned(), kind, range: range.start + quotes..range.end - quotes }
    }

    /// What to write in its range to give it another name.
    pub fn replacement(&self, new_name: &str) -> String {
        match self.kind {
            NameKind::DefaultEntry(_) => format!("entries.{new_name}"),
            _ => new_name.to_owned(),
        }
    }
}

/// The words of a string, as `manifest` has it written.
pub(crate) fn words_in(value: Value, manifest: &str) -> Vec<Name> {
    if value.string().is_err() {
        return Vec::new();
    }
    let mut start = value.span().start() as usize - 1;
    let written = &manifest[start..value.span().end() as usize - 1];
    let mut names = Vec::new();
    let is_separator = |character: char| !character.is_ascii_alphanumeric() && character != '_';
    for piece in written.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        if is_word(word) {
            names.push(Name { text: word.to_owned(), kind: NameKind::Use, range: start..start + word.len() });
        }
        start += piece.len();
    }
    names
}

/// The macros that `-DNAME=1` and `-D NAME=1` define in a list of flags.
pub(crate) fn macros_in_flags(flags: &[Value], manifest: &str) -> Vec<Name> {
    let mut names = Vec::new();
    let mut previous = "";
    for &value in flags {
        let flag = value.string().unwrap_or("");
        let mut words = words_in(value, manifest).into_iter();
        let name = match flag.strip_prefix("-D") {
            _ if previous == "-D" => words.next(),
            Some(rest) if rest.starts_with(' ') => words.nth(1),
            Some(rest) if !rest.is_empty() => words.next().map(|joined| Name {
                text: joined.text[1..].to_owned(),
                range: joined.range.start + 1..joined.range.end,
                ..joined
            }),
            _ => None,
        };
        names.extend(name.map(|name| Name { kind: NameKind::Macro, ..name }));
        previous = flag;
    }
    names
}
