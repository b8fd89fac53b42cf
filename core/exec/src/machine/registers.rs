//! A wave's registers, and how operands are read from them and written to them.

use super::loads::{Loads, slot_of};
use super::operand::{B32, Operand, Place, Rest, Type, scalar};
use ldscope_sim::exchange::spread;
use ldscope_sim::lanes::{LANES, Row, fill, lanes_where, ones, signed, update};
use ldscope_sim::marks::{Marks, Register};

const WORD: u64 = 0xffff_ffff;

/// A scalar value. It may be a lane mask, so each of its bits has its own marks.
#[derive(Clone, Copy, Default)]
pub struct Scalar {
    pub value: u64,
    pub marks: Marks,
}

impl Scalar {
    pub fn known(value: u64) -> Self {
        Self { value, marks: Marks::default() }
    }

    /// With every mark of `marks` in all its bits.
    pub fn resting_on(value: u64, marks: Marks) -> Self {
        Self { value, marks: spread(marks, u64::MAX) }
    }

    pub fn unknown() -> Self {
        Self { value: 0, marks: unknown(u64::MAX) }
    }

    /// A set bit that has no mark settles it.
    pub fn is_nonzero(self) -> Self {
        let is_settled = self.value & !self.marks.any() != 0;
        Self::resting_on(
            (self.value != 0).into(),
            if is_settled { Marks::default() } else { self.marks },
        )
    }

    #[inline]
    fn map(self, change: impl Fn(u64) -> u64) -> Self {
        let Marks { made_up, unknown, unwritten, read } = self.marks;
        let marks = Marks {
            made_up: change(made_up),
            unknown: change(unknown),
            unwritten: change(unwritten),
            read,
        };
        Self { value: change(self.value), marks }
    }
}

pub fn unknown(lanes: u64) -> Marks {
    Marks { unknown: lanes, ..Marks::default() }
}

/// 32 bits for each lane. Its halves may hold unrelated values, so each has its own marks.
#[derive(Clone)]
pub struct Vector {
    pub lanes: Row,
    marks: [Marks; 2],
    /// Whether it has any. Few have, and the others take a shorter way.
    is_marked: bool,
}

impl Vector {
    fn note_marks(&mut self) {
        self.is_marked = (self.marks[0] | self.marks[1]).any() != 0;
    }
}

pub struct Registers {
    pub vectors: Vec<Vector>,
    scalars: [Scalar; scalar::COUNT],
    pub loads: Loads,
    pub wave_size: u32,
    /// Set by each write of EXEC.
    pub has_new_exec: bool,
    /// Two bits each for the rounding of `float` and of the other types, then for their denormals.
    pub float_mode: u32,
}

impl Registers {
    pub fn new(vector_registers: usize, wave_size: u32, float_mode: u32) -> Self {
        Self {
            vectors: vec![
                Vector { lanes: [0; LANES], marks: Default::default(), is_marked: false };
                vector_registers
            ],
            scalars: [Scalar::default(); _],
            loads: Loads::new(vector_registers),
            wave_size,
            has_new_exec: false,
            float_mode,
        }
    }

    /// The type of a scalar that holds a lane mask.
    pub fn mask_type(&self) -> Type {
        Type::Unsigned(self.wave_size as u8)
    }

    #[inline]
    pub fn exec(&self) -> Scalar {
        self.pair(scalar::EXEC, self.wave_size == 64)
    }

    #[inline]
    pub fn active(&self) -> u64 {
        let exec = &self.scalars[usize::from(scalar::EXEC)..];
        (exec[0].value | exec[1].value << 32) & ones(self.wave_size)
    }

    #[inline]
    pub fn is_exec_made_up(&self) -> bool {
        let exec = &self.scalars[usize::from(scalar::EXEC)..];
        exec[0].marks.made_up | exec[1].marks.made_up != 0
    }

    #[inline]
    fn pair(&self, number: u8, is_wide: bool) -> Scalar {
        let low = self.scalars[usize::from(number)];
        if !is_wide {
            return low;
        }
        let high = self.scalars[usize::from(number) + 1].map(|it| it << 32);
        Scalar { value: low.value | high.value, marks: low.marks | high.marks }
    }

    #[inline]
    fn takes_two(&self, operand: &Operand) -> bool {
        operand.is_wide() || operand.ty == Type::Mask && self.wave_size == 64
    }

    /// Notes that these lanes use an operand, in case a load has yet to fill it.
    #[inline]
    pub fn touch(&mut self, operand: &Operand, lanes: u64, is_write: bool) {
        if !self.loads.is_idle() {
            self.touch_among_loads(operand, lanes, is_write);
        }
    }

