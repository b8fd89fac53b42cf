//! Keeps reading within its share of memory, however many files and threads there are.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, PoisonError};

use super::{AtomicsAlike, CompiledKernel, Problem};
use ldscope_base::limits::{
    FREE_INFLATED_BYTES, MAX_HELD_BYTES, MAX_INFLATED_BYTES, MAX_INFLATION, MAX_WORKING_BYTES,
};

/// Counts what has been read and is kept: IR text and kernels.
#[derive(Default)]
pub struct Held(AtomicU64);

impl Held {
    pub fn add(&self, bytes: usize) -> Result<(), Problem> {
        if self.0.fetch_add(bytes as u64, Relaxed) + bytes as u64 <= MAX_HELD_BYTES {
            return Ok(());
        }
        Err(Problem::limit(format!(
            "its IR and kernels take more than the limit of {} MiB in all; give fewer files at a time",
            MAX_HELD_BYTES >> 20
        )))
    }

    pub fn add_kernels(&self, kernels: &[CompiledKernel]) -> Result<(), Problem> {
        let names = kernels.iter().map(|kernel| kernel.name.len() + kernel.target.len());
        let atomics = kernels.iter().flat_map(|it| &it.atomics).map(AtomicsAlike::bytes);
        self.add(size_of_val(kernels) + names.chain(atomics).sum::<usize>())
    }
}

/// The bytes that all threads are working on.
static WORKING: Mutex<u64> = Mutex::new(0);
static FREED: Condvar = Condvar::new();

/// Does `work` once there is room for it, or once no other thread is at any. It must not wait for
/// other threads itself.
pub fn with_room<T>(bytes: u64, work: impl FnOnce() -> T) -> T {
    struct Room(u64);
    impl Drop for Room {
        fn drop(&mut self) {
            *WORKING.lock().unwrap_or_else(PoisonError::into_inner) -= self.0;
            FREED.notify_all();
        }
    }

    let room = Room(bytes.min(MAX_WORKING_BYTES));
    let working = WORKING.lock().unwrap_or_else(PoisonError::into_inner);
    let is_full = |working: &mut u64| *working + room.0 > MAX_WORKING_BYTES;
    *FREED.wait_while(working, is_full).unwrap_or_else(PoisonError::into_inner) += room.0;
    work()
}

/// What one file may still inflate to, which bounds the time that a small one can take.
pub struct Inflation(AtomicU64);

impl Inflation {
    pub fn for_file(size: u64) -> Self {
        Self(size.saturating_mul(MAX_INFLATION).saturating_add(FREE_INFLATED_BYTES).into())
    }

    /// For one compressed stream.
    pub fn take(&self, bytes: u64) -> Result<(), Problem> {
        let rest = |left: u64| left.checked_sub(bytes).filter(|_| bytes <= MAX_INFLATED_BYTES);
        self.0.try_update(Relaxed, Relaxed, rest).map(drop).map_err(|_| {
            Problem::limit(format!(
                "it would inflate past the limit of {} GiB and {MAX_INFLATION} times its size, or \
                 of {} GiB in one part",
                FREE_INFLATED_BYTES >> 30,
                MAX_INFLATED_BYTES >> 30
            ))
        })
    }
}
