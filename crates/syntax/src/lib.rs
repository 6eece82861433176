//! The syntax tree of HLSL and the parser that builds it.
//!
//! The parser never gives up: after a mistake it reports one error, leaves an
//! error node and goes on. It resolves no names, but it tracks which of them are
//! types and templates, because `(a)-b` and `a<b>(c)` depend on that.

mod braces;
mod dump;
mod parser;
mod scopes;
pub mod tree;

use hlslc_preprocess::{PragmaKind, Preprocessed, Token};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap};

use crate::parser::{Dialect, Parser};
use crate::scopes::Scopes;

pub use braces::close_braces;
pub use dump::dump;
pub use tree::*;

/// What a name that the compiler predeclares denotes, where that affects parsing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum NameKind {
    Type,
    TypeTemplate,
    FunctionTemplate,
}

/// Asked once about each name. A qualified name is asked about by its last segment.
pub type BuiltinNames = fn(&str) -> Option<NameKind>;

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub language: LanguageVersion,
    pub has_16_bit_types: bool,
}

/// A translation unit, parsed as far as some token. A clone may go on with any input that starts the same.
#[derive(Clone)]
pub struct Unit {
    pub tree: Tree,
    /// The declarations that the last call of [`Unit::parse`] read.
    pub decls: List<Decl>,
    /// No path down the tree is longer. Brackets nest at most 256 deep, but
    /// chains such as `a + b + ..` and `else if` may be 65,536 long.
    pub depth: u32,
    /// The index of the token after each declaration at file scope.
    pub ends: Vec<usize>,
    scopes: Scopes,
}

impl Unit {
    pub fn new(builtins: BuiltinNames) -> Self {
        Self { tree: Tree::default(), decls: List::EMPTY, depth: 0, ends: Vec::new(), scopes: Scopes::new(builtins) }
    }

    /// How many tokens have been parsed.
    pub fn position(&self) -> usize {
        self.ends.last().copied().unwrap_or(0)
    }

    /// Parses the declarations that start before token `until`.
    pub fn parse(
        &mut self,
        input: &Preprocessed,
        until: usize,
        options: Options,
        names: &mut Interner,
        diagnostics: &mut Vec<Diagnostic>,
    ) {
        let orders = input.pragmas.iter().filter_map(|pragma| match pragma.kind {
            PragmaKind::RowMajor => Some((pragma.token_index, MatrixOrder::RowMajor)),
            PragmaKind::ColumnMajor => Some((pragma.token_index, MatrixOrder::ColumnMajor)),
            _ => None,
        });
        let dialect = Dialect { options, is_stdlib: false, pack_matrix: &orders.collect::<Vec<_>>() };
        let range = self.position()..until;
        // Growing an arena copies it, whereas room that stays unused is never touched.
        self.tree.reserve::<Expr>(range.len() / 2);
        self.tree.reserve::<Stmt>(range.len() / 8);
        self.tree.reserve::<TypeSpec>(range.len() / 6);
        self.tree.reserve::<Variable>(range.len() / 8);
        self.tree.reserve::<Decl>(range.len() / 8);
        let mut parser = Parser::new(&input.tokens, dialect, &mut self.tree, &mut self.scopes, names, diagnostics);
        self.decls = parser.file_scope(range, |end| self.ends.push(end));
        self.depth = self.depth.max(parser.depth);
    }
}

/// Parses pieces of the standard library into a compilation's tree.
///
/// A snippet is not preprocessed. It may constrain a template parameter
/// (`template <Floats T>`), and it sees the names of earlier snippets only.
#[derive(Clone)]
pub struct SnippetParser {
    scopes: Scopes,
    tokens: Vec<Token>,
}

impl SnippetParser {
    pub fn new(builtins: BuiltinNames) -> Self {
        Self { scopes: Scopes::new(builtins), tokens: Vec::new() }
    }

    pub fn parse(
        &mut self,
        text: &'static str,
        tree: &mut Tree,
        sources: &mut SourceMap,
        names: &mut Interner,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> List<Decl> {
        self.tokens.clear();
        hlslc_preprocess::tokenize(sources.add_snippet(text), sources, names, &mut self.tokens);
        let options = Options { language: LanguageVersion::V202x, has_16_bit_types: true };
        let dialect = Dialect { options, is_stdlib: true, pack_matrix: &[] };
        Parser::new(&self.tokens, dialect, tree, &mut self.scopes, names, diagnostics)
            .file_scope(0..self.tokens.len(), drop)
    }
}