    fn touch_among_loads(&mut self, operand: &Operand, lanes: u64, is_write: bool) {
        let Some(slot) = slot_of(operand.place) else { return };
        let is_whole = operand.ty == Type::Mask || is_write && operand.rest != Rest::Keep;
        self.loads.touch(slot, if is_whole { 3 } else { operand.halves() }, lanes, is_write);
        if self.takes_two(operand) {
            self.loads.touch(slot + 1, 3, lanes, is_write);
        }
    }

    /// The operand's part, extended by its type. It is not a vector register.
    #[inline]
    pub fn scalar(&mut self, operand: &Operand) -> Scalar {
        self.touch(operand, u64::MAX, false);
        self.peek(operand)
    }

    /// Likewise, with no check for loads.
    #[inline]
    pub fn peek(&self, operand: &Operand) -> Scalar {
        let whole = match operand.place {
            Place::Scalar(number) => self.pair(number, self.takes_two(operand)),
            Place::Constant(value) => Scalar::known(value),
            Place::Vector(_) => Scalar::unknown(),
        };
        match operand.ty {
            Type::Mask => whole,
            Type::Unsigned(32 | 64)
                if operand.is_whole() && matches!(operand.place, Place::Scalar(_)) =>
            {
                whole
            }
            _ => {
                let part =
                    whole.map(|it| it >> operand.part.shift & ones(operand.part.bits.into()));
                Scalar { value: extended(operand, part.value), ..part }
            }
        }
    }

    #[inline]
    pub fn set_scalar(&mut self, operand: &Operand, value: Scalar) {
        let Place::Scalar(number) = operand.place else { return };
        self.touch(operand, u64::MAX, true);
        self.has_new_exec |= number & !1 == scalar::EXEC;
        let kept = if operand.ty == Type::Mask { WORD } else { ones(operand.ty.bits().min(32)) };
        self.scalars[usize::from(number)] = value.map(|it| it & kept);
        if self.takes_two(operand) {
            self.scalars[usize::from(number) + 1] = value.map(|it| it >> 32);
        }
    }

    /// With no check for loads.
    pub fn put_scalar(&mut self, number: u8, value: Scalar) {
        self.scalars[usize::from(number)] = value.map(|it| it & WORD);
    }

    #[inline]
    pub fn scc(&self) -> Scalar {
        self.scalars[usize::from(scalar::SCC)]
    }

    /// Whether [`Registers::marks`] may give any.
    #[inline]
    pub fn is_marked(&self, operand: &Operand) -> bool {
        let last = usize::from(self.takes_two(operand));
        match operand.place {
            Place::Constant(_) => false,
            Place::Scalar(number) => {
                self.scalars[number.into()..][..=last].iter().any(|it| it.marks.any() != 0)
            }
            Place::Vector(number) => {
                self.vectors[number.into()..][..=last].iter().any(|it| it.is_marked)
            }
        }
    }

    /// The marks of an operand in each lane: of its lower half, and of all of it.
    #[inline]
    pub fn marks(&self, operand: &Operand) -> [Marks; 2] {
        match operand.place {
            Place::Constant(_) => Default::default(),
            Place::Scalar(_) if operand.ty == Type::Mask => [self.peek(operand).marks; 2],
            Place::Scalar(_) => {
                let marks = self.peek(operand).marks;
                [spread(marks, WORD), spread(marks, u64::MAX)]
            }
            Place::Vector(number) => {
                let [low, high] = self.vectors[usize::from(number)].marks;
                let half = |marks, bit: u8| {
                    if operand.halves() & bit == 0 { Marks::default() } else { marks }
                };
                let first = half(low, 1) | half(high, 2);
                match operand.part.bits {
                    64 => {
                        let [low, high] = self.vectors[usize::from(number) + 1].marks;
                        [first, first | low | high]
                    }
                    32 => [half(low, 1), first],
                    _ => [first; 2],
                }
            }
        }
    }

    /// The operand in each lane, extended by its type. It is put in `buffer` unless a register has it so.
    #[inline]
    pub fn row<'a>(&'a self, operand: &Operand, buffer: &'a mut Row) -> &'a Row {
        let Place::Vector(number) = operand.place else {
            let value = self.peek(operand).value;
            match operand.ty {
                Type::Mask => fill(buffer, |lane| value >> lane & 1),
                _ => buffer.fill(value),
            }
            return buffer;
        };
        let low = &self.vectors[usize::from(number)].lanes;
        let is_plain = !operand.neg && !operand.abs;
        match (operand.part.bits, operand.ty) {
            (32, Type::Signed(32)) if is_plain => fill(buffer, |lane| signed(low[lane], 32) as u64),
            (32, ty) if is_plain && ty.bits() == 32 => return low,
            (64, _) => {
                let high = &self.vectors[usize::from(number) + 1].lanes;
                fill(buffer, |lane| low[lane] | high[lane] << 32);
                if !is_plain {
                    buffer.iter_mut().for_each(|it| *it = extended(operand, *it));
                }
            }
            (bits, _) => {
                let (operand, mask) = (*operand, ones(bits.into()));
                fill(buffer, |lane| extended(&operand, low[lane] >> operand.part.shift & mask));
            }
        }
        buffer
    }

