//! The version, which the compiler and the validator both tell.

use std::ffi::c_char;

use windows_core::{HRESULT, IUnknown, interface};

use crate::abi::{Out, S_OK, c_string, give, offer, task_memory};

/// The version of DXIL that is written. Programs compare it to choose a shader model.
const DXIL_VERSION: (u32, u32) = (1, 9);

#[interface("b04f5b50-2059-4f12-a8ff-a1e0cde1cc7e")]
pub unsafe trait IDxcVersionInfo: IUnknown {
    pub fn GetVersion(&self, major: Out<u32>, minor: Out<u32>) -> HRESULT;
    pub fn GetFlags(&self, flags: Out<u32>) -> HRESULT;
}

#[interface("fb6904c4-42f0-4b62-9c46-983af7da7c83")]
pub unsafe trait IDxcVersionInfo2: IDxcVersionInfo {
    pub fn GetCommitInfo(&self, count: Out<u32>, hash: Out<*mut c_char>) -> HRESULT;
}

#[interface("5e13e843-9d25-473c-9ad2-03b2d0b44b1e")]
pub unsafe trait IDxcVersionInfo3: IUnknown {
    pub fn GetCustomVersionString(&self, version: Out<*mut c_char>) -> HRESULT;
}

/// An object that has all three interfaces.
pub trait Versioned {}

impl<T: Versioned> IDxcVersionInfo_Impl for T {
    unsafe fn GetVersion(&self, major: Out<u32>, minor: Out<u32>) -> HRESULT {
        offer(major, DXIL_VERSION.0);
        offer(minor, DXIL_VERSION.1);
        S_OK
    }

    unsafe fn GetFlags(&self, flags: Out<u32>) -> HRESULT {
        give(flags, || Ok(0))
    }
}

impl<T: Versioned> IDxcVersionInfo2_Impl for T {
    /// Engines put the hash in the keys of their caches, so it must differ from DXC's and between our versions.
    unsafe fn GetCommitInfo(&self, count: Out<u32>, hash: Out<*mut c_char>) -> HRESULT {
        offer(count, 0);
        give_version(hash)
    }
}

impl<T: Versioned> IDxcVersionInfo3_Impl for T {
    unsafe fn GetCustomVersionString(&self, version: Out<*mut c_char>) -> HRESULT {
        give_version(version)
    }
}

fn give_version(out: Out<*mut c_char>) -> HRESULT {
    give(out, || Ok(task_memory(c_string(&format!("hlslc-{}", hlslc::VERSION)).as_bytes_with_nul())?.cast()))
}
