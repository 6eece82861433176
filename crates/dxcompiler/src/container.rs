//! Looks into a container, and adds and removes its optional parts.

use std::ffi::c_void;
use std::sync::Mutex;

use hlslc_container::reflection::Reflection;
use hlslc_container::{Container, Draft, Part, pdb};
use windows_core::{GUID, HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::*;
use crate::blob::{self, IDxcBlob};
use crate::reflection;
use crate::result::{IDxcOperationResult, Results};

#[interface("d2c21b26-8350-4bdc-976a-331ce6f4c54c")]
pub unsafe trait IDxcContainerReflection: IUnknown {
    pub fn Load(&self, container: Ref<IDxcBlob>) -> HRESULT;
    pub fn GetPartCount(&self, count: Out<u32>) -> HRESULT;
    pub fn GetPartKind(&self, index: u32, name: Out<u32>) -> HRESULT;
    pub fn GetPartContent(&self, index: u32, content: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn FindFirstPartKind(&self, name: u32, index: Out<u32>) -> HRESULT;
    pub fn GetPartReflection(&self, index: u32, iid: Option<&GUID>, object: Out<*mut c_void>) -> HRESULT;
}

#[interface("334b1f50-2292-4b35-99a1-25588d8c17fe")]
pub unsafe trait IDxcContainerBuilder: IUnknown {
    pub fn Load(&self, container: Ref<IDxcBlob>) -> HRESULT;
    pub fn AddPart(&self, name: u32, content: Ref<IDxcBlob>) -> HRESULT;
    pub fn RemovePart(&self, name: u32) -> HRESULT;
    pub fn SerializeContainer(&self, result: Out<Option<IDxcOperationResult>>) -> HRESULT;
}

/// The container that a blob is, or that it holds if it is a PDB.
pub(crate) fn container_in(blob: &IDxcBlob) -> Outcome<IDxcBlob> {
    let blob = pdb::parse(blob.bytes()).map_or_else(|_| blob.clone(), |pdb| blob::binary(&pdb.container));
    parse(&blob)?;
    Ok(blob)
}

pub(crate) fn parse(blob: &IDxcBlob) -> Outcome<Container<'_>> {
    Container::parse(blob.bytes()).map_err(|_| E_INVALIDARG)
}

#[implement(IDxcContainerReflection)]
#[derive(Default)]
pub(crate) struct Reader(Mutex<Option<IDxcBlob>>);

impl Reader {
    fn loaded(&self) -> Outcome<IDxcBlob> {
        lock(&self.0).clone().ok_or(E_NOT_VALID_STATE)
    }
}

fn part_at(blob: &IDxcBlob, index: u32) -> Outcome<Part<'_>> {
    parse(blob)?.parts.get(index as usize).copied().ok_or(E_BOUNDS)
}

impl IDxcContainerReflection_Impl for Reader_Impl {
    unsafe fn Load(&self, container: Ref<IDxcBlob>) -> HRESULT {
        guard(|| {
            *lock(&self.0) = container.as_ref().map(container_in).transpose()?;
            Ok(())
        })
    }

    unsafe fn GetPartCount(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(parse(&self.loaded()?)?.parts.len() as u32))
    }

    unsafe fn GetPartKind(&self, index: u32, name: Out<u32>) -> HRESULT {
        give(name, || Ok(u32::from_le_bytes(part_at(&self.loaded()?, index)?.name)))
    }

    unsafe fn GetPartContent(&self, index: u32, content: Out<Option<IDxcBlob>>) -> HRESULT {
        give_object(content, || {
            let blob = self.loaded()?;
            Ok(blob::slice(&blob, part_at(&blob, index)?.bytes))
        })
    }

    unsafe fn FindFirstPartKind(&self, name: u32, index: Out<u32>) -> HRESULT {
        give(index, || {
            let found = parse(&self.loaded()?)?.parts.iter().position(|part| part.name == name.to_le_bytes());
            Ok(found.ok_or(E_NOT_FOUND)? as u32)
        })
    }

    unsafe fn GetPartReflection(&self, index: u32, iid: Option<&GUID>, object: Out<*mut c_void>) -> HRESULT {
        give_as(iid, object, || {
            let blob = self.loaded()?;
            if !Container::MODULE_PARTS.contains(&&part_at(&blob, index)?.name) {
                return Err(E_NOTIMPL);
            }
            Ok(reflection::object(Reflection::of_container(&parse(&blob)?).map_err(|_| E_INVALIDARG)?))
        })
    }
}

#[implement(IDxcContainerBuilder)]
#[derive(Default)]
pub(crate) struct Builder(Mutex<Option<Draft>>);

fn optional_part(name: u32) -> Outcome<&'static [u8; 4]> {
    Draft::OPTIONAL_PARTS.into_iter().find(|&&optional| optional == name.to_le_bytes()).ok_or(E_INVALIDARG)
}

impl IDxcContainerBuilder_Impl for Builder_Impl {
    unsafe fn Load(&self, container: Ref<IDxcBlob>) -> HRESULT {
        guard(|| {
            let mut draft = lock(&self.0);
            let blob = container.as_ref().filter(|_| draft.is_none()).ok_or(E_INVALIDARG)?;
            *draft = Some(Draft::new(&parse(blob)?));
            Ok(())
        })
    }

    unsafe fn AddPart(&self, name: u32, content: Ref<IDxcBlob>) -> HRESULT {
        guard(|| {
            let name = optional_part(name)?;
            let content = content.as_ref().filter(|content| parse(content).is_err()).ok_or(E_INVALIDARG)?;
            let mut draft = lock(&self.0);
            let draft = draft.get_or_insert_default();
            if draft.has(name) {
                return Err(DXC_E_DUPLICATE_PART);
            }
            draft.set(name, content.bytes());
            Ok(())
        })
    }

    unsafe fn RemovePart(&self, name: u32) -> HRESULT {
        guard(|| {
            let name = optional_part(name)?;
            lock(&self.0).as_mut().filter(|draft| draft.has(name)).ok_or(DXC_E_MISSING_PART)?.remove(name);
            Ok(())
        })
    }

    unsafe fn SerializeContainer(&self, result: Out<Option<IDxcOperationResult>>) -> HRESULT {
        give_object(result, || {
            let outcome = match lock(&self.0).as_ref().ok_or(E_NOT_VALID_STATE)?.finish() {
                Ok(bytes) => Ok(blob::binary(&bytes)),
                Err(reason) => Err((DXC_E_INCORRECT_ROOT_SIGNATURE, reason)),
            };
            Ok(Results::of_object(outcome).into_operation())
        })
    }
}
