//! How the process gets its memory. Decoded images are large and short-lived, and glibc serves those badly: it keeps each
//! thread's after they are freed, and faults new ones in 4 KiB at a time.

use std::alloc::{GlobalAlloc, Layout, System};

const HUGE_PAGE: usize = 2 << 20;

/// The system's allocator, with large blocks on huge pages.
struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

/// From now on a large block goes back to the system as soon as it is freed, and threads that wait share what they free.
pub fn tune() {
    let cores = std::thread::available_parallelism().map_or(1, |own| own.get() as i32);
    // SAFETY: these only tune the allocator.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, HUGE_PAGE as i32);
        // A software driver frees tens of megabytes after each frame, and wants them for the next.
        libc::mallopt(libc::M_TRIM_THRESHOLD, 32 * HUGE_PAGE as i32);
        libc::mallopt(libc::M_ARENA_MAX, cores);
    }
}

fn on_huge_pages(block: *mut u8, size: usize) -> *mut u8 {
    if size >= HUGE_PAGE && !block.is_null() {
        // All of its pages, since the kernel cannot move a mapping that advice has split.
        // SAFETY: the advice changes no byte, of this block or of one that shares a page with it.
        unsafe {
            let lead = block.addr() % libc::sysconf(libc::_SC_PAGESIZE) as usize;
            libc::madvise(block.wrapping_sub(lead).cast(), lead + size, libc::MADV_HUGEPAGE);
        }
    }
    block
}

// SAFETY: each call is passed on to `System` as it came, and its result returned.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        on_huge_pages(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        on_huge_pages(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
