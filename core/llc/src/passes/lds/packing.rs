//! The order in which LLVM packs variables into a struct.

use std::cmp::Reverse;
use std::ops::Range;

use smallvec::SmallVec;

use ldscope_ir::Align;

/// Puts `items` in the order of their fields. Each next field is the one that needs the least
/// padding; ties go to the more aligned, then the larger, then the earlier.
pub fn pack<T: Copy>(items: &mut Vec<T>, size_and_align: impl Fn(&T) -> (u64, Align)) {
    items.sort_by_key(|item| {
        let (size, align) = size_and_align(item);
        Reverse((align, size))
    });
    let mut queues: SmallVec<[(Align, Range<usize>); 8]> = SmallVec::new();
    for (index, item) in items.iter().enumerate() {
        match (queues.last_mut(), size_and_align(item).1) {
            (Some((align, queue)), next) if *align == next => queue.end += 1,
            (_, align) => queues.push((align, index..index + 1)),
        }
    }
    let (mut packed, mut end) = (Vec::with_capacity(items.len()), 0u64);
    while let Some((align, queue)) = queues
        .iter_mut()
        .filter(|(_, queue)| queue.start < queue.end)
        .min_by_key(|(align, _)| align.round_up(end))
    {
        let item = items[queue.start];
        queue.start += 1;
        // Only the low bits matter here, and the caller refuses a struct this large.
        end = (align.round_up(end) + size_and_align(&item).0) % (1 << 48);
        packed.push(item);
    }
    *items = packed;
}

#[cfg(test)]
mod tests {
    use super::*;

    fn packed(mut items: Vec<(char, u64, u64)>) -> String {
        pack(&mut items, |&(_, size, align)| (size, Align::covering(align)));
        items.iter().map(|item| item.0).collect()
    }

    #[test]
    fn the_more_aligned_and_larger_go_first() {
        assert_eq!(packed(vec![('a', 4, 4), ('b', 16, 16), ('c', 32, 16), ('d', 4, 4)]), "cbad");
    }

    #[test]
    fn a_small_field_fills_the_gap_before_an_aligned_one() {
        assert_eq!(packed(vec![('a', 20, 16), ('b', 16, 16), ('c', 4, 4), ('d', 8, 8)]), "acdb");
    }
}
