//! A large module's bodies do not stay in the processor's cache from one pass to the next, so a
//! pass asks for each a little before its turn.

use branches::prefetch_read_data;

use super::Global;

/// A short function's turn is over sooner than memory answers.
const LEAD: usize = 3;
const CACHE_LINE: usize = 64;
/// Further along a list, the processor sees the pattern by itself.
const LEADING_BYTES: usize = 2048;

/// `upcoming` are the functions to be visited after the current one. Each link from a function to
/// its lines is fetched [`LEAD`] turns before it is followed.
#[inline]
pub fn prefetch_bodies<'m>(mut upcoming: impl Iterator<Item = &'m Global>) {
    // wasm has no such instruction.
    if cfg!(target_arch = "wasm32") {
        return;
    }
    if let Some(body) = upcoming.nth(LEAD - 1).and_then(Global::body) {
        prefetch(body.insts.as_values_slice());
        prefetch(body.calls.as_values_slice());
        prefetch(&body.order);
        prefetch(&body.operands);
    }
    prefetch(upcoming.nth(LEAD - 1).and_then(Global::body).map_or(&[], std::slice::from_ref));
    prefetch(upcoming.nth(LEAD - 1).map_or(&[], std::slice::from_ref));
}

#[inline]
fn prefetch<T>(items: &[T]) {
    for offset in (0..size_of_val(items).min(LEADING_BYTES)).step_by(CACHE_LINE) {
        prefetch_read_data::<_, 0>(items.as_ptr().wrapping_byte_add(offset));
    }
}
