//! `time_interface KIND LIBRARY FLAGS SHADERS...` prints the milliseconds that one process takes to compile the shaders.
//!
//! `KIND` is `rust` for the crate, `c` for the C library at `LIBRARY`, or `com` for a `dxcompiler`, ours or DXC's.
#![allow(unsafe_code)]

use std::error::Error;
use std::ffi::{CStr, CString, c_char, c_void};
use std::ptr::null_mut;
use std::time::Instant;

use libloading::Library;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;
type Pointer = *mut c_void;

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [kind, library, flags, shaders @ ..] = &arguments[..] else { return Err("too few arguments".into()) };
    let flags: Vec<_> = flags.split(' ').collect();
    let start = Instant::now();
    // SAFETY: the library is one of the two that are named above, and each call follows its header.
    match kind.as_str() {
        "rust" => through_rust(&flags, shaders)?,
        "c" => unsafe { through_c(Box::leak(Box::new(Library::new(library)?)), &flags, shaders)? },
        _ => unsafe { through_com(Box::leak(Box::new(Library::new(library)?)), &flags, shaders)? },
    }
    println!("{}", start.elapsed().as_secs_f64() * 1e3);
    Ok(())
}

fn require(succeeded: bool, shader: &str) -> Result {
    if succeeded { Ok(()) } else { Err(format!("{shader} does not compile").into()) }
}

fn through_rust(flags: &[&str], shaders: &[String]) -> Result {
    let compiler = hlslc::Compiler::new(hlslc::Disk::default());
    let options = hlslc::Command::parse(flags.iter().chain(&["-Fo", "out"]))?.options;
    for shader in shaders {
        require(compiler.compile(shader, std::fs::read_to_string(shader)?, &options).succeeded(), shader)?;
    }
    Ok(())
}

unsafe fn through_c(library: &Library, flags: &[&str], shaders: &[String]) -> Result {
    type FileSet = unsafe extern "C" fn(Pointer, *const u8, usize);
    type Include = unsafe extern "C" fn(FileSet, *const c_char, Pointer);
    type Compile =
        unsafe extern "C" fn(Pointer, *const c_char, *const u8, usize, *const *const c_char, usize, u32) -> Pointer;

    unsafe extern "C" fn include(file_set: FileSet, path: *const c_char, file: Pointer) {
        if let Ok(bytes) = std::fs::read(&*unsafe { CStr::from_ptr(path) }.to_string_lossy()) {
            unsafe { file_set(file, bytes.as_ptr(), bytes.len()) }
        }
    }

    let flags = flags.iter().map(|&flag| CString::new(flag)).collect::<std::result::Result<Vec<_>, _>>()?;
    let flags: Vec<_> = flags.iter().map(|flag| flag.as_ptr()).collect();
    unsafe {
        let new = library.get::<unsafe extern "C" fn(Include, FileSet) -> Pointer>(b"hlslc_compiler_new")?;
        let compile = library.get::<Compile>(b"hlslc_compile")?;
        let status = library.get::<unsafe extern "C" fn(Pointer) -> u32>(b"hlslc_result_status")?;
        let free = library.get::<unsafe extern "C" fn(Pointer)>(b"hlslc_result_free")?;
        let compiler = new(include, *library.get(b"hlslc_file_set")?);
        for shader in shaders {
            let name = CString::new(shader.as_str())?;
            let text = std::fs::read(shader)?;
            let result = compile(compiler, name.as_ptr(), text.as_ptr(), text.len(), flags.as_ptr(), flags.len(), 0);
            require(status(result) == 0, shader)?;
            free(result);
        }
    }
    Ok(())
}

#[repr(C)]
struct Guid(u32, u16, u16, [u8; 8]);

#[repr(C)]
struct DxcBuffer(*const u8, usize, u32);

/// The method in this `slot` of a COM object's table, as a function of type `F`.
unsafe fn method<F: Copy>(object: Pointer, slot: usize) -> F {
    unsafe { *(*object.cast::<*const F>()).add(slot) }
}

unsafe fn through_com(library: &Library, flags: &[&str], shaders: &[String]) -> Result {
    const COMPILER: Guid = Guid(0x73e2_2d93, 0xe6ce, 0x47f3, [0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0]);
    const I_COMPILER_3: Guid = Guid(0x228b_4687, 0x5a6a, 0x4730, [0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54]);
    const UTILS: Guid = Guid(0x6245_d6af, 0x66e0, 0x48fd, [0x80, 0xb4, 0x4d, 0x27, 0x17, 0x96, 0x74, 0x8c]);
    const I_UTILS: Guid = Guid(0x4605_c4cb, 0x2019, 0x492a, [0xad, 0xa4, 0x65, 0xf2, 0x0b, 0xb7, 0xd6, 0x7f]);
    const I_RESULT: Guid = Guid(0x5834_6cda, 0xdde7, 0x4497, [0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59]);
    const UTF_8: u32 = 65001;
    // The slots of the methods that are called.
    const RELEASE: usize = 2;
    const COMPILE: usize = 3;
    const GET_STATUS: usize = 3;
    const CREATE_DEFAULT_INCLUDE_HANDLER: usize = 9;
    #[cfg(windows)]
    type Wide = u16;
    #[cfg(not(windows))]
    type Wide = u32;
    type Compile =
        unsafe extern "system" fn(Pointer, &DxcBuffer, *const *const Wide, u32, Pointer, &Guid, &mut Pointer) -> i32;

    unsafe {
        let create =
            library.get::<unsafe extern "system" fn(&Guid, &Guid, &mut Pointer) -> i32>(b"DxcCreateInstance")?;
        let [mut compiler, mut utils, mut includes] = [null_mut(); 3];
        if create(&COMPILER, &I_COMPILER_3, &mut compiler) < 0 || create(&UTILS, &I_UTILS, &mut utils) < 0 {
            return Err("the library has no compiler".into());
        }
        method::<unsafe extern "system" fn(Pointer, &mut Pointer)>(utils, CREATE_DEFAULT_INCLUDE_HANDLER)(
            utils,
            &mut includes,
        );
        for shader in shaders {
            let widen = |text: &str| text.bytes().map(Wide::from).chain([0]).collect::<Vec<_>>();
            let words: Vec<_> = flags.iter().copied().chain([shader.as_str()]).map(widen).collect();
            let words: Vec<_> = words.iter().map(|word| word.as_ptr()).collect();
            let text = std::fs::read(shader)?;
            let source = DxcBuffer(text.as_ptr(), text.len(), UTF_8);
            let mut result = null_mut();
            let compile = method::<Compile>(compiler, COMPILE);
            let code = compile(compiler, &source, words.as_ptr(), words.len() as u32, includes, &I_RESULT, &mut result);
            require(code >= 0, shader)?;
            let mut status = -1;
            method::<unsafe extern "system" fn(Pointer, &mut i32)>(result, GET_STATUS)(result, &mut status);
            require(status >= 0, shader)?;
            method::<unsafe extern "system" fn(Pointer)>(result, RELEASE)(result);
        }
    }
    Ok(())
}
