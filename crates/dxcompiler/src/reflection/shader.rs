//! `ID3D12ShaderReflection`.

use std::ffi::{CString, c_char};

use hlslc_container::reflection::{self as read, Binding, Parameter, Statistics};
use windows_core::{HRESULT, IUnknown, implement, interface};

use super::buffers::{Buffer, Resources, Variable};
use super::{Description, Named, describe, describe_named};
use crate::abi::{E_INVALIDARG, Narrow, Out, c_string, give, offer};

const FEATURE_LEVEL_12_0: u32 = 0xc000;

#[interface("5a58797d-a72c-478d-8ba2-efc6b0efe88e")]
pub unsafe trait ID3D12ShaderReflection: IUnknown {
    pub fn GetDesc(&self, out: Out<ShaderDescription>) -> HRESULT;
    pub fn GetConstantBufferByIndex(&self, index: u32) -> *const Buffer;
    pub fn GetConstantBufferByName(&self, name: Narrow) -> *const Buffer;
    pub fn GetResourceBindingDesc(&self, index: u32, out: Out<Description<Binding>>) -> HRESULT;
    pub fn GetInputParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT;
    pub fn GetOutputParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT;
    pub fn GetPatchConstantParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT;
    pub fn GetVariableByName(&self, name: Narrow) -> *const Variable;
    pub fn GetResourceBindingDescByName(&self, name: Narrow, out: Out<Description<Binding>>) -> HRESULT;
    pub fn GetMovInstructionCount(&self) -> u32;
    pub fn GetMovcInstructionCount(&self) -> u32;
    pub fn GetConversionInstructionCount(&self) -> u32;
    pub fn GetBitwiseInstructionCount(&self) -> u32;
    pub fn GetGSInputPrimitive(&self) -> u32;
    pub fn IsSampleFrequencyShader(&self) -> i32;
    pub fn GetNumInterfaceSlots(&self) -> u32;
    pub fn GetMinFeatureLevel(&self, level: Out<u32>) -> HRESULT;
    pub fn GetThreadGroupSize(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32;
    pub fn GetRequiresFlags(&self) -> u64;
}

#[repr(C)]
pub struct ShaderDescription {
    pub version: u32,
    pub creator: *const c_char,
    pub statistics: Statistics,
}

#[implement(ID3D12ShaderReflection)]
pub(super) struct Shader {
    version: u32,
    creator: CString,
    statistics: Statistics,
    resources: Resources,
    inputs: Named<Parameter>,
    outputs: Named<Parameter>,
    patch_constants: Named<Parameter>,
    thread_group: [u32; 3],
    geometry_input: u32,
    requirements: u64,
}

impl Shader {
    pub fn new(shader: read::Shader) -> Self {
        let signature = |parameters| Named::new(parameters, |parameter| parameter);
        Self {
            version: shader.version,
            creator: c_string(&shader.creator.unwrap_or_default()),
            statistics: shader.statistics,
            resources: Resources::new(shader.resources),
            inputs: signature(shader.inputs),
            outputs: signature(shader.outputs),
            patch_constants: signature(shader.patch_constants),
            thread_group: shader.thread_group,
            geometry_input: shader.geometry_input,
            requirements: shader.requirements,
        }
    }
}

/// The methods that give zero ask about DXBC, and give zero in DXC too.
impl ID3D12ShaderReflection_Impl for Shader_Impl {
    unsafe fn GetDesc(&self, out: Out<ShaderDescription>) -> HRESULT {
        describe(
            out,
            Ok(ShaderDescription {
                version: self.version,
                creator: self.creator.as_ptr(),
                statistics: self.statistics,
            }),
        )
    }

    unsafe fn GetConstantBufferByIndex(&self, index: u32) -> *const Buffer {
        self.resources.buffer_at(index as usize)
    }

    unsafe fn GetConstantBufferByName(&self, name: Narrow) -> *const Buffer {
        self.resources.buffer_called(name)
    }

    unsafe fn GetResourceBindingDesc(&self, index: u32, out: Out<Description<Binding>>) -> HRESULT {
        describe_named(out, self.resources.bindings.at(index).ok_or(E_INVALIDARG))
    }

    unsafe fn GetInputParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT {
        describe_named(out, self.inputs.at(index).ok_or(E_INVALIDARG))
    }

    unsafe fn GetOutputParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT {
        describe_named(out, self.outputs.at(index).ok_or(E_INVALIDARG))
    }

    unsafe fn GetPatchConstantParameterDesc(&self, index: u32, out: Out<Description<Parameter>>) -> HRESULT {
        describe_named(out, self.patch_constants.at(index).ok_or(E_INVALIDARG))
    }

    unsafe fn GetVariableByName(&self, name: Narrow) -> *const Variable {
        self.resources.variable_called(name)
    }

    unsafe fn GetResourceBindingDescByName(&self, name: Narrow, out: Out<Description<Binding>>) -> HRESULT {
        self.resources.describe_binding_called(name, out)
    }

    unsafe fn GetMovInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetMovcInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetConversionInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetBitwiseInstructionCount(&self) -> u32 {
        0
    }

    unsafe fn GetGSInputPrimitive(&self) -> u32 {
        self.geometry_input
    }

    unsafe fn IsSampleFrequencyShader(&self) -> i32 {
        0
    }

    unsafe fn GetNumInterfaceSlots(&self) -> u32 {
        0
    }

    unsafe fn GetMinFeatureLevel(&self, level: Out<u32>) -> HRESULT {
        give(level, || Ok(FEATURE_LEVEL_12_0))
    }

    unsafe fn GetThreadGroupSize(&self, x: Out<u32>, y: Out<u32>, z: Out<u32>) -> u32 {
        for (out, length) in [x, y, z].into_iter().zip(self.thread_group) {
            offer(out, length);
        }
        self.thread_group.into_iter().fold(1, u32::wrapping_mul)
    }

    unsafe fn GetRequiresFlags(&self) -> u64 {
        self.requirements
    }
}
