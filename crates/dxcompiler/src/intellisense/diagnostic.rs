//! A unit's errors and warnings. One in a header is shown at the `#include`.

use std::ffi::c_char;
use std::sync::Arc;

use hlslc_ide::Problem;
use windows_core::{HRESULT, IUnknown, implement, interface};

use super::location::{IDxcSourceLocation, Location};
use super::{File, Unused};
use crate::abi::*;

/// `DxcDiagnosticSeverity`.
pub const WARNING: u32 = 2;
pub const ERROR: u32 = 3;

#[interface("4f76b234-3659-4d33-99b0-3b0db994b564")]
pub unsafe trait IDxcDiagnostic: IUnknown {
    pub fn FormatDiagnostic(&self, options: u32, text: Unused) -> HRESULT;
    pub fn GetSeverity(&self, severity: Out<u32>) -> HRESULT;
    pub fn GetLocation(&self, location: Out<Option<IDxcSourceLocation>>) -> HRESULT;
    pub fn GetSpelling(&self, text: Out<*mut c_char>) -> HRESULT;
    pub fn GetCategoryText(&self, text: Unused) -> HRESULT;
    pub fn GetNumRanges(&self, count: Unused) -> HRESULT;
    pub fn GetRangeAt(&self, index: u32, range: Unused) -> HRESULT;
    pub fn GetNumFixIts(&self, count: Unused) -> HRESULT;
    pub fn GetFixItAt(&self, index: u32, range: Unused, text: Unused) -> HRESULT;
}

#[implement(IDxcDiagnostic)]
pub(super) struct Diagnostic {
    pub file: Arc<File>,
    pub problem: Problem,
}

impl IDxcDiagnostic_Impl for Diagnostic_Impl {
    unsafe fn GetSeverity(&self, severity: Out<u32>) -> HRESULT {
        give(severity, || Ok(if self.problem.is_error { ERROR } else { WARNING }))
    }

    unsafe fn GetLocation(&self, location: Out<Option<IDxcSourceLocation>>) -> HRESULT {
        give_object(location, || Ok(Location(self.file.clone(), self.problem.range.start).into()))
    }

    unsafe fn GetSpelling(&self, text: Out<*mut c_char>) -> HRESULT {
        give(text, || task_string(&self.problem.message))
    }

    not_implemented! {
        FormatDiagnostic(u32, Unused);
        GetCategoryText(Unused);
        GetNumRanges(Unused);
        GetRangeAt(u32, Unused);
        GetNumFixIts(Unused);
        GetFixItAt(u32, Unused, Unused);
    }
}
