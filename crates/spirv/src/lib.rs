//! Turns IR into a SPIR-V module that is valid for Vulkan.
//!
//! The work has two halves. [`expand`] rewrites, as IR, whatever SPIR-V cannot say, so that the optimiser's last
//! rebuild can fold the result. The rest only writes: types, constants and variables are declared when code first
//! names them, so a module holds nothing that it does not use, capabilities included.

mod address;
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
use hlslc_interface::vulkan::{Bindings, Usage};
use hlslc_ir::{Module, Op, Target};
use hlslc_opt::TargetDescription;
use hlslc_source::{Code, Diagnostic, Interner, SourceMap, Span};

/// The highest id that every Vulkan driver must accept.
const DEFAULT_MAX_ID: u32 = 0x3f_ffff;

/// SPIR-V has vectors and matrices, and its control flow is structured.
pub const TARGET: TargetDescription = TargetDescription {
    has_op: |op| op.exists_on(Target::Spirv),
    ends_invocation: |op| matches!(op, Op::IgnoreHit | Op::AcceptHitAndEndSearch | Op::DispatchMesh),
    has_vectors: true,
    has_matrices: true,
    has_unroll_hint: true,
    has_far_jumps: false,
    // NVIDIA's driver crashes on these.
    carries_invariant_bools: false,
    needs_every_output: false,
    reflects_dead_values: true,
    drops_unread_groupshared: true,
};

/// The translation of one module. Its three steps come before, between and after the optimiser's two phases.
pub struct Backend<'a> {
    options: &'a Options,
    signatures: signature::Signatures,
    usage: Usage,
}

impl<'a> Backend<'a> {
    /// Checks and places the declarations, which count whether or not the code uses them.
    pub fn declare(module: &mut Module, options: &'a Options, names: &Interner) -> Result<Self, Vec<Diagnostic>> {
        if !links(options) {
            module.exports.clear();
        }
        check::declarations(module, names)?;
        let signatures = signature::Signatures::new(module, options, names)?;
        Ok(Self { options, signatures, usage: Usage::default() })
    }

    /// Rewrites, as IR, what SPIR-V cannot say.
    pub fn expand(&mut self, module: &mut Module) -> Result<(), Vec<Diagnostic>> {
        self.usage = expand::run(module, &mut self.signatures, self.options)?;
        Ok(())
    }

    /// Writes a module that the optimiser has finished.
    pub fn write(
        self,
        module: &Module,
        request: Request,
        names: &Interner,
        sources: &SourceMap,
    ) -> Result<(Vec<u32>, Option<Assignments>), Vec<Diagnostic>> {
        if self.options.vulkan_memory_model || !needs_memory_model(module) {
            return write(module, self, request, names, sources);
        }
        let options = &Options { vulkan_memory_model: true, ..self.options.clone() };
        write(module, Backend { options, ..self }, request, names, sources)
    }
}

/// Whether the source asks for the Vulkan memory model, which changes how every coherent access is written.
fn needs_memory_model(module: &Module) -> bool {
    let needs = module.entry_points.iter().map(|it| &it.spirv).chain(module.exports.iter().map(|it| &it.spirv));
    let mut named = needs.flat_map(|needs| &needs.capabilities);
    let mut nodes = module.entry_points.iter().filter(|entry| entry.node.is_some());
    named.any(|&(capability, _)| capability == spirv::Capability::VulkanMemoryModel as u32)
        || nodes.any(|node| function::orders_output_records(module, &module.functions[node.function]))
}

/// Vulkan does not link modules.
fn links(options: &Options) -> bool {
    options.target_env == TargetEnv::Universal1_5
}

fn write(
    module: &Module,
    Backend { options, signatures, usage }: Backend,
    request: Request,
    names: &Interner,
    sources: &SourceMap,
) -> Result<(Vec<u32>, Option<Assignments>), Vec<Diagnostic>> {
    let one = |error: Diagnostic| vec![error];
    let bindings =
        Bindings::assign(module, &usage, &options.bindings).map_err(|error| one(error.with_code(Code::Binding)))?;

    let mut writer = writer::Writer::new(module, names, options, request);
    let mut variables = variables::Variables::new(&mut writer, &bindings, &signatures, &usage);
    let mut debug = debug::Debug::new(&mut writer, sources);
    for entry in &module.entry_points {
        entry::write(&mut writer, &mut variables, &mut debug, entry);
    }
    for export in &module.exports {
        entry::export(&mut writer, &mut variables, &mut debug, export);
    }
    debug.finish(&mut writer);
    if links(options) && (module.entry_points.is_empty() || !module.exports.is_empty()) {
        writer.require(spirv::Capability::Linkage);
    } else if module.entry_points.is_empty() {
        let message = "a library for Vulkan needs a function with a [shader] attribute";
        return Err(one(Diagnostic::error(Span::NONE, message).with_code(Code::EntryPoint)));
    }
    writer.binary.features.settle();
    let mut errors = std::mem::take(&mut writer.binary.features.errors);
    let span = module.roots().next().map_or(Span::NONE, |root| module.functions[root].span);
    let mut refuse = |code, message| errors.push(Diagnostic::error(span, message).with_code(code));
    if writer.binary.bound() > options.max_id.unwrap_or(DEFAULT_MAX_ID) {
        refuse(Code::Options, "the shader needs more ids than -fspv-max-id allows");
    }
    if writer.binary.has_overlong_instruction() {
        refuse(
            Code::Limit,
            "a constant, a name, a switch or a chain of branches is too large for one SPIR-V instruction",
        );
    }
    errors.dedup();
    let assignments = request.wants_assignments.then(|| variables.assignments(&writer));
    if errors.is_empty() { Ok((writer.binary.finish(), assignments)) } else { Err(errors) }
}
