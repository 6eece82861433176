//! Maps positions back to files, lines and macro expansions.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use crate::{SourceText, Span, Symbol};

mod excerpt;

pub use excerpt::{Excerpt, Mark, Shift};

/// Positions from here up belong to macro expansions, and those below to files.
const FIRST_EXPANDED: u32 = 1 << 31;

const MAX_FILE_SIZE: usize = 512 << 20;
/// The author's files end below this position, which leaves room for the stdlib.
const LAST_OF_FILES: usize = 1 << 30;

/// One inclusion of a file: a header that is read twice has two ids.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct FileId(u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FileKind {
    /// The main file or a header.
    User,
    /// Text that the compiler wrote, such as the definitions of `-D`.
    Generated,
    /// A declaration of the standard library.
    Stdlib,
}

#[derive(Clone, Debug)]
pub struct SourceFile {
    pub name: Cow<'static, str>,
    pub text: SourceText,
    pub kind: FileKind,
    /// The `#include` that brought the file in.
    pub included_from: Span,
    start: u32,
    line_starts: OnceLock<Vec<u32>>,
    line_directives: Vec<LineDirective>,
}

/// The effect of `#line` on the lines after `line_index`.
#[derive(Clone, Debug)]
struct LineDirective {
    line_index: usize,
    next_line: u32,
    file_name: Option<String>,
}

impl SourceFile {
    /// The position of the first byte.
    pub fn start(&self) -> u32 {
        self.start
    }

    fn end(&self) -> u32 {
        self.start + self.text.len() as u32
    }

    /// The zero-based line that holds byte `offset`, whatever `#line` says.
    pub fn line_index(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a zero-based line, with its line break.
    pub fn line_range(&self, line_index: usize) -> Option<Range<usize>> {
        let starts = self.line_starts();
        Some(*starts.get(line_index)? as usize..starts.get(line_index + 1).map_or(self.text.len(), |&end| end as usize))
    }

    /// The file name and one-based number that `#line` gives a zero-based line.
    pub fn presumed_line(&self, line_index: usize) -> (&str, u32) {
        let before = self.line_directives.partition_point(|directive| directive.line_index < line_index);
        match self.line_directives[..before].last() {
            Some(directive) => (
                directive.file_name.as_deref().unwrap_or(&self.name),
                directive.next_line.saturating_add((line_index - directive.line_index - 1) as u32),
            ),
            None => (&self.name, line_index as u32 + 1),
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }
}

/// One use of a macro. Its positions mirror those of the macro's body;
/// arguments keep the positions where they were written.
#[derive(Clone, Copy, Debug)]
pub struct Expansion {
    pub name: Symbol,
    /// The macro's name and arguments at the place of use.
    pub call: Span,
    body_start: u32,
    start: u32,
}

/// Bytes of one file.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct FileRange {
    pub file: FileId,
    pub range: Range<usize>,
}

/// A place as a person reads it, with `#line` applied.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Location<'a> {
    pub file: FileId,
    pub file_name: &'a str,
    /// From one.
    pub line: u32,
    /// From one, in bytes.
    pub column: u32,
}

impl std::fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.file_name, self.line, self.column)
    }
}

/// The files and macro expansions of one compilation.
#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// In the order of their positions.
    files: Vec<SourceFile>,
    expansions: Vec<Expansion>,
    expanded_positions: u32,
    /// No later file starts before this position.
    least_position: u32,
}

impl SourceMap {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file, or returns `None` if it has 512 MiB of text, or the compilation twice as much.
    pub fn add_file(
        &mut self,
        name: impl Into<Cow<'static, str>>,
        text: SourceText,
        kind: FileKind,
        included_from: Span,
    ) -> Option<FileId> {
        let fits = text.len() < MAX_FILE_SIZE && self.next_file_position() as usize + text.len() < LAST_OF_FILES;
        fits.then(|| self.push_file(name.into(), text, kind, included_from))
    }

    /// Adds a piece of the standard library without copying it.
    pub fn add_snippet(&mut self, text: &'static str) -> FileId {
        self.push_file("<stdlib>".into(), text.into(), FileKind::Stdlib, Span::NONE)
    }

    fn push_file(&mut self, name: Cow<'static, str>, text: SourceText, kind: FileKind, included_from: Span) -> FileId {
        let start = self.next_file_position();
        let (line_starts, line_directives) = Default::default();
        self.files.push(SourceFile { name, text, kind, included_from, start, line_starts, line_directives });
        FileId(self.files.len() as u32 - 1)
    }

    /// Position 0 is [`Span::NONE`], and each file also owns the position of its end.
    fn next_file_position(&self) -> u32 {
        self.least_position.max(self.files.last().map_or(0, SourceFile::end) + 1)
    }

    /// Starts the next file at a round position, so that a header lies at the same place after files of other lengths.
    pub fn align_next_file(&mut self) {
        self.least_position = self.next_file_position().next_multiple_of(1 << 16);
    }

    pub fn expansion_count(&self) -> usize {
        self.expansions.len()
    }

    /// Forgets all but the first `count` expansions, when no span of the others is in use.
    pub fn truncate_expansions(&mut self, count: usize) {
        if let Some(first) = self.expansions.drain(count..).next() {
            self.expanded_positions = first.start - FIRST_EXPANDED;
        }
    }

