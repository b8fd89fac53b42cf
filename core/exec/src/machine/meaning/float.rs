//! Vector instructions on floats. Each source becomes a `double` by its type, and the result is
//! rounded to its own, so a conversion is only a move.
//!
//! The reciprocals and roots are rounded correctly, where the GPU may be off in the last bit.
//! Integer division and `sqrt` are built on them, and come out exact either way.

use ldscope_sim::compute::float::FloatFormat;

use super::{Name, integer};
use crate::machine::operand::Type;
use ldscope_sim::compute::float::{self, Doubles, add_to_odd, bits_of, pick, value_of};
use ldscope_sim::lanes::{Row, fill};

/// It takes the kind of the result, and a comparison's [`relation`](super::relation).
pub type Function = fn(&mut Doubles, [&Doubles; 3], FloatFormat, u32);

macro_rules! lanes {
    (|$a:pat_param, $b:pat_param, $c:pat_param, $kind:pat_param, $n:pat_param| $body:expr) => {
        (|out: &mut Doubles, [a, b, c]: [&Doubles; 3], $kind: FloatFormat, $n: u32| {
            fill(out, |lane| {
                let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                $body
            })
        }) as Function
    };
    (|$a:pat_param, $b:pat_param, $c:pat_param| $body:expr) => {
        lanes!(|$a, $b, $c, _, _| $body)
    };
}

pub const MOVE: Function = lanes!(|a, _, _| a);
pub const FMA: Function = lanes!(|a, b, c, kind, _| fused(a, b, c, kind));
pub const COMPARE: Function = lanes!(|a, b, _, _, relation| {
    let found = u32::from(a < b) | u32::from(a == b) << 1 | u32::from(a > b) << 2;
    f64::from(if found == 0 { 8 } else { found } & relation != 0)
});
/// It takes the width of the float.
pub const CLASS: integer::Function = |out: &mut Row, [a, b, _], bits| {
    let kinds = [FloatFormat::Half, FloatFormat::Single, FloatFormat::Double];
    fill(out, |lane| b[lane] >> float::class(kinds[bits as usize / 32], a[lane]) & 1);
};

pub struct Meaning {
    pub function: Function,
    pub sources: Vec<Type>,
    /// Whether the result's register is the last source too.
    pub accumulates: bool,
}

pub fn meaning(name: &Name) -> Option<Meaning> {
    let ty = name.source()?;
    let [one, two, three] = [1, 2, 3].map(|count| vec![ty; count]);
    let stem = name.stem.as_str();
    let (function, sources) = match stem {
        "cvt" => (MOVE, one),
        "add" => (lanes!(|a, b, _| a + b), two),
        "sub" => (lanes!(|a, b, _| a - b), two),
        "subrev" => (lanes!(|a, b, _| b - a), two),
        "mul" => (lanes!(|a, b, _| a * b), two),
        "mul_legacy" | "mul_dx9_zero" => {
            (lanes!(|a, b, _| if a == 0. || b == 0. { 0. } else { a * b }), two)
        }
        "fma" | "fmac" | "fmaak" | "fmamk" => (FMA, three),
        "mad" | "mac" | "madak" | "madmk" => {
            (lanes!(|a, b, c, kind, _| value_of(kind, bits_of(kind, a * b)) + c), three)
        }
        "min" => (lanes!(|a, b, _| min(a, b)), two),
        "max" => (lanes!(|a, b, _| max(a, b)), two),
        "min3" => (lanes!(|a, b, c| min(min(a, b), c)), three),
        "max3" => (lanes!(|a, b, c| max(max(a, b), c)), three),
        "minmax" => (lanes!(|a, b, c| max(min(a, b), c)), three),
        "maxmin" => (lanes!(|a, b, c| min(max(a, b), c)), three),
        "med3" => (lanes!(|a, b, c| median(a, b, c)), three),
        "minimum" => (lanes!(|a, b, _| minimum(a, b)), two),
        "maximum" => (lanes!(|a, b, _| maximum(a, b)), two),
        "minimum3" => (lanes!(|a, b, c| minimum(minimum(a, b), c)), three),
        "maximum3" => (lanes!(|a, b, c| maximum(maximum(a, b), c)), three),
        "minimummaximum" => (lanes!(|a, b, c| maximum(minimum(a, b), c)), three),
        "maximumminimum" => (lanes!(|a, b, c| minimum(maximum(a, b), c)), three),
        "floor" | "cvt_flr" | "cvt_floor" => (lanes!(|a, _, _| a.floor()), one),
        "cvt_rpi" | "cvt_nearest" => (lanes!(|a, _, _| (a + 0.5).floor()), one),
        "ceil" => (lanes!(|a, _, _| a.ceil()), one),
        "trunc" => (lanes!(|a, _, _| a.trunc()), one),
        "rndne" => (lanes!(|a, _, _| a.round_ties_even()), one),
        "fract" => (
            lanes!(|a, _, _, kind, _| minimum(
                a - a.floor(),
                value_of(kind, bits_of(kind, 1.) - 1)
            )),
            one,
        ),
        "ldexp" => (
            lanes!(|a, b, _| libm::ldexp(a, b as i32)),
            vec![ty, Type::Signed(ty.bits().min(32) as u8)],
        ),
        "frexp_mant" => (lanes!(|a, _, _| libm::frexp(a).0), one),
        "frexp_exp" => (lanes!(|a, _, _| libm::frexp(a).1.into()), one),
        "rcp" | "rcp_iflag" | "s_rcp" => (lanes!(|a, _, _| 1. / a), one),
        "sqrt" | "s_sqrt" => (lanes!(|a, _, _| a.sqrt()), one),
        "rsq" | "s_rsq" => (lanes!(|a, _, _| 1. / a.sqrt()), one),
        // It ends the steps of a division, and has both operands at hand.
        "div_fixup" => (lanes!(|_, b, c| c / b), three),
        _ => return None,
    };
    Some(Meaning { function, sources, accumulates: stem.ends_with("mac") })
}

#[inline]
fn fused(a: f64, b: f64, c: f64, kind: FloatFormat) -> f64 {
    if kind == FloatFormat::Double { libm::fma(a, b, c) } else { add_to_odd(a * b, c) }
}

fn min(a: f64, b: f64) -> f64 {
    pick(a, b, b.is_nan(), true)
}

fn max(a: f64, b: f64) -> f64 {
    pick(a, b, b.is_nan(), false)
}

fn minimum(a: f64, b: f64) -> f64 {
    pick(a, b, a.is_nan(), true)
}

fn maximum(a: f64, b: f64) -> f64 {
    pick(a, b, a.is_nan(), false)
}

fn median(a: f64, b: f64, c: f64) -> f64 {
    let has_nan = a.is_nan() || b.is_nan() || c.is_nan();
    if has_nan { min(min(a, b), c) } else { max(min(a, b), min(max(a, b), c)) }
}
