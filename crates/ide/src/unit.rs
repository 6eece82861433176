//! A shader with its headers, checked.

use std::cell::OnceCell;
use std::ops::Range;

use hlslc::{Analysis, Output};
use hlslc_preprocess::Records;
use hlslc_sema::Program;
use hlslc_source::{Diagnostic, FileKind, FileRange, Interner, SourceFile, SourceMap, Span, Symbol};
use hlslc_syntax::Tree;

use crate::Place;
use crate::mention::Mention;
use crate::project::Context;

pub(crate) struct Unit {
    pub context: Context,
    pub diagnostics: Vec<Diagnostic>,
    pub sources: SourceMap,
    pub records: Records,
    pub tree: Tree,
    pub program: Program,
    pub names: Interner,
    /// Diagnostics have no need of these.
    pub mentions: OnceCell<Vec<Mention>>,
}

impl Unit {
    pub fn new(context: Context, Output { diagnostics, sources, analysis, .. }: Output) -> Self {
        let (records, tree, program, names) = match analysis.map(|analysis| *analysis) {
            Some(Analysis { records, tree, program, names }) => (records, tree, program, names),
            None => (Records::default(), Tree::default(), Program::default(), Interner::new()),
        };
        Self { context, diagnostics, sources, records, tree, program, names, mentions: OnceCell::new() }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The main file and the headers. One that was read twice is here twice.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.files().map(|(_, file)| file).filter(|file| file.kind == FileKind::User)
    }

    pub fn reads(&self, path: &str) -> bool {
        self.context.shader == path || self.files().any(|file| file.name == path)
    }

    /// For each time that the file at `path` was read, the text under conditions that were false.
    pub fn skipped_in(&self, path: &str) -> Vec<Vec<Range<usize>>> {
        let skipped: Vec<_> = self.records.inactive.iter().filter_map(|&span| self.sources.resolve(span)).collect();
        let readings = self.sources.files().filter(|(_, file)| file.name == path);
        let ranges = |(id, file): (_, &SourceFile)| {
            // The preprocessor passes over the blanks after a directive before it starts to skip.
            let widen = |range: &Range<usize>| file.text[..range.start].trim_end().len()..range.end;
            skipped.iter().filter(|it| it.file == id).map(|it| widen(&it.range)).collect()
        };
        readings.map(ranges).collect()
    }

    pub fn compiles(&self, path: &str, offset: usize) -> bool {
        is_compiled(&self.skipped_in(path), offset)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        self.names.name(symbol)
    }

    pub fn type_name(&self, ty: hlslc_sema::TypeId) -> String {
        self.program.types.name(ty, &self.names)
    }

    /// The bytes that `found` covers, if it is in the file at `path`.
    pub fn within(&self, found: &FileRange, path: &str) -> Option<Range<usize>> {
        (self.sources.file(found.file).name == path).then(|| found.range.clone())
    }

    /// Where `span` was written, if that is in the file at `path`.
    pub fn written_in(&self, span: Span, path: &str) -> Option<Range<usize>> {
        self.within(&self.sources.spelling(span)?, path)
    }
}

/// `None` for the standard library and the command line.
pub(crate) fn place(sources: &SourceMap, found: FileRange) -> Option<Place> {
    let file = sources.file(found.file);
    (file.kind == FileKind::User).then(|| Place { path: file.name.to_string(), range: found.range })
}

/// Whether a cursor at `offset` is in `range` or at either end of it.
pub(crate) fn touches(range: &Range<usize>, offset: usize) -> bool {
    (range.start..=range.end).contains(&offset)
}

/// Whether one of the `readings` of a file, as [`Unit::skipped_in`] gives them, does not skip `offset`.
pub(crate) fn is_compiled(readings: &[Vec<Range<usize>>], offset: usize) -> bool {
    readings.iter().any(|skipped| !skipped.iter().any(|range| touches(range, offset)))
}
