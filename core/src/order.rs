//! One sort for many callers. Each use of the standard library's adds kilobytes to the wasm.

/// Sorts by a number, keeping equal items in their order.
pub fn sort_by_rank<T>(items: &mut [T], rank: impl Fn(&T) -> u64) {
    let swaps = swaps_to_sort(items.iter().map(rank).zip(0..).collect());
    for (at, other) in swaps.into_iter().enumerate() {
        items.swap(at, other);
    }
}

/// For each position in turn, where the item that belongs there is by then.
fn swaps_to_sort(mut ranked: Vec<(u64, usize)>) -> Vec<usize> {
    ranked.sort_unstable();
    let mut swaps = Vec::with_capacity(ranked.len());
    for (at, (_, mut source)) in ranked.into_iter().enumerate() {
        // An item whose place has been filled went where its replacement came from.
        while source < at {
            source = swaps[source];
        }
        swaps.push(source);
    }
    swaps
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        for stride in 1..40u64 {
            let mut items: Vec<_> = (0..60).map(|at| (at * stride % 17, at)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_by_rank(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
