//! The shape of a workgroup: the one that is stated, or else the best of some guesses.
//!
//! A guess is judged by how well it fits the kernel's arrays, and not by whether it has faults, since
//! a smaller workgroup would hide any overrun. With `s[256]` and a write of `s[i + 1]`, 256 work-items
//! miss the array by one element at each end, and 128 leave half of it unwritten: so 256 it is.

use fixedbitset::FixedBitSet;

use crate::launch::{Grid, Launch};
use crate::plan::Program;
use ldscope_base::named_enum;
use ldscope_gpu::MAX_WORKGROUP_SIZE;
use ldscope_llc::options::Options;
use ldscope_sim::lanes::lanes_of;
use ldscope_sim::memory::LdsRange;
use ldscope_sim::observe::{LdsAccess, Observer, UnwrittenRead};
use ldscope_sim::{AccessKind, Reason};

pub type Shape = [u32; 3];

/// The likeliest first.
const COMMON_SIZES: [u32; 7] = [256, 128, 64, 512, 1024, 32, 16];
const MOST_GUESSES: usize = 16;
const SAMPLE_STEPS_PER_WAVE: u64 = 100_000;
/// A byte past an array counts for this many that are left unwritten.
const OVERRUN_WEIGHT: f64 = 4.0;
/// By how much of an array a guess must fit better than a likelier one.
const CLEARLY_BETTER: f64 = 0.05;

named_enum! {
    /// Where a run's workgroup shape came from.
    ShapeSource {
        /// The options, or Triton's metadata.
        Given = "given",
        /// The kernel's attributes or metadata.
        Ir = "ir",
        /// ldscope chose it, so every finding is at most a warning.
        Guessed = "guessed",
    }
}

/// What a kernel itself says of its workgroup.
pub struct ShapeHints {
    pub required: Option<Shape>,
    /// The fewest and the most work-items that it is compiled for.
    pub sizes: (u32, u32),
    /// Whether the compiler chose that most, and not the kernel's author.
    pub bound_is_default: bool,
    /// How many of x, y and z it reads.
    pub dimensions: usize,
    /// Of its first LDS arrays, which often have an element or a row for each work-item.
    pub array_lengths: Vec<u32>,
}

pub struct Shapes {
    /// The likeliest first. A size with no shape is one row, unless another arrangement fits better.
    pub candidates: Vec<Shape>,
    source: ShapeSource,
    pub hints: ShapeHints,
}

impl Shapes {
    pub fn new(options: &Options, hints: ShapeHints) -> Self {
        let (least, most) = hints.sizes;
        let [shape, required] = [options.workgroup_shape, hints.required]
            .map(|it| it.filter(|&it| items(it).is_some()));
        let row = (least == most && hints.dimensions == 1).then_some([most, 1, 1]);
        let (candidates, source) = match (options.workgroup_size, shape, required.or(row)) {
            (Some(size), ..) => {
                let stated =
                    [shape, required].into_iter().flatten().find(|&it| items(it) == Some(size));
                let others = arrangements(size, hints.dimensions).filter(|it| it[0] != size);
                let open = [[size, 1, 1]].into_iter().chain(others);
                (stated.map_or_else(|| open.collect(), |it| vec![it]), ShapeSource::Given)
            }
            (_, Some(shape), _) => (vec![shape], ShapeSource::Given),
            (.., Some(shape)) => (vec![shape], ShapeSource::Ir),
            _ => (guesses(&hints), ShapeSource::Guessed),
        };
        Self { candidates, source, hints }
    }

    pub fn source_of(&self, shape: Shape) -> ShapeSource {
        if shape == self.candidates[0] { self.source } else { ShapeSource::Guessed }
    }

    /// The likeliest shape, unless it overruns or reads unwritten LDS, and another fits better.
    pub(crate) fn best(&self, program: &dyn Program, launch: &Launch) -> Shape {
        let mut best = (f64::INFINITY, self.candidates[0]);
        for &shape in self.candidates.iter().filter(|_| self.candidates.len() > 1) {
            let fit = Fit::of(program, Launch { shape, ..*launch });
            if shape == self.candidates[0] && !fit.has_faults {
                break;
            }
            if fit.misfit() < best.0 - CLEARLY_BETTER {
                best = (fit.misfit(), shape);
            }
            if best.0 <= CLEARLY_BETTER {
                break;
            }
        }
        best.1
    }
}

