//! Makes wasm memory grow in a few large steps.
//!
//! V8 collects all of the page's or the process's garbage whenever the memory has grown, and the default
//! allocator grows it 64 KiB at a time. Pages that are never touched cost nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::arch::wasm32::memory_size;

const PAGE_BYTES: usize = 1 << 16;
const GROWTH_FACTOR: usize = 4;
const MAX_STEP_BYTES: usize = 256 << 20;

struct Eager;

#[global_allocator]
static ALLOCATOR: Eager = Eager;

/// If `allocate` had to grow the memory, grows it further by taking a block and handing it back.
#[inline]
fn growing_ahead(allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let pages = memory_size::<0>();
    let block = allocate();
    if memory_size::<0>() != pages {
        let step = (pages * PAGE_BYTES).saturating_mul(GROWTH_FACTOR - 1).min(MAX_STEP_BYTES);
        if let Ok(layout) = Layout::array::<u8>(step) {
            // SAFETY: the size is not zero, since the memory has at least the pages of the stack, and the
            // block is freed at once with the layout it was made with.
            unsafe {
                let ahead = std::hint::black_box(System.alloc(layout));
                if !ahead.is_null() {
                    System.dealloc(ahead, layout);
                }
            }
        }
    }
    block
}

// SAFETY: each call goes to `System` unchanged, under the caller's own guarantees.
unsafe impl GlobalAlloc for Eager {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        growing_ahead(|| unsafe { System.alloc(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        growing_ahead(|| unsafe { System.realloc(block, layout, new_size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
