//! Resolves names, checks types and instantiates templates: syntax tree in, typed tree out.
//!
//! Checking has two phases. `declarations` reads what a file declares, in order. Then `body` checks each function
//! against those declarations, which it cannot change. Both use the `resolver` for names and types, and
//! `expression` for values. Every function that the author wrote is checked, unless the caller knows it to be clean.
//! Those, templates and the stdlib are checked as they are used.
//!
//! Checking goes on after an error, and one mistake gives one message.

mod body;
mod conversion;
mod declarations;
mod describe;
mod error;
mod expression;
mod index;
mod overload;
mod program;
mod resolver;
mod rules;
mod target;

pub use declarations::builtin_name;
pub use index::*;
pub use program::*;
pub use target::WatchedTarget;

use declarations::Declarations;
use hlslc_ir::{MatrixOrder, Profile, Target};
use hlslc_source::{Diagnostic, Interner, LanguageVersion, SourceMap};
use hlslc_syntax::{Decl, List, Tree};

#[derive(Debug, Clone)]
pub struct Options {
    pub target: WatchedTarget,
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
    /// Uniforms may be written, and the semantics of Direct3D 9 are system values.
    pub is_backward_compatible: bool,
    /// Fill in [`Program::index`].
    pub records_index: bool,
}

impl Options {
    /// HLSL 2021 with column-major matrices, and no entry point.
    pub fn new(target: Target, profile: Profile) -> Self {
        Self {
            target: WatchedTarget::new(target),
            profile,
            entry_point: None,
            language: LanguageVersion::default(),
            has_16_bit_types: false,
            matrix_order: MatrixOrder::default(),
            exports_by_default: false,
            has_payload_qualifiers: profile.model.minor >= 7,
            is_backward_compatible: false,
            records_index: false,
        }
    }
}

/// What checking reads and adds to.
pub struct Inputs<'a> {
    pub options: &'a Options,
    pub tree: &'a mut Tree,
    pub sources: &'a mut SourceMap,
    pub names: &'a mut Interner,
    pub diagnostics: &'a mut Vec<Diagnostic>,
    /// Where the bodies start that are known to draw no diagnostic, in ascending order. They are checked only if reached.
    pub clean_bodies: &'a [u32],
}

/// Checks the declarations of a file, and then the program as a whole. It may be lowered only if no error was reported.
/// The parts of the stdlib that it names are added to the tree.
pub fn check(decls: List<Decl>, mut inputs: Inputs) -> Program {
    Declarations::default().check(decls, &mut inputs)
}
