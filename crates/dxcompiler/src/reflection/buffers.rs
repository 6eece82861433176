//! Buffers, their variables, and the types of those.

use std::ffi::{CString, c_char, c_void};
use std::ptr;
use std::sync::{Arc, Weak};

use hlslc_container::reflection::{self as read, Binding, BufferKind, Shape};
use windows_core::HRESULT;

use super::{Description, Methods, Named, describe, describe_named};
use crate::abi::{E_FAIL, E_NOT_FOUND, Narrow, Out, S_FALSE, c_string};

/// What a shader, or all the functions of a library, can be asked about.
pub(super) struct Resources {
    pub bindings: Named<Binding>,
    buffers: Vec<Arc<Buffer>>,
}

impl Resources {
    pub const EMPTY: Self = Self { bindings: Named::EMPTY, buffers: Vec::new() };

    pub fn new(resources: read::Resources) -> Self {
        let buffers = resources.buffers.into_iter().map(Buffer::new).collect();
        Self { bindings: Named::new(resources.bindings, |binding| binding), buffers }
    }

    pub fn buffer_at(&self, index: usize) -> &Buffer {
        self.buffers.get(index).map_or(&NO_BUFFER, |buffer| buffer)
    }

    pub fn buffer_called(&self, name: Narrow) -> &Buffer {
        let has_name =
            |buffer: &&Arc<Buffer>| buffer.description.as_ref().is_some_and(|own| Some(&*own.0) == name.read());
        self.buffers.iter().find(has_name).map_or(&NO_BUFFER, |buffer| buffer)
    }

    pub fn variable_called(&self, name: Narrow) -> &Variable {
        let mut variables = self.buffers.iter().flat_map(|buffer| &buffer.variables);
        variables.find(|variable| variable.is_called(name)).unwrap_or(&NO_VARIABLE)
    }

    pub fn describe_binding_called(&self, name: Narrow, out: Out<Description<Binding>>) -> HRESULT {
        describe_named(out, self.bindings.called(name).ok_or(E_NOT_FOUND))
    }
}

/// `ID3D12ShaderReflectionConstantBuffer`.
#[repr(C)]
pub struct Buffer {
    methods: &'static Methods<3>,
    description: Option<(CString, BufferNumbers)>,
    variables: Vec<Variable>,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct BufferNumbers {
    pub kind: u32,
    pub variables: u32,
    pub bytes: u32,
    pub flags: u32,
}

static BUFFER_METHODS: Methods<3> =
    Methods([Buffer::GetDesc as _, Buffer::GetVariableByIndex as _, Buffer::GetVariableByName as _]);
static NO_BUFFER: Buffer = Buffer { methods: &BUFFER_METHODS, description: None, variables: Vec::new() };

impl Buffer {
    fn new(buffer: read::Buffer) -> Arc<Self> {
        let read::Buffer { name, kind, bytes, variables } = buffer;
        let numbers = BufferNumbers { kind: kind as u32, variables: variables.len() as u32, bytes, flags: 0 };
        Arc::new_cyclic(|buffer| Self {
            methods: &BUFFER_METHODS,
            description: Some((c_string(&name), numbers)),
            variables: variables.into_iter().map(|variable| Variable::new(variable, kind, buffer)).collect(),
        })
    }

    pub extern "system" fn GetDesc(&self, out: Out<Description<BufferNumbers>>) -> HRESULT {
        describe_named(out, self.description.as_ref().ok_or(E_FAIL))
    }

    pub extern "system" fn GetVariableByIndex(&self, index: u32) -> &Variable {
        self.variables.get(index as usize).unwrap_or(&NO_VARIABLE)
    }

    pub extern "system" fn GetVariableByName(&self, name: Narrow) -> &Variable {
        self.variables.iter().find(|variable| variable.is_called(name)).unwrap_or(&NO_VARIABLE)
    }
}

/// `ID3D12ShaderReflectionVariable`.
#[repr(C)]
pub struct Variable {
    methods: &'static Methods<4>,
    contents: Option<VariableContents>,
}

struct VariableContents {
    name: CString,
    offset: u32,
    bytes: u32,
    is_used: bool,
    kind: BufferKind,
    ty: Type,
    buffer: Weak<Buffer>,
}

#[repr(C)]
pub struct VariableNumbers {
    pub offset: u32,
    pub bytes: u32,
    pub flags: u32,
    pub default_value: *const c_void,
    /// The first register and the count of the textures in it, and then of the samplers.
    pub registers: [u32; 4],
}

static VARIABLE_METHODS: Methods<4> = Methods([
    Variable::GetDesc as _,
    Variable::GetType as _,
    Variable::GetBuffer as _,
    Variable::GetInterfaceSlot as _,
]);
static NO_VARIABLE: Variable = Variable { methods: &VARIABLE_METHODS, contents: None };

impl Variable {
    fn new(variable: read::Variable, kind: BufferKind, buffer: &Weak<Buffer>) -> Self {
        let read::Variable { name, offset, bytes, is_used, ty } = variable;
        let contents = VariableContents {
            name: c_string(&name),
            offset,
            bytes,
            is_used,
            kind,
            ty: Type::new(ty),
            buffer: buffer.clone(),
        };
        Self { methods: &VARIABLE_METHODS, contents: Some(contents) }
    }

