//! Signs what hlslc compiled with `-Vd`, and refuses the rest.

use hlslc_container::{Container, check_root_signature, vouch_for};
use windows_core::{HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::{
    DXC_E_INCORRECT_ROOT_SIGNATURE, DXC_E_IR_VERIFICATION_FAILED, E_INVALIDARG, E_NOTIMPL, Out, give_object,
};
use crate::blob::{self, Buffer, IDxcBlob};
use crate::result::{IDxcOperationResult, Results};
use crate::version::{IDxcVersionInfo2, IDxcVersionInfo3, Versioned};

/// The signature goes into the caller's blob.
pub const IN_PLACE: u32 = 1;
pub const ROOT_SIGNATURE_ONLY: u32 = 2;
const MODULE_ONLY: u32 = 4;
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

/// The container as it should be afterwards, or the status and the reason of a refusal.
fn validate(bytes: &[u8], flags: u32) -> Result<Vec<u8>, (HRESULT, String)> {
    if flags & MODULE_ONLY != 0 {
        return Err((E_NOTIMPL, "hlslc cannot validate a module without its container".into()));
    }
    if flags & ROOT_SIGNATURE_ONLY == 0 {
        return vouch_for(bytes).map_err(|reason| (DXC_E_IR_VERIFICATION_FAILED, reason));
    }
    // Nothing is known of the code, so nothing is signed.
    let container = Container::parse(bytes).map_err(|error| (E_INVALIDARG, error.to_string()))?;
    check_root_signature(&container).map_err(|reason| (DXC_E_INCORRECT_ROOT_SIGNATURE, reason))?;
    Ok(container.bytes.to_vec())
}

impl IDxcValidator_Impl for Validator_Impl {
    unsafe fn Validate(&self, shader: Ref<IDxcBlob>, flags: u32, result: Out<Option<IDxcOperationResult>>) -> HRESULT {
        give_object(result, || {
            let shader = shader.as_ref().filter(|_| flags <= ALL_FLAGS).ok_or(E_INVALIDARG)?;
            let outcome = match validate(shader.bytes(), flags) {
                Err(refusal) => Err(refusal),
                Ok(signed) if flags & IN_PLACE != 0 => {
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
