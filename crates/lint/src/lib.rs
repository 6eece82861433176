//! Warnings for shaders that compile and then misbehave.
//!
//! Each check would rather miss a mistake than cry wolf: what it cannot follow, it takes to be in order. The input
//! has no errors, and nothing here changes it.

mod binding;
mod divergence;
mod layout;
mod order;
mod parts;
mod uninitialized;

use hlslc_interface::vulkan::{BindingOptions, BufferLayout};
use hlslc_ir::{Module, Stage};
use hlslc_sema::Program;
use hlslc_source::{Diagnostic, Interner};

use crate::divergence::Hazard;

const UNINITIALIZED: &str = "uninitialized";
const DIVERGENT_BARRIER: &str = "divergent-barrier";
const DIVERGENT_DERIVATIVE: &str = "divergent-derivative";
const EVALUATION_ORDER: &str = "evaluation-order";
const ALIASED_ARGUMENT: &str = "aliased-argument";
const SHARED_BINDING: &str = "shared-binding";
const CBUFFER_LAYOUT: &str = "cbuffer-layout";

/// The `-W` name of each warning here.
pub const GROUPS: [&str; 7] = [
    UNINITIALIZED,
    DIVERGENT_BARRIER,
    DIVERGENT_DERIVATIVE,
    EVALUATION_ORDER,
    ALIASED_ARGUMENT,
    SHARED_BINDING,
    CBUFFER_LAYOUT,
];

pub struct Shader<'a> {
    pub program: &'a Program,
    /// As lowering made it. Without it, bindings and layouts are not looked at.
    pub module: Option<&'a Module>,
    pub names: &'a Interner,
    /// The profile's.
    pub stage: Option<Stage>,
    /// What Vulkan has, or would have.
    pub layout: BufferLayout,
    /// Absent unless the target is Vulkan. On Direct3D, registers that overlap are an error.
    pub bindings: Option<&'a BindingOptions>,
}

impl Shader<'_> {
    /// Looks for the warnings of each group that is `wanted`.
    pub fn check(&self, wanted: impl Fn(&str) -> bool, diagnostics: &mut Vec<Diagnostic>) {
        let Self { program, module, names, stage, layout, bindings } = *self;
        if wanted(UNINITIALIZED) {
            uninitialized::check(program, names, diagnostics);
        }
        for (group, hazard) in [(DIVERGENT_BARRIER, Hazard::Barrier), (DIVERGENT_DERIVATIVE, Hazard::Derivative)] {
            if wanted(group) {
                divergence::check(program, hazard, stage, names, diagnostics);
            }
        }
        if wanted(EVALUATION_ORDER) || wanted(ALIASED_ARGUMENT) {
            order::check(program, names, diagnostics);
        }
        if let Some((module, options)) = module.zip(bindings).filter(|_| wanted(SHARED_BINDING)) {
            binding::check(module, options, names, diagnostics);
        }
        if let Some(module) = module.filter(|_| wanted(CBUFFER_LAYOUT)) {
            layout::check(module, layout, names, diagnostics);
        }
    }
}
