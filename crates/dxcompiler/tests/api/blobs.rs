//! Blobs, encodings and lists of arguments.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dxcompiler::abi::{E_FILE_NOT_FOUND, E_INVALIDARG, E_NOINTERFACE, E_POINTER, REGDB_E_CLASSNOTREG};
use dxcompiler::arguments::Define;
use dxcompiler::blob::{IDxcBlobUtf8, IMalloc, IMalloc_Impl};
use dxcompiler::utils::IDxcLibrary;
use windows_core::implement;

use crate::*;

#[test]
fn what_is_missing_or_null_is_an_error() {
    let make = |class: GUID| query::<IDxcCompiler3>(|iid, out| dxcompiler::DxcCreateInstance(Some(&class), iid, out));
    assert_eq!(make(GUID::zeroed()), Err(REGDB_E_CLASSNOTREG));
    assert_eq!(make(dxcompiler::UTILS), Err(E_NOINTERFACE));
    assert_eq!(dxcompiler::DxcCreateInstance(None, None, None), E_POINTER);
    assert_eq!(try_get(|out| unsafe { utils().CreateBlob(std::ptr::null(), 4, 0, out) }), Err(E_INVALIDARG));
    assert_eq!(try_get(|out| unsafe { utils().GetBlobAsUtf8(None, out) }), Err(E_POINTER));
    assert_eq!(try_get(|out| unsafe { utils().LoadFile((&wide("missing")).into(), None, out) }), Err(E_FILE_NOT_FOUND));
}

#[test]
fn a_copy_of_text_is_a_string() {
    let text = new_blob("\u{feff}größe".as_bytes(), blob::UTF8);
    assert_eq!(text.bytes(), "größe\0".as_bytes());
    assert_eq!(unsafe { text.cast::<IDxcBlobUtf8>().unwrap().GetStringLength() }, 7);
    assert!(text.cast::<IDxcBlobWide>().is_err() && new_blob(b"code\0", 0).cast::<IDxcBlobUtf8>().is_err());

    let empty: IDxcBlobUtf8 = new_blob(b"", blob::UTF8).cast().unwrap();
    assert!(empty.bytes().is_empty() && narrow_text(unsafe { empty.GetStringPointer() }).is_empty());
}

#[test]
fn text_is_converted_both_ways() {
    let marked: Vec<u8> = "\u{feff}a😀".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let as_wide = object(|out| unsafe { utils().GetBlobAsWide(&new_blob(&marked, blob::UNKNOWN), out) });
    assert_eq!(wide_text(&as_wide), "a😀");
    let library: IDxcLibrary = utils().cast().unwrap();
    let as_utf8 = object(|out| unsafe { library.GetBlobAsUtf8(&IDxcBlob::clone(&as_wide), out) });
    assert_eq!(as_utf8.bytes(), "a😀\0".as_bytes());
}

#[implement(IMalloc)]
struct Allocator(Arc<AtomicUsize>);

impl IMalloc_Impl for Allocator_Impl {
    unsafe fn Alloc(&self, _bytes: usize) -> *mut c_void {
        std::ptr::null_mut()
    }

    unsafe fn Realloc(&self, _memory: *mut c_void, _bytes: usize) -> *mut c_void {
        std::ptr::null_mut()
    }

    unsafe fn Free(&self, memory: *mut c_void) {
        self.0.fetch_add(memory.addr(), Ordering::Relaxed);
    }
}

#[test]
fn moved_memory_is_freed_once_with_the_last_blob_that_shows_it() {
    let freed = Arc::new(AtomicUsize::new(0));
    let allocator = IMalloc::from(Allocator(Arc::clone(&freed)));
    let bytes = b"abcdef";
    let whole = IDxcBlob::clone(&object(|out| unsafe { utils().MoveToBlob(bytes.as_ptr(), &allocator, 6, 0, out) }));
    let part = |offset, size| try_get(|out| unsafe { utils().CreateBlobFromBlob(&whole, offset, size, out) });
    assert_eq!(part(4, 3), Err(E_INVALIDARG));
    let middle = part(2, 3).unwrap().unwrap();
    drop(whole);
    assert_eq!(middle.bytes(), b"cde");
    assert_eq!(freed.load(Ordering::Relaxed), 0);
    drop(middle);
    assert_eq!(freed.load(Ordering::Relaxed), bytes.as_ptr().addr());
}

#[test]
fn the_entry_point_and_the_profile_replace_those_among_the_arguments() {
    let [name, entry, profile, a, b, two] = ["a.hlsl", "main", "ps_6_0", "A", "B", "2"].map(wide);
    let defines =
        [Define { name: (&a).into(), value: Wide::default() }, Define { name: (&b).into(), value: (&two).into() }];
    let list = with_words("-E other /Tvs_6_0 -O3", |words, count| {
        let [name, entry, profile] = [&name, &entry, &profile].map(Wide::from);
        object(|out| unsafe { utils().BuildArguments(name, entry, profile, words, count, defines.as_ptr(), 2, out) })
    });
    assert_eq!(unsafe { list.AddArgumentsUTF8(&c"-Zpr".into(), 1) }, S_OK);
    let words = unsafe { std::slice::from_raw_parts(list.GetArguments(), list.GetCount() as usize) };
    let words: Vec<_> = words.iter().map(|&word| unsafe { WideCStr::from_ptr_str(word) }.to_string_lossy()).collect();
    assert_eq!(words.join(" "), "a.hlsl -E main -T ps_6_0 -O3 -D A -D B=2 -Zpr");
}
