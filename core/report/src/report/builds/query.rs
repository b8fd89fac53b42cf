//! Chooses and orders the rows of the table of kernels.

use serde::Deserialize;
use serde::Serialize;
use std::cmp::Reverse;
use std::str::FromStr;

use super::row::{Measure, Row};
use super::unknown::not_known;
use ldscope_base::numbers::parse_size;
use ldscope_base::words::{code, group};
use ldscope_gpu::find_as_typed;

const MOST_PRODUCT_WORDS: usize = 6;
const OPERATORS: [char; 3] = ['<', '>', '='];

/// Words that a row must all match, such as `gemm gfx942 spills>0 lds<=32k`.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    words: Vec<Word>,
    comparisons: Vec<Comparison>,
}

#[derive(Clone, Debug)]
struct Word {
    /// In lower case.
    text: String,
    /// The processor of the product that it names.
    gpu: Option<&'static str>,
}

impl Word {
    /// Several words are one where they name a product, as `rx 7900 xtx` do.
    fn take_from(words: &mut &[String]) -> Option<Self> {
        let product =
            |text: &str| find_as_typed(text).filter(|_| !text.contains("gfx")).map(|gpu| gpu.name);
        let is_one = |&count: &usize| count == 1 || product(&words[..count].join(" ")).is_some();
        let count = (1..=words.len().min(MOST_PRODUCT_WORDS)).rev().find(is_one)?;
        let text = words.split_off(..count)?.join(" ");
        Some(Self { gpu: product(&text), text })
    }
}

#[derive(Clone, Copy, Debug)]
struct Comparison {
    measure: Measure,
    holds: fn(&u64, &u64) -> bool,
    bound: u64,
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut filter, mut plain) = (Self::default(), Vec::new());
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let is_compared = words.peek().is_some_and(|next| next.starts_with(OPERATORS));
            if is_compared && measure_named(word).is_ok() {
                return Err("write a comparison without spaces, as in `spills>0`".to_owned());
            }
            match Comparison::parse(word)? {
                Some(comparison) => filter.comparisons.push(comparison),
                None => plain.push(word.to_lowercase()),
            }
        }
        let mut rest = &plain[..];
        filter.words.extend(std::iter::from_fn(|| Word::take_from(&mut rest)));
        Ok(filter)
    }
}

/// The table's heading for the occupancy serves too.
fn measure_named(name: &str) -> Result<Measure, String> {
    if name.eq_ignore_ascii_case("waves") {
        Ok(Measure::Occupancy)
    } else {
        name.to_lowercase().parse()
    }
}

impl Comparison {
    /// A word such as `gemm<64` is part of a name, since no measure is called `gemm`.
    fn parse(word: &str) -> Result<Option<Self>, String> {
        let (name, rest) = word.split_at(word.find(OPERATORS).unwrap_or(word.len()));
        let bound = rest.trim_start_matches(OPERATORS);
        let operator = &rest[..rest.len() - bound.len()];
        // Taken for a name, a misspelt figure would match nothing, which reads as an all-clear.
        let cannot_be_name = operator != "<" && parse_size(bound).is_ok();
        let measure = match measure_named(name) {
            Ok(measure) if !rest.is_empty() => measure,
            Err(why) if cannot_be_name => return Err(format!("in {}: {why}", code(word))),
            _ => return Ok(None),
        };
        let holds: fn(&u64, &u64) -> bool = match operator {
            "<" => u64::lt,
            "<=" => u64::le,
            "=" | "==" => u64::eq,
            ">=" => u64::ge,
            ">" => u64::gt,
            other => return Err(format!("{} is not a comparison", code(other))),
        };
        let bound = parse_size(bound).map_err(|why| format!("in {}: {why}", code(word)))?;
        Ok(Some(Self { measure, holds, bound }))
    }

    fn holds(&self, row: &Row) -> bool {
        row.value(self.measure).is_some_and(|value| (self.holds)(&value, &self.bound))
    }

    /// Whether it holds for any value that the real figure can have.
    fn may_hold(&self, row: &Row) -> bool {
        let (least, most) = match row.figure(self.measure) {
            _ if row.is_settled(self.measure) => return self.holds(row),
            Some(figure) => figure.range(),
            None if self.measure.is_optional() => return false,
            None => (0, u64::MAX),
        };
        [least, most, self.bound.clamp(least, most)].iter().any(|it| (self.holds)(it, &self.bound))
    }
}

impl Filter {
    pub fn is_empty(&self) -> bool {
        self.words.is_empty() && self.comparisons.is_empty()
    }

    pub fn needs_run(&self) -> bool {
        self.comparisons.iter().any(|it| it.measure.needs_run())
    }

