//! The bindings in `!dx.resources`, and the contents of the buffers among them.

use super::types::{Field, Packing, Types, tag, whole_registers};
use super::{Budget, Type, records_usage};
use crate::module::{self, Module, Node, TypeId};
use crate::{Malformed, Result};

/// DXIL's kinds of resource, where they need telling apart.
mod kind {
    pub const TEXTURE_2D_MS: u32 = 3;
    pub const TEXTURE_2D_MS_ARRAY: u32 = 8;
    pub const TYPED_BUFFER: u32 = 10;
    pub const RAW_BUFFER: u32 = 11;
    pub const STRUCTURED_BUFFER: u32 = 12;
    pub const TEXTURE_BUFFER: u32 = 15;
    pub const ACCELERATION_STRUCTURE: u32 = 16;
    pub const FEEDBACK: u32 = 17;
    pub const FEEDBACK_ARRAY: u32 = 18;
}

/// `D3D_SHADER_INPUT_TYPE`.
pub(crate) mod input {
    pub const CONSTANT_BUFFER: u32 = 0;
    pub const TEXTURE_BUFFER: u32 = 1;
    pub const TEXTURE: u32 = 2;
    pub const SAMPLER: u32 = 3;
    pub const WRITABLE_TYPED: u32 = 4;
    pub const STRUCTURED: u32 = 5;
    pub const WRITABLE_STRUCTURED: u32 = 6;
    pub const RAW: u32 = 7;
    pub const WRITABLE_RAW: u32 = 8;
    pub const STRUCTURED_WITH_COUNTER: u32 = 11;
    pub const ACCELERATION_STRUCTURE: u32 = 12;
    pub const FEEDBACK: u32 = 13;
}

/// The `D3D_SRV_DIMENSION` of each kind of resource.
const DIMENSIONS: [u32; 19] = [0, 2, 4, 6, 8, 9, 3, 5, 7, 10, 1, 1, 1, 0, 0, 0, 0, 4, 5];

/// `D3D_SHADER_INPUT_FLAGS`.
const USER_PACKED: u32 = 1;
const COMPARISON_SAMPLER: u32 = 2;
const COMPONENTS_SHIFT: u32 = 2;

#[derive(Debug, Default)]
pub struct Resources {
    /// Constant buffers, samplers, shader resource views and unordered access views, in that order.
    pub bindings: Vec<(String, Binding)>,
    /// Constant buffers, then writable structured buffers, then other structured buffers and texture buffers.
    pub buffers: Vec<Buffer>,
}

/// The numbers of `D3D12_SHADER_INPUT_BIND_DESC`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Binding {
    pub input: u32,
    pub first_register: u32,
    /// 0 for an unbounded array, except of constant buffers.
    pub count: u32,
    pub flags: u32,
    pub return_type: u32,
    pub dimension: u32,
    /// For a structured buffer, its stride.
    pub samples: u32,
    pub space: u32,
    pub id: u32,
}

#[derive(Debug)]
pub struct Buffer {
    pub name: String,
    pub kind: BufferKind,
    pub bytes: u32,
    pub variables: Vec<Variable>,
}

/// `D3D_CBUFFER_TYPE`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BufferKind {
    Constant = 0,
    Texture = 1,
    Structured = 3,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub offset: u32,
    pub bytes: u32,
    pub is_used: bool,
    pub ty: Type,
}

/// A record of any class. They start alike: the id, the symbol, the name, the space, the register and the count.
#[derive(Clone, Copy)]
struct Record<'a> {
    node: Node<'a>,
    /// The type of one resource.
    ty: TypeId,
    /// How many arrays it is in.
    dimensions: usize,
}

impl Resources {
    pub(super) fn read(module: &Module, budget: &Budget) -> Result<Self> {
        let types = Types::new(module, budget);
        let class = |index| -> Result<Vec<_>> {
            module.first("dx.resources").at(index).operands().map(|node| Record::new(node, &types)).collect()
        };
        let [views, writable_views, constants, samplers] = [class(0)?, class(1)?, class(2)?, class(3)?];

        let mut resources = Self::default();
        let mut bind = |record: &Record, binding| -> Result<()> {
            resources.bindings.push((record.name(budget)?, binding));
            Ok(())
        };
        constants.iter().try_for_each(|record| bind(record, record.constant_buffer_binding()))?;
        samplers.iter().try_for_each(|record| bind(record, record.sampler_binding()))?;
        views.iter().try_for_each(|record| bind(record, record.view_binding(module, false)))?;
        writable_views.iter().try_for_each(|record| bind(record, record.view_binding(module, true)))?;

        for record in constants {
            resources.buffers.push(record.packed_buffer(&types, BufferKind::Constant)?);
        }
        for record in writable_views.into_iter().chain(views) {
            match record.kind() {
                kind::STRUCTURED_BUFFER => resources.buffers.push(record.structured_buffer(&types)?),
                kind::TEXTURE_BUFFER => resources.buffers.push(record.packed_buffer(&types, BufferKind::Texture)?),
                _ => {}
            }
        }
        Ok(resources)
    }
}

impl<'a> Record<'a> {
    fn new(node: Node<'a>, types: &Types) -> Result<Self> {
        let Some(&module::Type::Pointer(pointee)) = node.at(1).ty().map(|ty| types.module.ty(ty)) else {
            return Err(Malformed("a resource's symbol"));
        };
        let (ty, lengths) = types.strip_arrays(pointee);
        Ok(Self { node, ty, dimensions: lengths.len() })
    }

    fn name(self, budget: &Budget) -> Result<String> {
        budget.name(self.node.at(2).text())
    }

