//! Tells reflection where the resources and the vertex inputs are.

use hlslc_interface::assignments::{AssignedInput, AssignedResource, Assignments};
use hlslc_interface::direct3d::Binding;
use hlslc_interface::layout::Rules;
use hlslc_ir::{Stage, SystemValue};

use crate::container::{feature_bits, feature_names};
use crate::shader::{BoundResource, ResourceShape, Shader};

pub fn of(shader: &Shader) -> Assignments {
    let elements = shader.entries.iter().filter(|it| it.stage == Stage::Vertex).flat_map(|it| &it.inputs.elements);
    let inputs = elements.filter(|element| element.system_value.is_none()).filter_map(|element| {
        let global = element.global;
        let scalar = element.scalar;
        let components = element.columns;
        let rows = element.rows;
        Some(AssignedInput { global, location: element.location?.row, scalar, components, rows })
    });
    let resources = shader.resources.iter().map(resource).collect();
    let elements = shader.entries.iter().filter(|it| it.stage == Stage::Pixel).flat_map(|it| &it.outputs.elements);
    let outputs =
        elements.filter(|element| element.system_value == Some(SystemValue::Target)).map(|element| AssignedInput {
            global: element.global,
            location: element.semantic_index,
            scalar: element.scalar,
            components: element.columns,
            rows: element.rows,
        });
    Assignments {
        resources,
        vertex_inputs: inputs.collect(),
        pixel_outputs: outputs.collect(),
        features: feature_names(feature_bits(shader.flags.bits())).collect(),
        ..Assignments::default()
    }
}

fn resource(BoundResource { binding, name, properties, .. }: &BoundResource) -> AssignedResource {
    AssignedResource {
        name: name.clone(),
        resource: binding.resource,
        slot: (binding.first != Binding::OPEN).then_some((binding.space, binding.first)),
        class: Some(binding.class),
        count: (binding.count != Binding::OPEN).then_some(binding.count),
        rules: if properties.shape == ResourceShape::StructuredBuffer { Rules::Scalar } else { Rules::ConstantRows },
        is_counter: false,
        is_combined_sampler: false,
        image_format: None,
    }
}
