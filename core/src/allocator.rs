//! The command's allocator. With the system's, page faults take half of a run's time. This one
//! packs its blocks closely, into huge pages where Linux has them.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use memmap2::MmapMut;
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::{DefaultBinning, TalcCell};

const HUGE_PAGE: usize = 2 << 20;
/// Address space that is taken at a time. Only what is used of it takes memory.
const HEAP: usize = 128 << 20;
/// A block this large is left to the system, which grows it without a copy and takes it back.
const LARGE: usize = HEAP / 4;

// SAFETY: the command starts no thread and handles no signal. `clippy.toml` keeps it so.
#[global_allocator]
static ALLOCATOR: BySize = BySize(unsafe { TalcSyncCell::new(TalcCell::new(HugePages)) });

struct BySize(TalcSyncCell<HugePages, DefaultBinning>);

// SAFETY: a block's size says which allocator it is from, and it goes back to that one.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        unsafe { if layout.size() < LARGE { self.0.alloc(layout) } else { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        match layout.size() < LARGE {
            true => unsafe { self.0.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        match (layout.size() < LARGE, size < LARGE) {
            (true, true) => unsafe { self.0.realloc(block, layout, size) },
            (false, false) => unsafe { System.realloc(block, layout, size) },
            _ => unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                moved
            },
        }
    }
}

#[derive(Debug)]
struct HugePages;

// SAFETY: `acquire` does not allocate.
unsafe impl Source for HugePages {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, _: Layout) -> Result<(), ()> {
        let mut map = MmapMut::map_anon(HEAP + HUGE_PAGE).map_err(drop)?;
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        // Talc writes to the end of a heap at once, which is not worth a huge page.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, start, HEAP - HUGE_PAGE);
        let heap = map[start..].as_mut_ptr();
        std::mem::forget(map);
        // SAFETY: the mapping is never undone, and nothing else refers to it.
        unsafe { talc.claim(heap, HEAP) }.map(drop).ok_or(())
    }
}