    fn is_called(&self, name: Narrow) -> bool {
        self.contents.as_ref().is_some_and(|own| Some(&*own.name) == name.read())
    }

    pub extern "system" fn GetDesc(&self, out: Out<Description<VariableNumbers>>) -> HRESULT {
        const USED: u32 = 2;
        let Some(own) = &self.contents else { return E_FAIL };
        let no_register = if own.kind == BufferKind::Constant { 0 } else { u32::MAX };
        let numbers = VariableNumbers {
            offset: own.offset,
            bytes: own.bytes,
            flags: if own.is_used { USED } else { 0 },
            default_value: ptr::null(),
            registers: [no_register, 0, no_register, 0],
        };
        describe(out, Ok(Description { name: own.name.as_ptr(), numbers }))
    }

    pub extern "system" fn GetType(&self) -> &Type {
        self.contents.as_ref().map_or(&NO_TYPE, |own| &own.ty)
    }

    pub extern "system" fn GetBuffer(&self) -> *const Buffer {
        self.contents.as_ref().map_or(&NO_BUFFER, |own| own.buffer.as_ptr())
    }

    extern "system" fn GetInterfaceSlot(&self, _index: u32) -> u32 {
        u32::MAX
    }
}

/// `ID3D12ShaderReflectionType`.
#[repr(C)]
pub struct Type {
    methods: &'static Methods<11>,
    description: Option<(CString, Shape)>,
    members: Named<Type>,
}

#[repr(C)]
pub struct TypeDescription {
    pub shape: Shape,
    pub name: *const c_char,
}

static TYPE_METHODS: Methods<11> = Methods([
    Type::GetDesc as _,
    Type::GetMemberTypeByIndex as _,
    Type::GetMemberTypeByName as _,
    Type::GetMemberTypeName as _,
    Type::is_related as _,   // IsEqual
    Type::related_type as _, // GetSubType
    Type::related_type as _, // GetBaseClass
    Type::GetNumInterfaces as _,
    Type::GetInterfaceByIndex as _,
    Type::is_related as _, // IsOfType
    Type::is_related as _, // ImplementsInterface
]);
static NO_TYPE: Type = Type { methods: &TYPE_METHODS, description: None, members: Named::EMPTY };

impl Type {
    fn new(ty: read::Type) -> Self {
        let description = Some((c_string(&ty.name), ty.shape));
        Self { methods: &TYPE_METHODS, description, members: Named::new(ty.members, Self::new) }
    }

    pub extern "system" fn GetDesc(&self, out: Out<TypeDescription>) -> HRESULT {
        let Some((name, shape)) = &self.description else { return E_FAIL };
        describe(out, Ok(TypeDescription { shape: *shape, name: name.as_ptr() }))
    }

    pub extern "system" fn GetMemberTypeByIndex(&self, index: u32) -> &Self {
        self.members.at(index).map_or(&NO_TYPE, |member| &member.1)
    }

    pub extern "system" fn GetMemberTypeByName(&self, name: Narrow) -> Option<&Self> {
        self.members.called(name).map(|member| &member.1).or(self.related_type())
    }

    pub extern "system" fn GetMemberTypeName(&self, index: u32) -> *const c_char {
        match self.members.at(index) {
            Some((name, _)) => name.as_ptr(),
            None if self.description.is_none() => c"$Invalid".as_ptr(),
            None => ptr::null(),
        }
    }

    /// DXIL has no classes or interfaces, so a type is related to none. A missing type leads only to itself.
    extern "system" fn related_type(&self) -> Option<&Self> {
        self.description.is_none().then_some(self)
    }

    extern "system" fn is_related(&self, _other: *const Self) -> HRESULT {
        if self.description.is_some() { S_FALSE } else { E_FAIL }
    }

    extern "system" fn GetNumInterfaces(&self) -> u32 {
        0
    }

    extern "system" fn GetInterfaceByIndex(&self, _index: u32) -> Option<&Self> {
        self.related_type()
    }
}
