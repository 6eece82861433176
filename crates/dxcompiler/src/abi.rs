//! The types and conventions of `dxcapi.h`, which on systems other than Windows are those of DXC's `WinAdapter.h`.

use std::ffi::{CStr, CString, c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{ptr, slice};

use widestring::{WideCStr, WideCString, WideChar};
use windows_core::{GUID, HRESULT, Interface};

const fn code(bits: u32) -> HRESULT {
    HRESULT(bits as i32)
}

pub const S_OK: HRESULT = code(0);
pub const S_FALSE: HRESULT = code(1);
pub const E_BOUNDS: HRESULT = code(0x8000_000b);
pub const E_NOTIMPL: HRESULT = code(0x8000_4001);
pub const E_NOINTERFACE: HRESULT = code(0x8000_4002);
pub const E_POINTER: HRESULT = code(0x8000_4003);
pub const E_FAIL: HRESULT = code(0x8000_4005);
pub const REGDB_E_CLASSNOTREG: HRESULT = code(0x8004_0154);
pub const E_FILE_NOT_FOUND: HRESULT = code(0x8007_0002);
pub const E_OUTOFMEMORY: HRESULT = code(0x8007_000e);
pub const E_INVALIDARG: HRESULT = code(0x8007_0057);
pub const E_NOT_VALID_STATE: HRESULT = code(0x8007_139f);
pub const DXC_E_IR_VERIFICATION_FAILED: HRESULT = code(0x80aa_0009);
pub const DXC_E_CONTAINER_INVALID: HRESULT = code(0x80aa_000d);
pub const DXC_E_DUPLICATE_PART: HRESULT = code(0x80aa_0011);
pub const DXC_E_MISSING_PART: HRESULT = code(0x80aa_0012);
pub const DXC_E_INCORRECT_ROOT_SIGNATURE: HRESULT = code(0x80aa_0014);

cfg_select! {
    windows => {
        pub type Bool = i32;
        pub const E_NOT_FOUND: HRESULT = code(0x8007_0490);

        windows_core::link!("ole32.dll" "system" fn CoTaskMemAlloc(bytes: usize) -> *mut c_void);
        windows_core::link!("ole32.dll" "system" fn CoTaskMemFree(memory: *mut c_void));
        windows_core::link!("oleaut32.dll" "system" fn SysAllocStringLen(text: *const u16, length: u32) -> *mut u16);
    }
    _ => {
        pub type Bool = u8;
        pub const E_NOT_FOUND: HRESULT = code(0x8007_0000 | libc::ENOTSUP as u32);

        use libc::{free as CoTaskMemFree, malloc as CoTaskMemAlloc};
    }
}

pub type Outcome<T = ()> = Result<T, HRESULT>;

/// Where a method puts a result. It may be null, and need not hold a value yet.
pub type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Runs the body of a method, and turns a panic into a failure.
pub(crate) fn guard(body: impl FnOnce() -> Outcome) -> HRESULT {
    catch_unwind(AssertUnwindSafe(body)).unwrap_or(Err(E_FAIL)).err().unwrap_or(S_OK)
}

/// Runs the body of a method that has one result, which is null or zero after a failure.
pub(crate) fn give<T: Default>(out: Out<T>, body: impl FnOnce() -> Outcome<T>) -> HRESULT {
    let Some(out) = out else { return E_POINTER };
    let out = out.write(T::default());
    guard(|| body().map(|value| *out = value))
}

/// The same for an object.
pub(crate) fn give_object<I>(out: Out<Option<I>>, body: impl FnOnce() -> Outcome<I>) -> HRESULT {
    give(out, || body().map(Some))
}

/// The same for an object whose interface the caller chooses.
pub(crate) fn give_as<I: Interface>(
    iid: Option<&GUID>,
    out: Out<*mut c_void>,
    body: impl FnOnce() -> Outcome<I>,
) -> HRESULT {
    give(out, || {
        let iid = iid.ok_or(E_INVALIDARG)?;
        let mut pointer = ptr::null_mut();
        // SAFETY: both pointers are valid.
        let status = unsafe { body()?.query(iid, &mut pointer) };
        if status.is_ok() { Ok(pointer) } else { Err(status) }
    })
}

/// Defines methods that give `E_NOTIMPL`, from the types of their parameters.
macro_rules! not_implemented {
    ($($name:ident($($parameter:ty),*);)*) => {$(
        unsafe fn $name(&self, $(_: $parameter),*) -> HRESULT {
            $crate::abi::E_NOTIMPL
        }
    )*};
}
pub(crate) use not_implemented;

/// Gives a result that the caller may have no use for.
pub(crate) fn offer<T>(out: Out<T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// `start` is null, or points to `count` items that outlive the result.
pub(crate) unsafe fn items<'a, T>(start: *const T, count: usize) -> Outcome<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ if start.is_null() => Err(E_INVALIDARG),
        // SAFETY: as above.
        _ => Ok(unsafe { slice::from_raw_parts(start, count) }),
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A caller's `LPCWSTR`, which may be null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Wide<'a>(*const WideChar, PhantomData<&'a WideCStr>);

impl Wide<'_> {
    pub fn read(self) -> Option<String> {
        // SAFETY: it is a string that ends with a zero.
        (!self.0.is_null()).then(|| unsafe { WideCStr::from_ptr_str(self.0) }.to_string_lossy())
    }
}

impl<'a> From<&'a WideCString> for Wide<'a> {
    fn from(text: &'a WideCString) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

/// A caller's `LPCSTR`, which may be null.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct Narrow<'a>(*const c_char, PhantomData<&'a CStr>);

impl<'a> Narrow<'a> {
    pub fn read(self) -> Option<&'a CStr> {
        // SAFETY: it is a string that ends with a zero.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}

impl<'a> From<&'a CStr> for Narrow<'a> {
    fn from(text: &'a CStr) -> Self {
        Self(text.as_ptr(), PhantomData)
    }
}

/// The text up to any zero.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).expect("no zero is left")
}

/// A copy that the caller frees with `CoTaskMemFree`.
pub(crate) fn task_memory<T: Copy>(items: &[T]) -> Outcome<*mut T> {
    // SAFETY: the allocation is aligned for any number, and as large as the copy.
    unsafe {
        let copy = CoTaskMemAlloc(size_of_val(items)).cast::<T>();
        if copy.is_null() {
            return Err(E_OUTOFMEMORY);
        }
        copy.copy_from_nonoverlapping(items.as_ptr(), items.len());
        Ok(copy)
    }
}

/// The same for an `LPSTR`.
pub(crate) fn task_string(text: &str) -> Outcome<*mut c_char> {
    Ok(task_memory(c_string(text).as_bytes_with_nul())?.cast())
}

/// Reads and frees such a string. `string` is null, or is not used again.
pub(crate) unsafe fn from_task_string(string: *mut c_char) -> Option<String> {
    let text = Narrow(string, PhantomData).read()?.to_string_lossy().into_owned();
    // SAFETY: as above.
    unsafe { CoTaskMemFree(string.cast()) };
    Some(text)
}

/// A `BSTR`, which the caller frees with `SysFreeString`. Its length in bytes comes just before it.
pub(crate) fn basic_string(text: &str) -> Outcome<*mut WideChar> {
    let text = WideCString::from_str_truncate(text);
    cfg_select! {
        windows => {
            // SAFETY: the text has that length.
            let string = unsafe { SysAllocStringLen(text.as_ptr(), text.len() as u32) };
            if string.is_null() { Err(E_OUTOFMEMORY) } else { Ok(string) }
        }
        _ => {
            let length = size_of_val(text.as_slice()) as u32;
            Ok(task_memory(&[&[length], text.as_slice_with_nul()].concat())?.wrapping_add(1))
        }
    }
}
