//! Tells reflection which variables the module declares, and where they are.

use super::{Aspect, Key, Variable, Variables, View, descriptor_count};
use crate::form::resource_in;
use crate::signature::Placement;
use crate::writer::Writer;
use hlslc_interface::assignments::{AssignedInput, AssignedResource, Assignments};
use hlslc_ir::{GlobalId, Module, Shape, Stage, Storage, Type};

impl Variables<'_> {
    pub fn assignments(&self, writer: &Writer) -> Assignments {
        let module = writer.module;
        let declared = module.globals.iter().filter(|&(id, _)| self.declared.contains_key(&Key::Global(id)));
        let mut assignments = Assignments::default();
        for (id, global) in declared {
            match global.storage {
                Storage::PushConstant => assignments.push_constants.push((id, writer.options.layout.storage_buffers())),
                Storage::SpecializationConstant { .. } => assignments.specialization_constants.push(id),
                _ => {}
            }
        }
        let inputs = module.entry_points.iter().filter(|it| it.stage == Stage::Vertex).flat_map(|it| &it.inputs);
        assignments.vertex_inputs = inputs.filter_map(|&global| self.assigned_input(module, global)).collect();
        let outputs = module.entry_points.iter().filter(|it| it.stage == Stage::Pixel).flat_map(|it| &it.outputs);
        assignments.pixel_outputs = outputs.filter_map(|&global| self.assigned_input(module, global)).collect();
        (assignments.features, assignments.extensions) = writer.binary.features.of_device();

        let mut descriptors: Vec<_> = (self.declared.iter())
            .filter_map(|(&key, variable)| match key {
                Key::Descriptor(global, view) => {
                    Some((global, self.assigned_resource(writer, global, view, variable)?))
                }
                Key::Global(_) | Key::BuiltIn(..) => None,
            })
            .collect();
        descriptors.sort_by_key(|(global, it)| (it.slot, *global, it.is_counter));
        assignments.resources = descriptors.into_iter().map(|(_, resource)| resource).collect();
        assignments
    }

    fn assigned_input(&self, module: &Module, global: GlobalId) -> Option<AssignedInput> {
        self.declared.get(&Key::Global(global))?;
        let Placement::Location(location) = self.signatures.placements[global]? else { return None };
        let types = &module.types;
        let mut ty = module.globals[global].ty;
        let mut rows = 1u32;
        while let Type::Array(..) | Type::Matrix { columns: 2.., .. } = types[ty] {
            (rows, ty) = (rows.saturating_mul(types.element_count(ty)?), types.element(ty, 0));
        }
        let scalar = types.scalar_of(ty)?;
        let components = types.element_count(ty).unwrap_or(1);
        Some(AssignedInput { global, location: location.number, scalar, components, rows })
    }

    /// `None` for a further view of a descriptor that is listed anyway.
    fn assigned_resource(
        &self,
        writer: &Writer,
        id: GlobalId,
        view: View,
        variable: &Variable,
    ) -> Option<AssignedResource> {
        let types = &writer.module.types;
        let global = &writer.module.globals[id];
        let resource = resource_in(types, global.ty)?;
        let is_half = matches!(&global.storage, Storage::Resource(binding) if binding.is_combined_sampler);
        if matches!(view.aspect, Aspect::Elements(_)) || is_half && resource.kind.shape() == Shape::Sampler {
            return None;
        }
        let is_counter = view.aspect == Aspect::Counter;
        let slot = if is_counter { self.bindings.counters[id] } else { self.bindings.resources[id] }?;
        Some(AssignedResource {
            name: self.descriptor_name(writer, id, resource, view).into_owned(),
            resource,
            slot: Some((slot.set, slot.binding.wrapping_add(view.element.unwrap_or(0)))),
            class: None,
            count: descriptor_count(types, global.ty).filter(|_| view.element.is_none()).unwrap_or(Some(1)),
            rules: writer.options.layout.rules_of(resource),
            is_counter,
            is_combined_sampler: variable.is_combined,
            image_format: variable.image.and_then(|image| image.format_name()),
        })
    }
}
