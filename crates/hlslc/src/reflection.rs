//! Puts a back end's assignments, and the layouts that it used, into the reflection format.

mod declarations;
mod types;

use hlslc_interface::assignments::{AssignedResource, Assignments};
use hlslc_interface::layout::{Form, Rules};
use hlslc_interface::vulkan::BufferLayout;
use hlslc_ir::{self as ir, Access, GlobalId, Module, RegisterClass, Shape, Storage, Target, TypeId};
use hlslc_reflect::{
    Binding, BindingKind, Contents, EntryPoint, PixelOutput, PushConstants, Reflection, SpecializationConstant, Stage,
    VertexInput,
};
use hlslc_source::Interner;

use crate::Options;
pub(crate) use declarations::Declarations;
use types::{Types, stored};

pub(crate) fn describe(
    module: &Module,
    assignments: &Assignments,
    declarations: &Declarations,
    options: &Options,
    names: &Interner,
) -> Reflection {
    let mut describer = Describer { module, names, types: Types::new(module, declarations, options, names) };
    let renamed = options.spirv.entry_point_name.as_deref().filter(|_| options.profile.stage.is_some());
    let mut reflection = Reflection {
        entry_points: module.entry_points.iter().map(|it| describer.entry_point(it, renamed, assignments)).collect(),
        bindings: assignments.resources.iter().map(|resource| describer.binding(resource)).collect(),
        push_constants: (assignments.push_constants.iter())
            .filter_map(|&(global, rules)| describer.push_constants(global, rules))
            .collect(),
        specialization_constants: (assignments.specialization_constants.iter())
            .filter_map(|&global| describer.specialization_constant(global))
            .collect(),
        features: assignments.features.iter().map(|&name| name.to_owned()).collect(),
        extensions: assignments.extensions.clone(),
        ..Reflection::new(match options.target {
            Target::Spirv => hlslc_reflect::Target::Spirv,
            Target::Dxil => hlslc_reflect::Target::Dxil,
        })
    };
    describer.types.add_untyped();
    reflection.structs = describer.types.structs;
    reflection.enums = describer.types.enums;
    reflection.untyped_contents = describer.types.untyped;
    if options.target == Target::Spirv {
        reflection.features.extend(implied_features(&reflection, options).map(str::to_owned));
    }
    for names in [&mut reflection.features, &mut reflection.extensions] {
        names.sort();
        names.dedup();
    }
    reflection
}

/// The features of Vulkan that a module needs and declares no capability for.
fn implied_features(reflection: &Reflection, options: &Options) -> impl Iterator<Item = &'static str> + use<> {
    let writes = reflection.bindings.iter().any(|binding| binding.writable);
    let of_stage = |entry: &EntryPoint| match entry.stage {
        Stage::Pixel if writes => Some("fragmentStoresAndAtomics"),
        Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry if writes => {
            Some("vertexPipelineStoresAndAtomics")
        }
        Stage::Amplification => Some("taskShader"),
        _ => None,
    };
    let mut features: Vec<_> = reflection.entry_points.iter().filter_map(of_stage).collect();
    if matches!(options.spirv.layout, BufferLayout::Direct3d | BufferLayout::Scalar) && !reflection.structs.is_empty() {
        features.push("scalarBlockLayout");
    }
    if reflection.entry_points.iter().flat_map(|entry| &entry.pixel_outputs).any(|output| output.blend_index > 0) {
        features.push("dualSrcBlend");
    }
    features.into_iter()
}

struct Describer<'a> {
    module: &'a Module,
    names: &'a Interner,
    types: Types<'a>,
}

