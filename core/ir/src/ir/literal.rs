//! The values of literals that do not fit an `i128`: floats and very wide integers.

use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::FloatKind;

/// Wider integers stay text, since reading one takes time that grows with the square of its width.
const WIDEST_INT: u32 = 1024;

/// The bits of a float as any release spells it: `1.5`, `0x3FF8000000000000`, `0xH3E00`,
/// `f0x3FC00000`, `0x1.8p0`, `+qnan`. `None` for a format that no GPU has, unless it is in hex.
pub(crate) fn float_bits(kind: FloatKind, spelling: &str) -> Option<u128> {
    let hex = |prefix| u128::from_str_radix(spelling.strip_prefix(prefix)?, 16).ok();
    if let Some(own) = ["0xH", "0xR", "0xK", "f0x"].into_iter().find_map(hex) {
        return Some(own);
    }
    // The two 128-bit formats put their low half first.
    if let Some(swapped) = ["0xL", "0xM"].into_iter().find_map(hex) {
        return Some(swapped.rotate_left(64));
    }
    let double = hex("0x").map(Double::from_bits);
    match kind {
        FloatKind::Half => in_format::<Half>(spelling, double),
        FloatKind::BFloat => in_format::<BFloat>(spelling, double),
        FloatKind::Float => in_format::<Single>(spelling, double),
        FloatKind::Double => in_format::<Double>(spelling, double),
        FloatKind::Fp128 => in_format::<Quad>(spelling, double),
        FloatKind::X86Fp80 | FloatKind::PpcFp128 => None,
    }
}

/// IR writes most floats as the `double` of the same value.
fn in_format<F: Float>(spelling: &str, double: Option<Double>) -> Option<u128>
where
    Double: FloatConvert<F>,
{
    if let Some(nan) = spelled_nan::<F>(spelling) {
        return Some(nan.to_bits());
    }
    let decimal = || Some(Double::from_bits(spelling.parse::<f64>().ok()?.to_bits().into()));
    let double = double.or_else(decimal).or_else(|| spelling.parse().ok())?;
    let bits = FloatConvert::<F>::convert(double, &mut false).value.to_bits();
    // Converting makes a NaN quiet, which reading one must not.
    let quiet_bit = 1 << (F::PRECISION - 2);
    Some(if double.is_signaling() { bits & !quiet_bit } else { bits })
}

/// `+qnan`, `-nan(0x3F)` or `+snan(0x1)`.
fn spelled_nan<F: Float>(spelling: &str) -> Option<F> {
    let (sign, rest) = spelling.split_at_checked(1)?;
    let payload =
        |start| u128::from_str_radix(rest.strip_prefix(start)?.strip_suffix(')')?, 16).ok();
    let nan = match rest {
        "qnan" => F::qnan(None),
        _ if rest.starts_with('s') => F::snan(Some(payload("snan(0x")?)),
        _ => F::qnan(Some(payload("nan(0x")?)),
    };
    Some(if sign == "-" { -nan } else { nan })
}

/// A decimal integer in two's complement, least significant word first.
pub(crate) fn wide_int_words(bits: u32, spelling: &str) -> Option<Box<[u64]>> {
    let mut words = vec![0; (bits <= WIDEST_INT).then(|| bits.div_ceil(64))? as usize];
    let (sign, digits) = spelling.strip_prefix('-').map_or((1, spelling), |digits| (-1, digits));
    for digit in digits.chars() {
        let mut carry = sign * i128::from(digit.to_digit(10)?);
        for word in &mut words {
            carry += i128::from(*word) * 10;
            *word = carry as u64;
            carry >>= 64;
        }
    }
    Some(words.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_float_gives_its_bits() {
        use FloatKind::*;
        for (kind, spelling, bits) in [
            (Float, "1.500000e+00", 0x3FC0_0000),
            (Float, "0x3FF8000000000000", 0x3FC0_0000),
            (Float, "f0x3FC00000", 0x3FC0_0000),
            (Float, "0x1.8p0", 0x3FC0_0000),
            (Float, "0x7FF4000000000000", 0x7FA0_0000),
            (Float, "-qnan", 0xFFC0_0000),
            (Float, "+snan(0x1)", 0x7F80_0001),
            (Float, "-inf", 0xFF80_0000),
            (Half, "0xH3E00", 0x3E00),
            (Half, "5.9604644775390625e-8", 1),
            (BFloat, "-2.5", 0xC020),
            (Double, "0.1", 0.1f64.to_bits().into()),
            (Fp128, "0xL00000000000000003FFF000000000000", 0x3FFF << 112),
        ] {
            assert_eq!(float_bits(kind, spelling), Some(bits), "{spelling}");
        }
    }

    #[test]
    fn a_wide_integer_carries_into_its_next_word() {
        let words = |spelling| wide_int_words(192, spelling).unwrap().into_vec();
        assert_eq!(words("18446744073709551617"), [1, 1, 0]);
        assert_eq!(words("-18446744073709551616"), [0, u64::MAX, u64::MAX]);
    }
}
