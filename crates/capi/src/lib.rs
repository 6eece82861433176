//! hlslc as a C library. `include/hlslc.h` documents each function, and what its caller must ensure.

#![allow(unsafe_code, clippy::missing_safety_doc)]

use std::ffi::{CStr, CString, c_char, c_uint, c_void};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{ptr, slice};

use hlslc::{Command, IncludeResolver, Output, SourceText};
use hlslc_diagnostics::Style;

const WANT_REFLECTION: c_uint = 1;
const WANT_LISTING: c_uint = 2;

type Compiler = hlslc::Compiler<Includes>;
type File = Option<SourceText>;
/// Where a size goes, if the caller wants it.
type Size<'a> = Option<&'a mut MaybeUninit<usize>>;
type Callback = unsafe extern "C" fn(*mut c_void, *const c_char, *mut File);

pub struct Includes {
    callback: Option<Callback>,
    user_data: *mut c_void,
}

impl IncludeResolver for Includes {
    fn load(&self, path: &str) -> File {
        let callback = self.callback?;
        let path = CString::new(path).ok()?;
        let mut file = None;
        // SAFETY: the callback gets what the header promises it.
        unsafe { callback(self.user_data, path.as_ptr(), &raw mut file) };
        file
    }
}

#[repr(C)]
#[derive(Clone, Copy, Default)]
pub enum Status {
    #[default]
    Ok,
    ShaderError,
    ArgumentError,
    InternalError,
}

#[derive(Default)]
pub struct Compiled {
    status: Status,
    /// Words, because Vulkan wants code aligned. Both formats are made of whole ones.
    object: Option<Vec<u32>>,
    messages: CString,
    reflection: Option<CString>,
    text: Option<CString>,
    dependencies: Vec<CString>,
    pdb: Option<(CString, Vec<u8>)>,
    hash: Option<[u8; 16]>,
    root_signature: Option<Vec<u8>>,
}

impl Compiled {
    fn new(command: &Command, output: &Output) -> Self {
        let style = Style::from(&command.report);
        let words = |bytes: &Vec<u8>| bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
        Self {
            status: match output.succeeded() {
                true => Status::Ok,
                false if output.crashed => Status::InternalError,
                false => Status::ShaderError,
            },
            object: output.object.as_ref().map(words),
            messages: to_c(&hlslc_diagnostics::render(&output.diagnostics, &output.sources, style)),
            reflection: output.interface.as_ref().map(|interface| to_c(&interface.to_json())),
            text: output.text.as_deref().map(to_c),
            dependencies: output.dependencies().into_iter().map(to_c).collect(),
            pdb: output.pdb.as_ref().map(|pdb| (to_c(&pdb.name), pdb.bytes.clone())),
            hash: output.hash,
            root_signature: output.root_signature.clone(),
        }
    }
}

fn to_c(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).expect("no zero is left")
}

fn pointer_to(text: Option<&CString>) -> *const c_char {
    text.map_or(ptr::null(), |text| text.as_ptr())
}

fn pointer_and_size<T>(items: Option<&[T]>, size: Size) -> *const c_void {
    if let Some(size) = size {
        size.write(items.map_or(0, size_of_val));
    }
    items.map_or(ptr::null(), |items| items.as_ptr().cast())
}

/// `start` is null, or points to `length` items that outlive the result.
unsafe fn items<'a, T>(start: *const T, length: usize) -> Option<&'a [T]> {
    // SAFETY: as above.
    if start.is_null() { (length == 0).then_some(&[]) } else { Some(unsafe { slice::from_raw_parts(start, length) }) }
}

/// `start` is null, or points to a string that outlives the result.
unsafe fn string<'a>(start: *const c_char) -> Option<&'a str> {
    // SAFETY: as above.
    if start.is_null() { None } else { unsafe { CStr::from_ptr(start) }.to_str().ok() }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_file_set(file: &mut File, bytes: *const u8, size: usize) {
    // SAFETY: the caller has `size` bytes there.
    *file = unsafe { items(bytes, size) }.map(|bytes| SourceText::decode(bytes.to_vec()));
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_compiler_new(callback: Option<Callback>, user_data: *mut c_void) -> Box<Compiler> {
    Box::new(Compiler::new(Includes { callback, user_data }))
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_compiler_forget_files(compiler: &Compiler) {
    compiler.forget_files();
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_compiler_free(_compiler: Option<Box<Compiler>>) {}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hlslc_compile(
    compiler: Option<&Compiler>,
    name: *const c_char,
    source: *const u8,
    source_size: usize,
    arguments: *const *const c_char,
    argument_count: usize,
    wants: c_uint,
) -> Box<Compiled> {
    // SAFETY: each pointer is null, or valid as the header says until this returns.
    let (name, source, arguments) = unsafe {
        let strings = |all: &[*const c_char]| all.iter().map(|&it| string(it)).collect::<Option<Vec<_>>>();
        (string(name), items(source, source_size), items(arguments, argument_count).and_then(strings))
    };
    let compile = || {
        let mut command = Command::parse_for_library(arguments.ok_or("an argument is null, or is not UTF-8")?)?;
        if let Some(word) = &command.input {
            return Err(format!("'{word}' is not a flag"));
        }
        command.options.describe = wants & WANT_REFLECTION != 0;
        command.options.listing = wants & WANT_LISTING != 0;
        let compiler = compiler.ok_or("the compiler is null")?;
        let name = name.ok_or("the name is null, or is not UTF-8")?;
        let source = SourceText::decode(source.ok_or("the source is null")?.to_vec());
        Ok(Compiled::new(&command, &compiler.compile(name, source, &command.options)))
    };
    // The compiler catches its own faults, but not those of reading the arguments or rendering the messages.
    let (status, message): (_, String) = match catch_unwind(AssertUnwindSafe(compile)) {
        Ok(Ok(compiled)) => return Box::new(compiled),
        Ok(Err(message)) => (Status::ArgumentError, message),
        Err(_) => (Status::InternalError, format!("internal error of hlslc {}", hlslc::VERSION)),
    };
    Box::new(Compiled { status, messages: to_c(&format!("error: {message}\n")), ..Compiled::default() })
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_status(result: &Compiled) -> Status {
    result.status
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_object(result: &Compiled, size: Size) -> *const c_void {
    pointer_and_size(result.object.as_deref(), size)
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_root_signature(result: &Compiled, size: Size) -> *const c_void {
    pointer_and_size(result.root_signature.as_deref(), size)
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_pdb(result: &Compiled, size: Size) -> *const c_void {
    pointer_and_size(result.pdb.as_ref().map(|pdb| &pdb.1[..]), size)
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_pdb_name(result: &Compiled) -> *const c_char {
    pointer_to(result.pdb.as_ref().map(|pdb| &pdb.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_hash(result: &Compiled) -> Option<&[u8; 16]> {
    result.hash.as_ref()
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_messages(result: &Compiled) -> *const c_char {
    result.messages.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_reflection(result: &Compiled) -> *const c_char {
    pointer_to(result.reflection.as_ref())
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_text(result: &Compiled) -> *const c_char {
    pointer_to(result.text.as_ref())
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_dependency(result: &Compiled, index: usize) -> *const c_char {
    pointer_to(result.dependencies.get(index))
}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_result_free(_result: Option<Box<Compiled>>) {}

#[unsafe(no_mangle)]
pub extern "C" fn hlslc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}
