//! The version, which the compiler, the validator and a PDB tell.

use std::ffi::c_char;

use hlslc_container::CompilerVersion;
use windows_core::{HRESULT, IUnknown, implement, interface};

use crate::abi::{Out, S_OK, give, offer, task_string};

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
pub trait Versioned {
    /// Programs compare its numbers, which are those of DXIL, to choose a shader model.
    fn version(&self) -> CompilerVersion {
        CompilerVersion::own()
    }
}

/// That of the compiler which made a PDB.
#[implement(IDxcVersionInfo2, IDxcVersionInfo3)]
pub(crate) struct Recorded(pub CompilerVersion);

impl Versioned for Recorded_Impl {
    fn version(&self) -> CompilerVersion {
        self.0.clone()
    }
}

impl<T: Versioned> IDxcVersionInfo_Impl for T {
    unsafe fn GetVersion(&self, major: Out<u32>, minor: Out<u32>) -> HRESULT {
        let version = self.version();
        offer(major, version.major.into());
        offer(minor, version.minor.into());
        S_OK
    }

    unsafe fn GetFlags(&self, flags: Out<u32>) -> HRESULT {
        give(flags, || Ok(self.version().flags))
    }
}

impl<T: Versioned> IDxcVersionInfo2_Impl for T {
    unsafe fn GetCommitInfo(&self, count: Out<u32>, hash: Out<*mut c_char>) -> HRESULT {
        let version = self.version();
        offer(count, version.commit_count);
        give(hash, || task_string(&version.commit_hash))
    }
}

impl<T: Versioned> IDxcVersionInfo3_Impl for T {
    unsafe fn GetCustomVersionString(&self, version: Out<*mut c_char>) -> HRESULT {
        give(version, || task_string(&self.version().description))
    }
}
