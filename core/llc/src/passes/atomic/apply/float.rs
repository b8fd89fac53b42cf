//! The bits of float constants, for the few that LLVM folds while it expands an atomic.

use ldscope_ir::{ConstId, ConstKind, FloatKind, Module, TypeId};

/// A binary floating-point format.
#[derive(Clone, Copy)]
struct Format {
    exponent: u32,
    fraction: u32,
}

impl Format {
    fn of(module: &Module, ty: TypeId) -> Option<Self> {
        let (exponent, fraction) = match module.types.float_kind(ty)? {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Float => (8, 23),
            FloatKind::Double => (11, 52),
            _ => return None,
        };
        Some(Self { exponent, fraction })
    }

    fn sign(self) -> u64 {
        1 << (self.exponent + self.fraction)
    }

    fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction)
    }

    fn quiet(self) -> u64 {
        1 << (self.fraction - 1)
    }
}

/// The constants that some operation treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Zero { negative: bool },
    Infinity { negative: bool },
    NaN { quiet: bool },
}

/// The bits of a float, or of the one that fills a vector.
fn element_bits(module: &Module, constant: ConstId) -> Option<(Format, u64)> {
    let format = Format::of(module, module.consts[constant].ty)?;
    match module.consts[constant].kind {
        ConstKind::Zero => Some((format, 0)),
        ConstKind::Splat(element) => element_bits(module, element),
        ConstKind::Float { bits, .. } => Some((format, bits as u64)),
        _ => None,
    }
}

/// All the bits of a float or of a uniform vector of them.
pub fn bits(module: &Module, constant: ConstId) -> Option<u64> {
    let (format, element) = element_bits(module, constant)?;
    let count = module.types.vector_len(module.consts[constant].ty).unwrap_or(1);
    let width = 1 + format.exponent + format.fraction;
    Some((0..count).fold(0, |all: u64, _| all.unbounded_shl(width) | element))
}

pub fn special(module: &Module, constant: ConstId) -> Option<Special> {
    let (format, bits) = element_bits(module, constant)?;
    let negative = bits & format.sign() != 0;
    match bits & !format.sign() {
        0 => Some(Special::Zero { negative }),
        magnitude if magnitude == format.infinity() => Some(Special::Infinity { negative }),
        magnitude => (magnitude > format.infinity())
            .then_some(Special::NaN { quiet: bits & format.quiet() != 0 }),
    }
}

/// The quiet NaN that an operation on `constant`, a NaN or `undef`, gives.
pub fn quiet_nan(module: &mut Module, constant: ConstId) -> Option<ConstId> {
    let ty = module.consts[constant].ty;
    let format = Format::of(module, ty)?;
    let bits =
        element_bits(module, constant).map_or(format.infinity(), |(_, bits)| bits) | format.quiet();
    let scalar = module.types.scalar(ty);
    // Only its bits are ever printed, so this spelling need not suit the input's dialect.
    let spelling = format!("f0x{bits:X}").into();
    let element = module.consts.intern(scalar, ConstKind::Float { bits: bits.into(), spelling });
    Some(if scalar == ty { element } else { module.splat(ty, element) })
}
