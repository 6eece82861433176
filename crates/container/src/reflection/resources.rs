//! The bindings in `!dx.resources`, and the contents of the buffers among them.

use super::types::Types;
use super::{Type, records_usage};
use crate::Result;
use crate::annotations::{Annotations, Packing, tag, whole_registers};
use crate::budget::Budget;
use crate::module::Module;
use crate::resources::{Class, Resource, kind};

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

impl Resources {
    pub(super) fn read(module: &Module, budget: &Budget) -> Result<Self> {
        let annotations = &Annotations::new(module);
        let types = Types { annotations, budget };
        let mut all = Resource::all(annotations)?;
        let mut resources = Self::default();
        for &resource in &all {
            resources.bindings.push((budget.name(Some(resource.name))?, binding(resource, module)));
        }
        all.sort_by_key(|resource| resource.class == Class::View);
        for resource in all {
            resources.buffers.push(match resource.kind() {
                kind::CONSTANT_BUFFER => packed_buffer(resource, &types, BufferKind::Constant)?,
                kind::TEXTURE_BUFFER => packed_buffer(resource, &types, BufferKind::Texture)?,
                kind::STRUCTURED_BUFFER => structured_buffer(resource, &types)?,
                _ => continue,
            });
        }
        Ok(resources)
    }
}

fn binding(resource: Resource, module: &Module) -> Binding {
    let Resource { id, space, first_register, count, .. } = resource;
    let place =
        Binding { id, space, first_register, count: if count == u32::MAX { 0 } else { count }, ..Binding::default() };
    let kind = resource.kind();
    let input = match (kind, resource.is_writable()) {
        (kind::CONSTANT_BUFFER, _) => {
            return Binding { input: input::CONSTANT_BUFFER, count, flags: USER_PACKED, ..place };
        }
        (kind::TEXTURE_BUFFER, _) => return Binding { input: input::TEXTURE_BUFFER, flags: USER_PACKED, ..place },
        (kind::SAMPLER, _) => {
            let flags = if resource.compares() { COMPARISON_SAMPLER } else { 0 };
            return Binding { input: input::SAMPLER, flags, ..place };
        }
        (kind::RAW_BUFFER, false) => input::RAW,
        (kind::RAW_BUFFER, true) => input::WRITABLE_RAW,
        (kind::STRUCTURED_BUFFER, false) => input::STRUCTURED,
        (kind::STRUCTURED_BUFFER, true) if resource.has_counter() => input::STRUCTURED_WITH_COUNTER,
        (kind::STRUCTURED_BUFFER, true) => input::WRITABLE_STRUCTURED,
        (kind::ACCELERATION_STRUCTURE, _) => input::ACCELERATION_STRUCTURE,
        (kind::FEEDBACK | kind::FEEDBACK_ARRAY, _) => input::FEEDBACK,
        (_, false) => input::TEXTURE,
        (_, true) => input::WRITABLE_TYPED,
    };
    let samples = match kind {
        kind::TEXTURE_2D_MS | kind::TEXTURE_2D_MS_ARRAY => resource.samples(),
        kind::RAW_BUFFER => 0,
        kind::STRUCTURED_BUFFER => module.bytes_of(resource.ty),
        _ => u32::MAX,
    };
    Binding {
        input,
        flags: if kind <= kind::TYPED_BUFFER { (components(resource, module) - 1) << COMPONENTS_SHIFT } else { 0 },
        return_type: return_type(resource.component()),
        dimension: DIMENSIONS.get(kind as usize).copied().unwrap_or(0),
        samples,
        ..place
    }
}

/// How many a texel has.
fn components(resource: Resource, module: &Module) -> u32 {
    match module.fields_of(resource.ty).next().map(|(texel, _)| module.ty(texel)) {
        Some(&hlslc_bitcode::Type::Vector { length: length @ 1..=4, .. }) => length,
        _ => 1,
    }
}

/// A `cbuffer` or a `tbuffer`.
fn packed_buffer(resource: Resource, types: &Types, kind: BufferKind) -> Result<Buffer> {
    let fields = types.annotations.fields(resource.ty, Packing::Constant);
    let are_all_used = fields.len() == 1 || !records_usage(types.annotations.module);
    let mut variables = Vec::new();
    for field in fields {
        let mut ty = types.describe(field, Packing::Constant)?;
        ty.shape.offset = 0;
        if resource.dimensions > 0 {
            ty.shape.elements = 1;
        }
        let name = types.budget.name(field.name())?;
        let is_used = are_all_used || field.annotation.tagged(tag::IS_USED).number() != 0;
        variables.push(Variable { name, offset: field.offset, bytes: ty.bytes, is_used, ty });
    }
    let bytes = match kind {
        BufferKind::Constant => resource.bytes(),
        _ => variables.iter().map(|variable| variable.offset.wrapping_add(variable.bytes)).max().unwrap_or(0),
    };
    Ok(Buffer { name: types.budget.name(Some(resource.name))?, kind, bytes: whole_registers(bytes), variables })
}

fn structured_buffer(resource: Resource, types: &Types) -> Result<Buffer> {
    let bytes = types.annotations.module.bytes_of(resource.ty);
    let ty = match types.annotations.fields(resource.ty, Packing::Structured).first() {
        Some(&element) => types.describe(element, Packing::Structured)?,
        None => Type::default(),
    };
    let variables = vec![Variable { name: "$Element".to_owned(), offset: 0, bytes, is_used: true, ty }];
    let name = types.budget.name(Some(resource.name))? + &"[0]".repeat(resource.dimensions);
    Ok(Buffer { name, kind: BufferKind::Structured, bytes, variables })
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
