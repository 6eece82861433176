//! A shader with its headers, checked.

use std::cell::OnceCell;
use std::ops::Range;

use hlslc::{Analysis, Options, Output};
use hlslc_preprocess::Records;
use hlslc_sema::Program;
use hlslc_source::{Diagnostic, FileKind, FileRange, Interner, SourceFile, SourceMap, Span, Symbol};
use hlslc_syntax::Tree;

use crate::Place;
use crate::mention::Mention;

pub(crate) struct Unit {
    /// Of the main file.
    pub path: String,
    pub options: Options,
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
    pub fn new(path: &str, options: Options, Output { diagnostics, sources, analysis, .. }: Output) -> Self {
        let (records, tree, program, names) = match analysis.map(|analysis| *analysis) {
            Some(Analysis { records, tree, program, names }) => (records, tree, program, names),
            None => (Records::default(), Tree::default(), Program::default(), Interner::new()),
        };
        let (path, mentions) = (path.to_owned(), OnceCell::new());
        Self { path, options, diagnostics, sources, records, tree, program, names, mentions }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The main file and the headers. One that was read twice is here twice.
    pub fn files(&self) -> impl Iterator<Item = &SourceFile> {
        self.sources.files().map(|(_, file)| file).filter(|file| file.kind == FileKind::User)
    }

    pub fn reads(&self, path: &str) -> bool {
        self.path == path || self.files().any(|file| file.name == path)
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
