//! `ID3D12LibraryReflection` and its functions.

use std::ffi::{CString, c_char};
use std::ptr;
use std::sync::Arc;

use hlslc_container::reflection::{self as read, Binding};
use windows_core::{HRESULT, IUnknown, implement, interface};

use super::buffers::{Buffer, Resources, Variable};
use super::{Description, Methods, describe, describe_named};
use crate::abi::{Bool, E_FAIL, E_INVALIDARG, Narrow, Out, c_string};

#[interface("8e349d19-54db-4a56-9dc9-119d87bdb804")]
pub unsafe trait ID3D12LibraryReflection: IUnknown {
    pub fn GetDesc(&self, out: Out<Description<LibraryNumbers>>) -> HRESULT;
    pub fn GetFunctionByIndex(&self, index: i32) -> *const Function;
}

#[repr(C)]
pub struct LibraryNumbers {
    pub flags: u32,
    pub functions: u32,
}

#[implement(ID3D12LibraryReflection)]
pub(super) struct Library(Vec<Function>);

impl Library {
    pub fn new(library: read::Library) -> Self {
        let resources = Arc::new(Resources::new(library.resources));
        let function = |read: read::Function| Function {
            methods: &FUNCTION_METHODS,
            contents: Some(Contents { name: c_string(&read.name), read, resources: Arc::clone(&resources) }),
        };
        Self(library.functions.into_iter().map(function).collect())
    }
}

impl ID3D12LibraryReflection_Impl for Library_Impl {
    unsafe fn GetDesc(&self, out: Out<Description<LibraryNumbers>>) -> HRESULT {
        let numbers = LibraryNumbers { flags: 0, functions: self.0.len() as u32 };
        describe(out, Ok(Description { name: ptr::null(), numbers }))
    }

    unsafe fn GetFunctionByIndex(&self, index: i32) -> *const Function {
        self.0.get(index as usize).unwrap_or(&NO_FUNCTION)
    }
}

/// `ID3D12FunctionReflection`.
#[repr(C)]
pub struct Function {
    methods: &'static Methods<7>,
    contents: Option<Contents>,
}

struct Contents {
    name: CString,
    read: read::Function,
    resources: Arc<Resources>,
}

/// `D3D12_FUNCTION_DESC`. What DXIL has no use for is zero.
#[derive(Default)]
#[repr(C)]
pub struct FunctionDescription {
    pub version: u32,
    creator: *const c_char,
    flags: u32,
    pub buffers: u32,
    pub bindings: u32,
    instruction_counts: [u32; 21],
    feature_level: u32,
    pub requirements: u64,
    pub name: *const c_char,
    parameters: i32,
    has_result: Bool,
    has_level_9_shaders: [Bool; 2],
}

static FUNCTION_METHODS: Methods<7> = Methods([
    Function::GetDesc as _,
    Function::GetConstantBufferByIndex as _,
    Function::GetConstantBufferByName as _,
    Function::GetResourceBindingDesc as _,
    Function::GetVariableByName as _,
    Function::GetResourceBindingDescByName as _,
    Function::GetFunctionParameter as _,
]);
static NO_FUNCTION: Function = Function { methods: &FUNCTION_METHODS, contents: None };
static NO_RESOURCES: Resources = Resources::EMPTY;

impl Function {
    fn resources(&self) -> &Resources {
        self.contents.as_ref().map_or(&NO_RESOURCES, |own| &own.resources)
    }

    pub extern "system" fn GetDesc(&self, out: Out<FunctionDescription>) -> HRESULT {
        let Some(Contents { name, read, .. }) = &self.contents else { return E_FAIL };
        let description = FunctionDescription {
            version: read.version,
            buffers: read.buffers.len() as u32,
            bindings: read.bindings.len() as u32,
            requirements: read.requirements,
            name: name.as_ptr(),
            ..FunctionDescription::default()
        };
        describe(out, Ok(description))
    }

    pub extern "system" fn GetConstantBufferByIndex(&self, index: u32) -> &Buffer {
        let index = self.contents.as_ref().and_then(|own| own.read.buffers.get(index as usize));
        self.resources().buffer_at(index.copied().unwrap_or(usize::MAX))
    }

    pub extern "system" fn GetConstantBufferByName(&self, name: Narrow) -> &Buffer {
        self.resources().buffer_called(name)
    }

    pub extern "system" fn GetResourceBindingDesc(&self, index: u32, out: Out<Description<Binding>>) -> HRESULT {
        let Some(own) = &self.contents else { return E_FAIL };
        let binding = own.read.bindings.get(index as usize).and_then(|&index| own.resources.bindings.0.get(index));
        describe_named(out, binding.ok_or(E_INVALIDARG))
    }

    pub extern "system" fn GetVariableByName(&self, name: Narrow) -> &Variable {
        self.resources().variable_called(name)
    }

    pub extern "system" fn GetResourceBindingDescByName(
        &self,
        name: Narrow,
        out: Out<Description<Binding>>,
    ) -> HRESULT {
        self.resources().describe_binding_called(name, out)
    }

    /// DXIL does not describe parameters. One has only `GetDesc`, so a missing function can stand for a missing one.
    extern "system" fn GetFunctionParameter(&self, _index: i32) -> &Self {
        &NO_FUNCTION
    }
}
