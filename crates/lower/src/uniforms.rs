//! Declares what the application supplies: resources, constant buffers, push and specialisation constants.
//!
//! All of them are declared, in order, since unused ones take up bindings too.

use crate::body::constant_value;
use crate::context::{Context, Home};
use crate::error::Error;
use crate::inline_spirv;
use crate::mangle::resource_link_name;
use crate::spelling;
use crate::types::{has_resources, member};
use crate::value::{Scatter, Step};
use hlslc_ir::{
    Global, GlobalId, MatrixOrder, Member, Module, Register, Resource, ResourceBinding, ResourceKind, ResourceOrigin,
    Shape, Storage, Struct, Type, TypeId,
};
use hlslc_sema::{self as sema, Annotations, AttributeKind, Block, Qualifiers, ScalarKind, Variable, VariableId};
use hlslc_source::{Span, Symbol};
use smallvec::SmallVec;
use std::rc::Rc;

/// The most globals that a struct with resources, or an array of such structs, is split into.
const MAX_PARTS: u32 = 1 << 16;

pub fn declare(context: &mut Context, module: &mut Module) {
    let program = context.program;
    let mut uniforms = Uniforms { context, module, loose: None };
    for &id in &program.globals {
        match program.variables[id].storage {
            sema::Storage::Uniform(None) => uniforms.context.homes[id] = uniforms.variable(id, None),
            sema::Storage::Uniform(Some(block)) if first_uniform(program, &program.blocks[block]) == Some(id) => {
                uniforms.block(&program.blocks[block]);
            }
            _ => {}
        }
    }
    if let Some(buffer) = uniforms.loose {
        buffer.close(module);
    }
}

fn first_uniform(program: &sema::Program, block: &Block) -> Option<VariableId> {
    block.members.iter().copied().find(|&id| program.variables[id].storage != sema::Storage::GroupShared)
}

/// A constant buffer whose members are being gathered.
struct Buffer {
    global: GlobalId,
    kind: ResourceKind,
    members: Vec<Member>,
}

impl Buffer {
    fn close(self, module: &mut Module) {
        let global = &mut module.globals[self.global];
        global.ty = module.types.add_struct(Struct { name: global.name, members: self.members });
        if let Storage::Resource(binding) = &global.storage {
            module.types.blocks.insert(global.ty, binding.origin);
            let order = MatrixOrder::default();
            let resource = Resource { kind: self.kind, element: global.ty, order, normalization: None, parameter: 0 };
            global.ty = module.types.intern(Type::Resource(resource));
        }
    }
}

struct Uniforms<'a, 'c> {
    context: &'a mut Context<'c>,
    module: &'a mut Module,
    /// `$Globals`.
    loose: Option<Buffer>,
}

/// How far the splitting of a struct with resources has got.
#[derive(Clone)]
struct Path<'a> {
    variable: &'a Variable,
    name: String,
    /// The lengths of the enclosing arrays whose index is passed down, outermost first.
    lengths: SmallVec<[Option<u32>; 2]>,
    /// The way to the struct's data, if it has any.
    data: Option<(GlobalId, SmallVec<[Step; 4]>)>,
    first: GlobalId,
    has_only_images: bool,
}

impl Path<'_> {
    fn then(&self, suffix: &str, step: Option<Step>) -> Self {
        let mut path = self.clone();
        path.name.push_str(suffix);
        if let Some((_, steps)) = &mut path.data {
            steps.extend(step);
        }
        path
    }
}

impl Uniforms<'_, '_> {
    fn add(&mut self, name: Symbol, span: Span, ty: TypeId, storage: Storage) -> GlobalId {
        self.module.globals.push(Global { name, span, ty, order: MatrixOrder::default(), storage })
    }

    fn add_decorated(&mut self, variable: &Variable, ty: TypeId, storage: Storage) -> Home {
        let global = self.add(variable.name, variable.span, ty, storage);
        inline_spirv::decorate(self.context, self.module, global, &variable.annotations.attributes);
        Home::Global(global)
    }

