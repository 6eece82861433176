//! Declares a global's variable when code first names it.

use crate::binary::Id;
use crate::form::Form;
use crate::image_type::ImageType;
use crate::names;
use crate::path::is_block;
use crate::signature::Signatures;
use crate::writer::{Writer, literal};
use hlslc_interface::vulkan::{Bindings, Slot, Usage};
use hlslc_ir::{
    Access, Global, GlobalId, Module, RayData, Resource, ResourceBinding, Scalar, Shape, Stage, Storage, Type, TypeId,
    Types,
};
use hlslc_source::{Code, Diagnostic, sym};
use order::ReservedIds;
use rustc_hash::FxHashMap;
use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

mod assignments;
mod descriptor;
mod heap;
mod node;
mod order;
mod stage;

pub use heap::{HeapView, untyped_pointer};
pub use node::node_name;

/// A variable, or one of several that share a global's descriptors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Global(GlobalId),
    Descriptor(GlobalId, View),
    /// One that an op reads, and no parameter declares.
    BuiltIn(BuiltIn, TypeId),
}

/// Which variable of a resource is meant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub aspect: Aspect,
    /// The element, where each has a variable of its own.
    pub element: Option<u32>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Aspect {
    Whole,
    Counter,
    /// A byte-address buffer as an array of something else than `U32`s.
    Elements(Scalar),
}

#[derive(Debug, Clone, Copy)]
pub struct Variable {
    pub id: Id,
    pub class: StorageClass,
    /// The type of one descriptor, or else of the whole variable.
    pub element: Id,
    pub image: Option<ImageType>,
    /// Whether its descriptors are images with samplers.
    pub is_combined: bool,
    /// Set if `id` is a descriptor heap, and `class` only that of a buffer's contents.
    pub heap: Option<HeapView>,
    /// The type of a built-in that another declaration, with another sign, has made.
    pub shared_type: Option<TypeId>,
    /// The number of the last entry point that used it.
    last_user: u32,
}

impl Variable {
    fn new(id: Id, class: StorageClass, element: Id) -> Self {
        Self { id, class, element, image: None, is_combined: false, heap: None, shared_type: None, last_user: 0 }
    }
}

pub struct Variables<'a> {
    bindings: &'a Bindings,
    pub signatures: &'a Signatures,
    usage: &'a Usage,
    ids: ReservedIds,
    declared: FxHashMap<Key, Variable>,
    /// The block types of buffers, by contents, storage class and whether they are uniform or read-only.
    blocks: FxHashMap<(Form, StorageClass, Shape, Access), Id>,
    heaps: heap::Heaps,
    pub ports: node::Ports,
    /// Counted from 1.
    entry_point: u32,
    stage: Stage,
    /// The variables that the current entry point lists, each after whether it is neither an input nor an output.
    interface: Vec<(bool, Id)>,
    /// The built-ins among them.
    built_ins: Vec<stage::DeclaredBuiltIn>,
}

impl<'a> Variables<'a> {
    pub fn new(writer: &mut Writer, bindings: &'a Bindings, signatures: &'a Signatures, usage: &'a Usage) -> Self {
        Self {
            bindings,
            signatures,
            usage,
            ids: ReservedIds::new(writer),
            declared: FxHashMap::default(),
            blocks: FxHashMap::default(),
            heaps: Default::default(),
            ports: Default::default(),
            entry_point: 0,
            stage: Stage::Compute,
            interface: Vec::new(),
            built_ins: Vec::new(),
        }
    }

    pub fn begin_entry_point(&mut self, stage: Stage) {
        self.entry_point += 1;
        self.stage = stage;
        self.interface.clear();
        // A built-in's decorations depend on the stage.
        for built_in in self.built_ins.drain(..) {
            self.declared.remove(&built_in.key);
        }
    }

    /// What the current entry point lists: its inputs and outputs first, and all in the order of their declarations.
    pub fn interface(&mut self) -> Vec<Id> {
        self.interface.sort_unstable();
        self.interface.dedup();
        self.interface.iter().map(|&(_, id)| id).collect()
    }

    pub fn is_declared(&self, key: Key) -> bool {
        self.declared.contains_key(&key)
    }

    /// The variable of a global, if the current entry point has used it.
    pub fn in_use(&self, global: GlobalId) -> Option<Variable> {
        let keys = [Key::Global(global), Key::Descriptor(global, View { aspect: Aspect::Whole, element: None })];
        keys.iter().find_map(|key| self.declared.get(key)).copied().filter(|it| it.last_user == self.entry_point)
    }

