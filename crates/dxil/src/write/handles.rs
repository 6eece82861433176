//! Handles to resources: from registers, from a library's symbols, from the descriptor heaps, and from other libraries.

use super::arguments::arguments;
use super::callees::handle_type;
use super::code::{Code, Handle};
use super::facts::Fact;
use super::linear::Linear;
use crate::flags::ShaderFlags;
use crate::ops::DxOp;
use crate::shader::{BoundResource, ResourceProperties, ResourceShape, class_number};
use hlslc_bitcode::{CastOp, TypeId, Value, Variable};
use hlslc_ir::Profile;

/// A resource, or part of an array of them.
#[derive(Clone, Copy)]
pub struct ResourcePlace {
    /// Its place in `Shader::resources`.
    pub resource: u32,
    pub index: Linear,
    pub is_non_uniform: bool,
}

/// How the module names a resource.
#[derive(Clone, Copy)]
pub struct Symbol {
    /// For the metadata: a pointer whose type tells what the resource holds.
    pub typed: Value,
    /// In a library, the variable that handles are made from.
    variable: Option<Value>,
    is_array: bool,
}

impl Symbol {
    pub fn new(code: &mut Code, name: impl FnOnce() -> String, ty: TypeId) -> Self {
        let pointer = code.llvm.types.pointer(ty, 0);
        let is_array = matches!(code.llvm.types[ty], hlslc_bitcode::Type::Array { .. });
        if !code.is_library() {
            return Self { typed: code.llvm.undef(pointer), variable: None, is_array };
        }
        let handle = handle_type(&mut code.llvm);
        // DXC makes a second variable for a buffer with a layout of the host's, and leaves that one its struct.
        let element = if is_array { code.llvm.types.element(ty) } else { ty };
        let has_host_layout = matches!(&code.llvm.types[element], hlslc_bitcode::Type::Struct { name: Some(name), .. }
            if name.starts_with("hostlayout.") && !code.has_model(Profile::OFFLINE_MINOR));
        let name = name() + if has_host_layout { "_legacy" } else { "" };
        let held = match code.llvm.types[ty] {
            _ if has_host_layout || !code.has_model(6) => ty,
            hlslc_bitcode::Type::Array { length, .. } => code.llvm.types.array(handle, length),
            _ => handle,
        };
        let variable = code.llvm.add_variable(&name, held, Variable { constant: true, align: 4, ..<_>::default() });
        let typed = if held == ty { variable } else { code.llvm.constant_cast(CastOp::Bitcast, variable, pointer) };
        Self { typed, variable: Some(variable), is_array }
    }
}

pub fn from_binding(code: &mut Code, mut place: ResourcePlace, resource: &BoundResource, symbol: Symbol) -> Value {
    let binding = &resource.binding;
    // The validator rejects a constant index past the end, even where control never gets.
    if place.index.as_constant().is_some_and(|index| index >= binding.count) {
        place.index = place.index.times(0);
    }
    let class = class_number(binding.class);
    let source = symbol.variable.map(|variable| load_symbol(code, place, variable));
    let handle = if let Some(source) = source {
        // Passing a resource to another library uses it too.
        code.facts.record(source, Fact::Handle(place.resource));
        code.op_on(DxOp::CreateHandleForLib, &[source])
    } else if code.has_model(6) {
        let register = place.index.plus(binding.first).value(code);
        let llvm = &mut code.llvm;
        let ty = llvm.types.named_struct("dx.types.ResBind", &[TypeId::I32, TypeId::I32, TypeId::I32, TypeId::I8]);
        let fields = [llvm.i32(binding.first), llvm.i32(binding.last()), llvm.i32(binding.space), llvm.i8(class)];
        let range = llvm.aggregate(ty, &fields);
        code.op(DxOp::CreateHandleFromBinding, arguments![range, register, place.is_non_uniform])
    } else {
        let register = place.index.plus(binding.first).value(code);
        code.op(DxOp::CreateHandle, arguments![class, binding.id, register, place.is_non_uniform])
    };
    let is_traceable = symbol.variable.is_none() || !symbol.is_array;
    let source = source.unwrap_or(handle);
    annotate(
        code,
        handle,
        Handle { properties: resource.properties, resource: Some(place.resource), is_traceable, source },
    )
}

