//! The library as a WebAssembly module, which `compile.mjs` calls.
//!
//! The two share one buffer. It holds a line of arguments and the source, and then the object or the errors.

#![allow(unsafe_code, reason = "the functions are exported under their own names")]

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Gives the buffer this length, and returns its address.
#[unsafe(no_mangle)]
pub extern "C" fn resize(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn length() -> usize {
    BUFFER.with_borrow(Vec::len)
}

/// Returns whether the buffer now holds an object.
#[unsafe(no_mangle)]
pub extern "C" fn compile() -> bool {
    let result = object(&String::from_utf8_lossy(&BUFFER.take()));
    let succeeded = result.is_ok();
    BUFFER.set(result.unwrap_or_else(String::into_bytes));
    succeeded
}

fn object(request: &str) -> Result<Vec<u8>, String> {
    let (arguments, source) = request.split_once('\n').ok_or("the source is missing")?;
    let options = hlslc::Command::parse(arguments.split(' '))?.options;
    let output = hlslc::compile("shader.hlsl", source.to_owned(), &options, &hlslc::no_includes);
    output.object.ok_or_else(|| format!("{:#?}", output.diagnostics))
}
