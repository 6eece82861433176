//! `IDxcUtils`, and `IDxcLibrary`, which has most of the same methods under older names.

use std::ffi::c_void;

use hlslc_container::reflection::Reflection;
use hlslc_container::{Container, pdb};
use windows_core::{GUID, HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::*;
use crate::arguments::{Arguments, Define, IDxcCompilerArgs, Pieces};
use crate::blob::{self, Buffer, IDxcBlob, IDxcBlobEncoding, IDxcBlobUtf8, IDxcBlobWide, IMalloc, Owner};
use crate::includes::{FromDisk, IDxcIncludeHandler, read_file};
use crate::reflection;

type NewBlob<'a> = Out<'a, Option<IDxcBlobEncoding>>;

#[interface("4605c4cb-2019-492a-ada4-65f20bb7d67f")]
pub unsafe trait IDxcUtils: IUnknown {
    pub fn CreateBlobFromBlob(
        &self,
        whole: Ref<IDxcBlob>,
        offset: u32,
        size: u32,
        part: Out<Option<IDxcBlob>>,
    ) -> HRESULT;
    pub fn CreateBlobFromPinned(&self, start: *const u8, size: u32, code_page: u32, blob: NewBlob) -> HRESULT;
    pub fn MoveToBlob(
        &self,
        start: *const u8,
        owner: Ref<IMalloc>,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT;
    pub fn CreateBlob(&self, start: *const u8, size: u32, code_page: u32, blob: NewBlob) -> HRESULT;
    pub fn LoadFile(&self, path: Wide, code_page: Option<&u32>, blob: NewBlob) -> HRESULT;
    pub fn CreateReadOnlyStreamFromBlob(&self, blob: Ref<IDxcBlob>, stream: Out<Option<IUnknown>>) -> HRESULT;
    pub fn CreateDefaultIncludeHandler(&self, handler: Out<Option<IDxcIncludeHandler>>) -> HRESULT;
    pub fn GetBlobAsUtf8(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobUtf8>>) -> HRESULT;
    pub fn GetBlobAsWide(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
    pub fn GetDxilContainerPart(
        &self,
        shader: Option<&Buffer>,
        name: u32,
        start: Out<*const u8>,
        size: Out<u32>,
    ) -> HRESULT;
    pub fn CreateReflection(&self, data: Option<&Buffer>, iid: Option<&GUID>, object: Out<*mut c_void>) -> HRESULT;
    pub fn BuildArguments(
        &self,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        list: Out<Option<IDxcCompilerArgs>>,
    ) -> HRESULT;
    pub fn GetPDBContents(
        &self,
        pdb: Ref<IDxcBlob>,
        hash: Out<Option<IDxcBlob>>,
        container: Out<Option<IDxcBlob>>,
    ) -> HRESULT;
}

#[interface("e5204dc7-d18c-4c3c-bdfb-851673980fe7")]
pub unsafe trait IDxcLibrary: IUnknown {
    pub fn SetMalloc(&self, allocator: Ref<IMalloc>) -> HRESULT;
    pub fn CreateBlobFromBlob(
        &self,
        whole: Ref<IDxcBlob>,
        offset: u32,
        size: u32,
        part: Out<Option<IDxcBlob>>,
    ) -> HRESULT;
    pub fn CreateBlobFromFile(&self, path: Wide, code_page: Option<&u32>, blob: NewBlob) -> HRESULT;
    pub fn CreateBlobWithEncodingFromPinned(
        &self,
        start: *const u8,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT;
    pub fn CreateBlobWithEncodingOnHeapCopy(
        &self,
        start: *const u8,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT;
    pub fn CreateBlobWithEncodingOnMalloc(
        &self,
        start: *const u8,
        owner: Ref<IMalloc>,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT;
    pub fn CreateIncludeHandler(&self, handler: Out<Option<IDxcIncludeHandler>>) -> HRESULT;
    pub fn CreateStreamFromBlobReadOnly(&self, blob: Ref<IDxcBlob>, stream: Out<Option<IUnknown>>) -> HRESULT;
    pub fn GetBlobAsUtf8(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobUtf8>>) -> HRESULT;
    pub fn GetBlobAsWide(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobWide>>) -> HRESULT;
}

#[implement(IDxcUtils, IDxcLibrary)]
pub(crate) struct Utils;

// SAFETY of the blocks below: the caller has `size` bytes at `start`, and lists of the lengths that it gives.
impl IDxcUtils_Impl for Utils_Impl {
    unsafe fn CreateBlobFromBlob(
        &self,
        whole: Ref<IDxcBlob>,
        offset: u32,
        size: u32,
        part: Out<Option<IDxcBlob>>,
    ) -> HRESULT {
        give_object(part, || {
            let whole = whole.as_ref().ok_or(E_POINTER)?;
            if offset == 0 && size == 0 {
                return Ok(whole.clone());
            }
            let bytes = whole.bytes().get(offset as usize..).and_then(|rest| rest.get(..size as usize));
            Ok(blob::slice(whole, bytes.ok_or(E_INVALIDARG)?))
        })
    }

    unsafe fn CreateBlobFromPinned(&self, start: *const u8, size: u32, code_page: u32, blob: NewBlob) -> HRESULT {
        give_object(blob, || unsafe {
            Ok(blob::borrowed(items(start, size as usize)?, Some(code_page), Owner::Caller))
        })
    }

    unsafe fn MoveToBlob(
        &self,
        start: *const u8,
        owner: Ref<IMalloc>,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT {
        give_object(blob, || unsafe {
            let bytes = items(start, size as usize)?;
            let owner = Owner::Allocator(owner.cloned().ok_or(E_INVALIDARG)?, start.cast_mut().cast());
            Ok(blob::borrowed(bytes, Some(code_page), owner))
        })
    }

    unsafe fn CreateBlob(&self, start: *const u8, size: u32, code_page: u32, blob: NewBlob) -> HRESULT {
        give_object(blob, || Ok(blob::copied(unsafe { items(start, size as usize) }?, code_page)))
    }

    unsafe fn LoadFile(&self, path: Wide, code_page: Option<&u32>, blob: NewBlob) -> HRESULT {
        give_object(blob, || Ok(blob::exact_copy(&read_file(path)?, code_page.copied())))
    }

    unsafe fn CreateReadOnlyStreamFromBlob(&self, _blob: Ref<IDxcBlob>, stream: Out<Option<IUnknown>>) -> HRESULT {
        give_object(stream, || Err(E_NOTIMPL))
    }

    unsafe fn CreateDefaultIncludeHandler(&self, handler: Out<Option<IDxcIncludeHandler>>) -> HRESULT {
        give_object(handler, || Ok(FromDisk.into()))
    }

    unsafe fn GetBlobAsUtf8(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobUtf8>>) -> HRESULT {
        give_object(text, || Ok(blob::utf8(&blob.as_ref().ok_or(E_POINTER)?.text())))
    }

    unsafe fn GetBlobAsWide(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        give_object(text, || Ok(blob::wide(&blob.as_ref().ok_or(E_POINTER)?.text())))
    }

    unsafe fn GetDxilContainerPart(
        &self,
        shader: Option<&Buffer>,
        name: u32,
        start: Out<*const u8>,
        size: Out<u32>,
    ) -> HRESULT {
        give(start, || {
            let container =
                Container::parse(shader.ok_or(E_INVALIDARG)?.bytes()?).map_err(|_| DXC_E_CONTAINER_INVALID)?;
            let part = container.part(&name.to_le_bytes()).ok_or(DXC_E_MISSING_PART)?;
            size.ok_or(E_INVALIDARG)?.write(part.len() as u32);
            Ok(part.as_ptr())
        })
    }

    unsafe fn CreateReflection(&self, data: Option<&Buffer>, iid: Option<&GUID>, object: Out<*mut c_void>) -> HRESULT {
        give_as(iid, object, || {
            let bytes = &pdb::unwrap(data.ok_or(E_INVALIDARG)?.bytes()?);
            let found = match Container::parse(bytes) {
                Ok(container) => Reflection::of_container(&container),
                Err(_) => Reflection::of_parts(bytes),
            };
            Ok(reflection::object(found.map_err(|_| E_INVALIDARG)?))
        })
    }

    unsafe fn BuildArguments(
        &self,
        source_name: Wide,
        entry_point: Wide,
        profile: Wide,
        arguments: *const Wide,
        argument_count: u32,
        defines: *const Define,
        define_count: u32,
        list: Out<Option<IDxcCompilerArgs>>,
    ) -> HRESULT {
        let pieces = Pieces {
            source_name,
            entry_point,
            profile,
            arguments: (arguments, argument_count),
            defines: (defines, define_count),
        };
        give_object(list, || {
            let list = Arguments::default();
            list.extend(unsafe { pieces.join() }?);
            Ok(list.into())
        })
    }

    unsafe fn GetPDBContents(
        &self,
        pdb: Ref<IDxcBlob>,
        hash: Out<Option<IDxcBlob>>,
        container: Out<Option<IDxcBlob>>,
    ) -> HRESULT {
        give_object(container, || {
            let pdb = pdb::parse(pdb.as_ref().ok_or(E_POINTER)?.bytes()).map_err(|_| E_FAIL)?;
            offer(hash, Some(blob::binary(&pdb.hash)));
            Ok(blob::binary(&pdb.container))
        })
    }
}

// SAFETY of the blocks below: the arguments are the caller's.
impl IDxcLibrary_Impl for Utils_Impl {
    unsafe fn SetMalloc(&self, _allocator: Ref<IMalloc>) -> HRESULT {
        E_NOTIMPL
    }

    unsafe fn CreateBlobFromBlob(
        &self,
        whole: Ref<IDxcBlob>,
        offset: u32,
        size: u32,
        part: Out<Option<IDxcBlob>>,
    ) -> HRESULT {
        unsafe { IDxcUtils_Impl::CreateBlobFromBlob(self, whole, offset, size, part) }
    }

    unsafe fn CreateBlobFromFile(&self, path: Wide, code_page: Option<&u32>, blob: NewBlob) -> HRESULT {
        unsafe { self.LoadFile(path, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingFromPinned(
        &self,
        start: *const u8,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT {
        unsafe { self.CreateBlobFromPinned(start, size, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingOnHeapCopy(
        &self,
        start: *const u8,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT {
        unsafe { self.CreateBlob(start, size, code_page, blob) }
    }

    unsafe fn CreateBlobWithEncodingOnMalloc(
        &self,
        start: *const u8,
        owner: Ref<IMalloc>,
        size: u32,
        code_page: u32,
        blob: NewBlob,
    ) -> HRESULT {
        unsafe { self.MoveToBlob(start, owner, size, code_page, blob) }
    }

    unsafe fn CreateIncludeHandler(&self, handler: Out<Option<IDxcIncludeHandler>>) -> HRESULT {
        unsafe { self.CreateDefaultIncludeHandler(handler) }
    }

    unsafe fn CreateStreamFromBlobReadOnly(&self, blob: Ref<IDxcBlob>, stream: Out<Option<IUnknown>>) -> HRESULT {
        unsafe { self.CreateReadOnlyStreamFromBlob(blob, stream) }
    }

    unsafe fn GetBlobAsUtf8(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobUtf8>>) -> HRESULT {
        unsafe { IDxcUtils_Impl::GetBlobAsUtf8(self, blob, text) }
    }

    unsafe fn GetBlobAsWide(&self, blob: Ref<IDxcBlob>, text: Out<Option<IDxcBlobWide>>) -> HRESULT {
        unsafe { IDxcUtils_Impl::GetBlobAsWide(self, blob, text) }
    }
}
