//! The syntax tree of HLSL and the parser that builds it.
//!
//! The parser never gives up: after a mistake it reports one error, leaves an
//! error node and goes on. It resolves no names, but it tracks which of them are
//! types and templates, because `(a)-b` and `a<b>(c)` depend on that.

mod braces;
mod dump;
mod outline;
mod parser;
mod scopes;
pub mod tree;

use hlslc_preprocess::{PragmaKind, Preprocessed, Token};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap};

use crate::parser::{Dialect, Parser};
use crate::scopes::Scopes;

pub use braces::close_braces;
pub use dump::dump;
pub use outline::{Item, ItemKind, outline};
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

/// A translation unit.
pub struct Unit {
    pub tree: Tree,
    pub decls: List<Decl>,
    /// No path down the tree is longer. Brackets nest at most 256 deep, but
    /// chains such as `a + b + ..` and `else if` may be 65,536 long.
    pub depth: u32,
}

pub fn parse(
    input: &Preprocessed,
    options: Options,
    builtins: BuiltinNames,
    names: &mut Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Unit {
    let orders = input.pragmas.iter().filter_map(|pragma| match pragma.kind {
        PragmaKind::RowMajor => Some((pragma.token_index, MatrixOrder::RowMajor)),
        PragmaKind::ColumnMajor => Some((pragma.token_index, MatrixOrder::ColumnMajor)),
        _ => None,
    });
    let dialect = Dialect { options, is_stdlib: false, pack_matrix: &orders.collect::<Vec<_>>() };
    let mut tree = Tree::default();
    // Growing an arena copies it, whereas room that stays unused is never touched.
    let tokens = input.tokens.len();
    tree.reserve::<Expr>(tokens / 2);
    tree.reserve::<Stmt>(tokens / 8);
    tree.reserve::<TypeSpec>(tokens / 6);
    tree.reserve::<Variable>(tokens / 8);
    tree.reserve::<Decl>(tokens / 8);
    let mut scopes = Scopes::new(builtins);
    let mut parser = Parser::new(&input.tokens, dialect, &mut tree, &mut scopes, names, diagnostics);
    let decls = parser.file_scope();
    let depth = parser.depth;
    Unit { tree, decls, depth }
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
        Parser::new(&self.tokens, dialect, tree, &mut self.scopes, names, diagnostics).file_scope()
    }
}
