//! Resolves names, checks types and instantiates templates: syntax tree in, typed tree out.
//!
//! Checking goes on after an error, and one mistake gives one message. Every function that the
//! author wrote is checked; templates and the stdlib are checked as they are used.

mod checker;
mod constant;
mod conversion;
mod declaration;
mod describe;
mod error;
mod expression;
mod flow;
mod library;
mod lookup;
mod object;
mod overload;
mod program;
mod reach;
mod scope;
mod statement;
mod template;
mod type_spec;
mod vulkan;

pub use library::builtin_name;
pub use program::*;

use hlslc_ir::{MatrixOrder, Profile, Target};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap};
use hlslc_syntax::Unit;

#[derive(Debug, Clone)]
pub struct Options {
    pub target: Target,
    pub profile: Profile,
    /// The function to compile. Without one, the roots are those of a library.
    pub entry_point: Option<String>,
    pub language: LanguageVersion,
    pub has_16_bit_types: bool,
    pub matrix_order: MatrixOrder,
}

/// Checks `unit`, to which the parts of the stdlib that it names are added. The program may be
/// lowered only if no error was reported.
pub fn check(
    unit: &mut Unit,
    options: &Options,
    sources: &mut SourceMap,
    names: &mut Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    let mut checker = checker::Checker::new(&mut unit.tree, options, sources, names, diagnostics);
    checker.declarations(unit.decls);
    checker.finish()
}
