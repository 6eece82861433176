//! The DXIL back end: IR in, a signed container out.
//!
//! | Step | Does |
//! |---|---|
//! | [`expand()`] | Rewrites, as IR, what DXIL cannot say, before the optimiser's last rebuild |
//! | `analysis` | Finds in the IR what is used, which inputs affect which outputs, and which exits must stay in their loops |
//! | `check` | Reports what Microsoft's validator would reject as an error in the source, so that no invalid container is signed |
//! | `write` | Writes the code as an LLVM module, and records what it needs of a device |
//! | `debug` | Describes the source, for the copy of the module that a debugger reads |
//! | `metadata`, `container` | Say in two forms what one description, a `Shader`, holds |

mod analysis;
mod assemble;
mod assignments;
mod check;
pub mod container;
mod counters;
mod debug;
mod entry;
mod expand;
mod features;
mod flags;
mod metadata;
mod node;
mod ops;
mod options;
mod pointer;
mod reflection;
mod resources;
pub mod root_signature;
mod scalars;
mod shader;
mod values;
mod write;

pub use hlslc_root_signature::Cache as RootSignatureCache;
pub use ops::{PREFIX as OPERATION_PREFIX, describe as describe_operation};
pub use options::{Denormals, Options};

use hlslc_ir::{Module, Op, Target};
use hlslc_opt::TargetDescription;
use hlslc_source::{Diagnostic, Interner};

/// What a compilation to DXIL makes.
#[derive(Debug, Default, Clone)]
pub struct Output {
    pub container: Vec<u8>,
    /// The shader's hash, as in the `HASH` part.
    pub hash: [u8; 16],
    /// A container of the reflection data, if [`Options::wants_reflection`].
    pub reflection: Option<Vec<u8>>,
    /// The serialised root signature, if the shader has one.
    pub root_signature: Option<Vec<u8>>,
    /// The debug information as a file, if [`Options::debug`] asks for any.
    pub pdb: Option<Vec<u8>>,
    /// If [`Options::wants_assignments`].
    pub assignments: Option<hlslc_interface::assignments::Assignments>,
}

/// DXIL is scalar LLVM with unstructured jumps.
pub const TARGET: TargetDescription = TargetDescription {
    has_op: |op| op.exists_on(Target::Dxil),
    ends_invocation: |op| matches!(op, Op::IgnoreHit | Op::AcceptHitAndEndSearch),
    has_vectors: false,
    has_matrices: false,
    has_unroll_hint: false,
    has_far_jumps: true,
    carries_invariant_bools: true,
    needs_every_output: true,
    reflects_dead_values: false,
    drops_unread_groupshared: false,
};

/// Spells out the ops that DXIL lacks, between the optimiser's two phases.
pub fn expand(module: &mut Module, options: &Options) {
    expand::run(module, options);
}

/// Writes a module that the optimiser has finished. `None` means that `diagnostics` got an error.
pub fn write(
    module: &mut Module,
    options: &Options,
    root_signatures: &RootSignatureCache,
    names: &Interner,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Output> {
    expand::columns::run(module);
    hlslc_opt::plan_steps(module, !options.skips_optimization);
    assemble::assemble(module, options, root_signatures, names, diagnostics)
}
