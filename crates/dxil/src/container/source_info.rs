//! The `SRCI` part of a slim PDB: the names of the sources, their texts, and the arguments.
//!
//! The part, each of its three sections and each entry of a section start with their own length, which is a whole
//! number of words.

use hlslc_source::{FileKind, SourceFile};
use rustc_hash::FxHashSet;

use super::DebugOptions;
use super::bytes::Bytes;

const NO_FLAGS: u32 = 0;

impl DebugOptions {
    /// The main file and each file that it included, once.
    pub(crate) fn files(&self) -> impl Iterator<Item = &SourceFile> {
        let mut names = FxHashSet::default();
        let files = self.sources.files().map(|(_, file)| file);
        files.filter(move |file| file.kind == FileKind::User && names.insert(&file.name))
    }
}

/// Each flag without its dash, and its value. Either may be empty.
pub fn argument_pairs<'a>(words: impl Iterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    let mut pairs = Vec::new();
    for word in words {
        match (word.strip_prefix('-'), pairs.last_mut()) {
            (Some(flag), _) => pairs.push((flag, "")),
            (None, Some((_, value @ ""))) => *value = word,
            (None, _) => pairs.push(("", word)),
        }
    }
    pairs
}

pub fn write(debug: &DebugOptions) -> Bytes {
    const CONTENTS: u32 = 0;
    const NAMES: u32 = 1;
    const ARGUMENTS: u32 = 2;
    let files: Vec<_> = debug.files().collect();
    let sections = [(NAMES, names(&files)), (CONTENTS, contents(&files)), (ARGUMENTS, arguments(&debug.arguments))];
    let mut body = Bytes::default();
    for (kind, section) in &sections {
        entry(&mut body, &[kind << 16], &section.0);
    }
    let mut out = Bytes::default();
    entry(&mut out, &[(sections.len() as u32) << 16], &body.0);
    out
}

/// Writes the length of the whole, and then the rest.
fn entry(out: &mut Bytes, header: &[u32], body: &[u8]) {
    let length = 4 * (1 + header.len()) + body.len().next_multiple_of(4);
    out.words([length as u32]).words(header.iter().copied()).padded(body);
}

fn with_zero(text: &str) -> Vec<u8> {
    [text.as_bytes(), &[0]].concat()
}

fn names(files: &[&SourceFile]) -> Bytes {
    let mut entries = Bytes::default();
    for file in files {
        let name = with_zero(&file.name);
        entry(&mut entries, &[NO_FLAGS, name.len() as u32, file.text.len() as u32 + 1], &name);
    }
    let mut out = Bytes::default();
    out.words([NO_FLAGS, files.len() as u32]);
    out.0.extend((entries.offset() as u16).to_le_bytes());
    out.padded(&entries.0);
    out
}

fn contents(files: &[&SourceFile]) -> Bytes {
    const ZLIB: u32 = 1;
    const FASTEST_LEVEL: u8 = 1;
    let mut entries = Bytes::default();
    for file in files {
        let text = with_zero(&file.text);
        entry(&mut entries, &[NO_FLAGS, text.len() as u32], &text);
    }
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(&entries.0, FASTEST_LEVEL);
    let mut out = Bytes::default();
    entry(&mut out, &[ZLIB << 16, packed.len() as u32, entries.offset(), files.len() as u32], &packed);
    out
}

fn arguments(words: &[String]) -> Bytes {
    let pairs = argument_pairs(words.iter().map(String::as_str));
    let texts: String = pairs.iter().map(|(flag, value)| format!("{flag}\0{value}\0")).collect();
    let mut out = Bytes::default();
    out.words([NO_FLAGS, texts.len() as u32, pairs.len() as u32]).padded(texts.as_bytes());
    out
}
