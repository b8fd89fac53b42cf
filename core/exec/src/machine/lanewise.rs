//! Carries out the vector instructions in which each lane works by itself.

use arrayvec::ArrayVec;
use ldscope_sim::compute::float::FloatFormat;

use super::meaning::{float, integer};
use super::operand::{Operand, Type};
use super::registers::{Registers, unknown};
use ldscope_sim::compute::float::{Doubles, decode, encode};
use ldscope_sim::compute::{mix, stand_in};
use ldscope_sim::exchange::{Pattern, Source};
use ldscope_sim::lanes::{LANES, Row, change, fill, lanes_of, mask_of, ones};
use ldscope_sim::marks::Marks;
use ldscope_sim::{Content, Scalar as Piece};

#[derive(Clone, Copy)]
pub enum Function {
    Integer(integer::Function),
    Float(float::Function),
    /// ldscope does not compute it.
    Unknown,
}

/// Which sources' marks a result takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    All,
    /// Its lower half rests only on those of the sources, as in a sum.
    Upward,
    /// The third picks one of the others.
    Select,
    AllButFirst,
}

/// The first source comes from other lanes.
#[derive(Clone, Copy)]
pub struct Dpp {
    pub pattern: Pattern,
    pub fetches_inactive: bool,
    pub zero_if_missing: bool,
}

#[derive(Clone)]
pub struct Lanewise {
    pub function: Function,
    /// The function's last argument.
    pub parameter: u32,
    pub flow: Flow,
    pub sources: ArrayVec<Operand, 3>,
    pub result: Operand,
    /// A lane mask that gets a bit of the result too.
    pub carry: Option<Operand>,
    pub dpp: Option<Dpp>,
    pub clamps: bool,
    /// What a float is multiplied by.
    pub scale: f64,
}

impl Lanewise {
    pub fn new(
        function: Function,
        result: Operand,
        sources: impl IntoIterator<Item = Operand>,
    ) -> Self {
        let (parameter, sources) = (result.ty.bits(), sources.into_iter().collect());
        Self {
            function,
            parameter,
            flow: Flow::All,
            sources,
            result,
            carry: None,
            dpp: None,
            clamps: false,
            scale: 1.,
        }
    }
}

/// Room to work in, which all waves share.
pub struct Buffers {
    sources: [Row; 3],
    results: [Row; 2],
}

impl Default for Buffers {
    fn default() -> Self {
        Self { sources: [[0; LANES]; 3], results: [[0; LANES]; 2] }
    }
}

impl Registers {
    /// One operation, or two that read before either writes: the halves of a packed or dual instruction.
    pub fn lanewise(&mut self, operations: &[Lanewise], lanes: u64, buffers: &mut Buffers) {
        if let [operation @ Lanewise { carry: None, .. }] = operations {
            operation.sources.iter().for_each(|it| self.touch(it, lanes, false));
            let (marks, lanes) =
                self.compute(operation, lanes, &mut buffers.sources, &mut buffers.results[0]);
            return self.write(&operation.result, &buffers.results[0], marks, lanes);
        }
        let mut outcomes = [([Marks::default(); 2], 0); 2];
        for (n, operation) in operations.iter().enumerate() {
            operation.sources.iter().for_each(|it| self.touch(it, lanes, false));
            outcomes[n] =
                self.compute(operation, lanes, &mut buffers.sources, &mut buffers.results[n]);
        }
        for ((operation, values), (marks, lanes)) in
            operations.iter().zip(&buffers.results).zip(outcomes)
        {
            self.write(&operation.result, values, marks, lanes);
            if let Some(carry) = &operation.carry {
                // A sum that is clamped has lost its carry.
                let marks = if operation.clamps { [unknown(lanes); 2] } else { [marks[1]; 2] };
                self.write(carry, values, marks, lanes);
            }
        }
    }

    /// Fills `results` with unknown values, which are equal where `sources` are.
    pub fn stand_in(&mut self, results: &[Operand], sources: &[Operand], lanes: u64) {
        let (mut marks, mut mixed, mut buffer) = (unknown(u64::MAX), [0; LANES], [0; LANES]);
        for source in sources {
            self.touch(source, lanes, false);
            marks = marks | self.marks(source)[1];
            let row = self.row(source, &mut buffer);
            change(&mut mixed, |lane, all| mix(all, row[lane]));
        }
        for (result, n) in results.iter().zip(0..) {
            // The bits of a float in [1, 2), without the cost of rounding one.
            fill(&mut buffer, |lane| 0x3f80_0000 | mix(mixed[lane], n) >> 41);
            self.write(result, &buffer, [marks; 2], lanes);
        }
    }

