//! Work on whatever threads the calling program has.

use std::sync::OnceLock;

/// The results of `work` for each number below `count`, in their order. `each` must call what it
/// is given once with each of those numbers, in any order and on any threads.
pub fn map<T: Send + Sync>(
    each: impl FnOnce(usize, &(dyn Fn(usize) + Sync)),
    count: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let results: Vec<_> = (0..count).map(|_| OnceLock::new()).collect();
    each(count, &|at| _ = results[at].set(work(at)));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