    /// Records a use of the macro whose body is `body`. Returns what to add to
    /// the positions of the body's tokens, or `None` if positions have run out.
    #[inline]
    pub fn add_expansion(&mut self, name: Symbol, call: Span, body: Span) -> Option<u32> {
        let start = FIRST_EXPANDED + self.expanded_positions;
        self.expanded_positions = start.checked_add(body.end() - body.start() + 1)? - FIRST_EXPANDED;
        self.expansions.push(Expansion { name, call, body_start: body.start(), start });
        Some(start - body.start())
    }

    /// Records a `#line` that ends at byte `offset` of `file`. Directives come in file order.
    pub fn add_line_directive(&mut self, file: FileId, offset: usize, next_line: u32, file_name: Option<String>) {
        let file = &mut self.files[file.index()];
        let file_name = file_name.or_else(|| file.line_directives.last()?.file_name.clone());
        file.line_directives.push(LineDirective { line_index: file.line_index(offset), next_line, file_name });
    }

    /// Gives each file the name that `rename` returns for it, if it returns one.
    pub fn rename_files(&mut self, rename: impl Fn(&str) -> Option<String>) {
        for file in &mut self.files {
            if let Some(name) = rename(&file.name) {
                file.name = name.into();
            }
        }
    }

    pub fn file(&self, file: FileId) -> &SourceFile {
        &self.files[file.index()]
    }

    /// Every file, in the order in which it was added.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        (0..).map(FileId).zip(&self.files)
    }

    /// The innermost macro expansion that produced the start of `span`.
    pub fn expansion(&self, span: Span) -> Option<&Expansion> {
        self.expansion_at(span.start())
    }

    fn expansion_at(&self, position: u32) -> Option<&Expansion> {
        if position < FIRST_EXPANDED {
            return None;
        }
        self.expansions[..self.expansions.partition_point(|expansion| expansion.start <= position)].last()
    }

    /// Where `span` is in a file. Text from a macro's body is found at the macro's outermost use.
    pub fn resolve(&self, span: Span) -> Option<FileRange> {
        let (mut start, mut end) = (span.start(), span.end());
        while let Some(expansion) = self.expansion_at(start) {
            start = if span.start() == span.end() { expansion.call.end() } else { expansion.call.start() };
        }
        while let Some(expansion) = self.expansion_at(end) {
            end = expansion.call.end();
        }
        self.file_range(start, end)
    }

    /// Where `span` was written: for text from a macro's body, in the macro's definition.
    pub fn spelling(&self, span: Span) -> Option<FileRange> {
        let spelled = |position| self.expansion_at(position).map_or(position, |e| e.body_start + (position - e.start));
        self.file_range(spelled(span.start()), spelled(span.end()))
    }

    fn file_range(&self, start: u32, end: u32) -> Option<FileRange> {
        let id = FileId(self.files.partition_point(|file| file.start <= start).checked_sub(1)? as u32);
        let file = self.file(id);
        let in_file = (start..=file.end()).contains(&end);
        let end = if in_file { end } else { start };
        Some(FileRange { file: id, range: (start - file.start) as usize..(end - file.start) as usize })
    }

    /// The line and column of the start of [`SourceMap::resolve`].
    pub fn location(&self, span: Span) -> Option<Location<'_>> {
        self.resolve(span).map(|range| self.location_of(&range))
    }

    pub fn location_of(&self, range: &FileRange) -> Location<'_> {
        let file = self.file(range.file);
        let line_index = file.line_index(range.range.start);
        let (file_name, line) = file.presumed_line(line_index);
        let column = range.range.start as u32 - file.line_starts()[line_index] + 1;
        Location { file: range.file, file_name, line, column }
    }

    /// The text that [`SourceMap::resolve`] finds.
    pub fn text(&self, span: Span) -> &str {
        self.resolve(span).and_then(|found| self.file(found.file).text.get(found.range)).unwrap_or("")
    }

    pub fn is_stdlib(&self, span: Span) -> bool {
        self.resolve(span).is_some_and(|found| self.file(found.file).kind == FileKind::Stdlib)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map_of(text: &'static str) -> (SourceMap, FileId) {
        let mut map = SourceMap::new();
        let file = map.add_file("a.hlsl", text.into(), FileKind::User, Span::NONE).unwrap();
        (map, file)
    }

    #[test]
    fn every_kind_of_line_break_counts_once() {
        let (map, _) = map_of("a\r\nb\rc\n d");
        assert_eq!(map.location(Span::new(9, 10)).unwrap().to_string(), "a.hlsl:4:2");
        assert_eq!(map.location(Span::NONE), None);
    }

    #[test]
    fn line_directives_renumber_what_follows() {
        let (mut map, file) = map_of("#line\nx\ny");
        map.add_line_directive(file, 5, 40, Some("b.hlsl".into()));
        assert_eq!(map.location(Span::new(9, 10)).unwrap().to_string(), "b.hlsl:41:1");
    }

    #[test]
    fn expanded_text_has_a_use_and_a_spelling() {
        let (mut map, _) = map_of("#define A xy\nA");
        let shift = map.add_expansion(Symbol::default(), Span::new(14, 15), Span::new(11, 13)).unwrap();
        let y = Span::new(12 + shift, 13 + shift);
        assert_eq!(map.text(y), "A");
        assert_eq!(map.spelling(y).unwrap().range, 11..12);
    }
}
