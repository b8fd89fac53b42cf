//! From an instruction to what it does. All that depends only on its text is settled here, once,
//! and its operands are checked, so that running it cannot reach outside the registers.

mod memory;
mod scalar;
mod vector;

use ldscope_gpu::dialect::Dialect;
use ldscope_isa::{self as isa, File, Half, Instruction, InstructionSet, Modifier, Special, Value};
use ldscope_sim::compute::float::FloatFormat;

use super::addresses::{PRIVATE_BASE, SHARED_BASE};
use super::operand::{B32, Operand, Place, Span, Type, scalar as number};
use super::step::Action;
use ldscope_sim::compute::float::bits_of;

/// Why an instruction cannot be run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Unsupported,
    /// It has too few, or one of the wrong kind.
    BadOperands,
    /// It uses a register past the so many that the kernel has.
    PastRegisters(File, u32),
}

type Outcome<T = Action> = Result<T, Obstacle>;

/// What a kernel's instructions are read against.
#[derive(Clone, Copy)]
pub struct Processor {
    pub set: InstructionSet,
    pub dialect: &'static Dialect,
    pub vgprs: u32,
    /// With the AGPRs.
    pub vector_registers: u32,
}

impl Processor {
    /// The place of the first of `count` registers.
    pub fn place(self, registers: isa::Registers, count: u32) -> Outcome<Place> {
        let isa::Registers { file, first, .. } = registers;
        let Processor { vgprs, vector_registers, .. } = self;
        let (start, available) = match file {
            File::Vector if self.set.is_cdna2_or_later() => (0, vector_registers),
            File::Vector => (0, vgprs),
            File::Accumulator => (vgprs, vector_registers - vgprs),
            File::Scalar => (0, number::VCC.into()),
            File::Vcc => (number::VCC.into(), 2),
            File::Trap => (number::TTMP.into(), 16),
            File::M0 => (number::M0.into(), 1),
            File::Exec => (number::EXEC.into(), 2),
            File::FlatScratch => (number::FLAT_SCRATCH.into(), 2),
            File::XnackMask => (number::XNACK_MASK.into(), 2),
            File::Null => return Ok(Place::Constant(0)),
        };
        match (u32::from(first) + count <= available, file.is_vector()) {
            (true, true) => Ok(Place::Vector(start as u16 + first)),
            (true, false) => Ok(Place::Scalar(start as u8 + first as u8)),
            (false, true) => Err(Obstacle::PastRegisters(file, available)),
            (false, false) => Err(Obstacle::BadOperands),
        }
    }
}

struct Translator<'a> {
    processor: Processor,
    instruction: &'a Instruction,
    address: u64,
    /// Those of one half of a dual instruction.
    name: &'static str,
    operands: &'a [isa::Operand],
}

pub fn translate(processor: Processor, instruction: &Instruction, address: u64) -> Outcome {
    let mut halves = instruction.halves().map(|(opcode, operands)| {
        let translator =
            Translator { processor, instruction, address, name: opcode.name(), operands };
        match translator.name.split_once('_').ok_or(Obstacle::Unsupported)? {
            ("v", rest) => translator.vector(rest.trim_start_matches("dual_")),
            ("s", rest) => translator.scalar(rest),
            ("ds", rest) => translator.lds(rest),
            (space @ ("global" | "flat" | "scratch" | "buffer"), rest) => {
                translator.memory(space, rest)
            }
            _ => Err(Obstacle::Unsupported),
        }
    });
    match (halves.next().ok_or(Obstacle::Unsupported)??, halves.next().transpose()?) {
        (action, None) => Ok(action),
        (Action::Lanewise(first), Some(Action::Lanewise(second)))
            if first.len() + second.len() == 2 =>
        {
            Ok(Action::Lanewise([first, second].concat()))
        }
        _ => Err(Obstacle::BadOperands),
    }
}

