//! The pass that gives a module DXC's conventions for its target.
//!
//! Lowering translates what the source says, in one way for every target. DXC's two back ends each depart from that
//! where an application can see it, and applications were written against those departures. All rewrites that exist
//! only for their sake are here.

mod matrix_order;
mod resource_parts;
mod stages;

use crate::Settings;
use hlslc_ir::{Module, Target};
use hlslc_source::Interner;

pub fn apply(module: &mut Module, settings: &Settings, names: &mut Interner) {
    match settings.target {
        Target::Spirv => {
            resource_parts::share_registers(module);
            stages::count_semantics_by_variable(module);
            stages::join_hull_phases(module);
        }
        Target::Dxil => {
            resource_parts::split_arrays(module, names);
            matrix_order::override_bare_matrices(module, settings.matrix_order);
        }
    }
}