    /// The variable for `key`, which the current entry point now uses.
    pub fn get(&mut self, writer: &mut Writer, key: Key) -> Variable {
        let mut variable = match self.declared.get(&key) {
            Some(&variable) if variable.last_user == self.entry_point => return variable,
            Some(&variable) => variable,
            None => self.declare(writer, key),
        };
        if variable.class == StorageClass::Workgroup && !self.stage.has_group() {
            let message = format!("groupshared memory is not available in a {} shader", self.stage.name());
            let features = &mut writer.binary.features;
            features.errors.push(Diagnostic::error(features.span, message).with_code(Code::Stage));
        }
        match variable.class {
            StorageClass::Input | StorageClass::Output => self.interface.push((false, variable.id)),
            StorageClass::Generic => {}
            _ if writer.options.target_env.spirv_minor() >= 4 => self.interface.push((true, variable.id)),
            _ => {}
        }
        variable.last_user = self.entry_point;
        self.declared.insert(key, variable);
        variable
    }

    fn declare(&mut self, writer: &mut Writer, key: Key) -> Variable {
        let global = match key {
            Key::BuiltIn(built_in, ty) => return self.declare_built_in(writer, built_in, ty),
            Key::Global(global) | Key::Descriptor(global, _) => global,
        };
        let user = std::mem::replace(&mut writer.binary.features.span, writer.module.globals[global].span);
        let variable = match key {
            Key::Descriptor(_, view) => self.declare_descriptor(writer, global, view),
            _ => self.declare_global(writer, global),
        };
        writer.binary.features.span = user;
        variable
    }

    fn declare_global(&mut self, writer: &mut Writer, id: GlobalId) -> Variable {
        let global = &writer.module.globals[id];
        let class = match global.storage {
            Storage::Input(_) | Storage::Output(_) | Storage::PrimitiveIndices => {
                return self.declare_stage(writer, id);
            }
            Storage::SpecializationConstant { id: number, default } => {
                return specialization_constant(writer, id, number, writer.module.constants.bits(default).unwrap_or(0));
            }
            Storage::Private | Storage::Constant(_) => StorageClass::Private,
            // Only a resource whose type is spelled out in SPIR-V is reached by a plain pointer.
            Storage::Resource(_) => StorageClass::UniformConstant,
            Storage::Workgroup => StorageClass::Workgroup,
            Storage::PushConstant => StorageClass::PushConstant,
            Storage::ShaderRecord => StorageClass::ShaderRecordBufferKHR,
            Storage::MeshPayload if !writer.options.uses_nvidia_mesh() => StorageClass::TaskPayloadWorkgroupEXT,
            Storage::MeshPayload if self.stage == Stage::Mesh => StorageClass::Input,
            Storage::MeshPayload => StorageClass::Output,
            Storage::Ray(RayData::IncomingPayload) => StorageClass::IncomingRayPayloadKHR,
            Storage::Ray(RayData::IncomingCallable) => StorageClass::IncomingCallableDataKHR,
            Storage::Ray(RayData::OutgoingPayload) => StorageClass::RayPayloadKHR,
            Storage::Ray(RayData::OutgoingCallable) => StorageClass::CallableDataKHR,
            Storage::Ray(RayData::HitAttributes | RayData::ReportedAttributes) => StorageClass::HitAttributeKHR,
            Storage::Spirv { class, .. } => writer.inline_class(class),
        };
        let ty = if is_block(&global.storage, writer.options) {
            let form = Form::stored(global.ty, writer.options.layout.storage_buffers(), global.order);
            let (kind, narrow) = match class {
                StorageClass::PushConstant => ("PushConstant", Capability::StoragePushConstant16),
                StorageClass::ShaderRecordBufferKHR if writer.options.uses_nvidia_rays() => {
                    ("ShaderRecordBufferNV", Capability::StorageBuffer16BitAccess)
                }
                StorageClass::ShaderRecordBufferKHR => ("ShaderRecordBufferKHR", Capability::StorageBuffer16BitAccess),
                _ => ("Payload", Capability::StorageInputOutput16),
            };
            let block = block(writer, form, &format!("type.{kind}.{}", names::element(writer, global.ty)), false);
            writer.binary.decorate(block, Decoration::Block, &[]);
            require_if_narrow(writer, global.ty, narrow);
            block
        } else {
            writer.ty(global.ty)
        };
        let initializer = match global.storage {
            Storage::Private | Storage::Spirv { .. } => {
                let mut statics = writer.module.exports.iter().flat_map(|export| &export.statics);
                statics.find(|&&(global, _)| global == id).map(|&(_, first)| writer.known_id(first))
            }
            Storage::Constant(table) => table.as_constant().map(|table| writer.constant(table)),
            _ => None,
        };
        let variable = self.ids.take(&mut writer.binary, id);
        writer.binary.variable(variable, class, ty, initializer);
        if global.name != sym::EMPTY {
            writer.binary.name(variable, writer.names.name(global.name));
        }
        writer.relax(variable, global.ty);
        if let (Storage::Resource(binding), Some(slot)) = (&global.storage, self.bindings.resources[id]) {
            bind(writer, variable, slot);
            writer.decorate_all(variable, &binding.decorations);
        }
        writer.decorate_global(variable, id);
        if matches!(global.storage, Storage::Ray(RayData::OutgoingPayload | RayData::OutgoingCallable)) {
            writer.binary.decorate(variable, Decoration::Location, &[payload_location(writer.module, id)]);
        }
        if matches!((&global.storage, class), (Storage::MeshPayload, StorageClass::Input | StorageClass::Output)) {
            for member in 0..writer.module.types.element_count(global.ty).unwrap_or(1) {
                writer.binary.decorate_member(ty, member, Decoration::PerTaskNV, &[]);
            }
        }
        Variable::new(variable, class, ty)
    }
}

