//! The DXIL back end: IR in, a signed container out.
//!
//! The IR has been optimised and scalarised. Whatever Microsoft's validator would reject is reported here as an
//! error in the source, so that no invalid container is ever signed.

pub mod container;
pub mod flags;
mod listing;
mod options;
pub mod reflection;
pub mod root_signature;
pub mod shader;

pub use options::{Denormals, Options};

use hlslc_source::{Diagnostic, Interner, Span};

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
}

/// Compiles an optimised, scalarised module. `None` means that `diagnostics` got an error.
pub fn compile(
    module: hlslc_ir::Module,
    _options: &Options,
    _names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Output> {
    let span = module.entry_points.first().map_or(Span::NONE, |entry| entry.span);
    diagnostics.push(Diagnostic::error(span, "DXIL output is not implemented"));
    None
}
