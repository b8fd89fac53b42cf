//! Where a step finds its values and puts its results.

use ldscope_sim::compute::float::FloatFormat;

/// The numbers of scalar registers. Those from `s0` on have their own.
pub mod scalar {
    pub const VCC: u8 = 106;
    pub const TTMP: u8 = 108;
    pub const M0: u8 = 124;
    pub const EXEC: u8 = 126;
    pub const FLAT_SCRATCH: u8 = 128;
    pub const XNACK_MASK: u8 = 130;
    pub const SCC: u8 = 132;
    pub const COUNT: usize = 136;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Unsigned(u8),
    Signed(u8),
    Float(FloatFormat),
    /// A bit of a scalar register for each lane.
    Mask,
}

pub const B16: Type = Type::Unsigned(16);
pub const B32: Type = Type::Unsigned(32);
pub const B64: Type = Type::Unsigned(64);

impl Type {
    /// From a mnemonic's word, such as `u24`.
    pub fn named(word: &str) -> Option<Self> {
        Some(match (word, word.split_at_checked(1)?) {
            ("f16", _) => Self::Float(FloatFormat::Half),
            ("bf16", _) => Self::Float(FloatFormat::BFloat),
            ("f32", _) => Self::Float(FloatFormat::Single),
            ("f64", _) => Self::Float(FloatFormat::Double),
            (_, ("b" | "u", bits)) => Self::Unsigned(bits.parse().ok().filter(|&it| it <= 64)?),
            (_, ("i", bits)) => Self::Signed(bits.parse().ok()?),
            _ => return None,
        })
    }

    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::Unsigned(bits) | Self::Signed(bits) => bits.into(),
            Self::Float(kind) => kind.bits(),
            Self::Mask => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    /// The AGPRs follow the VGPRs.
    Vector(u16),
    Scalar(u8),
    /// A result that goes here is dropped.
    Constant(u64),
}

/// The bits of a register that an operand takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub shift: u8,
    pub bits: u8,
}

impl Part {
    /// A bit for the low half of a register, and one for the high half.
    #[inline]
    pub fn halves(self) -> u8 {
        u8::from(self.shift < 16) | u8::from(self.shift + self.bits > 16) << 1
    }
}

/// What a result that is narrower than its register does to the other bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rest {
    Zero,
    Sign,
    Keep,
}

/// A source or a result.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub place: Place,
    pub ty: Type,
    pub part: Part,
    /// For a source, how its part is extended to its type.
    pub rest: Rest,
    /// Those of the halves in its part that the result rests on.
    pub used_halves: u8,
    pub neg: bool,
    pub abs: bool,
}

impl Operand {
    pub const NONE: Self = Self::new(Place::Constant(0), B32);

    pub const fn new(place: Place, ty: Type) -> Self {
        let bits = match ty {
            Type::Unsigned(bits) | Type::Signed(bits) => bits,
            Type::Float(FloatFormat::Half | FloatFormat::BFloat) => 16,
            Type::Float(FloatFormat::Single) => 32,
            Type::Float(_) => 64,
            Type::Mask => 1,
        };
        Self {
            place,
            ty,
            part: Part { shift: 0, bits },
            rest: Rest::Zero,
            used_halves: 3,
            neg: false,
            abs: false,
        }
    }

    pub fn scalar(number: u8, ty: Type) -> Self {
        Self::new(Place::Scalar(number), ty)
    }

    #[inline]
    pub fn halves(self) -> u8 {
        self.part.halves() & self.used_halves
    }

    /// Whether it is its registers' bits as they are.
    #[inline]
    pub fn is_whole(self) -> bool {
        u32::from(self.part.bits) == self.ty.bits() && !self.neg && !self.abs
    }

    #[inline]
    pub fn is_wide(self) -> bool {
        self.part.bits == 64
    }

    /// The high half of its register, or the low one.
    pub fn half(mut self, is_high: bool) -> Self {
        self.part.shift = if is_high { 16 } else { 0 };
        self
    }

    /// The register `by` after its own.
    pub fn moved(mut self, by: u32) -> Self {
        self.place = match self.place {
            Place::Vector(number) => Place::Vector(number.saturating_add(by.min(1024) as u16)),
            Place::Scalar(number) => Place::Scalar(number.saturating_add(by.min(255) as u8)),
            constant => constant,
        };
        self
    }
}

/// Neighbouring vector registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Span {
    pub first: u16,
    pub count: u8,
}

impl Span {
    pub fn word(self, n: usize) -> Operand {
        Operand::new(Place::Vector(self.first + n as u16), B32)
    }
}
