//! Puts a back end's assignments, and the layouts that it used, into the reflection format.

use hlslc_interface::assignments::{AssignedResource, Assignments};
use hlslc_interface::layout::{Form, Layouts, Rules};
use hlslc_ir::{self as ir, Access, GlobalId, MatrixOrder, Module, RegisterClass, Shape, Storage, Target, TypeId};
use hlslc_reflect::{
    Binding, BindingKind, Contents, EntryPoint, Member, PushConstants, Reflection, Scalar, SpecializationConstant,
    Stage, Struct, Type, VertexInput,
};
use hlslc_source::Interner;
use rustc_hash::FxHashMap;

use crate::Options;

pub(crate) fn describe(module: &Module, assignments: &Assignments, options: &Options, names: &Interner) -> Reflection {
    let layouts = Layouts::new(options.target);
    let mut describer = Describer {
        module,
        names,
        target: options.target,
        layouts,
        structs: Vec::new(),
        indices: FxHashMap::default(),
    };
    let renamed = options.spirv.entry_point_name.as_deref().filter(|_| options.profile.stage.is_some());
    Reflection {
        version: hlslc_reflect::VERSION,
        target: match options.target {
            Target::Spirv => hlslc_reflect::Target::Spirv,
            Target::Dxil => hlslc_reflect::Target::Dxil,
        },
        entry_points: module.entry_points.iter().map(|it| describer.entry_point(it, renamed, assignments)).collect(),
        bindings: assignments.resources.iter().map(|resource| describer.binding(resource)).collect(),
        push_constants: (assignments.push_constants.iter())
            .filter_map(|&(global, rules)| describer.push_constants(global, rules))
            .collect(),
        specialization_constants: (assignments.specialization_constants.iter())
            .filter_map(|&global| describer.specialization_constant(global))
            .collect(),
        structs: describer.structs,
    }
}

struct Describer<'a> {
    module: &'a Module,
    names: &'a Interner,
    target: Target,
    layouts: Layouts,
    structs: Vec<Struct>,
    indices: FxHashMap<Form, usize>,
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
        EntryPoint {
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
            _ if assigned.is_counter => self.contents(Form { ty: TypeId::I32, ..form }, rules),
            Shape::ConstantBuffer | Shape::TextureBuffer => self.contents(form, rules),
            Shape::StructuredBuffer => self.contents(form, rules).map(|contents| Contents {
                size: self.layouts.array_stride(&self.module.types, element, rules, order),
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
        }
    }

    fn push_constants(&mut self, global: GlobalId, rules: Rules) -> Option<PushConstants> {
        let global = &self.module.globals[global];
        let offset = self.layouts.offsets(&self.module.types, global.ty, rules).iter().copied().min().unwrap_or(0);
        let contents = self.contents(Form::stored(global.ty, rules, global.order), rules)?;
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

    fn contents(&mut self, form: Form, rules: Rules) -> Option<Contents> {
        let size = self.layouts.of(&self.module.types, form.ty, rules, form.order).size;
        Some(Contents { ty: self.ty(form, rules)?, size })
    }

    /// `None` for a resource, which takes no room in a buffer.
    fn ty(&mut self, form: Form, rules: Rules) -> Option<Type> {
        let types = &self.module.types;
        let stride = self.layouts.of(types, form.ty, rules, form.order).stride;
        Some(match types[form.ty] {
            ir::Type::Scalar(scalar) => Type::Scalar { scalar: stored(scalar) },
            ir::Type::Vector(scalar, length) => Type::Vector { scalar: stored(scalar), length: length.into() },
            ir::Type::Matrix { scalar, rows, columns } => {
                let row_major =
                    form.order == MatrixOrder::RowMajor || self.target == Target::Spirv && form.ignores_order(types);
                Type::Matrix { scalar: stored(scalar), rows: rows.into(), columns: columns.into(), row_major, stride }
            }
            ir::Type::Array(_, length) => Type::Array {
                element: Box::new(self.ty(form.part(types, 0), rules)?),
                length: length.unwrap_or(0),
                stride,
            },
            ir::Type::Struct(_) if types.address_target(form.ty).is_some() => {
                Type::Scalar { scalar: stored(ir::Scalar::U64) }
            }
            ir::Type::Struct(id) => Type::Struct { index: self.structure(form, &types.structs[id], rules) },
            ir::Type::Void | ir::Type::Pointer(_) | ir::Type::Resource(_) => return None,
        })
    }

    fn structure(&mut self, form: Form, source: &ir::Struct, rules: Rules) -> usize {
        if let Some(&index) = self.indices.get(&form) {
            return index;
        }
        let offsets = self.layouts.offsets(&self.module.types, form.ty, rules).to_vec();
        let members = (0..).zip(&source.members).zip(offsets).filter_map(|((index, member), offset)| {
            let name = if member.is_base { "base" } else { self.names.name(member.name) }.into();
            Some(Member { name, offset, ty: self.ty(form.part(&self.module.types, index), rules)? })
        });
        let members = members.collect();
        let size = self.layouts.of(&self.module.types, form.ty, rules, MatrixOrder::default()).size;
        let structure = Struct { name: self.names.name(source.name).into(), size, members };
        let index = self.structs.iter().position(|known| *known == structure).unwrap_or_else(|| {
            self.structs.push(structure);
            self.structs.len() - 1
        });
        self.indices.insert(form, index);
        index
    }
}

fn stored(scalar: ir::Scalar) -> Scalar {
    match scalar {
        ir::Scalar::Bool => Scalar::Bool,
        ir::Scalar::I16 => Scalar::I16,
        ir::Scalar::U16 => Scalar::U16,
        ir::Scalar::F16 => Scalar::F16,
        ir::Scalar::I32 | ir::Scalar::MinI16 => Scalar::I32,
        ir::Scalar::U32 | ir::Scalar::MinU16 => Scalar::U32,
        ir::Scalar::F32 | ir::Scalar::MinF16 => Scalar::F32,
        ir::Scalar::I64 => Scalar::I64,
        ir::Scalar::U64 => Scalar::U64,
        ir::Scalar::F64 => Scalar::F64,
    }
}
