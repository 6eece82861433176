//! The library as a program uses it: through `DxcCreateInstance` and the tables of methods.

#![allow(unsafe_code)]

mod blobs;
mod compiling;
mod containers;
mod intellisense;
mod reflecting;

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;

use dxcompiler::abi::{Out, S_OK, Wide};
use dxcompiler::blob::{self, Buffer, IDxcBlob, IDxcBlobWide};
use dxcompiler::compiler::IDxcCompiler3;
use dxcompiler::includes::IDxcIncludeHandler;
use dxcompiler::result::{IDxcOperationResult, IDxcResult};
use dxcompiler::utils::IDxcUtils;
use widestring::{WideCStr, WideCString};
use windows_core::{GUID, HRESULT, Interface};

/// Calls a method that has one result.
fn try_get<T>(method: impl FnOnce(Out<T>) -> HRESULT) -> Result<T, HRESULT> {
    let mut out = MaybeUninit::uninit();
    let status = method(Some(&mut out));
    if status == S_OK { Ok(unsafe { out.assume_init() }) } else { Err(status) }
}

#[track_caller]
fn get<T>(method: impl FnOnce(Out<T>) -> HRESULT) -> T {
    try_get(method).unwrap()
}

#[track_caller]
fn object<I>(method: impl FnOnce(Out<Option<I>>) -> HRESULT) -> I {
    get(method).unwrap()
}

/// Calls a method that takes the interface of its result.
fn query<I: Interface>(method: impl FnOnce(Option<&GUID>, Out<*mut c_void>) -> HRESULT) -> Result<I, HRESULT> {
    try_get(|out| method(Some(&I::IID), out)).map(|pointer| unsafe { I::from_raw(pointer) })
}

fn create<I: Interface>(class: GUID) -> I {
    query(|iid, out| dxcompiler::DxcCreateInstance(Some(&class), iid, out)).unwrap()
}

fn utils() -> IDxcUtils {
    create(dxcompiler::UTILS)
}

fn new_blob(bytes: &[u8], code_page: u32) -> IDxcBlob {
    IDxcBlob::clone(&object(|out| unsafe { utils().CreateBlob(bytes.as_ptr(), bytes.len() as u32, code_page, out) }))
}

fn wide(text: &str) -> WideCString {
    WideCString::from_str(text).unwrap()
}

fn wide_text(blob: &IDxcBlobWide) -> String {
    unsafe { WideCStr::from_ptr_str(blob.GetStringPointer()) }.to_string_lossy()
}

fn narrow_text(text: *const c_char) -> String {
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}

/// Gives `call` the words of `line` as a list of strings.
fn with_words<T>(line: &str, call: impl FnOnce(*const Wide, u32) -> T) -> T {
    let words: Vec<_> = line.split(' ').map(wide).collect();
    let pointers: Vec<Wide> = words.iter().map(Wide::from).collect();
    call(pointers.as_ptr(), pointers.len() as u32)
}

/// With a new compiler, as many programs do.
fn compile_with(source: &str, line: &str, includes: Option<&IDxcIncludeHandler>) -> IDxcResult {
    let compiler: IDxcCompiler3 = create(dxcompiler::COMPILER);
    let source = Buffer::new(source.as_bytes(), blob::UTF8);
    with_words(line, |words, count| {
        query(|iid, out| unsafe { compiler.Compile(Some(&source), words, count, includes, iid, out) })
    })
    .unwrap()
}

fn compile(source: &str, line: &str) -> IDxcResult {
    compile_with(source, line, None)
}

fn status(result: &IDxcOperationResult) -> HRESULT {
    get(|out| unsafe { result.GetStatus(out) })
}

fn errors(result: &IDxcOperationResult) -> String {
    object(|out| unsafe { result.GetErrorBuffer(out) }).text().to_string()
}

/// The main output of an operation that must have succeeded.
#[track_caller]
fn product(result: &IDxcOperationResult) -> IDxcBlob {
    assert_eq!(status(result), S_OK, "{}", errors(result));
    object(|out| unsafe { result.GetResult(out) })
}

fn output(result: &IDxcResult, kind: u32) -> IDxcBlob {
    query(|iid, out| unsafe { result.GetOutput(kind, iid, out, None) }).unwrap()
}
