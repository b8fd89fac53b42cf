//! Decides which kernel of an old report is which kernel of a new one.
//!
//! Each round pairs the rows that are left by a weaker likeness than the last. A round never guesses
//! between two candidates that differ.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::row::{Measure, Row};

/// Old times new instances of one template, which take about a second to compare.
const MAX_COMPARISONS: usize = 1 << 27;

pub struct Matching<'a> {
    pub pairs: Vec<(Row<'a>, Row<'a>)>,
    pub removed: Vec<Row<'a>>,
    pub added: Vec<Row<'a>>,
    /// The templates with too many instances to pair by their arguments.
    pub too_many: Vec<String>,
}

pub fn matching<'a>(old: Vec<Row<'a>>, new: Vec<Row<'a>>) -> Matching<'a> {
    let share_a_gpu = {
        let mut old_gpus: Vec<_> = old.iter().map(|row| row.usage.gpu()).collect();
        old_gpus.dedup();
        new.iter().any(|row| old_gpus.contains(&row.usage.gpu()))
    };
    let name = |row: &Row<'a>| row.usage.name.as_str();
    let kernel = |row: &Row<'a>| (name(row), row.target());
    let tuning = |row: &Row<'a>| [Measure::Warps, Measure::Stages].map(|it| row.value(it));
    let figures = |row: &Row<'a>| Measure::ALL.iter().map(|&it| row.value(it)).collect::<Vec<_>>();

    let mut matching =
        Matching { pairs: Vec::new(), removed: old, added: new, too_many: Vec::new() };
    matching.pair_by(Pairing::Only, |row| (kernel(row), row.build_name()));
    matching.pair_by(Pairing::Any, |row| (kernel(row), figures(row)));
    // Triton's folders are named by a hash that any edit changes. Its LDS follows the block sizes.
    matching.pair_by(Pairing::Only, |row| (kernel(row), tuning(row), row.value(Measure::Lds)));
    matching.pair_by(Pairing::Only, |row| (kernel(row), tuning(row)));
    matching.pair_by(Pairing::Only, kernel);
    matching.pair_by(Pairing::Only, |row| (name(row), row.usage.gpu()));
    if !share_a_gpu {
        matching.pair_by(Pairing::Only, name);
    }
    matching.pair_instances();
    matching
}

#[derive(Clone, Copy, PartialEq)]
enum Pairing {
    /// Each side must have just one row with the key.
    Only,
    /// Rows with the same key are interchangeable.
    Any,
}

/// The positions of the old and of the new rows that have each key.
fn alike<'a, K: Hash + Eq>(
    sides: [&[Row<'a>]; 2],
    key: impl Fn(&Row<'a>) -> K,
) -> impl Iterator<Item = [Vec<usize>; 2]> {
    let mut groups = FxHashMap::<K, [Vec<usize>; 2]>::default();
    for (side, rows) in sides.into_iter().enumerate() {
        for (position, row) in rows.iter().enumerate() {
            groups.entry(key(row)).or_default()[side].push(position);
        }
    }
    groups.into_values()
}

/// The name without its template arguments.
pub fn template_of(row: &Row) -> String {
    let mut name = row.display_name();
    name.truncate(name.find('<').unwrap_or(name.len()));
    name
}

impl<'a> Matching<'a> {
    fn pair_by<K: Hash + Eq>(&mut self, pairing: Pairing, key: impl Fn(&Row<'a>) -> K) {
        let pairs = alike([&self.removed, &self.added], key)
            .filter(|[old, new]| pairing == Pairing::Any || (old.len(), new.len()) == (1, 1))
            .flat_map(|[old, new]| old.into_iter().zip(new))
            .collect();
        self.take(pairs);
    }

    /// Two instances of a template are a pair if each is the other's one nearest by its arguments.
    fn pair_instances(&mut self) {
        let mut pairs = Vec::new();
        let family = |row: &Row<'a>| (template_of(row), row.target());
        for [old, new] in alike([&self.removed, &self.added], family) {
            if old.len().saturating_mul(new.len()) > MAX_COMPARISONS {
                self.too_many.push(template_of(&self.added[new[0]]));
                continue;
            }
            let mut words = IndexSet::<_, FxBuildHasher>::default();
            let mut arguments = |row: &Row| -> Vec<u32> {
                row.display_name()
                    .split(',')
                    .map(|word| words.insert_full(word.to_owned()).0 as u32)
                    .collect()
            };
            let before: Vec<_> = old.iter().map(|&at| arguments(&self.removed[at])).collect();
            let after: Vec<_> = new.iter().map(|&at| arguments(&self.added[at])).collect();
            pairs.extend(mutually_nearest(&before, &after).map(|(from, to)| (old[from], new[to])));
        }
        self.too_many.sort();
        self.too_many.dedup();
        self.take(pairs);
    }

    /// Keeps the pairs of which either side is wanted, so that a kernel cannot leave a filter unseen.
    pub fn retain(&mut self, is_wanted: impl Fn(&Row) -> bool) {
        self.pairs.retain(|(old, new)| is_wanted(old) || is_wanted(new));
        self.removed.retain(&is_wanted);
        self.added.retain(&is_wanted);
    }

    fn take(&mut self, pairs: Vec<(usize, usize)>) {
        let [mut old, mut new] = [&mut self.removed, &mut self.added]
            .map(|rows| std::mem::take(rows).into_iter().map(Some).collect::<Vec<_>>());
        for (from, to) in pairs {
            self.pairs.extend(old[from].take().zip(new[to].take()));
        }
        self.removed = old.into_iter().flatten().collect();
        self.added = new.into_iter().flatten().collect();
    }
}

/// The nearest candidate so far, unless two tie.
#[derive(Clone, Copy)]
struct Nearest {
    distance: usize,
    only: Option<usize>,
}

impl Nearest {
    fn offer(&mut self, candidate: usize, distance: usize) {
        if distance <= self.distance {
            *self = Self { distance, only: (distance < self.distance).then_some(candidate) };
        }
    }
}

/// The distance between two lists of arguments is the number of places in which they differ.
fn mutually_nearest(
    old: &[Vec<u32>],
    new: &[Vec<u32>],
) -> impl Iterator<Item = (usize, usize)> + use<> {
    let [mut of_old, mut of_new] =
        [old, new].map(|side| vec![Nearest { distance: usize::MAX, only: None }; side.len()]);
    for (from, before) in old.iter().enumerate() {
        for (to, after) in new.iter().enumerate() {
            let same = before.iter().zip(after).filter(|(a, b)| a == b).count();
            let distance = before.len().max(after.len()) - same;
            of_old[from].offer(to, distance);
            of_new[to].offer(from, distance);
        }
    }
    let pairs = of_old.into_iter().enumerate().filter_map(|(from, it)| Some((from, it.only?)));
    pairs.filter(move |&(from, to)| of_new[to].only == Some(from))
}