    /// The storage that a Vulkan attribute gives to a struct.
    fn vulkan_storage(&self, annotations: &Annotations) -> Option<Storage> {
        let storage = |attribute: &sema::Attribute| match attribute.kind {
            AttributeKind::PushConstant => Some(Storage::PushConstant),
            AttributeKind::ShaderRecordNv | AttributeKind::ShaderRecordExt => Some(Storage::ShaderRecord),
            _ => None,
        };
        annotations.attributes.0.iter().find_map(storage)
    }

    /// A block's resources take their bindings before it does, and without data it takes none.
    fn block(&mut self, block: &Block) {
        let program = self.context.program;
        let is_resource = |id: VariableId| {
            matches!(program.types[program.types.innermost(program.variables[id].ty)], sema::Type::Object(_))
        };
        for &id in block.members.iter().filter(|&&id| is_resource(id)) {
            self.context.homes[id] = self.variable(id, None);
        }
        let mut data = block.members.iter().filter(|&&id| !is_resource(id)).peekable();
        if data.peek().is_some() {
            let mut buffer = self.open_block(block);
            for &id in data {
                let home = self.variable(id, Some(&mut buffer));
                if program.variables[id].storage != sema::Storage::GroupShared {
                    self.context.homes[id] = home;
                }
            }
            buffer.close(self.module);
        }
    }

    fn open_block(&mut self, block: &Block) -> Buffer {
        let kind = if block.is_texture_buffer { ResourceKind::TextureBuffer } else { ResourceKind::ConstantBuffer };
        let storage =
            self.vulkan_storage(&block.annotations).filter(|storage| matches!(storage, Storage::ShaderRecord));
        let binding = || ResourceBinding { origin: ResourceOrigin::Block, ..binding(&block.annotations, kind) };
        let global = self.add(
            block.name,
            block.span,
            TypeId::VOID,
            storage.unwrap_or_else(|| Storage::Resource(binding().into())),
        );
        inline_spirv::decorate(self.context, self.module, global, &block.annotations.attributes);
        Buffer { global, kind, members: Vec::with_capacity(block.members.len()) }
    }

    fn variable(&mut self, id: VariableId, block: Option<&mut Buffer>) -> Option<Home> {
        let variable = &self.context.program.variables[id];
        let Variable { name, span, ref annotations, .. } = *variable;
        let ty = self.context.types.lower(&mut self.module.types, variable.ty);
        if let Some(storage) = self.vulkan_storage(annotations) {
            let ty = if let Type::Resource(buffer) = self.module.types[ty] { buffer.element } else { ty };
            return Some(self.add_decorated(variable, ty, storage));
        } else if let Some(attribute) = annotations.attributes.get(AttributeKind::ConstantId) {
            let Some(default) = variable.initializer.and_then(|value| constant_value(self.context, self.module, value))
            else {
                self.context.fail(span, Error::NotConstant("a specialisation constant's default"));
                return None;
            };
            let storage = Storage::SpecializationConstant { id: attribute.integer(0)?, default };
            return Some(self.add_decorated(variable, ty, storage));
        } else if self.is_descriptor(self.module.types.innermost(ty))
            || annotations.attributes.has(AttributeKind::SpirvStorageClass)
        {
            let is_in_block = variable.storage != sema::Storage::Uniform(None);
            let link_name = resource_link_name(self.context, id);
            let binding = ResourceBinding { is_in_block, link_name, ..self.resource_binding(annotations, variable.ty) };
            let storage = Storage::Resource(binding.into());
            let Some(global) = inline_spirv::declare_variable(self.context, self.module, variable, ty) else {
                return Some(self.add_decorated(variable, ty, storage));
            };
            // As in DXC, it takes up a binding although its storage class has none.
            self.add(name, span, ty, storage);
            return Some(Home::Global(global));
        }
        let data_type =
            if self.context.program.types.is_data(variable.ty) { Some(ty) } else { self.without_resources(ty) };
        let mut declared = self.context.types.declared(variable.ty);
        if let Some(owners) = self.context.program.uniform_owners.get(&id) {
            let qualified = spelling::qualified(self.context.names, owners, name);
            declared.qualified_name = Some(self.context.names.intern(&qualified));
        }
        let data =
            data_type.map(|ty| self.add_member(Member { declared, ..member(name, span, ty, annotations) }, block));
        if data_type == Some(ty) {
            return data.map(|(buffer, index)| Home::Member(buffer, index));
        }
        if self.part_count(ty) > MAX_PARTS {
            self.context.fail(span, Error::TooMany("resources in one variable", MAX_PARTS));
            return None;
        }
        let data = data.map(|(buffer, index)| (buffer, [Step::Contents, Step::Member(index)].into_iter().collect()));
        let name = self.context.name(name);
        let first = self.module.globals.next_key();
        let types = &self.context.program.types;
        let is_image = |leaf| match types[leaf] {
            sema::Type::Object(object) => matches!(object.kind.shape(), Shape::Texture(_) | Shape::Sampler),
            _ => false,
        };
        let has_only_images = types.leaves(variable.ty).all(is_image);
        let path = Path { variable, name, lengths: SmallVec::new(), data, first, has_only_images };
        (ty != TypeId::VOID).then(|| Home::Scattered(self.split(variable.ty, annotations, &path)))
    }

