//! The launches of a search.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::launch::{Grid, Integers, Launch};
use crate::plan::{Language, RunPlan};

/// Odd, and less than any tile or wave that is likely.
const RAGGED: u64 = 37;
/// Several trips of a loop whose step is a large tile.
const LARGE: u64 = 4096;
/// Triton compiles a kernel for integers that are multiples of this, if they were at its first launch.
const TRITONS_DIVISOR: u64 = 16;
const MOST_CONSTANTS: usize = 96;
/// A larger constant is a mask or a sentinel, and no size or mode.
const LARGEST_CONSTANT: u64 = 1 << 20;

/// A constant that the kernel compares with something that comes from an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Compared {
    /// `None` if it may be any.
    pub argument: Option<u32>,
    pub value: u64,
}

pub struct Choices<'a> {
    plan: &'a RunPlan<'a>,
    first: Launch<'a>,
}

impl<'a> Choices<'a> {
    pub fn new(plan: &'a RunPlan<'a>, first: Launch<'a>) -> Self {
        Self { plan, first }
    }

    /// The last workgroup of a ragged size, a middle one of an even size, a size that leaves most
    /// of the first idle, 1, and a size that makes loops repeat.
    pub fn sizes(&self) -> Vec<Launch<'a>> {
        let items = u64::from(self.first.items());
        let of_three = |position: u32| Grid { size: [3; 3], only: Some([position; 3]) };
        let first_of = |count: u64| Grid { size: [count as u32, 1, 1], only: Some([0; 3]) };
        let mut sizes = vec![(2 * items + RAGGED, of_three(2)), (3 * items, of_three(1))];
        if self.has_integers() {
            let large = LARGE + RAGGED;
            sizes.extend([
                (RAGGED, first_of(1)),
                (1, first_of(1)),
                (large, first_of(large.div_ceil(items))),
            ]);
        }
        let launch = |(size, grid)| {
            let integers = Integers {
                all: Some(self.allowed(size)?).filter(|_| self.has_integers()),
                one: None,
            };
            let is_given = self.first.grid.is_some();
            Some(Launch {
                integers,
                grid: if is_given { self.first.grid } else { Some(grid) },
                ..self.first
            })
        };
        sizes.into_iter().filter_map(launch).collect()
    }

    /// Each constant for its argument, and then the neighbours of each.
    pub fn constants(&self) -> Vec<Launch<'a>> {
        let mut compared = self.plan.variants[0].program.compared();
        compared.retain(|it| it.value <= LARGEST_CONSTANT && self.has_integers());
        let mut all = IndexSet::<_, FxBuildHasher>::default();
        for distance in [0, 1, -1] {
            for &Compared { argument, value } in &compared {
                let value = value.checked_add_signed(distance).and_then(|it| self.allowed(it));
                all.extend(value.map(|value| (argument, value)));
            }
        }
        let launch = |(argument, value): (Option<u32>, u64)| {
            let integers = match argument {
                Some(index) => Integers { one: Some((index, value)), ..self.first.integers },
                None => Integers { all: Some(value), one: None },
            };
            Launch { integers, ..self.first }
        };
        all.into_iter().take(MOST_CONSTANTS).map(launch).collect()
    }

    fn has_integers(&self) -> bool {
        self.plan.arguments.made_up().any(|it| it.1.kind.may_be_integer())
    }

    /// The nearest value that the build allows. Triton's pipelines take a few whole tiles for
    /// granted, without saying so.
    fn allowed(&self, value: u64) -> Option<u64> {
        match self.plan.language {
            Language::Triton => {
                let least =
                    Launch { integers: Integers::default(), ..self.first }.default_integer();
                Some(value.next_multiple_of(TRITONS_DIVISOR)).filter(|&it| it >= least)
            }
            _ => Some(value),
        }
    }
}
