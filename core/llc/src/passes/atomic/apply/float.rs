//! The bits of float constants, for the few that LLVM folds while it expands an atomic.

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Category, Float};

use ldscope_ir::analysis::numbers::Number;
use ldscope_ir::{ConstId, ConstKind, FloatKind, Module};

/// The constants that some operation treats specially.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Zero { negative: bool },
    Infinity { negative: bool },
    NaN { quiet: bool },
}

/// A float, or the one that fills a vector.
fn element(module: &Module, constant: ConstId) -> Option<(FloatKind, Number)> {
    let ty = module.types.scalar(module.consts[constant].ty);
    let number = match module.consts[constant].kind {
        ConstKind::Zero => Number::new(module, ty, 0),
        ConstKind::Splat(element) => Number::of(module, element),
        _ => Number::of(module, constant),
    };
    module.types.float_kind(ty).zip(number)
}

/// All the bits of a float or of a uniform vector of them.
pub fn bits(module: &Module, constant: ConstId) -> Option<u64> {
    let (_, Number { bits, width, .. }) = element(module, constant)?;
    let count = module.types.vector_len(module.consts[constant].ty).unwrap_or(1);
    Some((0..count).fold(0, |all: u64, _| all.unbounded_shl(width) | bits as u64))
}

pub fn special(module: &Module, constant: ConstId) -> Option<Special> {
    fn of(float: impl Float) -> Option<Special> {
        match float.category() {
            Category::Zero => Some(Special::Zero { negative: float.is_negative() }),
            Category::Infinity => Some(Special::Infinity { negative: float.is_negative() }),
            Category::NaN => Some(Special::NaN { quiet: !float.is_signaling() }),
            Category::Normal => None,
        }
    }
    let (kind, Number { bits, .. }) = element(module, constant)?;
    match kind {
        FloatKind::Half => of(Half::from_bits(bits)),
        FloatKind::BFloat => of(BFloat::from_bits(bits)),
        FloatKind::Float => of(Single::from_bits(bits)),
        _ => of(Double::from_bits(bits)),
    }
}

/// The quiet NaN that an operation on `constant`, a NaN or `undef`, gives.
pub fn quiet_nan(module: &mut Module, constant: ConstId) -> Option<ConstId> {
    let ty = module.consts[constant].ty;
    let quiet = match module.types.float_kind(ty)? {
        FloatKind::Half => Half::NAN.to_bits(),
        FloatKind::BFloat => BFloat::NAN.to_bits(),
        FloatKind::Float => Single::NAN.to_bits(),
        FloatKind::Double => Double::NAN.to_bits(),
        _ => return None,
    };
    let bits = quiet | element(module, constant).map_or(0, |(_, nan)| nan.bits);
    // Only its bits are ever printed, so this spelling need not suit the input's dialect.
    let (scalar, spelling) = (module.types.scalar(ty), format!("f0x{bits:X}").into());
    let element = module.consts.intern(scalar, ConstKind::Float { bits, spelling });
    Some(if scalar == ty { element } else { module.splat(ty, element) })
}
