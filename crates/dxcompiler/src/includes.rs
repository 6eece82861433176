//! Include handlers: the caller's, and the default one, which reads the disk.

use std::mem::MaybeUninit;

use hlslc::{IncludeResolver, SourceText};
use widestring::WideCString;
use windows_core::{HRESULT, IUnknown, implement, interface};

use crate::abi::{E_FILE_NOT_FOUND, E_INVALIDARG, Out, Outcome, Wide, give_object};
use crate::blob::{self, IDxcBlob};

#[interface("7f61fc7d-950d-467f-b3e3-3c02fb49187c")]
pub unsafe trait IDxcIncludeHandler: IUnknown {
    pub fn LoadSource(&self, path: Wide, source: Out<Option<IDxcBlob>>) -> HRESULT;
}

/// Without a handler no file can be included.
pub(crate) struct Resolver<'a>(pub Option<&'a IDxcIncludeHandler>);

impl IncludeResolver for Resolver<'_> {
    fn load(&self, path: &str) -> Option<SourceText> {
        let path = WideCString::from_str(as_dxc_spells(path)).ok()?;
        let mut source = MaybeUninit::new(None);
        // SAFETY: the result is null until the handler gives a blob.
        let (status, source) = unsafe { (self.0?.LoadSource((&path).into(), Some(&mut source)), source.assume_init()) };
        Some(source.filter(|_| status.is_ok())?.text())
    }
}

/// With the system's separator, and with `./` before a relative path. Handlers compare paths as text.
pub(crate) fn as_dxc_spells(path: &str) -> String {
    let path = path.replace('\\', "/");
    let has_start = path.starts_with('/') || path.starts_with("./") || path.get(1..3) == Some(":/");
    let path = if has_start { path } else { format!("./{path}") };
    path.replace('/', std::path::MAIN_SEPARATOR_STR)
}

pub(crate) fn read_file(path: Wide) -> Outcome<Vec<u8>> {
    std::fs::read(path.read().ok_or(E_INVALIDARG)?).map_err(|_| E_FILE_NOT_FOUND)
}

#[implement(IDxcIncludeHandler)]
pub(crate) struct FromDisk;

impl IDxcIncludeHandler_Impl for FromDisk_Impl {
    unsafe fn LoadSource(&self, path: Wide, source: Out<Option<IDxcBlob>>) -> HRESULT {
        give_object(source, || Ok(blob::binary(&read_file(path)?)))
    }
}