    fn is_descriptor(&self, ty: TypeId) -> bool {
        let types = &self.module.types;
        matches!(types[ty], Type::Resource(_)) || types.spirv(ty).is_some_and(|spirv| spirv.layout.is_none())
    }

    fn add_member(&mut self, member: Member, block: Option<&mut Buffer>) -> (GlobalId, u32) {
        if block.is_none() && self.loose.is_none() {
            let binding = ResourceBinding { origin: ResourceOrigin::LooseUniforms, ..ResourceBinding::default() };
            let name = self.context.names.intern("$Globals");
            let global = self.add(name, member.span, TypeId::VOID, Storage::Resource(binding.into()));
            self.loose = Some(Buffer { global, kind: ResourceKind::ConstantBuffer, members: Vec::new() });
        }
        let buffer = match block {
            Some(block) => block,
            None => self.loose.as_mut().expect("`$Globals` was just opened"),
        };
        buffer.members.push(member);
        (buffer.global, buffer.members.len() as u32 - 1)
    }

    /// How many resources and runs of data there are in `ty`.
    fn part_count(&self, ty: TypeId) -> u32 {
        let types = &self.module.types;
        match types[ty] {
            _ if !has_resources(types, ty) => 1,
            Type::Array(element, length) => self.part_count(element).saturating_mul(length.unwrap_or(1)),
            Type::Struct(id) => {
                types.structs[id].members.iter().fold(0, |sum, it| self.part_count(it.ty).saturating_add(sum))
            }
            _ => 1,
        }
    }

    /// What is left of a type in a constant buffer.
    fn without_resources(&mut self, ty: TypeId) -> Option<TypeId> {
        match self.module.types[ty] {
            _ if !has_resources(&self.module.types, ty) => Some(ty),
            Type::Array(element, length) => {
                let element = self.without_resources(element)?;
                Some(self.module.types.intern(Type::Array(element, length)))
            }
            Type::Struct(_) if let Some(&data) = self.context.types.data_parts.get(&ty) => Some(data),
            Type::Struct(id) => {
                let Struct { name, members } = self.module.types.structs[id].clone();
                let data = |member: Member| Some(Member { ty: self.without_resources(member.ty)?, ..member });
                let members: Vec<_> = members.into_iter().filter_map(data).collect();
                if members.is_empty() {
                    return None;
                }
                let data = self.module.types.add_struct(Struct { name, members });
                self.context.types.data_parts.insert(ty, data);
                Some(data)
            }
            _ => None,
        }
    }

    fn split(&mut self, source: sema::TypeId, annotations: &Annotations, path: &Path) -> Rc<Scatter> {
        let program = self.context.program;
        let ty = self.context.types.lower(&mut self.module.types, source);
        let is_resource = !matches!(program.types[program.types.innermost(source)], sema::Type::Struct(_));
        Rc::new(match program.types[source] {
            _ if !has_resources(&self.module.types, ty) => {
                let (buffer, steps) = path.data.clone().expect("data is in a buffer");
                Scatter::Leaf(buffer, steps)
            }
            // Bindings and registers go element by element.
            sema::Type::Array(element, Some(length)) if !is_resource => {
                let part =
                    |at| self.split(element, annotations, &path.then(&format!("[{at}]"), Some(Step::Member(at))));
                Scatter::Parts(ty, (0..length).map(part).collect())
            }
            sema::Type::Array(element, length) if !is_resource => {
                let mut inner = path.then("", Some(Step::Index(path.lengths.len())));
                inner.lengths.push(length);
                Scatter::Array(ty, self.split(element, annotations, &inner))
            }
            sema::Type::Struct(id) => Scatter::Parts(ty, self.split_fields(&program.types.structs[id], ty, path)),
            _ => self.add_part(source, ty, annotations, path),
        })
    }

