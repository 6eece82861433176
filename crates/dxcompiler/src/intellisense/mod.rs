//! The part of `dxcisense.h` that lists a file's declarations and its diagnostics, answered as an editor's queries are.

pub mod cursor;
pub mod diagnostic;
pub mod location;

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use hlslc::SourceText;
use hlslc_ide::{Problem, Settings, Symbol, Workspace};
use windows_core::{HRESULT, IUnknown, implement, interface};

use crate::abi::*;
use cursor::{Cursor, IDxcCursor};
use diagnostic::{Diagnostic, IDxcDiagnostic};

/// A pointer that a method which is not implemented does not look at.
pub type Unused = *mut c_void;

#[interface("b1f99513-46d6-4112-8169-dd0d6053f17d")]
pub unsafe trait IDxcIntelliSense: IUnknown {
    pub fn CreateIndex(&self, index: Out<Option<IDxcIndex>>) -> HRESULT;
    pub fn GetNullLocation(&self, location: Unused) -> HRESULT;
    pub fn GetNullRange(&self, range: Unused) -> HRESULT;
    pub fn GetRange(&self, start: Unused, end: Unused, range: Unused) -> HRESULT;
    pub fn GetDefaultDiagnosticDisplayOptions(&self, options: Unused) -> HRESULT;
    pub fn GetDefaultEditingTUOptions(&self, options: Out<u32>) -> HRESULT;
    pub fn CreateUnsavedFile(
        &self,
        name: Narrow,
        contents: *const u8,
        length: u32,
        file: Out<Option<IDxcUnsavedFile>>,
    ) -> HRESULT;
}

#[interface("8ec00f98-07d0-4e60-9d7c-5a50b5b0017f")]
pub unsafe trait IDxcUnsavedFile: IUnknown {
    pub fn GetFileName(&self, name: Out<*mut c_char>) -> HRESULT;
    pub fn GetContents(&self, contents: Out<*mut c_char>) -> HRESULT;
    pub fn GetLength(&self, length: Out<u32>) -> HRESULT;
}

#[interface("937824a0-7f5a-4815-9ba7-7fc0424f4173")]
pub unsafe trait IDxcIndex: IUnknown {
    pub fn SetGlobalOptions(&self, options: u32) -> HRESULT;
    pub fn GetGlobalOptions(&self, options: Unused) -> HRESULT;
    pub fn ParseTranslationUnit(
        &self,
        name: Narrow,
        arguments: *const Narrow,
        argument_count: u32,
        files: *const Option<IDxcUnsavedFile>,
        file_count: u32,
        options: u32,
        unit: Out<Option<IDxcTranslationUnit>>,
    ) -> HRESULT;
}

#[interface("9677dee0-c0e5-46a1-8b40-3db3168be63d")]
pub unsafe trait IDxcTranslationUnit: IUnknown {
    pub fn GetCursor(&self, cursor: Out<Option<IDxcCursor>>) -> HRESULT;
    pub fn Tokenize(&self, range: Unused, tokens: Unused, count: Unused) -> HRESULT;
    pub fn GetLocation(&self, file: Unused, line: u32, column: u32, location: Unused) -> HRESULT;
    pub fn GetNumDiagnostics(&self, count: Out<u32>) -> HRESULT;
    pub fn GetDiagnostic(&self, index: u32, diagnostic: Out<Option<IDxcDiagnostic>>) -> HRESULT;
    pub fn GetFile(&self, name: Unused, file: Unused) -> HRESULT;
    pub fn GetFileName(&self, name: Out<*mut c_char>) -> HRESULT;
    pub fn Reparse(&self, files: Unused, count: u32) -> HRESULT;
    pub fn GetCursorForLocation(&self, location: Unused, cursor: Unused) -> HRESULT;
    pub fn GetLocationForOffset(&self, file: Unused, offset: u32, location: Unused) -> HRESULT;
    pub fn GetSkippedRanges(&self, file: Unused, count: Unused, ranges: Unused) -> HRESULT;
    pub fn GetDiagnosticDetails(
        &self,
        index: u32,
        options: u32,
        code: Unused,
        line: Unused,
        column: Unused,
        file: Unused,
        offset: Unused,
        length: Unused,
        message: Unused,
    ) -> HRESULT;
    pub fn GetInclusionList(&self, count: Unused, inclusions: Unused) -> HRESULT;
    pub fn CodeCompleteAt(
        &self,
        name: Unused,
        line: u32,
        column: u32,
        files: Unused,
        file_count: u32,
        options: u32,
        results: Unused,
    ) -> HRESULT;
}

#[implement(IDxcIntelliSense)]
pub(crate) struct IntelliSense;

impl IDxcIntelliSense_Impl for IntelliSense_Impl {
    unsafe fn CreateIndex(&self, index: Out<Option<IDxcIndex>>) -> HRESULT {
        give_object(index, || Ok(Index.into()))
    }

    /// The options of a unit only tune DXC's caches and threads.
    unsafe fn GetDefaultEditingTUOptions(&self, options: Out<u32>) -> HRESULT {
        give(options, || Ok(0))
    }

