//! hlslc as `dxcompiler`: the library that DXC's `dxcapi.h` describes, for programs that load it in DXC's place.
//!
//! Each module declares a few of that header's interfaces and implements them, in the header's order and under its
//! names. windows-core makes the tables of methods and counts references, on every system. [`abi`] has what differs
//! between systems.
//!
//! A caller must keep to COM's rules: a pointer is null, or valid for what the header says of it. Beyond that, no
//! argument causes a crash, and no panic leaves a method.

#![allow(unsafe_code, non_snake_case, clippy::missing_safety_doc, clippy::too_many_arguments)]

pub mod abi;
pub mod arguments;
pub mod blob;
pub mod compiler;
pub mod container;
pub mod includes;
pub mod intellisense;
pub mod pdb;
pub mod reflection;
pub mod result;
pub mod utils;
pub mod validator;
pub mod version;

use std::ffi::c_void;

use windows_core::{GUID, HRESULT, IUnknown, Ref};

use crate::abi::{E_INVALIDARG, Out, REGDB_E_CLASSNOTREG, give_as};
use crate::blob::IMalloc;

pub const COMPILER: GUID = GUID::from_u128(0x73e22d93_e6ce_47f3_b5bf_f0664f39c1b0);
pub const COMPILER_ARGUMENTS: GUID = GUID::from_u128(0x3e56ae82_224d_470f_a1a1_fe3016ee9f9d);
/// `CLSID_DxcLibrary` is the same.
pub const UTILS: GUID = GUID::from_u128(0x6245d6af_66e0_48fd_80b4_4d271796748c);
pub const VALIDATOR: GUID = GUID::from_u128(0x8ca3e215_f728_4cf3_8cdd_88af917587a1);
pub const CONTAINER_REFLECTION: GUID = GUID::from_u128(0xb9f54489_55b8_400c_ba3a_1675e4728b91);
pub const CONTAINER_BUILDER: GUID = GUID::from_u128(0x94134294_411f_4574_b4d0_8741e25240d2);
pub const PDB_UTILS: GUID = GUID::from_u128(0x54621dfb_f2ce_457e_ae8c_ec355faeec7c);
pub const INTELLISENSE: GUID = GUID::from_u128(0x3047833c_d1c0_4b8e_9d40_102878605985);

#[unsafe(no_mangle)]
pub extern "system" fn DxcCreateInstance(
    class: Option<&GUID>,
    iid: Option<&GUID>,
    object: Out<*mut c_void>,
) -> HRESULT {
    give_as(iid, object, || {
        Ok::<IUnknown, _>(match *class.ok_or(E_INVALIDARG)? {
            COMPILER => compiler::Compiler.into(),
            COMPILER_ARGUMENTS => arguments::Arguments::default().into(),
            UTILS => utils::Utils.into(),
            VALIDATOR => validator::Validator.into(),
            CONTAINER_REFLECTION => container::Reader::default().into(),
            CONTAINER_BUILDER => container::Builder::default().into(),
            PDB_UTILS => pdb::PdbUtils::default().into(),
            INTELLISENSE => intellisense::IntelliSense.into(),
            _ => return Err(REGDB_E_CLASSNOTREG),
        })
    })
}

/// The allocator is not used: memory comes from the system's.
#[unsafe(no_mangle)]
pub extern "system" fn DxcCreateInstance2(
    _allocator: Ref<IMalloc>,
    class: Option<&GUID>,
    iid: Option<&GUID>,
    object: Out<*mut c_void>,
) -> HRESULT {
    DxcCreateInstance(class, iid, object)
}