    /// Whether a row matches, apart from the figures that only a run gives.
    pub fn may_match_once_run(&self, row: &Row) -> bool {
        self.comparisons.iter().all(|it| it.measure.needs_run() || it.holds(row)) && self.names(row)
    }

    /// A figure that is unknown matches no comparison.
    pub fn matches(&self, row: &Row) -> bool {
        self.comparisons.iter().all(|it| it.holds(row)) && self.names(row)
    }

    /// Why some of these rows do not match, though their kernels might, and what would tell.
    pub fn doubts<'a>(&self, rows: impl IntoIterator<Item = &'a Row<'a>>) -> Vec<String> {
        let undecided = rows.into_iter().filter_map(|row| Some((self.lacks(row)?, row)));
        let reasons =
            group(undecided).into_iter().filter_map(|(measure, rows)| not_known(measure, &rows));
        reasons
            .map(|why| format!("may miss kernels, as {}. {}", why.message, why.help.concat()))
            .collect()
    }

    /// The figure for want of which a row does not match, though the kernel might.
    fn lacks(&self, row: &Row) -> Option<Measure> {
        let failed = self.comparisons.iter().find(|it| !it.holds(row))?;
        let may_match = self.comparisons.iter().all(|it| it.may_hold(row)) && self.names(row);
        may_match.then_some(failed.measure)
    }

    fn names(&self, row: &Row) -> bool {
        let occurs = |word: &Word| {
            let occurs_in = |text: &str| text.to_lowercase().contains(&word.text);
            // A Triton build's name is only the start of its hash.
            let is_hash = || {
                let build = row.build().filter(|it| {
                    it.triton.is_some() && word.text.starts_with(&it.name.to_lowercase())
                });
                build.is_some_and(|it| it.files.iter().any(|file| occurs_in(file)))
            };
            [row.target(), row.build_name(), &row.usage.name].into_iter().any(occurs_in)
                || word.gpu == Some(row.usage.gpu())
                || is_hash()
                || occurs_in(&row.display_name())
        };
        self.words.iter().all(occurs)
    }
}

/// What rows are sorted by. Its name is a measure's, or `kernel`, `build` or `gpu`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SortKey {
    Kernel,
    Build,
    Gpu,
    Figure(Measure),
}

impl SortKey {
    pub fn all() -> impl Iterator<Item = Self> {
        let figures = Measure::ALL.iter().copied().map(Self::Figure);
        [Self::Kernel, Self::Build, Self::Gpu].into_iter().chain(figures)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Build => "build",
            Self::Gpu => "gpu",
            Self::Figure(measure) => measure.name(),
        }
    }

    /// Rows that tie keep their order, and unknown figures come last either way.
    pub fn sort(self, rows: &mut [Row], descending: bool) {
        fn by<K: Ord>(rows: &mut [Row], descending: bool, key: impl Fn(&Row) -> K) {
            match descending {
                true => rows.sort_by_cached_key(|row| Reverse(key(row))),
                false => rows.sort_by_cached_key(key),
            }
        }
        match self {
            Self::Kernel => by(rows, descending, |row| row.display_name()),
            Self::Build => by(rows, descending, |row| row.build_name().to_owned()),
            // By length first, so that gfx942 comes before gfx1030.
            Self::Gpu => {
                by(rows, descending, |row| (row.usage.gpu().len(), row.target().to_owned()))
            }
            Self::Figure(measure) => {
                by(rows, descending, |row| row.value(measure));
                rows.sort_by_key(|row| row.figure(measure).is_none());
            }
        }
    }
}

impl FromStr for SortKey {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::all().find(|key| key.name() == text).ok_or_else(|| {
            let names: Vec<_> = Self::all().map(Self::name).collect();
            format!("expected one of {}, found {text:?}", names.join(", "))
        })
    }
}

/// The report's order, but with the configurations of one Triton kernel together.
pub fn usual_order(rows: &mut [Row]) {
    for on_one_gpu in rows.chunk_by_mut(|a, b| a.usage.gpu() == b.usage.gpu()) {
        on_one_gpu.sort_by_key(|row| {
            let launch = row.build()?.triton.as_ref()?;
            Some((&launch.kernel, launch.warps, launch.stages, launch.shared_bytes))
        });
    }
}

/// Kernels that cannot be launched, then those that spill most, then by rising occupancy.
pub fn worst_first(rows: &mut [Row]) {
    rows.sort_by_cached_key(|row| {
        let [waves, spills] = [Measure::Occupancy, Measure::Spills].map(|it| row.value(it));
        (waves != Some(0), Reverse(spills), waves)
    });
}
