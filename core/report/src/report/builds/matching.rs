//! Decides which kernel of an old report is which kernel of a new one.
//!
//! Each round pairs the rows that are left by a weaker likeness than the last. A round never guesses
//! between two candidates that differ.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::row::{Measure, Row};

/// Old times new instances of one template. Past this, none of them are paired by their arguments.
const MAX_COMPARISONS: usize = 1 << 16;

pub struct Matching<'a> {
    pub pairs: Vec<(Row<'a>, Row<'a>)>,
    pub removed: Vec<Row<'a>>,
    pub added: Vec<Row<'a>>,
}

pub fn matching<'a>(old: Vec<Row<'a>>, new: Vec<Row<'a>>) -> Matching<'a> {
    let share_a_gpu = {
        let mut old_gpus: Vec<_> = old.iter().map(|row| &row.gpu.gpu).collect();
        old_gpus.dedup();
        new.iter().any(|row| old_gpus.contains(&&row.gpu.gpu))
    };
    let name = |row: &Row<'a>| row.usage.name.as_str();
    let kernel = |row: &Row<'a>| (name(row), row.target());
    let tuning = |row: &Row<'a>| [Measure::Warps, Measure::Stages].map(|it| row.value(it));
    let figures = |row: &Row<'a>| Measure::ALL.iter().map(|&it| row.value(it)).collect::<Vec<_>>();

    let mut matching = Matching { pairs: Vec::new(), removed: old, added: new };
    matching.pair_by(Pairing::Only, |row| (kernel(row), row.build_name()));
    matching.pair_by(Pairing::Any, |row| (kernel(row), figures(row)));
    // Triton's folders are named by a hash that any edit changes. Its LDS follows the block sizes.
    matching.pair_by(Pairing::Only, |row| (kernel(row), tuning(row), row.value(Measure::Lds)));
    matching.pair_by(Pairing::Only, |row| (kernel(row), tuning(row)));
    matching.pair_by(Pairing::Only, kernel);
    matching.pair_by(Pairing::Only, |row| (name(row), row.gpu.gpu.as_str()));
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
                continue;
            }
            let names = |rows: &[Row], positions: &[usize]| -> Vec<String> {
                positions.iter().map(|&at| rows[at].display_name()).collect()
            };
            let (old_names, new_names) = (names(&self.removed, &old), names(&self.added, &new));
            for (from, name) in old_names.iter().enumerate() {
                let is_mutual = |&to: &usize| nearest(&new_names[to], &old_names) == Some(from);
                pairs.extend(
                    nearest(name, &new_names).filter(is_mutual).map(|to| (old[from], new[to])),
                );
            }
        }
        self.take(pairs);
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

/// The one candidate that differs from `name` in the fewest template arguments.
fn nearest(name: &str, candidates: &[String]) -> Option<usize> {
    let differences = |other: &String| {
        let same = name.split(',').zip(other.split(',')).filter(|(a, b)| a == b).count();
        name.split(',').count().max(other.split(',').count()) - same
    };
    let distances: Vec<_> = candidates.iter().map(differences).collect();
    let least = distances.iter().min()?;
    let mut closest = (0..candidates.len()).filter(|&at| distances[at] == *least);
    closest.next().filter(|_| closest.next().is_none())
}