fn load_symbol(code: &mut Code, place: ResourcePlace, variable: Value) -> Value {
    let held = code.llvm.types.element(code.llvm.type_of(variable));
    let mut address = variable;
    if let hlslc_bitcode::Type::Array { length, .. } = code.llvm.types[held] {
        let indices = [code.llvm.i32(0), place.index.value(code)];
        address = code.llvm.element_pointer(variable, &indices, length != 0);
        if place.is_non_uniform && !code.llvm.is_constant(address) {
            let node = code.llvm.md_i32_node(&[1]);
            code.llvm.attach(address, "dx.nonuniform", node);
        }
    }
    code.llvm.load(address, 4)
}

/// The handle to a resource that another library has passed. The linker replaces `source` with that resource.
pub fn from_library(code: &mut Code, source: Value, properties: ResourceProperties) -> Value {
    let handle = code.op_on(DxOp::CreateHandleForLib, &[source]);
    annotate(code, handle, Handle { properties, resource: None, is_traceable: false, source })
}

/// A handle to the same buffer that says that it has a counter. Only one from another library does not say so already.
pub fn with_counter(code: &mut Code, buffer: Value) -> Value {
    let Handle { properties, source, .. } = code.handles[&buffer];
    if properties.has_counter {
        return buffer;
    }
    from_library(code, source, ResourceProperties { has_counter: true, ..properties })
}

pub fn from_heap(code: &mut Code, index: Value, is_non_uniform: bool, properties: ResourceProperties) -> Value {
    let is_sampler = properties.shape == ResourceShape::Sampler;
    let handle = code.op(DxOp::CreateHandleFromHeap, arguments![index, is_sampler, is_non_uniform]);
    code.facts.flag(handle, if is_sampler { ShaderFlags::SAMPLER_HEAP } else { ShaderFlags::RESOURCE_HEAP });
    annotate(code, handle, Handle { properties, resource: None, is_traceable: false, source: handle })
}

/// From shader model 6.6 on, a handle says what it is a handle to.
fn annotate(code: &mut Code, mut handle: Value, about: Handle) -> Value {
    if code.has_model(6) {
        let ty = code.llvm.types.named_struct("dx.types.ResourceProperties", &[TypeId::I32; 2]);
        let words = encode(about.properties).map(|word| code.llvm.i32(word));
        let properties = code.llvm.aggregate(ty, &words);
        handle = code.op(DxOp::AnnotateHandle, arguments![handle, properties]);
    }
    code.handles.insert(handle, about);
    if let Some(resource) = about.resource {
        code.facts.record(handle, Fact::Handle(resource));
    }
    if about.properties.is_writable {
        code.facts.flag(handle, ShaderFlags::RESOURCES_DO_NOT_ALIAS);
        if matches!(about.properties.shape, ResourceShape::Texture2DMS | ResourceShape::Texture2DMSArray) {
            code.facts.flag(handle, ShaderFlags::WRITABLE_MSAA);
        }
    }
    handle
}

fn encode(properties: ResourceProperties) -> [u32; 2] {
    use ResourceShape::*;
    let ResourceProperties { shape, component_type, component_count, parameter, .. } = properties;
    let flags = [
        properties.is_writable,
        properties.is_rasterizer_ordered,
        properties.is_globally_coherent,
        properties.has_counter || properties.is_comparison_sampler,
        properties.is_reorder_coherent,
    ];
    let flags = flags.into_iter().zip(12..).fold(0, |bits, (flag, at)| bits | u32::from(flag) << at);
    let details = match shape {
        StructuredBuffer | ConstantBuffer | TextureBuffer => properties.size,
        FeedbackTexture2D | FeedbackTexture2DArray => parameter,
        _ => u32::from_le_bytes([component_type, component_count, parameter as u8, 0]),
    };
    [shape as u32 | u32::from(properties.alignment_log2) << 8 | flags, details]
}
