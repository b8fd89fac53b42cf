//! The bits of float constants, for the few that LLVM folds while it expands an atomic.

use lexical_parse_float::FromLexical;

use crate::ir::{ConstId, ConstKind, FloatKind, Module, TypeId};

/// A binary floating-point format.
#[derive(Clone, Copy)]
struct Format {
    exponent: u32,
    fraction: u32,
}

const DOUBLE: Format = Format { exponent: 11, fraction: 52 };

impl Format {
    fn of(module: &Module, ty: TypeId) -> Option<Self> {
        let (exponent, fraction) = match module.types.float_kind(ty)? {
            FloatKind::Half => (5, 10),
            FloatKind::BFloat => (8, 7),
            FloatKind::Float => (8, 23),
            FloatKind::Double => return Some(DOUBLE),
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

    /// IR writes most constants as the `double` of the same value, so nothing needs rounding.
    fn narrow(self, double: u64) -> u64 {
        let sign = if double & DOUBLE.sign() == 0 { 0 } else { self.sign() };
        let (magnitude, dropped) = (double & !DOUBLE.sign(), DOUBLE.fraction - self.fraction);
        let fraction = magnitude & ((1 << DOUBLE.fraction) - 1);
        let exponent =
            (magnitude >> DOUBLE.fraction) as i64 - 1023 + (1 << (self.exponent - 1)) - 1;
        sign | match u64::try_from(exponent) {
            _ if dropped == 0 => magnitude,
            _ if magnitude >= DOUBLE.infinity() => self.infinity() | fraction >> dropped,
            Ok(exponent @ 1..) => {
                (exponent << self.fraction | fraction >> dropped).min(self.infinity())
            }
            _ => (1 << DOUBLE.fraction | fraction).unbounded_shr(dropped + (1 - exponent) as u32),
        }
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
    let text = match &module.consts[constant].kind {
        ConstKind::Zero => return Some((format, 0)),
        ConstKind::Splat(element) => return element_bits(module, *element),
        ConstKind::Float(text) => text,
        _ => return None,
    };
    let hex = |prefix| u64::from_str_radix(text.strip_prefix(prefix)?, 16).ok();
    let double = || hex("0x").or_else(|| decimal_bits(text));
    let own = ["0xH", "0xR", "f0x"].into_iter().find_map(hex);
    Some((format, own.or_else(|| Some(format.narrow(double()?)))?))
}

fn decimal_bits(text: &str) -> Option<u64> {
    f64::from_lexical(text.as_bytes()).ok().map(f64::to_bits)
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
    let element = module.consts.intern(scalar, ConstKind::Float(format!("f0x{bits:X}").into()));
    Some(if scalar == ty { element } else { module.splat(ty, element) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_round_as_in_the_standard_library() {
        let long = format!("1.00000000000000011102230246251565404236316680908203125{:0>900}", 1);
        let digits = ["0.", "1.", "0.1", "4.9406564584124654", "2.4703282292062328", &long];
        for digits in digits.into_iter().chain(["9007199254740993.0", "1.7976931348623159"]) {
            for exponent in ["", "e+00", "E23", "e-308", "e-324", "e308", "e99999999999999999999"] {
                for text in ["", "+", "-"].map(|sign| format!("{sign}{digits}{exponent}")) {
                    assert_eq!(decimal_bits(&text), Some(text.parse::<f64>().unwrap().to_bits()));
                }
            }
        }
        assert_eq!(decimal_bits("-inf"), Some(f64::NEG_INFINITY.to_bits()));
        assert_eq!(["+qnan", "+nan(0x3F)", "0x1.8p1"].map(decimal_bits), [None; 3]);
    }

    #[test]
    fn doubles_narrow_to_the_half_of_the_same_value() {
        let half = Format { exponent: 5, fraction: 10 };
        let values = [1.0, -2.5, 65504.0, 2f64.powi(-24), -0.0, f64::INFINITY, f64::NAN];
        assert_eq!(
            values.map(|value| half.narrow(value.to_bits())),
            [0x3C00, 0xC100, 0x7BFF, 1, 0x8000, 0x7C00, 0x7E00]
        );
    }
}