    fn number(self, index: usize) -> u32 {
        self.node.at(index).number()
    }

    /// Of a view.
    fn kind(self) -> u32 {
        self.number(6)
    }

    fn place(self) -> Binding {
        let count = if self.number(5) == u32::MAX { 0 } else { self.number(5) };
        Binding {
            id: self.number(0),
            space: self.number(3),
            first_register: self.number(4),
            count,
            ..Binding::default()
        }
    }

    fn constant_buffer_binding(self) -> Binding {
        Binding { input: input::CONSTANT_BUFFER, count: self.number(5), flags: USER_PACKED, ..self.place() }
    }

    fn sampler_binding(self) -> Binding {
        let compares = self.number(6) == 1;
        Binding { input: input::SAMPLER, flags: if compares { COMPARISON_SAMPLER } else { 0 }, ..self.place() }
    }

    fn view_binding(self, module: &Module, is_writable: bool) -> Binding {
        const COMPONENT_TAG: u32 = 0;
        let kind = self.kind();
        let input = match (kind, is_writable) {
            (kind::TEXTURE_BUFFER, _) => {
                return Binding { input: input::TEXTURE_BUFFER, flags: USER_PACKED, ..self.place() };
            }
            (kind::RAW_BUFFER, false) => input::RAW,
            (kind::RAW_BUFFER, true) => input::WRITABLE_RAW,
            (kind::STRUCTURED_BUFFER, false) => input::STRUCTURED,
            (kind::STRUCTURED_BUFFER, true) if self.number(8) != 0 => input::STRUCTURED_WITH_COUNTER,
            (kind::STRUCTURED_BUFFER, true) => input::WRITABLE_STRUCTURED,
            (kind::ACCELERATION_STRUCTURE, _) => input::ACCELERATION_STRUCTURE,
            (kind::FEEDBACK | kind::FEEDBACK_ARRAY, _) => input::FEEDBACK,
            (_, false) => input::TEXTURE,
            (_, true) => input::WRITABLE_TYPED,
        };
        let samples = match kind {
            kind::TEXTURE_2D_MS | kind::TEXTURE_2D_MS_ARRAY if !is_writable => self.number(7),
            kind::TEXTURE_2D_MS | kind::TEXTURE_2D_MS_ARRAY | kind::RAW_BUFFER => 0,
            kind::STRUCTURED_BUFFER => module.bytes_of(self.ty),
            _ => u32::MAX,
        };
        let properties = self.node.at(if is_writable { 10 } else { 8 });
        Binding {
            input,
            flags: if kind <= kind::TYPED_BUFFER { (self.components(module) - 1) << COMPONENTS_SHIFT } else { 0 },
            return_type: return_type(properties.tagged(COMPONENT_TAG).number()),
            dimension: DIMENSIONS.get(kind as usize).copied().unwrap_or(0),
            samples,
            ..self.place()
        }
    }

    /// How many a texel has.
    fn components(self, module: &Module) -> u32 {
        if let module::Type::Struct { fields, .. } = module.ty(self.ty)
            && let Some(&(texel, _)) = fields.first()
            && let module::Type::Vector(_, length @ 1..=4) = *module.ty(texel)
        {
            return length;
        }
        1
    }

    /// A `cbuffer` or a `tbuffer`.
    fn packed_buffer(self, types: &Types, kind: BufferKind) -> Result<Buffer> {
        let fields = types.fields(self.ty, Packing::Constant);
        let are_all_used = fields.len() == 1 || !records_usage(types.module);
        let mut variables = Vec::new();
        for field in fields {
            let mut ty = types.describe(Field { offset: 0, ..field }, Packing::Constant)?;
            if self.dimensions > 0 {
                ty.shape.elements = 1;
            }
            let name = types.budget.name(field.annotation.tagged(tag::NAME).text())?;
            let is_used = are_all_used || field.annotation.tagged(tag::IS_USED).number() != 0;
            variables.push(Variable { name, offset: field.offset, bytes: ty.bytes, is_used, ty });
        }
        let bytes = match kind {
            BufferKind::Constant => self.number(6),
            _ => variables.iter().map(|variable| variable.offset.wrapping_add(variable.bytes)).max().unwrap_or(0),
        };
        Ok(Buffer { name: self.name(types.budget)?, kind, bytes: whole_registers(bytes), variables })
    }

    fn structured_buffer(self, types: &Types) -> Result<Buffer> {
        let bytes = types.module.bytes_of(self.ty);
        let ty = match types.fields(self.ty, Packing::Structured).first() {
            Some(&element) => types.describe(element, Packing::Structured)?,
            None => Type::default(),
        };
        let variables = vec![Variable { name: "$Element".to_owned(), offset: 0, bytes, is_used: true, ty }];
        let name = self.name(types.budget)? + &"[0]".repeat(self.dimensions);
        Ok(Buffer { name, kind: BufferKind::Structured, bytes, variables })
    }
}

/// The `D3D_RESOURCE_RETURN_TYPE` of one of DXIL's component types.
fn return_type(component: u32) -> u32 {
    const UNORM: u32 = 1;
    const SNORM: u32 = 2;
    const SIGNED: u32 = 3;
    const UNSIGNED: u32 = 4;
    const FLOAT: u32 = 5;
    const MIXED: u32 = 6;
    const DOUBLE: u32 = 7;
    match component {
        2 | 4 | 6 => SIGNED,
        3 | 5 | 7 | 17 | 18 => UNSIGNED,
        8 | 9 => FLOAT,
        10 => DOUBLE,
        11 | 13 | 15 => SNORM,
        12 | 14 | 16 => UNORM,
        _ => MIXED,
    }
}
