//! What an application sees of a shader: memory layout, bindings and stage signatures.
//!
//! Every rule here gives DXC's result for the target, since applications hard-code those numbers. [`establish`] runs
//! once, on the module that lowering made. The rest answers the questions of back ends, reflection and lints.

pub mod assignments;
mod conventions;
pub mod direct3d;
pub mod layout;
mod portability;
mod validate;
pub mod vulkan;

use hlslc_ir::{MatrixOrder, Module, Packing, Profile, Target};
use hlslc_source::{Diagnostic, Interner};

#[derive(Debug, Clone, Copy)]
pub struct Settings {
    pub profile: Profile,
    pub target: Target,
    /// Of a matrix whose declaration names none.
    pub matrix_order: MatrixOrder,
    pub has_16_bit_types: bool,
    /// What Vulkan has, or would have, as is the next.
    pub vulkan_layout: vulkan::BufferLayout,
    /// Of every matrix in a byte-address buffer.
    pub vulkan_raw_order: MatrixOrder,
}

/// Gives `module` the interface that DXC gives it on the target, and reports what is wrong with that interface.
pub fn establish(module: &mut Module, settings: &Settings, names: &mut Interner, diagnostics: &mut Vec<Diagnostic>) {
    module.types.packing =
        Packing { default_order: settings.matrix_order, has_16_bit_types: settings.has_16_bit_types };
    portability::check(module, settings, names, diagnostics);
    conventions::apply(module, settings, names);
    validate::check(module, settings, names, diagnostics);
}
