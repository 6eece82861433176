//! Lowers the typed tree to IR.
//!
//! This is a plain translation, the same for every target. Calls stay calls, variables stay variables, intrinsics
//! become abstract ops, and each instruction has its span and its source scope. Inlining, folding and every check that
//! depends on what is left afterwards belong to later layers.
//!
//! Only what an entry point reaches is lowered. The tree has no errors and its conversions are explicit, so nothing
//! here checks a type.

mod body;
mod constant;
mod context;
mod effects;
mod entry;
mod error;
mod inline_spirv;
mod library;
mod mangle;
mod spelling;
mod types;
mod uniforms;
mod value;

pub use library::select_exports;

use context::Context;
use hlslc_ir::{Hint, MatrixOrder, Module, Profile};
use hlslc_sema::Program;
use hlslc_source::{Diagnostic, Interner};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub profile: Profile,
    /// Of a matrix that has no declaration, such as one loaded from a byte-address buffer.
    pub matrix_order: MatrixOrder,
    /// For an `if` that has no attribute.
    pub branch_hint: Hint,
    pub detail: Detail,
}

/// How much of the source the module describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    Nothing,
    /// The locals and their scopes, for a person who reads the IR.
    Names,
    /// All that a debugger needs.
    Steps,
}

impl Options {
    /// What a command line with no other flags gives.
    pub fn new(profile: Profile) -> Self {
        Self { profile, matrix_order: MatrixOrder::default(), branch_hint: Hint::None, detail: Detail::Nothing }
    }
}

/// Gives nothing if it reports an error.
pub fn lower(
    program: &Program,
    options: &Options,
    names: &mut Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Module> {
    let mut module = Module::default();
    let mut context = Context::new(program, *options, names, diagnostics);
    uniforms::declare(&mut context, &mut module);
    if options.profile.stage.is_none() {
        library::declare(&mut context, &mut module);
    }
    for &root in &program.roots {
        entry::lower(&mut context, &mut module, root);
    }
    if options.detail == Detail::Steps {
        body::describe_globals(&mut context, &mut module);
    }
    context.types.qualify_names(&mut module.types, context.names);
    (!context.has_failed()).then_some(module)
}
