//! The order of a module's variables.
//!
//! Tools number resources in the order in which a module declares them: SPIRV-Cross hands out Metal's slots that way.
//! A variable is only declared when code first names it, so each that an application can see gets its id beforehand,
//! in the order of the source, and [`Binary::finish`] sorts variables by id.

use crate::binary::{Binary, Id};
use crate::form::resource_in;
use crate::writer::Writer;
use cranelift_entity::SecondaryMap;
use hlslc_ir::{GlobalId, ResourceKind, Storage, SystemValue};

/// The ids that have been set aside and not yet used, or 0.
#[derive(Default)]
pub struct ReservedIds {
    variables: SecondaryMap<GlobalId, Id>,
    counters: SecondaryMap<GlobalId, Id>,
}

impl ReservedIds {
    /// These must be the module's first ids.
    pub fn new(writer: &mut Writer) -> Self {
        use ResourceKind::{AppendStructuredBuffer, ConsumeStructuredBuffer, RWStructuredBuffer};
        let module = writer.module;
        let binary = &mut writer.binary;
        let mut ids = Self::default();
        for (id, global) in &module.globals {
            if !matches!(global.storage, Storage::Resource(_) | Storage::PushConstant | Storage::ShaderRecord) {
                continue;
            }
            let kind = resource_in(&module.types, global.ty).map(|resource| resource.kind);
            // A counter precedes its buffer.
            if matches!(kind, Some(AppendStructuredBuffer | ConsumeStructuredBuffer | RWStructuredBuffer)) {
                ids.counters[id] = binary.reserve_id();
            }
            ids.variables[id] = binary.reserve_id();
        }
        for entry in &module.entry_points {
            let variables = entry.inputs.iter().chain(&entry.outputs);
            let is_distance = |global: &&GlobalId| {
                matches!(
                    module.stage_variable(**global).system_value,
                    Some(SystemValue::ClipDistance | SystemValue::CullDistance)
                )
            };
            for &global in variables.clone().filter(is_distance).chain(variables.filter(|it| !is_distance(it))) {
                ids.variables[global] = binary.reserve_id();
            }
        }
        ids
    }

    pub fn take(&mut self, binary: &mut Binary, global: GlobalId) -> Id {
        take_or_make(&mut self.variables[global], binary)
    }

    pub fn take_counter(&mut self, binary: &mut Binary, buffer: GlobalId) -> Id {
        take_or_make(&mut self.counters[buffer], binary)
    }
}

fn take_or_make(reserved: &mut Id, binary: &mut Binary) -> Id {
    match std::mem::take(reserved) {
        0 => binary.id(),
        id => id,
    }
}
