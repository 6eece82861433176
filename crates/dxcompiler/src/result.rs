//! The result of an operation: a status, and a blob for each kind of output.

use std::ffi::c_void;

use windows_core::{GUID, HRESULT, IUnknown, Interface, implement, interface};

use crate::abi::{E_INVALIDARG, Out, S_OK, give, give_as, offer};
use crate::blob::{self, IDxcBlob, IDxcBlobEncoding, IDxcBlobWide};

/// `DXC_OUT_KIND`.
pub mod kind {
    pub const NONE: u32 = 0;
    pub const OBJECT: u32 = 1;
    pub const ERRORS: u32 = 2;
    pub const PDB: u32 = 3;
    pub const SHADER_HASH: u32 = 4;
    pub const DISASSEMBLY: u32 = 5;
    pub const HLSL: u32 = 6;
    pub const TEXT: u32 = 7;
    pub const REFLECTION: u32 = 8;
    pub const ROOT_SIGNATURE: u32 = 9;
    pub const REMARKS: u32 = 11;
    pub const TIME_REPORT: u32 = 12;
}

#[interface("cedb484a-d4e9-445a-b991-ca21ca157dc2")]
pub unsafe trait IDxcOperationResult: IUnknown {
    pub fn GetStatus(&self, status: Out<HRESULT>) -> HRESULT;
    pub fn GetResult(&self, result: Out<Option<IDxcBlob>>) -> HRESULT;
    pub fn GetErrorBuffer(&self, errors: Out<Option<IDxcBlobEncoding>>) -> HRESULT;
}

#[interface("58346cda-dde7-4497-9461-6f87af5e0659")]
pub unsafe trait IDxcResult: IDxcOperationResult {
    pub fn HasOutput(&self, kind: u32) -> i32;
    pub fn GetOutput(
        &self,
        kind: u32,
        iid: Option<&GUID>,
        object: Out<*mut c_void>,
        name: Out<Option<IDxcBlobWide>>,
    ) -> HRESULT;
    pub fn GetNumOutputs(&self) -> u32;
    pub fn GetOutputByIndex(&self, index: u32) -> u32;
    pub fn PrimaryOutput(&self) -> u32;
}

pub(crate) struct Output {
    pub kind: u32,
    pub blob: IDxcBlob,
    /// The file that the arguments name for it.
    pub name: Option<String>,
}

#[implement(IDxcResult)]
pub(crate) struct Results {
    status: HRESULT,
    primary: u32,
    /// In the order of their kinds.
    outputs: Vec<Output>,
}

impl Results {
    pub fn new(status: HRESULT, primary: u32) -> Self {
        Self { status, primary, outputs: Vec::new() }
    }

    /// The result of an operation that gives one object, or else a message.
    pub fn of_object(outcome: Result<IDxcBlob, (HRESULT, String)>) -> Self {
        let (mut results, message) = match outcome {
            Ok(object) => {
                let mut results = Self::new(S_OK, kind::OBJECT);
                results.add(kind::OBJECT, &object, None);
                (results, String::new())
            }
            Err((status, message)) => (Self::new(status, kind::NONE), format!("error: {message}\n")),
        };
        results.add(kind::ERRORS, &blob::utf8(&message), None);
        results
    }

    pub fn add(&mut self, kind: u32, blob: &IDxcBlob, name: Option<&String>) {
        let place = self.outputs.partition_point(|output| output.kind < kind);
        self.outputs.insert(place, Output { kind, blob: blob.clone(), name: name.cloned() });
    }

    pub fn find(&self, kind: u32) -> Option<&Output> {
        self.outputs.iter().find(|output| output.kind == kind)
    }

    pub fn into_operation(self) -> IDxcOperationResult {
        (*IDxcResult::from(self)).clone()
    }
}

impl IDxcOperationResult_Impl for Results_Impl {
    unsafe fn GetStatus(&self, status: Out<HRESULT>) -> HRESULT {
        give(status, || Ok(self.status))
    }

    unsafe fn GetResult(&self, result: Out<Option<IDxcBlob>>) -> HRESULT {
        give(result, || Ok(self.find(self.primary).map(|output| output.blob.clone())))
    }

    unsafe fn GetErrorBuffer(&self, errors: Out<Option<IDxcBlobEncoding>>) -> HRESULT {
        give(errors, || Ok(self.find(kind::ERRORS).and_then(|output| output.blob.cast().ok())))
    }
}

impl IDxcResult_Impl for Results_Impl {
    unsafe fn HasOutput(&self, kind: u32) -> i32 {
        self.find(kind).is_some().into()
    }

    unsafe fn GetOutput(
        &self,
        kind: u32,
        iid: Option<&GUID>,
        object: Out<*mut c_void>,
        name: Out<Option<IDxcBlobWide>>,
    ) -> HRESULT {
        let output = self.find(kind);
        let status = give_as(iid, object, || Ok(output.ok_or(E_INVALIDARG)?.blob.clone()));
        offer(name, output.filter(|_| status.is_ok()).and_then(|output| output.name.as_deref()).map(blob::wide));
        status
    }

    unsafe fn GetNumOutputs(&self) -> u32 {
        self.outputs.len() as u32
    }

    unsafe fn GetOutputByIndex(&self, index: u32) -> u32 {
        self.outputs.get(index as usize).map_or(kind::NONE, |output| output.kind)
    }

    unsafe fn PrimaryOutput(&self) -> u32 {
        self.primary
    }
}