    /// Gives the marks of the result, and the lanes that get it.
    #[inline]
    fn compute(
        &self,
        operation: &Lanewise,
        mut lanes: u64,
        buffers: &mut [Row; 3],
        out: &mut Row,
    ) -> ([Marks; 2], u64) {
        const ZEROS: &Row = &[0; LANES];
        let mut is_marked = false;
        let (mut rows, mut marks) = ([ZEROS; 3], [[Marks::default(); 2]; 3]);
        for (n, (source, buffer)) in operation.sources.iter().zip(buffers).enumerate() {
            rows[n] = self.row(source, buffer);
            if self.is_marked(source) {
                (marks[n], is_marked) = (self.marks(source), true);
                if source.is_wide() != operation.result.is_wide() {
                    marks[n][0] = marks[n][1];
                }
            }
        }
        let moved;
        if let Some(dpp) = operation.dpp {
            (moved, marks[0][0], lanes) = self.across_lanes(dpp, rows[0], marks[0][1], lanes);
            (rows[0], marks[0][1]) = (&moved, marks[0][0]);
        }
        let [a, b, c] = &marks;
        let mut marks = match operation.flow {
            _ if !is_marked => Default::default(),
            Flow::All => [a[1] | b[1] | c[1]; 2],
            Flow::Upward => [0, 1].map(|n| a[n] | b[n] | c[n]),
            Flow::AllButFirst => [b[1] | c[1]; 2],
            Flow::Select => {
                let second = mask_of(rows[2]);
                [0, 1].map(|n| a[n].only(!second) | b[n].only(second) | c[1])
            }
        };
        let is_known = match operation.function {
            Function::Integer(function) => {
                function(out, rows, operation.parameter);
                if operation.clamps {
                    let [low, high] = range(operation.result.ty).map(|it| it as i64);
                    out.iter_mut().for_each(|it| *it = (*it as i64).clamp(low, high) as u64);
                }
                true
            }
            Function::Float(function) => self.compute_floats(operation, function, rows, out),
            Function::Unknown => {
                let piece = piece_of(operation.result.ty);
                fill(out, |lane| {
                    stand_in(rows.iter().fold(0, |all, it| mix(all, it[lane])), piece)
                });
                false
            }
        };
        if !is_known {
            marks = marks.map(|it| it | unknown(lanes));
        }
        (marks, lanes)
    }

    /// Gives whether the result is known, which it is only when rounding to nearest.
    fn compute_floats(
        &self,
        operation: &Lanewise,
        function: float::Function,
        rows: [&Row; 3],
        out: &mut Row,
    ) -> bool {
        let (mut sources, mut result) = ([[0.; LANES]; 3], [0.; LANES]);
        for ((source, row), values) in operation.sources.iter().zip(rows).zip(&mut sources) {
            match source.ty {
                Type::Float(kind) => {
                    *values = decode(kind, row);
                    self.flush(kind, values, 0);
                }
                _ => values.iter_mut().zip(row).for_each(|(value, &it)| *value = it as i64 as f64),
            }
        }
        let kind =
            if let Type::Float(kind) = operation.result.ty { kind } else { FloatFormat::Double };
        function(&mut result, sources.each_ref(), kind, operation.parameter);
        let Type::Float(_) = operation.result.ty else {
            let [low, high] = range(operation.result.ty).map(|it| it as i64);
            fill(out, |lane| (result[lane] as i64).clamp(low, high) as u64);
            return true;
        };
        if operation.clamps || operation.scale != 1. {
            let clamped = |it: f64| if it > 0. { it.min(1.) } else { 0. };
            let finished = |it: f64| if operation.clamps { clamped(it) } else { it };
            result.iter_mut().for_each(|it| *it = finished(*it * operation.scale));
        }
        self.flush(kind, &mut result, 1);
        encode(out, kind, &result);
        self.mode_of(kind) & 3 == 0
    }

    fn mode_of(&self, kind: FloatFormat) -> u32 {
        self.float_mode
            >> if matches!(kind, FloatFormat::Half | FloatFormat::Double) { 2 } else { 0 }
    }

    /// Turns denormals into zeros if the mode says so. `side` is 0 for sources and 1 for results.
    #[inline]
    fn flush(&self, kind: FloatFormat, values: &mut Doubles, side: u32) {
        if self.mode_of(kind) >> (4 + side) & 1 == 0 {
            let smallest = match kind {
                FloatFormat::Half => half::f16::MIN_POSITIVE.into(),
                FloatFormat::Double => f64::MIN_POSITIVE,
                _ => f32::MIN_POSITIVE.into(),
            };
            change(values, |_, it| if it.abs() < smallest { 0f64.copysign(it) } else { it });
        }
    }

    fn across_lanes(&self, dpp: Dpp, row: &Row, marks: Marks, active: u64) -> (Row, Marks, u64) {
        let (mut moved, mut moved_marks, mut written) = ([0; LANES], Marks::default(), active);
        for lane in lanes_of(active) {
            match dpp.pattern.source(lane, &[]) {
                Source::Lane(from) if active >> from & 1 == 1 || dpp.fetches_inactive => {
                    moved[lane] = row[from];
                    moved_marks.add(lane, marks.lane(from));
                }
                Source::Lane(_) | Source::Missing if dpp.zero_if_missing => {}
                _ => written &= !(1 << lane),
            }
        }
        (moved, moved_marks, written)
    }
}

pub fn piece_of(ty: Type) -> Piece {
    let content = if let Type::Float(format) = ty { Content::Float(format) } else { Content::Int };
    Piece { content, bits: ty.bits(), offset: 0 }
}

/// The least and the greatest value of an integer type of at most 32 bits.
fn range(ty: Type) -> [u64; 2] {
    let most = ones(ty.bits().min(63));
    if let Type::Signed(_) = ty { [!(most >> 1), most >> 1] } else { [0, most] }
}
