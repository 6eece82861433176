//! Puts the heap on huge pages.
//!
//! A compilation touches a few megabytes once. In pages of 4 KiB, the faults take a
//! fifth of its time, and more in a virtual machine. One huge page costs as much as 30 of them, but now and then
//! as much as several small compilations, if the host has taken it back. So the heap starts with small pages.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The part of the heap that has small pages, which is enough for a small shader.
const SMALL_PAGES: usize = 512 << 10;
/// A shader with more text than this will outgrow that part.
const MUCH_TEXT: usize = 24 << 10;

/// Skips the small pages as soon as the files that have been read are large.
pub fn note_file(bytes: usize) {
    static TOTAL: AtomicUsize = AtomicUsize::new(0);
    let before = TOTAL.fetch_add(bytes, Ordering::Relaxed);
    if before < MUCH_TEXT && before + bytes >= MUCH_TEXT {
        std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(SMALL_PAGES)));
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn use_huge_pages() {
    const HUGE_PAGE: usize = 2 << 20;
    /// Address space only: a page is paid for when it is touched. This is also glibc's largest threshold.
    const RESERVED: usize = 32 << 20;
    /// More than the heap has at start-up.
    const SMALL_HEAP: usize = 2 * SMALL_PAGES;

    // SAFETY: these calls only tune the allocator, and give advice about memory that it owns.
    // The one block is never accessed, and if any fails the heap is merely slower.
    unsafe {
        libc::mallopt(libc::M_TOP_PAD, RESERVED as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, RESERVED as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        // This block makes the heap grow by the pad, and what follows it is then used in order.
        let start = libc::malloc(SMALL_HEAP);
        let length = (start.addr() + SMALL_HEAP).next_multiple_of(HUGE_PAGE) - start.addr();
        libc::madvise(start.wrapping_byte_add(length), RESERVED - HUGE_PAGE, libc::MADV_HUGEPAGE);
        // Stretched and never touched, it leaves just that much before the first huge page.
        std::hint::black_box(libc::realloc(start, length - SMALL_PAGES));
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn use_huge_pages() {}
