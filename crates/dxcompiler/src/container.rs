//! Looks into a container, and adds and removes its optional parts.

use std::ffi::c_void;
use std::sync::Mutex;

use hlslc_container::reflection::Reflection;
use hlslc_container::{Container, Part, pdb};
use windows_core::{GUID, HRESULT, IUnknown, Ref, implement, interface};

use crate::abi::*;
use crate::blob::{self, IDxcBlob};
use crate::reflection;
use crate::result::{IDxcOperationResult, Results};

const PRIVATE_DATA: &[u8; 4] = b"PRIV";
const ROOT_SIGNATURE: &[u8; 4] = b"RTS0";
/// The parts that a container is valid without.
const OPTIONAL_PARTS: [&[u8; 4]; 5] = [b"ILDB", b"ILDN", b"STAT", ROOT_SIGNATURE, PRIVATE_DATA];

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
            if !Reflection::MODULE_PARTS.contains(&&part_at(&blob, index)?.name) {
                return Err(E_NOTIMPL);
            }
            Ok(reflection::object(Reflection::of_container(&parse(&blob)?).map_err(|_| E_INVALIDARG)?))
        })
    }
}

#[implement(IDxcContainerBuilder)]
#[derive(Default)]
pub(crate) struct Builder(Mutex<Draft>);

#[derive(Default)]
struct Draft {
    parts: Vec<([u8; 4], IDxcBlob)>,
    is_loaded: bool,
    /// The result is signed if the loaded container was.
    is_signed: bool,
}

impl Draft {
    fn position(&self, name: &[u8; 4]) -> Option<usize> {
        self.parts.iter().position(|part| part.0 == *name)
    }
}

fn optional_part(name: u32) -> Outcome<&'static [u8; 4]> {
    OPTIONAL_PARTS.into_iter().find(|&&optional| optional == name.to_le_bytes()).ok_or(E_INVALIDARG)
}

impl IDxcContainerBuilder_Impl for Builder_Impl {
    unsafe fn Load(&self, container: Ref<IDxcBlob>) -> HRESULT {
        guard(|| {
            let mut draft = lock(&self.0);
            let blob = container.as_ref().filter(|_| !draft.is_loaded).ok_or(E_INVALIDARG)?;
            let container = parse(blob)?;
            let parts = container.parts.iter().map(|part| (part.name, blob::slice(blob, part.bytes))).collect();
            *draft = Draft { parts, is_loaded: true, is_signed: container.is_signed() };
            Ok(())
        })
    }

    unsafe fn AddPart(&self, name: u32, content: Ref<IDxcBlob>) -> HRESULT {
        guard(|| {
            let name = optional_part(name)?;
            let content = content.as_ref().filter(|content| parse(content).is_err()).ok_or(E_INVALIDARG)?;
            let mut draft = lock(&self.0);
            if draft.position(name).is_some() {
                return Err(DXC_E_DUPLICATE_PART);
            }
            // A root signature would have to be checked against the finished shader.
            if name == ROOT_SIGNATURE {
                return Err(E_NOTIMPL);
            }
            // Private data may have any length, so it stays last and leaves the other parts aligned.
            let place = draft.position(PRIVATE_DATA).unwrap_or(draft.parts.len());
            draft.parts.insert(place, (*name, content.clone()));
            Ok(())
        })
    }

    unsafe fn RemovePart(&self, name: u32) -> HRESULT {
        guard(|| {
            let mut draft = lock(&self.0);
            let index = draft.position(optional_part(name)?).ok_or(DXC_E_MISSING_PART)?;
            draft.parts.remove(index);
            Ok(())
        })
    }

    unsafe fn SerializeContainer(&self, result: Out<Option<IDxcOperationResult>>) -> HRESULT {
        give_object(result, || {
            let draft = lock(&self.0);
            let parts: Vec<_> =
                draft.parts.iter().map(|(name, blob)| Part { name: *name, bytes: blob.bytes() }).collect();
            Ok(Results::of_object(Ok(blob::binary(&Container::write(&parts, draft.is_signed)))).into_operation())
        })
    }
}
