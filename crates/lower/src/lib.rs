//! Lowers the typed tree to IR.
//!
//! Only what an entry point reaches is lowered. The tree has no errors and its conversions are explicit, so nothing
//! here checks a type. What is checked is what depends on the entry point: semantics, stage attributes, and which
//! intrinsics a stage may use.
//!
//! The output is naive. Variables that never change are SSA values and constants are folded, since that is cheaper
//! than emitting them; the rest is left to the optimiser.

mod body;
mod context;
mod effects;
mod entry;
mod error;
mod inline_spirv;
mod library;
mod mangle;
mod types;
mod uniforms;
mod value;

pub use library::select_exports;

use context::Context;
use hlslc_ir::{MatrixOrder, Module, Profile, Target};
use hlslc_sema::Program;
use hlslc_source::{Diagnostic, Interner};

#[derive(Debug, Clone, Copy)]
pub struct Options {
    pub profile: Profile,
    pub target: Target,
    /// Of a matrix that has no declaration, such as one loaded from a byte-address buffer.
    pub matrix_order: MatrixOrder,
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
    if context.is_dxil() && options.profile.stage.is_none() {
        library::declare(&mut context, &mut module);
    }
    for &root in &program.roots {
        entry::lower(&mut context, &mut module, root);
    }
    context.types.qualify_names(&mut module.types, context.names);
    (!context.has_failed()).then_some(module)
}