impl Translator<'_> {
    fn set(&self) -> InstructionSet {
        self.processor.set
    }

    fn modifier(&self, modifier: Modifier) -> i32 {
        self.instruction.modifiers.or_zero(modifier)
    }

    fn has(&self, modifier: Modifier) -> bool {
        self.modifier(modifier) != 0
    }

    fn written(&self, n: usize) -> Outcome<&isa::Operand> {
        self.operands.get(n).ok_or(Obstacle::BadOperands)
    }

    fn operand(&self, n: usize, ty: Type) -> Outcome<Operand> {
        let written = self.written(n)?;
        let words = if ty == Type::Mask { self.set().wave_size() } else { ty.bits() }.div_ceil(32);
        let aperture =
            |address: u64| Place::Constant(if words == 2 { address } else { address >> 32 });
        let place = match (written.value, ty) {
            (Value::Registers(it), Type::Mask) if it.file.is_vector() => {
                return Err(Obstacle::BadOperands);
            }
            (Value::Registers(it), _) if u32::from(it.count) < words && it.file != File::Null => {
                return Err(Obstacle::BadOperands);
            }
            (Value::Registers(registers), _) => self.processor.place(registers, words)?,
            (Value::Literal(bits), Type::Float(FloatFormat::Double)) => {
                Place::Constant((bits as u64) << 32)
            }
            (Value::Literal(bits), Type::Signed(64)) => Place::Constant(bits as i32 as u64),
            (Value::Integer(bits) | Value::Literal(bits), _) => Place::Constant(bits as u64),
            (Value::Literal64(bits), _) => Place::Constant(bits),
            (Value::Float(value), Type::Float(kind)) => Place::Constant(bits_of(kind, value)),
            (Value::Float(value), _) => Place::Constant(bits_of(
                if words == 2 { FloatFormat::Double } else { FloatFormat::Single },
                value,
            )),
            (Value::Special(Special::SharedBase), _) => aperture(SHARED_BASE),
            (Value::Special(Special::SharedLimit), _) => aperture(SHARED_BASE | 0xffff_ffff),
            (Value::Special(Special::PrivateBase), _) => aperture(PRIVATE_BASE),
            (Value::Special(Special::PrivateLimit), _) => aperture(PRIVATE_BASE | 0xffff_ffff),
            (Value::Special(Special::Scc), _) => Place::Scalar(number::SCC),
            (Value::Special(_), _) => return Err(Obstacle::Unsupported),
            (Value::Off, _) => Place::Constant(0),
            _ => return Err(Obstacle::BadOperands),
        };
        let operand = Operand { neg: written.neg, abs: written.abs, ..Operand::new(place, ty) };
        Ok(if ty.bits() <= 16 { operand.half(written.half == Some(Half::High)) } else { operand })
    }

    /// One that is the same in all lanes.
    fn uniform(&self, n: usize, ty: Type) -> Outcome<Operand> {
        let operand = self.operand(n, ty)?;
        if let Place::Vector(_) = operand.place { Err(Obstacle::BadOperands) } else { Ok(operand) }
    }

    /// The first of `count` scalar registers.
    fn scalars(&self, n: usize, count: u32) -> Outcome<u8> {
        match self
            .processor
            .place(self.written(n)?.registers().ok_or(Obstacle::BadOperands)?, count)?
        {
            Place::Scalar(number) => Ok(number),
            _ => Err(Obstacle::BadOperands),
        }
    }

    /// The vector registers that hold so many bytes.
    fn span(&self, n: usize, bytes: u32) -> Outcome<Span> {
        let count = bytes.div_ceil(4);
        let registers = self.written(n)?.registers().filter(|it| u32::from(it.count) >= count);
        match self.processor.place(registers.ok_or(Obstacle::BadOperands)?, count)? {
            Place::Vector(first) => Ok(Span { first, count: count as u8 }),
            _ => Err(Obstacle::BadOperands),
        }
    }

    /// Each register of an operand.
    fn words(&self, n: usize) -> Outcome<Vec<Operand>> {
        let Some(registers) = self.written(n)?.registers() else { return Ok(Vec::new()) };
        let first = Operand::new(self.processor.place(registers, registers.count.into())?, B32);
        Ok((0..registers.count.into()).map(|n| first.moved(n)).collect())
    }

    fn immediate(&self, n: usize) -> Outcome<i64> {
        match self.written(n)?.value {
            Value::Integer(value) | Value::Literal(value) => Ok(value),
            Value::HardwareRegister(code) | Value::Message(code) => Ok(code.into()),
            Value::IndexMode(mode) => Ok(mode.into()),
            _ => Err(Obstacle::BadOperands),
        }
    }

    /// The first `results` operands become unknown.
    fn unknown(&self, results: usize, is_vector: bool) -> Outcome {
        let words = |range: std::ops::Range<usize>| -> Outcome<Vec<_>> {
            Ok(range.map(|n| self.words(n)).collect::<Outcome<Vec<_>>>()?.concat())
        };
        Ok(Action::Unknown {
            results: words(0..results)?,
            sources: words(results..self.operands.len())?,
            is_vector,
        })
    }
}