    unsafe fn CreateUnsavedFile(
        &self,
        name: Narrow,
        contents: *const u8,
        length: u32,
        file: Out<Option<IDxcUnsavedFile>>,
    ) -> HRESULT {
        give_object(file, || {
            // SAFETY: the caller has that many bytes there.
            let contents = String::from_utf8_lossy(unsafe { items(contents, length as usize) }?).into_owned();
            Ok(UnsavedFile { name: text_of(name)?, contents }.into())
        })
    }

    not_implemented! {
        GetNullLocation(Unused);
        GetNullRange(Unused);
        GetRange(Unused, Unused, Unused);
        GetDefaultDiagnosticDisplayOptions(Unused);
    }
}

fn text_of(string: Narrow) -> Outcome<String> {
    Ok(string.read().ok_or(E_INVALIDARG)?.to_string_lossy().into_owned())
}

#[implement(IDxcUnsavedFile)]
struct UnsavedFile {
    name: String,
    contents: String,
}

impl IDxcUnsavedFile_Impl for UnsavedFile_Impl {
    unsafe fn GetFileName(&self, name: Out<*mut c_char>) -> HRESULT {
        give(name, || task_string(&self.name))
    }

    unsafe fn GetContents(&self, contents: Out<*mut c_char>) -> HRESULT {
        give(contents, || task_string(&self.contents))
    }

    unsafe fn GetLength(&self, length: Out<u32>) -> HRESULT {
        give(length, || Ok(self.contents.len() as u32))
    }
}

/// Calls a method of the caller's that gives a string for us to free.
fn take_string(method: impl FnOnce(Out<*mut c_char>) -> HRESULT) -> Outcome<String> {
    let mut string = MaybeUninit::new(std::ptr::null_mut());
    let status = method(Some(&mut string));
    // SAFETY: it is null until the method gives a string, which is then ours.
    let text = unsafe { from_task_string(string.assume_init()) };
    if status.is_ok() { text.ok_or(E_POINTER) } else { Err(status) }
}

#[implement(IDxcIndex)]
struct Index;

impl IDxcIndex_Impl for Index_Impl {
    unsafe fn ParseTranslationUnit(
        &self,
        name: Narrow,
        arguments: *const Narrow,
        argument_count: u32,
        files: *const Option<IDxcUnsavedFile>,
        file_count: u32,
        _options: u32,
        unit: Out<Option<IDxcTranslationUnit>>,
    ) -> HRESULT {
        // SAFETY: the caller's lists have those lengths, and hold its objects.
        give_object(unit, || unsafe {
            let flags = items(arguments, argument_count as usize)?.iter().copied().map(text_of);
            let mut workspace = Workspace::default();
            workspace.set_settings(Settings { flags: flags.collect::<Outcome<_>>()?, ..Settings::default() });
            for file in items(files, file_count as usize)?.iter().flatten() {
                let path = full_path(&take_string(|out| file.GetFileName(out))?)?;
                workspace.set_text(&path, Some(take_string(|out| file.GetContents(out))?));
            }
            let name = text_of(name)?;
            let path = full_path(&name)?;
            let text = workspace.text(&path).ok_or(E_FILE_NOT_FOUND)?;
            let file = File { name, text, symbols: workspace.outline(&path), problems: workspace.problems(&path) };
            Ok(TranslationUnit(Arc::new(file)).into())
        })
    }

    not_implemented! {
        SetGlobalOptions(u32);
        GetGlobalOptions(Unused);
    }
}

/// As a workspace names its files.
fn full_path(name: &str) -> Outcome<String> {
    let path = std::path::absolute(name).map_err(|_| E_INVALIDARG)?;
    Ok(path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// What is known of a unit's main file.
struct File {
    name: String,
    text: SourceText,
    symbols: Vec<Symbol>,
    problems: Vec<Problem>,
}

#[implement(IDxcTranslationUnit)]
struct TranslationUnit(Arc<File>);

impl IDxcTranslationUnit_Impl for TranslationUnit_Impl {
    unsafe fn GetCursor(&self, cursor: Out<Option<IDxcCursor>>) -> HRESULT {
        give_object(cursor, || Ok(Cursor::of_file(&self.0).into()))
    }

    unsafe fn GetNumDiagnostics(&self, count: Out<u32>) -> HRESULT {
        give(count, || Ok(self.0.problems.len() as u32))
    }

    unsafe fn GetDiagnostic(&self, index: u32, diagnostic: Out<Option<IDxcDiagnostic>>) -> HRESULT {
        give_object(diagnostic, || {
            let problem = self.0.problems.get(index as usize).ok_or(E_INVALIDARG)?.clone();
            Ok(Diagnostic { file: self.0.clone(), problem }.into())
        })
    }

    unsafe fn GetFileName(&self, name: Out<*mut c_char>) -> HRESULT {
        give(name, || task_string(&self.0.name))
    }

    not_implemented! {
        Tokenize(Unused, Unused, Unused);
        GetLocation(Unused, u32, u32, Unused);
        GetFile(Unused, Unused);
        Reparse(Unused, u32);
        GetCursorForLocation(Unused, Unused);
        GetLocationForOffset(Unused, u32, Unused);
        GetSkippedRanges(Unused, Unused, Unused);
        GetDiagnosticDetails(u32, u32, Unused, Unused, Unused, Unused, Unused, Unused, Unused);
        GetInclusionList(Unused, Unused);
        CodeCompleteAt(Unused, u32, u32, Unused, u32, u32, Unused);
    }
}