    /// A copy of an operand that these lanes read.
    pub fn read(&mut self, operand: &Operand, lanes: u64) -> Register {
        self.touch(operand, lanes, false);
        self.copy_of(operand)
    }

    /// Likewise, with no check for loads.
    pub fn copy_of(&self, operand: &Operand) -> Register {
        let mut buffer = [0; LANES];
        Register { lanes: *self.row(operand, &mut buffer), marks: self.marks(operand)[1] }
    }

    /// Writes some lanes of a result. `marks` are as [`Registers::marks`] gives them.
    #[inline]
    pub fn write(&mut self, target: &Operand, values: &Row, marks: [Marks; 2], lanes: u64) {
        match target.place {
            Place::Vector(_) => {
                self.touch(target, lanes, true);
                self.put(target, values, marks, lanes);
            }
            _ if target.ty == Type::Mask => {
                let value = lanes_where(|lane| values[lane] >> target.part.shift & 1 == 1) & lanes;
                self.set_scalar(
                    target,
                    Scalar { value, marks: marks[1].only(lanes) | self.exec().marks },
                );
            }
            _ => self.set_scalar(target, Scalar::resting_on(values[0], marks[1].only(1))),
        }
    }

    /// Likewise into a vector register, with no check for loads.
    #[inline]
    pub fn put(&mut self, target: &Operand, values: &Row, marks: [Marks; 2], lanes: u64) {
        let Place::Vector(number) = target.place else { return };
        let (shift, bits) = (target.part.shift, u32::from(target.part.bits));
        // Lanes that the wave lacks may hold anything.
        let written = if lanes == ones(self.wave_size) { u64::MAX } else { lanes };
        let register = &mut self.vectors[usize::from(number)];
        let is_marked = marks[0].any() | marks[1].any() != 0;
        if is_marked || register.is_marked {
            let halves = if target.rest == Rest::Zero || target.rest == Rest::Keep {
                target.part.halves()
            } else {
                3
            };
            for (half, old) in register.marks.iter_mut().enumerate() {
                let stays = target.rest == Rest::Keep && (halves >> half & 1 == 0 || bits < 16);
                let own = marks[usize::from(bits == 32 && half == 1)];
                let new = if halves >> half & 1 == 1 { own.only(lanes) } else { Marks::default() };
                *old = new | if stays { *old } else { old.only(!lanes) };
            }
            register.note_marks();
        }
        let mask = ones(bits.min(32)) << shift;
        match target.rest {
            _ if bits >= 32 => update(&mut register.lanes, written, |lane, _| values[lane] & WORD),
            Rest::Zero => {
                update(&mut register.lanes, written, |lane, _| values[lane] << shift & mask)
            }
            Rest::Keep => update(&mut register.lanes, written, |lane, old| {
                values[lane] << shift & mask | old & !mask
            }),
            Rest::Sign => update(&mut register.lanes, written, |lane, _| {
                (signed(values[lane] & ones(bits), bits) << shift) as u64 & WORD
            }),
        }
        if bits == 64 {
            let high = &mut self.vectors[usize::from(number) + 1];
            if is_marked || high.is_marked {
                high.marks
                    .iter_mut()
                    .for_each(|old| *old = marks[1].only(lanes) | old.only(!lanes));
                high.note_marks();
            }
            update(&mut high.lanes, written, |lane, _| values[lane] >> 32);
        }
    }

    pub fn m0(&mut self) -> Scalar {
        self.scalar(&Operand::scalar(scalar::M0, B32))
    }
}

/// From a source's part to its value. Negation works on the sign bit, whatever the type.
#[inline(always)]
fn extended(source: &Operand, part: u64) -> u64 {
    let bits = source.ty.bits();
    let sign = 1 << (bits - 1);
    let value =
        if source.rest == Rest::Sign { signed(part, source.part.bits.into()) as u64 } else { part };
    let value =
        value & ones(bits) & !(sign * u64::from(source.abs)) ^ (sign * u64::from(source.neg));
    if let Type::Signed(_) = source.ty { signed(value, bits) as u64 } else { value }
}
