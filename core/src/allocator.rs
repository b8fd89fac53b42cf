//! The command's allocator. With the system's, page faults take half of a run's time. This one
//! packs its blocks closely, into huge pages where Linux has them.
#![allow(unsafe_code)]

use std::alloc::Layout;

use memmap2::MmapMut;
use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::{DefaultBinning, TalcCell};

const HUGE_PAGE: usize = 2 << 20;
/// Address space that is taken at a time. Only what is used of it takes memory.
const HEAP: usize = 64 << 20;

// SAFETY: the command starts no thread and handles no signal. `clippy.toml` keeps it so.
#[global_allocator]
static ALLOCATOR: TalcSyncCell<HugePages, DefaultBinning> =
    unsafe { TalcSyncCell::new(TalcCell::new(HugePages)) };

#[derive(Debug)]
struct HugePages;

// SAFETY: `acquire` does not allocate.
unsafe impl Source for HugePages {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        let size = HEAP.max(layout.size() + layout.align() + HUGE_PAGE);
        let mut map = MmapMut::map_anon(size + HUGE_PAGE).map_err(drop)?;
        let start = map.as_ptr().align_offset(HUGE_PAGE);
        // Talc writes to the end of a heap at once, which is not worth a huge page.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, start, size - HUGE_PAGE);
        let heap = map[start..].as_mut_ptr();
        std::mem::forget(map);
        // SAFETY: the mapping is never undone, and nothing else refers to it.
        unsafe { talc.claim(heap, size) }.map(drop).ok_or(())
    }
}