impl Describer<'_> {
    fn entry_point(&self, entry: &ir::EntryPoint, renamed: Option<&str>, assignments: &Assignments) -> EntryPoint {
        let inputs = assignments.vertex_inputs.iter().filter(|input| entry.inputs.contains(&input.global));
        let inputs = inputs.filter_map(|input| {
            let Storage::Input(variable) = &self.module.globals[input.global].storage else { return None };
            Some(VertexInput {
                semantic: self.names.name(variable.semantic).into(),
                semantic_index: variable.semantic_index,
                location: input.location,
                scalar: stored(input.scalar),
                components: input.components,
                rows: input.rows,
            })
        });
        let mut pixel_outputs = Vec::new();
        for output in assignments.pixel_outputs.iter().filter(|output| entry.outputs.contains(&output.global)) {
            let Storage::Output(variable) = &self.module.globals[output.global].storage else { continue };
            pixel_outputs.extend((0..output.rows).map(|row| PixelOutput {
                location: output.location + row,
                blend_index: variable.blend_index.filter(|_| self.types.is_vulkan()).unwrap_or(0),
                scalar: stored(output.scalar),
                components: output.components,
            }));
        }
        EntryPoint {
            pixel_outputs,
            name: renamed.unwrap_or(self.names.name(entry.name)).into(),
            stage: Stage::from_name(entry.stage.name()).expect("the format has every stage"),
            thread_group_size: entry.modes.thread_group_size(),
            vertex_inputs: inputs.collect(),
        }
    }

    fn binding(&mut self, assigned: &AssignedResource) -> Binding {
        let ir::Resource { kind, element, order, .. } = assigned.resource;
        let writable = kind.access() != Access::Read;
        let rules = assigned.rules;
        let form = Form::in_buffer(&self.module.types, element, assigned.resource, rules);
        let contents = match kind.shape() {
            _ if assigned.is_counter => self.types.contents(Form { ty: TypeId::I32, ..form }, rules),
            Shape::ConstantBuffer | Shape::TextureBuffer => self.types.contents(form, rules),
            Shape::StructuredBuffer => self.types.contents(form, rules).map(|contents| Contents {
                size: self.types.layouts.array_stride(&self.module.types, element, rules, order),
                ..contents
            }),
            _ => None,
        };
        Binding {
            name: assigned.name.clone(),
            kind: match kind.shape() {
                _ if assigned.is_combined_sampler => BindingKind::CombinedImageSampler,
                Shape::Sampler => BindingKind::Sampler,
                Shape::Texture(_) | Shape::FeedbackTexture(_) if writable => BindingKind::StorageImage,
                Shape::Texture(_) => BindingKind::SampledImage,
                Shape::SubpassInput(_) => BindingKind::InputAttachment,
                Shape::TypedBuffer if writable => BindingKind::StorageTexelBuffer,
                Shape::TypedBuffer => BindingKind::UniformTexelBuffer,
                Shape::ConstantBuffer => BindingKind::UniformBuffer,
                Shape::AccelerationStructure => BindingKind::AccelerationStructure,
                _ => BindingKind::StorageBuffer,
            },
            hlsl_type: kind.name().into(),
            set: assigned.slot.map(|slot| slot.0),
            binding: assigned.slot.map(|slot| slot.1),
            register: assigned.class.map(RegisterClass::letter),
            count: assigned.count,
            writable,
            contents,
            image_format: assigned.image_format.map(str::to_owned),
        }
    }

    fn push_constants(&mut self, global: GlobalId, rules: Rules) -> Option<PushConstants> {
        let global = &self.module.globals[global];
        let offset =
            self.types.layouts.offsets(&self.module.types, global.ty, rules).iter().copied().min().unwrap_or(0);
        let contents = self.types.contents(Form::stored(global.ty, rules, global.order), rules)?;
        Some(PushConstants { name: self.names.name(global.name).into(), offset, contents })
    }

    fn specialization_constant(&self, global: GlobalId) -> Option<SpecializationConstant> {
        let global = &self.module.globals[global];
        let Storage::SpecializationConstant { id, default } = global.storage else { return None };
        Some(SpecializationConstant {
            name: self.names.name(global.name).into(),
            id,
            scalar: stored(self.module.types.scalar_of(global.ty)?),
            default_bits: self.module.constants.bits(default).unwrap_or(0),
        })
    }
}
