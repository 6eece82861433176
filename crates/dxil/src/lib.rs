//! The DXIL back end: IR in, a signed container out.
//!
//! Whatever Microsoft's validator would reject is reported here as an
//! error in the source, so that no invalid container is ever signed.

mod analysis;
mod assemble;
mod assignments;
pub mod container;
mod emit;
mod entry;
mod facts;
mod features;
mod flags;
mod limits;
mod listing;
mod metadata;
mod node;
mod ops;
mod options;
mod reflection;
mod resources;
pub mod root_signature;
mod shader;

pub use options::{Denormals, Options};

use hlslc_ir::{Module, Target};
use hlslc_source::{Diagnostic, Interner};

/// What a compilation to DXIL makes.
#[derive(Debug, Default, Clone)]
pub struct Output {
    pub container: Vec<u8>,
    /// The shader's hash, as in the `HASH` part.
    pub hash: [u8; 16],
    /// The module as LLVM assembly under its tables, if [`Options::wants_listing`].
    pub listing: Option<String>,
    /// A container of the reflection data, if [`Options::wants_reflection`].
    pub reflection: Option<Vec<u8>>,
    /// The serialised root signature, if the shader has one.
    pub root_signature: Option<Vec<u8>>,
    /// The debug information as a file, if [`Options::debug`] asks for any.
    pub pdb: Option<Vec<u8>>,
    /// If [`Options::wants_assignments`].
    pub assignments: Option<hlslc_interface::assignments::Assignments>,
}

/// Optimises and compiles a module. `None` means that `diagnostics` got an error.
pub fn compile(
    module: &mut Module,
    options: &Options,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Output> {
    let passes = hlslc_opt::Options {
        target: Target::Dxil,
        optimize: !options.skips_optimization,
        all_precise: options.is_ieee_strict,
    };
    hlslc_opt::optimize(module, &passes).map_err(|error| diagnostics.push(error)).ok()?;
    module.check_restrictions(diagnostics).then_some(())?;
    hlslc_opt::finish(module, &passes).map_err(|error| diagnostics.push(error)).ok()?;
    assemble::assemble(module, options, names, diagnostics)
}
