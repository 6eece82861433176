//! Where each input and output of the entry points goes.

use crate::Options;
use crate::inline::is_placed;
use cranelift_entity::SecondaryMap;
use hlslc_interface::vulkan::{Direction, Location, assign_locations, built_in};
use hlslc_ir::{GlobalId, Module, Rate, StageVariable, Storage};
use hlslc_source::{Diagnostic, Interner};
use spirv::BuiltIn;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Placement {
    BuiltIn(BuiltIn),
    Location(Location),
    /// Wherever its own decorations say.
    Inline,
}

#[derive(Debug, Default)]
pub struct Signatures {
    pub placements: SecondaryMap<GlobalId, Option<Placement>>,
    /// The pixel inputs that are read at a triangle's vertices, and so are arrays of three in SPIR-V.
    pub read_per_vertex: Vec<GlobalId>,
}

impl Signatures {
    pub fn new(module: &Module, options: &Options, names: &Interner) -> Result<Self, Diagnostic> {
        let mut signatures = Self::default();
        for entry in &module.entry_points {
            for (direction, globals) in [(Direction::Input, &entry.inputs), (Direction::Output, &entry.outputs)] {
                let mut located = Vec::new();
                for &global in globals {
                    let blame = |message| Diagnostic::error(module.globals[global].span, message);
                    match built_in(stage_variable(module, global), entry.stage, direction, names).map_err(blame)? {
                        Some(built_in) => signatures.placements[global] = Some(Placement::BuiltIn(built_in)),
                        None if is_placed(&stage_variable(module, global).decorations) => { signatures.placements[global] = Some(Placement::Inline); }
None => located.push(global),
                    }
                }
                let locations = assign_locations(module, &located, entry.stage, direction, options.locations, names)?;
                for (global, location) in locations {
                    signatures.placements[global] = Some(Placement::Location(location));
                }
            }
        }
        Ok(signatures)
    }

    pub fn built_in(&self, global: GlobalId) -> Option<BuiltIn> {
        match self.placements[global]? {
            Placement::BuiltIn(built_in) => Some(built_in),
            Placement::Location(_) | Placement::Inline => None,
        }
    }
}

pub fn stage_variable(module: &Module, global: GlobalId) -> &StageVariable {
    match &module.globals[global].storage {
        Storage::Input(variable) | Storage::Output(variable) => variable,
        other => unreachable!("{other:?} is not a stage variable"),
    }
}

/// Whether the variable's type is an array over vertices or primitives.
pub fn is_arrayed(variable: &StageVariable) -> bool {
    matches!(variable.rate, Rate::PerVertex | Rate::PerPrimitive)
}
