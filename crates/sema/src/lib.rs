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
mod index;
mod library;
mod lookup;
mod object;
mod overload;
mod program;
mod reach;
mod rules;
mod scope;
mod statement;
mod suggestion;
mod template;
mod type_spec;
mod vulkan;

pub use checker::Checkpoint;
pub use index::*;
pub use library::builtin_name;
pub use program::*;

use checker::Checker;
use hlslc_ir::{MatrixOrder, Profile, Target};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap};
use hlslc_syntax::{Decl, List, Tree, Unit};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    pub target: Target,
    pub profile: Profile,
    /// The function to compile. Without one, the roots are those of a library.
    pub entry_point: Option<String>,
    pub language: LanguageVersion,
    pub has_16_bit_types: bool,
    pub matrix_order: MatrixOrder,
    /// A library exports each function that is not `static`, with or without `export`.
    pub exports_by_default: bool,
    /// The fields of a `[raypayload]` struct must say which stages use them.
    pub has_payload_qualifiers: bool,
    /// Fill in [`Program::index`].
    pub records_index: bool,
}

impl Options {
    /// HLSL 2021 with column-major matrices, and no entry point.
    pub fn new(target: Target, profile: Profile) -> Self {
        Self {
            target,
            profile,
            entry_point: None,
            language: LanguageVersion::default(),
            has_16_bit_types: false,
            matrix_order: MatrixOrder::default(),
            exports_by_default: false,
            has_payload_qualifiers: profile.model.minor >= 7,
            records_index: false,
        }
    }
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
    Checkpoint::default().finish(unit.decls, Inputs { options, tree: &mut unit.tree, sources, names, diagnostics })
}

/// What checking reads and adds to. Each step after a [`Checkpoint`] needs the same options, and a tree,
/// sources and names that only have grown.
pub struct Inputs<'a> {
    pub options: &'a Options,
    pub tree: &'a mut Tree,
    pub sources: &'a mut SourceMap,
    pub names: &'a mut Interner,
    pub diagnostics: &'a mut Vec<Diagnostic>,
}

impl Checkpoint {
    /// Checks the next declarations of a file.
    pub fn advance(self, decls: List<Decl>, inputs: Inputs) -> Self {
        self.check(decls, inputs).pause()
    }

    /// Checks the last declarations of a file, and then the program as a whole.
    pub fn finish(self, decls: List<Decl>, inputs: Inputs) -> Program {
        self.check(decls, inputs).finish()
    }

    fn check(self, decls: List<Decl>, inputs: Inputs) -> Checker {
        let mut checker = Checker::resume(self, inputs);
        checker.reserve();
        checker.declarations(decls);
        checker
    }
}
