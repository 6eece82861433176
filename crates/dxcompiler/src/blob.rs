//! Blobs: bytes that may know their encoding.
//!
//! A blob of UTF-8 or wide text that ends with a zero is a string too, and its size counts that zero. An empty string
//! has no bytes at all, which is how programs tell that there are no errors.

use std::ffi::{c_char, c_void};
use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ptr;

use hlslc::SourceText;
use widestring::{U16Str, U32Str, WideChar, WideString};
use windows_core::{HRESULT, IUnknown, Interface, implement, interface};

use crate::abi::{Bool, Out, Outcome, S_OK, items, offer};

/// The code page of bytes whose encoding is not known, or is said to be the system's. They are read as the command reads a file.
pub const UNKNOWN: u32 = 0;
pub const UTF8: u32 = 65001;
pub const UTF16: u32 = 1200;
pub const UTF32: u32 = 12000;
pub const WIDE: u32 = if cfg!(windows) { UTF16 } else { UTF32 };

#[interface("00000002-0000-0000-c000-000000000046")]
pub unsafe trait IMalloc: IUnknown {
    pub fn Alloc(&self, bytes: usize) -> *mut c_void;
    pub fn Realloc(&self, memory: *mut c_void, bytes: usize) -> *mut c_void;
    pub fn Free(&self, memory: *mut c_void);
}

#[interface("8ba5fb08-5195-40e2-ac58-0d989c3a0102")]
pub unsafe trait IDxcBlob: IUnknown {
    pub fn GetBufferPointer(&self) -> *const u8;
    pub fn GetBufferSize(&self) -> usize;
}

#[interface("7241d424-2646-4191-97c0-98e96e42fc68")]
pub unsafe trait IDxcBlobEncoding: IDxcBlob {
    pub fn GetEncoding(&self, is_known: Out<Bool>, code_page: Out<u32>) -> HRESULT;
}

#[interface("3da636c9-ba71-4024-a301-30cbf125305b")]
pub unsafe trait IDxcBlobUtf8: IDxcBlobEncoding {
    pub fn GetStringPointer(&self) -> *const c_char;
    pub fn GetStringLength(&self) -> usize;
}

#[interface("a3f84eab-0faa-497e-a39c-ee6ed60b2d84")]
pub unsafe trait IDxcBlobWide: IDxcBlobEncoding {
    pub fn GetStringPointer(&self) -> *const WideChar;
    pub fn GetStringLength(&self) -> usize;
}

// SAFETY: in this API any thread may use a blob, and so the bytes and the allocator behind one.
unsafe impl Send for IDxcBlob {}
unsafe impl Sync for IDxcBlob {}
unsafe impl Send for Contents {}
unsafe impl Sync for Contents {}

impl IDxcBlob {
    pub fn bytes(&self) -> &[u8] {
        // SAFETY: a blob's bytes live as long as it does.
        unsafe { items(self.GetBufferPointer(), self.GetBufferSize()) }.unwrap_or_default()
    }

    pub fn code_page(&self) -> u32 {
        let mut is_known = MaybeUninit::new(0_u32);
        let mut code_page = MaybeUninit::new(UNKNOWN);
        // SAFETY: both hold a value throughout. Headers disagree on the size of `BOOL`, so it gets room for any.
        unsafe {
            if let Ok(blob) = self.cast::<IDxcBlobEncoding>() {
                _ = blob.GetEncoding(
                    ptr::from_mut(&mut is_known).cast::<MaybeUninit<Bool>>().as_mut(),
                    Some(&mut code_page),
                );
            }
            if is_known.assume_init() == 0 { UNKNOWN } else { code_page.assume_init() }
        }
    }

    pub fn text(&self) -> SourceText {
        decode(self.bytes(), self.code_page())
    }
}

/// `DxcBuffer`.
#[repr(C)]
pub struct Buffer<'a> {
    start: *const u8,
    size: usize,
    pub code_page: u32,
    borrowed: PhantomData<&'a [u8]>,
}

impl<'a> Buffer<'a> {
    pub fn new(bytes: &'a [u8], code_page: u32) -> Self {
        Self { start: bytes.as_ptr(), size: bytes.len(), code_page, borrowed: PhantomData }
    }

    pub(crate) fn bytes(&self) -> Outcome<&'a [u8]> {
        // SAFETY: the caller has that many bytes there.
        unsafe { items(self.start, self.size) }
    }
}

/// The text without a byte-order mark, and without the zeros that end a string.
pub(crate) fn decode(bytes: &[u8], code_page: u32) -> SourceText {
    let text: SourceText = match code_page {
        UTF16 => {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u16::from_ne_bytes).collect();
            U16Str::from_slice(&units).to_string_lossy().into()
        }
        UTF32 => {
            let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
            U32Str::from_slice(&units).to_string_lossy().into()
        }
        _ => SourceText::decode(bytes.to_vec()),
    };
    let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
    if trimmed.len() == text.len() { text } else { trimmed.to_owned().into() }
}

/// What keeps a blob's bytes alive.
#[allow(dead_code, reason = "an owner is only held")]
pub(crate) enum Owner {
    Caller,
    /// Words, because SPIR-V and wide strings must be aligned.
    Own(Vec<u32>),
    Blob(IDxcBlob),
    Allocator(IMalloc, *mut c_void),
}

impl Drop for Owner {
    fn drop(&mut self) {
        if let Self::Allocator(allocator, memory) = self {
            // SAFETY: the caller gave us memory from that allocator.
            unsafe { allocator.Free(*memory) };
        }
    }
}

struct Contents {
    start: *const u8,
    size: usize,
    code_page: Option<u32>,
    _owner: Owner,
}

