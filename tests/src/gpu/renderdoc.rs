//! Records the device's work with RenderDoc, through its API for applications. Its Vulkan layer must be switched on.

use std::ffi::{CString, c_char, c_void};
use std::path::Path;
use std::ptr::null_mut;

use libloading::Library;

use crate::Result;

const VERSION_1_1_2: u32 = 10102;

/// The functions of that version, in their order.
#[repr(C)]
struct Api {
    _options_and_keys: [usize; 11],
    set_path_template: unsafe extern "C" fn(*const c_char),
    _captures_and_windows: [usize; 7],
    start: unsafe extern "C" fn(device: *mut c_void, window: *mut c_void),
    _is_capturing: usize,
    end: unsafe extern "C" fn(device: *mut c_void, window: *mut c_void) -> u32,
}

/// Captures what `work` does into a file whose path starts with `stem`.
pub fn capture<T>(stem: &Path, work: impl FnOnce() -> Result<T>) -> Result<T> {
    // The layer, and so the library, is loaded with the device.
    drop(super::lock_gpu()?);
    let stem = CString::new(stem.as_os_str().as_encoded_bytes())?;
    unsafe {
        let library = Library::new("librenderdoc.so")?;
        let get_api = library.get::<unsafe extern "C" fn(u32, *mut *const Api) -> u32>(b"RENDERDOC_GetAPI")?;
        let mut api = std::ptr::null();
        get_api(VERSION_1_1_2, &mut api);
        let api = api.as_ref().ok_or("RenderDoc lacks the version of its API that we use")?;
        (api.set_path_template)(stem.as_ptr());
        (api.start)(null_mut(), null_mut());
        let result = work()?;
        if (api.end)(null_mut(), null_mut()) == 0 {
            return Err("RenderDoc has captured nothing; is its Vulkan layer on?".into());
        }
        Ok(result)
    }
}
