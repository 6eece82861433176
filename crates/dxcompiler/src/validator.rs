//! Signs what hlslc compiled with `-Vd`, and refuses the rest.

use windows_core::{HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::{DXC_E_IR_VERIFICATION_FAILED, E_INVALIDARG, E_NOTIMPL, Out, give_object};
use crate::blob::{self, Buffer, IDxcBlob};
use crate::result::{IDxcOperationResult, Results};
use crate::version::{IDxcVersionInfo2, IDxcVersionInfo3, Versioned};

/// The signature goes into the caller's blob.
pub const IN_PLACE: u32 = 1;
const ALL_FLAGS: u32 = 7;

#[interface("a6e82bd2-1fd7-4826-9811-2857e797f49a")]
pub unsafe trait IDxcValidator: IUnknown {
    pub fn Validate(&self, shader: Ref<IDxcBlob>, flags: u32, result: Out<Option<IDxcOperationResult>>) -> HRESULT;
}

#[interface("458e1fd1-b1b2-4750-a6e1-9c10f03bed92")]
pub unsafe trait IDxcValidator2: IDxcValidator {
    pub fn ValidateWithDebug(
        &self,
        shader: Ref<IDxcBlob>,
        flags: u32,
        debug_module: Option<&Buffer>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT;
}

#[implement(IDxcValidator2, IDxcVersionInfo2, IDxcVersionInfo3)]
pub(crate) struct Validator;

impl Versioned for Validator_Impl {}

impl IDxcValidator_Impl for Validator_Impl {
    unsafe fn Validate(&self, shader: Ref<IDxcBlob>, flags: u32, result: Out<Option<IDxcOperationResult>>) -> HRESULT {
        give_object(result, || {
            let shader = shader.as_ref().filter(|_| flags <= ALL_FLAGS).ok_or(E_INVALIDARG)?;
            let outcome = match hlslc_container::vouch_for(shader.bytes()) {
                _ if flags > IN_PLACE => {
                    Err((E_NOTIMPL, "hlslc cannot validate a root signature or a module by itself".to_owned()))
                }
                Err(reason) => Err((DXC_E_IR_VERIFICATION_FAILED, reason)),
                Ok(signed) if flags == IN_PLACE => {
                    // SAFETY: with this flag the caller lets the blob be written, and `signed` is no longer than it.
                    unsafe { shader.GetBufferPointer().cast_mut().copy_from(signed.as_ptr(), signed.len()) };
                    Ok(shader.clone())
                }
                Ok(signed) => Ok(blob::binary(&signed)),
            };
            Ok(Results::of_object(outcome).into_operation())
        })
    }
}

impl IDxcValidator2_Impl for Validator_Impl {
    /// The debug module would only give messages their lines.
    unsafe fn ValidateWithDebug(
        &self,
        shader: Ref<IDxcBlob>,
        flags: u32,
        _debug_module: Option<&Buffer>,
        result: Out<Option<IDxcOperationResult>>,
    ) -> HRESULT {
        // SAFETY: the arguments are the caller's.
        unsafe { self.Validate(shader, flags, result) }
    }
}