/// The bytes of a string's final zero, if the code page is one of a string.
fn terminator(code_page: u32) -> Option<&'static [u8]> {
    match code_page {
        UTF8 => Some(&[0]),
        WIDE => Some(&[0; size_of::<WideChar>()]),
        _ => None,
    }
}

fn without_mark(bytes: &[u8], code_page: u32) -> &[u8] {
    let mark: &[u8] = match code_page {
        UTF8 => "\u{feff}".as_bytes(),
        UTF16 => &0xfeff_u16.to_ne_bytes(),
        UTF32 => &0xfeff_u32.to_ne_bytes(),
        _ => &[],
    };
    bytes.strip_prefix(mark).unwrap_or(bytes)
}

/// A blob of `bytes` where they are. `owner` must keep them alive, unless the caller has promised to.
pub(crate) unsafe fn borrowed(bytes: &[u8], stated: Option<u32>, owner: Owner) -> IDxcBlobEncoding {
    let code_page = stated.unwrap_or(UNKNOWN);
    let bytes = without_mark(bytes, code_page);
    let zero = terminator(code_page);
    let bytes = if Some(bytes) == zero { &[] } else { bytes };
    let start = if bytes.is_empty() { ptr::null() } else { bytes.as_ptr() };
    let contents = Contents { start, size: bytes.len(), code_page: stated, _owner: owner };
    match zero.filter(|zero| bytes.is_empty() || bytes.ends_with(zero) && bytes.len().is_multiple_of(zero.len())) {
        Some(_) if code_page == UTF8 => (*IDxcBlobUtf8::from(Utf8Blob(contents))).clone(),
        Some(_) => (*IDxcBlobWide::from(WideBlob(contents))).clone(),
        None => PlainBlob(contents).into(),
    }
}

/// A copy of `bytes`, which is a string if the code page is one of a string.
pub(crate) fn copied(bytes: &[u8], code_page: u32) -> IDxcBlobEncoding {
    let missing_zero = terminator(code_page).filter(|zero| !bytes.ends_with(zero));
    padded_copy(bytes, bytes.len() + missing_zero.map_or(0, <[u8]>::len), Some(code_page))
}

/// A copy of `bytes` with nothing added.
pub(crate) fn exact_copy(bytes: &[u8], code_page: Option<u32>) -> IDxcBlobEncoding {
    padded_copy(bytes, bytes.len(), code_page)
}

/// `size` is at least that of `bytes`.
fn padded_copy(bytes: &[u8], size: usize, code_page: Option<u32>) -> IDxcBlobEncoding {
    let mut words = vec![0_u32; size.div_ceil(4)];
    let start = words.as_mut_ptr().cast::<u8>();
    // SAFETY: the words have room for `size` bytes, and stay where they are when the vector moves.
    unsafe {
        start.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        borrowed(std::slice::from_raw_parts(start, size), code_page, Owner::Own(words))
    }
}

pub(crate) fn binary(bytes: &[u8]) -> IDxcBlob {
    (*exact_copy(bytes, None)).clone()
}

/// `part`, which must be within the bytes of `whole`.
pub(crate) fn slice(whole: &IDxcBlob, part: &[u8]) -> IDxcBlob {
    let range = whole.bytes().as_ptr_range();
    assert!(part.is_empty() || range.start <= part.as_ptr() && part.as_ptr_range().end <= range.end);
    // SAFETY: the new blob holds `whole`.
    (*unsafe { borrowed(part, None, Owner::Blob(whole.clone())) }).clone()
}

pub(crate) fn utf8(text: &str) -> IDxcBlobUtf8 {
    copied(text.as_bytes(), UTF8).cast().expect("a copy of text is a string")
}

pub(crate) fn wide(text: &str) -> IDxcBlobWide {
    let bytes: Vec<u8> = WideString::from_str(text).as_slice().iter().flat_map(|unit| unit.to_ne_bytes()).collect();
    copied(&bytes, WIDE).cast().expect("a copy of text is a string")
}

#[implement(IDxcBlobEncoding)]
struct PlainBlob(Contents);

#[implement(IDxcBlobUtf8)]
struct Utf8Blob(Contents);

#[implement(IDxcBlobWide)]
struct WideBlob(Contents);

/// The three kinds of blob share their first methods.
macro_rules! blob_methods {
    ($($blob:ty),*) => {$(
        impl IDxcBlob_Impl for $blob {
            unsafe fn GetBufferPointer(&self) -> *const u8 {
                self.0.start
            }

            unsafe fn GetBufferSize(&self) -> usize {
                self.0.size
            }
        }

        impl IDxcBlobEncoding_Impl for $blob {
            unsafe fn GetEncoding(&self, is_known: Out<Bool>, code_page: Out<u32>) -> HRESULT {
                offer(is_known, self.0.code_page.is_some().into());
                offer(code_page, self.0.code_page.unwrap_or(UNKNOWN));
                S_OK
            }
        }
    )*};
}

blob_methods!(PlainBlob_Impl, Utf8Blob_Impl, WideBlob_Impl);

impl IDxcBlobUtf8_Impl for Utf8Blob_Impl {
    unsafe fn GetStringPointer(&self) -> *const c_char {
        if self.0.size == 0 { c"".as_ptr() } else { self.0.start.cast() }
    }

    unsafe fn GetStringLength(&self) -> usize {
        self.0.size.saturating_sub(1)
    }
}

impl IDxcBlobWide_Impl for WideBlob_Impl {
    unsafe fn GetStringPointer(&self) -> *const WideChar {
        if self.0.size == 0 { &0 } else { self.0.start.cast() }
    }

    unsafe fn GetStringLength(&self) -> usize {
        (self.0.size / size_of::<WideChar>()).saturating_sub(1)
    }
}
