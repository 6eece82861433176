//! Turns IR into a SPIR-V module that is valid for Vulkan.
//!
//! The work has two halves. [`expand`] rewrites, as IR, whatever SPIR-V cannot say, so that the optimiser's last
//! walk can fold the result. The rest only writes: types, constants and variables are declared when code first
//! names them, so a module holds nothing that it does not use, capabilities included.

mod binary;
mod check;
mod debug;
mod entry;
mod expand;
mod form;
mod function;
mod image_type;
mod inline;
mod listing;
mod names;
mod options;
mod path;
mod signature;
mod variables;
mod writer;

pub use listing::disassemble;
pub use options::*;

use hlslc_interface::assignments::Assignments;
use hlslc_interface::vulkan::Bindings;
use hlslc_ir::{Module, Target};
use hlslc_source::{Code, Diagnostic, Interner, SourceMap, Span};

/// The highest id that every Vulkan driver must accept.
const DEFAULT_MAX_ID: u32 = 0x3f_ffff;

/// Optimises `module` and writes it. Gives nothing if it reports an error.
pub fn compile(
    module: &mut Module,
    options: &Options,
    names: &Interner,
    sources: &SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<(Vec<u32>, Option<Assignments>)> {
    translate(module, options, names, sources).map_err(|errors| diagnostics.extend(errors)).ok()
}

fn translate(
    module: &mut Module,
    options: &Options,
    names: &Interner,
    sources: &SourceMap,
) -> Result<(Vec<u32>, Option<Assignments>), Vec<Diagnostic>> {
    let one = |error: Diagnostic| vec![error];
    let optimizer = hlslc_opt::Options {
        target: Target::Spirv,
        optimize: !options.skip_optimization,
        all_precise: options.ieee_strict,
    };
    // Vulkan does not link modules.
    let links = options.target_env == TargetEnv::Universal1_5;
    if !links {
        module.exports.clear();
    }
    check::declarations(module, names)?;
    let mut signatures = signature::Signatures::new(module, options, names)?;
    hlslc_opt::optimize(module, &optimizer).map_err(one)?;
    let mut errors = Vec::new();
    if !module.check_restrictions(&mut errors) {
        return Err(errors);
    }
    let usage = expand::run(module, &mut signatures, options)?;
    hlslc_opt::finish(module, &optimizer).map_err(one)?;
    let bindings =
        Bindings::assign(module, &usage, &options.bindings).map_err(|error| one(error.with_code(Code::Binding)))?;

    let mut writer = writer::Writer::new(module, names, options);
    let mut variables = variables::Variables::new(&mut writer, &bindings, &signatures, &usage);
    let mut debug = debug::Debug::new(&mut writer, sources);
    for entry in &module.entry_points {
        entry::write(&mut writer, &mut variables, &mut debug, entry);
    }
    for export in &module.exports {
        entry::export(&mut writer, &mut variables, &mut debug, export);
    }
    if links && (module.entry_points.is_empty() || !module.exports.is_empty()) {
        writer.require(spirv::Capability::Linkage);
    } else if module.entry_points.is_empty() {
        let message = "a library for Vulkan needs a function with a [shader] attribute";
        return Err(one(Diagnostic::error(Span::NONE, message).with_code(Code::EntryPoint)));
    }
    let mut errors = std::mem::take(&mut writer.binary.features.errors);
    let mut refuse = |code, message| errors.push(Diagnostic::error(Span::NONE, message).with_code(code));
    if writer.binary.bound() > options.max_id.unwrap_or(DEFAULT_MAX_ID) {
        refuse(Code::Options, "the shader needs more ids than -fspv-max-id allows");
    }
    if writer.binary.has_overlong_instruction() {
        refuse(Code::Limit, "a constant, name or switch is too large for one SPIR-V instruction");
    }
    errors.dedup();
    let assignments = options.wants_assignments.then(|| variables.assignments(&writer));
    if errors.is_empty() { Ok((writer.binary.finish(), assignments)) } else { Err(errors) }
}
