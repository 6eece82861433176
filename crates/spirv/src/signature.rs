//! Where each input and output of the entry points goes.

use crate::Options;
use crate::inline::is_placed;
use cranelift_entity::SecondaryMap;
use hlslc_interface::vulkan::{Direction, Location, assign_locations, built_in};
use hlslc_ir::{GlobalId, Module};
use hlslc_source::{Code, Diagnostic, Interner};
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
    pub fn new(module: &Module, options: &Options, names: &Interner) -> Result<Self, Vec<Diagnostic>> {
        let mut signatures = Self::default();
        let mut errors = Vec::new();
        for entry in &module.entry_points {
            for (direction, globals) in [(Direction::Input, &entry.inputs), (Direction::Output, &entry.outputs)] {
                let mut located = Vec::new();
                for &global in globals {
                    let variable = module.stage_variable(global);
                    match built_in(variable, entry.stage, direction, names) {
                        Ok(Some(built_in)) => signatures.placements[global] = Some(Placement::BuiltIn(built_in)),
                        Ok(None) if is_placed(&variable.decorations) => {
                            signatures.placements[global] = Some(Placement::Inline)
                        }
                        Ok(None) => located.push(global),
                        Err(message) => errors.push(Diagnostic::error(variable.vulkan_builtin_span, message)),
                    }
                }
                match assign_locations(module, &located, entry.stage, direction, options.locations, names) {
                    Ok(locations) => {
                        for (global, location) in locations {
                            signatures.placements[global] = Some(Placement::Location(location));
                        }
                    }
                    Err(error) => errors.push(error),
                }
            }
        }
        if errors.is_empty() {
            Ok(signatures)
        } else {
            Err(errors.into_iter().map(|error| error.with_code(Code::Semantic)).collect())
        }
    }

    pub fn built_in(&self, global: GlobalId) -> Option<BuiltIn> {
        match self.placements[global]? {
            Placement::BuiltIn(built_in) => Some(built_in),
            Placement::Location(_) | Placement::Inline => None,
        }
    }
}
