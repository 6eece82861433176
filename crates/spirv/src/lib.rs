//! Turns IR into a SPIR-V module that is valid for Vulkan.

mod options;

pub use options::*;

use hlslc_ir::Module;
use hlslc_source::{Diagnostic, Interner, SourceMap, Span};
use rspirv::binary::Disassemble;

/// Optimises `module` and writes it. Gives nothing if it reports an error.
pub fn compile(
    _module: Module,
    _options: &Options,
    _names: &Interner,
    _sources: &SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Vec<u32>> {
    diagnostics.push(Diagnostic::error(Span::NONE, "SPIR-V output is not implemented"));
    None
}

/// The text of a module, for `-Fc`.
pub fn disassemble(words: &[u32]) -> Result<String, String> {
    rspirv::dr::load_words(words).map(|module| module.disassemble() + "\n").map_err(|error| error.to_string())
}
