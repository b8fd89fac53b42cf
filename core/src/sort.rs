//! One stable sort for every element type. The standard sort compiles to about 4 KB for each type
//! and key, which the page would have to download some thirty times over.

use std::cmp::Ordering;

pub trait Sort<T> {
    /// Sorts by the key, keeping the order of equal elements.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Sort<T> for [T] {
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        if cfg!(target_arch = "wasm32") {
            sort_through_indices(self, key)
        } else {
            self.sort_by_key(key)
        }
    }
}

fn sort_through_indices<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    let swaps = sorting_swaps(items.len(), &|one, other| key(&items[one]).cmp(&key(&items[other])));
    swaps.into_iter().enumerate().for_each(|(position, other)| items.swap(position, other));
}

/// For each position in turn, the position to swap it with.
#[inline(never)]
fn sorting_swaps(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..len).all(|index| compare(index - 1, index).is_le()) {
        return Vec::new();
    }
    let mut order: Vec<_> = (0..len).collect();
    order.sort_by(|&one, &other| compare(one, other));
    // Where each element is by now, and which is at each position.
    let (mut position_of, mut element_at): (Vec<_>, Vec<_>) =
        (0..len).map(|index| (index, index)).unzip();
    for (position, wanted) in order.iter_mut().enumerate() {
        let (found_at, displaced) = (position_of[*wanted], element_at[position]);
        (position_of[displaced], element_at[found_at]) = (found_at, displaced);
        *wanted = found_at;
    }
    order
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_pages_sort_agrees_with_the_standard_one() {
        for len in 0..200u32 {
            let mut items: Vec<_> =
                (0..len).map(|index| (index * (index + len) % 17, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            super::sort_through_indices(&mut items, |item| item.0);
            assert_eq!(items, expected);
        }
    }
}
