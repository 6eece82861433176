//! Places in a unit's main file.

use std::ffi::c_char;
use std::ops::Range;
use std::sync::Arc;

use windows_core::{HRESULT, IUnknown, implement, interface};

use super::{File, Unused};
use crate::abi::*;

#[interface("8e7ddf1c-d7d3-4d69-b286-85fccba1e0cf")]
pub unsafe trait IDxcSourceLocation: IUnknown {
    pub fn IsEqualTo(&self, other: Unused, is_equal: Unused) -> HRESULT;
    pub fn GetSpellingLocation(
        &self,
        file: Out<Option<IDxcFile>>,
        line: Out<u32>,
        column: Out<u32>,
        offset: Out<u32>,
    ) -> HRESULT;
    pub fn IsNull(&self, is_null: Out<Bool>) -> HRESULT;
    pub fn GetPresumedLocation(&self, name: Unused, line: Unused, column: Unused) -> HRESULT;
}

#[interface("f1359b36-a53f-4e81-b514-b6b84122a13f")]
pub unsafe trait IDxcSourceRange: IUnknown {
    pub fn IsNull(&self, is_null: Out<Bool>) -> HRESULT;
    pub fn GetStart(&self, start: Out<Option<IDxcSourceLocation>>) -> HRESULT;
    pub fn GetEnd(&self, end: Out<Option<IDxcSourceLocation>>) -> HRESULT;
    pub fn GetOffsets(&self, start: Out<u32>, end: Out<u32>) -> HRESULT;
}

#[interface("bb2fca9e-1478-47ba-b08c-2c502ada4895")]
pub unsafe trait IDxcFile: IUnknown {
    pub fn GetName(&self, name: Out<*mut c_char>) -> HRESULT;
    pub fn IsEqualTo(&self, other: Unused, is_equal: Unused) -> HRESULT;
}

#[implement(IDxcSourceLocation)]
pub(super) struct Location(pub Arc<File>, pub usize);

impl IDxcSourceLocation_Impl for Location_Impl {
    unsafe fn GetSpellingLocation(
        &self,
        file: Out<Option<IDxcFile>>,
        line: Out<u32>,
        column: Out<u32>,
        offset: Out<u32>,
    ) -> HRESULT {
        guard(|| {
            let mut lines = self.0.text[..self.1].split('\n');
            offer(line, lines.clone().count() as u32);
            offer(column, lines.next_back().map_or(0, str::len) as u32 + 1);
            offer(offset, self.1 as u32);
            offer(file, Some(FileName(self.0.name.clone()).into()));
            Ok(())
        })
    }

    unsafe fn IsNull(&self, is_null: Out<Bool>) -> HRESULT {
        give(is_null, || Ok(false.into()))
    }

    not_implemented! {
        IsEqualTo(Unused, Unused);
        GetPresumedLocation(Unused, Unused, Unused);
    }
}

#[implement(IDxcSourceRange)]
pub(super) struct Extent(pub Arc<File>, pub Range<usize>);

impl IDxcSourceRange_Impl for Extent_Impl {
    unsafe fn IsNull(&self, is_null: Out<Bool>) -> HRESULT {
        give(is_null, || Ok(false.into()))
    }

    unsafe fn GetStart(&self, start: Out<Option<IDxcSourceLocation>>) -> HRESULT {
        give_object(start, || Ok(Location(self.0.clone(), self.1.start).into()))
    }

    unsafe fn GetEnd(&self, end: Out<Option<IDxcSourceLocation>>) -> HRESULT {
        give_object(end, || Ok(Location(self.0.clone(), self.1.end).into()))
    }

    unsafe fn GetOffsets(&self, start: Out<u32>, end: Out<u32>) -> HRESULT {
        offer(start, self.1.start as u32);
        offer(end, self.1.end as u32);
        S_OK
    }
}

#[implement(IDxcFile)]
struct FileName(String);

impl IDxcFile_Impl for FileName_Impl {
    unsafe fn GetName(&self, name: Out<*mut c_char>) -> HRESULT {
        give(name, || task_string(&self.0))
    }

    not_implemented! {
        IsEqualTo(Unused, Unused);
    }
}
