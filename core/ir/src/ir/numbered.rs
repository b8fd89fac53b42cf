//! A map from the numbers in `%7` and `!7`.

use rustc_hash::FxHashMap;

/// Compilers number densely, so a vector serves; a stray huge number must not allocate a huge one.
#[derive(Clone, Debug)]
pub struct Numbered<T> {
    dense: Vec<Option<T>>,
    sparse: FxHashMap<u32, T>,
    count: usize,
}

impl<T> Default for Numbered<T> {
    fn default() -> Self {
        Self { dense: Vec::new(), sparse: FxHashMap::default(), count: 0 }
    }
}

impl<T: Copy> Numbered<T> {
    #[inline]
    pub fn get(&self, number: u32) -> Option<T> {
        match self.dense.get(number as usize) {
            Some(&Some(value)) => Some(value),
            _ if self.sparse.is_empty() => None,
            _ => self.sparse.get(&number).copied(),
        }
    }

    #[inline]
    pub fn insert(&mut self, number: u32, value: T) {
        let index = number as usize;
        self.count += 1;
        if index == self.dense.len() {
            self.dense.push(Some(value));
        } else if index < self.dense.len().max(self.count * 16 + 256) {
            self.dense.resize(self.dense.len().max(index + 1), None);
            self.dense[index] = Some(value);
        } else {
            self.sparse.insert(number, value);
        }
    }

    pub fn clear(&mut self) {
        self.dense.clear();
        self.sparse = FxHashMap::default();
        self.count = 0;
    }
}