    fn split_fields(&mut self, structure: &sema::Struct, ty: TypeId, path: &Path) -> Vec<Rc<Scatter>> {
        let mut parts = Vec::new();
        let mut data_members = 0;
        for (index, field) in (0..).zip(&structure.fields) {
            if self.context.types.slot(ty, index).member as usize == parts.len() {
                let suffix = format!(".{}", self.context.names.name(field.name));
                let inner = path.then(&suffix, Some(Step::Member(data_members)));
                let member = self.module.types.element(ty, parts.len() as u32);
                data_members += u32::from(self.without_resources(member).is_some());
                parts.push(self.split(field.ty, &field.annotations, &inner));
            }
        }
        parts
    }

    fn add_part(&mut self, source: sema::TypeId, ty: TypeId, field: &Annotations, path: &Path) -> Scatter {
        let ty = path.lengths.iter().rfold(ty, |ty, &length| self.module.types.intern(Type::Array(ty, length)));
        let mut binding = self.resource_binding(&path.variable.annotations, source);
        if path.has_only_images {
            binding.struct_register = path.variable.annotations.registers.first().copied();
        }
        binding.is_in_block = path.variable.storage != sema::Storage::Uniform(None);
        binding.origin = ResourceOrigin::Part { first: path.first };
        binding.is_globally_coherent |= field.qualifiers.contains(Qualifiers::GLOBALLY_COHERENT);
        binding.is_reorder_coherent |= field.qualifiers.contains(Qualifiers::REORDER_COHERENT);
        binding.image_format = image_format(field).or(binding.image_format);
        let name = self.context.names.intern(&path.name);
        let global = self.add(name, path.variable.span, ty, Storage::Resource(binding.into()));
        Scatter::Leaf(global, (0..path.lengths.len()).map(Step::Index).collect())
    }

    fn resource_binding(&self, annotations: &Annotations, ty: sema::TypeId) -> ResourceBinding {
        let types = &self.context.program.types;
        let sema::Type::Object(object) = types[types.innermost(ty)] else {
            // A type that is spelled out in SPIR-V is bound like a texture.
            return binding(annotations, ResourceKind::Texture2D);
        };
        let is_narrow = |(kind, _): (ScalarKind, _)| kind == ScalarKind::Half || kind.ir().is_min_precision();
        let has_narrow_texels = types.as_numeric(object.element).is_some_and(is_narrow);
        ResourceBinding { has_narrow_texels, ..binding(annotations, object.kind) }
    }
}

fn image_format(annotations: &Annotations) -> Option<Symbol> {
    annotations.attributes.get(AttributeKind::ImageFormat)?.text(0)
}

fn binding(annotations: &Annotations, kind: ResourceKind) -> ResourceBinding {
    let attributes = &annotations.attributes;
    let integer = |kind| attributes.get(kind)?.integer(0);
    let fits = |register: &&Register| register.slot.is_none_or(|(written, _)| written == kind.register_class());
    ResourceBinding {
        register: annotations.registers.iter().rfind(fits).or(annotations.registers.first()).copied(),
        vulkan_binding: attributes.get(AttributeKind::Binding).and_then(|at| Some((at.integer(0)?, at.integer(1)))),
        counter_binding: integer(AttributeKind::CounterBinding),
        input_attachment_index: integer(AttributeKind::InputAttachmentIndex),
        image_format: image_format(annotations),
        is_combined_sampler: attributes.has(AttributeKind::CombinedImageSampler),
        is_globally_coherent: annotations.qualifiers.contains(Qualifiers::GLOBALLY_COHERENT),
        is_reorder_coherent: annotations.qualifiers.contains(Qualifiers::REORDER_COHERENT),
        ..ResourceBinding::default()
    }
}