fn bind(writer: &mut Writer, variable: Id, slot: Slot) {
    writer.binary.decorate(variable, Decoration::DescriptorSet, &[slot.set]);
    writer.binary.decorate(variable, Decoration::Binding, &[slot.binding]);
}

/// The number by which `SPV_NV_ray_tracing` and GLSL name an outgoing payload.
pub fn payload_location(module: &Module, payload: GlobalId) -> u32 {
    let is_outgoing =
        |global: &&Global| matches!(global.storage, Storage::Ray(RayData::OutgoingPayload | RayData::OutgoingCallable));
    module.globals.values().take(payload.as_u32() as usize).filter(is_outgoing).count() as u32
}

/// Whether other groups must see a resource's writes.
pub fn is_coherent(resource: Resource, binding: &ResourceBinding) -> bool {
    binding.is_globally_coherent || resource.kind.access() == Access::RasterizerOrdered
}

/// The length of the one-dimensional array that an array of resources becomes.
pub fn descriptor_count(types: &Types, ty: TypeId) -> Option<Option<u32>> {
    let Type::Array(element, length) = types[ty] else { return None };
    let inner = descriptor_count(types, element).flatten().unwrap_or(1);
    Some(length.map(|length| length.saturating_mul(inner)))
}

/// A struct to be a block: that of `form`, or else one whose only member is `form` or an unbounded array of it.
pub fn block(writer: &mut Writer, form: Form, name: &str, is_array: bool) -> Id {
    let types = &writer.module.types;
    let rules = form.rules.expect("a block has a layout");
    writer.check_straddling(form);
    if let (Type::Struct(id), false) = (types[form.ty], is_array) {
        return writer.struct_type(id, form, name);
    }
    let mut member = writer.form(form);
    if is_array {
        let stride = writer.layouts.array_stride(types, form.ty, rules, form.order);
        member = writer.binary.array_type(member, None, Some(if stride == 0 { 4 } else { stride }));
    }
    let block = writer.binary.declare(Op::TypeStruct, None, &[member]);
    writer.binary.name(block, name);
    writer.lay_out_member(block, 0, 0, form, rules);
    block
}

fn specialization_constant(writer: &mut Writer, source: GlobalId, number: u32, bits: u64) -> Variable {
    let global = &writer.module.globals[source];
    let ty = writer.ty(global.ty);
    let id = match writer.module.types[global.ty] {
        Type::Scalar(Scalar::Bool) => {
            writer.binary.declare(if bits == 0 { Op::SpecConstantFalse } else { Op::SpecConstantTrue }, Some(ty), &[])
        }
        Type::Scalar(scalar) => writer.binary.declare(Op::SpecConstant, Some(ty), &literal(scalar, bits)),
        _ => writer.fail("a specialization constant must be a scalar"),
    };
    writer.binary.name(id, writer.names.name(global.name));
    writer.binary.decorate(id, Decoration::SpecId, &[number]);
    writer.decorate_global(id, source);
    // No variable has this class, so it keeps the constant out of the entry point's list.
    Variable::new(id, StorageClass::Generic, ty)
}

/// Memory that holds 16-bit values needs a capability for its class.
pub fn require_if_narrow(writer: &mut Writer, ty: TypeId, capability: Capability) {
    fn is_narrow(types: &Types, ty: TypeId) -> bool {
        match types[types.innermost(ty)] {
            Type::Struct(id) => types.structs[id].members.iter().any(|member| is_narrow(types, member.ty)),
            _ => types.scalar_of(types.innermost(ty)).is_some_and(|scalar| scalar.bits() == 16),
        }
    }
    let features = &writer.binary.features;
    // Declaring the type has asked for one of these, so most shaders skip the walk.
    if (features.has(Capability::Float16) || features.has(Capability::Int16)) && is_narrow(&writer.module.types, ty) {
        writer.require(capability);
    }
}