fn guesses(hints: &ShapeHints) -> Vec<Shape> {
    let ((least, most), dimensions) = (hints.sizes, hints.dimensions);
    // A bound that someone wrote is the size itself, and leaves only the arrangement open.
    let least = if hints.bound_is_default { least } else { most };
    let likeliest = COMMON_SIZES[0].min(most).max(least);
    let fitted = hints.array_lengths.iter().flat_map(|&edge| match dimensions {
        1 => vec![[edge, 1, 1]],
        _ => vec![[edge, edge, 1], [edge, likeliest / edge, 1], [edge, 8, 1], [edge, 1, 1]],
    });
    let common = COMMON_SIZES.into_iter().flat_map(|size| arrangements(size, dimensions));
    let mut shapes = Vec::new();
    for shape in arrangements(likeliest, dimensions).chain(fitted).chain(common) {
        let is_allowed = items(shape).is_some_and(|size| (least..=most).contains(&size));
        if is_allowed && !shapes.contains(&shape) && shapes.len() < MOST_GUESSES {
            shapes.push(shape);
        }
    }
    shapes
}

fn items(shape: Shape) -> Option<u32> {
    let product = shape.into_iter().try_fold(1u32, u32::checked_mul);
    product.filter(|items| (1..=MAX_WORKGROUP_SIZE).contains(items))
}

/// One row, a cube, a square and rows of 32, as far as the kernel has such dimensions.
fn arrangements(size: u32, dimensions: usize) -> impl Iterator<Item = Shape> {
    let (edge, side) = (1 << (size.ilog2() / 3), 1 << (size.ilog2() / 2));
    let all = [
        // Libraries read all three ids to number the work-items of any shape.
        ([size, 1, 1], 3),
        ([size / edge / edge, edge, edge], 3),
        ([size / side, side, 1], 2),
        ([32, size / 32, 1], 2),
        ([size, 1, 1], 1),
    ];
    all.into_iter()
        .filter(move |&(shape, needs)| needs <= dimensions && items(shape) == Some(size))
        .map(|it| it.0)
}

/// How a short run covers each variable of a known size.
struct Fit {
    variables: Vec<LdsRange>,
    written: FixedBitSet,
    /// For each variable, how far outside it the furthest access reaches.
    overruns: Vec<u32>,
    has_faults: bool,
    is_reported: bool,
}

impl Fit {
    fn of(program: &dyn Program, launch: Launch) -> Self {
        let mut variables = launch.lds_map().variables;
        // Machine code may have launch-time LDS after its own, which is no reason to leave that unfilled.
        variables
            .iter_mut()
            .for_each(|it| it.size_is_made_up &= it.address >= launch.frame.static_bytes);
        let mut fit = Self {
            overruns: vec![0; variables.len()],
            variables,
            written: FixedBitSet::with_capacity(launch.frame.bytes() as usize),
            has_faults: false,
            is_reported: false,
        };
        let max_steps = launch.max_steps.min(SAMPLE_STEPS_PER_WAVE * u64::from(launch.waves()));
        let sample =
            Launch { max_steps, grid: launch.grid.map(Grid::first_only), saved: &[], ..launch };
        let stop = program.execute(&sample, &mut fit).stop;
        fit.is_reported = stop.is_some_and(|it| matches!(it.reason, Reason::SanitizerReport(_)));
        fit.has_faults |= fit.is_reported;
        fit
    }

    /// In arrays' worth.
    fn misfit(&self) -> f64 {
        let of_variable = |(variable, &overrun): (&LdsRange, &u32)| {
            let (start, size) = (variable.address as usize, variable.size as usize);
            let unwritten = match variable.size_is_made_up {
                true => 0,
                false => self.written.count_zeroes(start..start + size),
            };
            (unwritten as f64 + OVERRUN_WEIGHT * f64::from(overrun)) / size.max(1) as f64
        };
        let all = self.variables.iter().zip(&self.overruns).map(of_variable);
        all.sum::<f64>() + f64::from(self.is_reported)
    }
}

impl Observer for Fit {
    fn lds_access(&mut self, access: &LdsAccess) {
        self.has_faults |= access.stray != 0;
        for lane in lanes_of(access.lanes) {
            let (address, position) = (access.addresses[lane], usize::from(access.variables[lane]));
            // An address in no variable lies past the last.
            let position = position.min(self.variables.len().saturating_sub(1));
            if access.stray >> lane & 1 == 0 {
                if access.kind != AccessKind::Read {
                    self.written.insert_range(address as usize..(address + access.bytes) as usize);
                }
            } else if let Some(variable) = self.variables.get(position) {
                let offset = i64::from(address.wrapping_sub(variable.address) as i32);
                let outside =
                    (-offset).max(offset + i64::from(access.bytes) - i64::from(variable.size));
                // An index that is wild in every shape must not outweigh all else.
                let outside = outside.clamp(0, 4 * i64::from(variable.size)) as u32;
                self.overruns[position] = self.overruns[position].max(outside);
            }
        }
    }

    fn unwritten_read(&mut self, _: UnwrittenRead) {
        self.has_faults = true;
    }
}
