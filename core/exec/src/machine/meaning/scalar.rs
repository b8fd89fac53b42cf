//! Scalar instructions on integers. Each source is extended to 64 bits by its type.

use super::Name;
use super::integer::{leading_signs, leading_zeros, signed_field, trailing_zeros};
use crate::machine::operand::{B16, B32, Type};
use ldscope_sim::lanes::ones;

/// From two sources, SCC or a relation, and the width of the first source.
pub type Function = fn(u64, u64, u64, u32) -> u64;

/// What an instruction leaves in SCC.
#[derive(Clone, Copy)]
pub enum Condition {
    Kept,
    NonZero,
    /// The result does not fit its type.
    Overflow,
    Other(Function),
}

/// How the marks of the sources' bits reach those of the result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    /// Lane masks pass through these, so each bit keeps its own.
    Bitwise,
    /// SCC picks a source.
    Select,
    Mixed,
    MixedWithCarry,
}

pub struct Meaning {
    pub function: Function,
    pub condition: Condition,
    pub flow: Flow,
    pub sources: Vec<Type>,
}

/// It takes a [`relation`](super::relation).
pub fn comparison(ty: Type) -> Function {
    match ty {
        Type::Signed(_) => {
            |a, b, relation, _| relation >> ((a as i64).cmp(&(b as i64)) as i32 + 1) & 1
        }
        _ => |a, b, relation, _| relation >> (a.cmp(&b) as i32 + 1) & 1,
    }
}

fn bitwise(stem: &str) -> Option<Function> {
    Some(match stem {
        "and" => |a, b, _, _| a & b,
        "or" => |a, b, _, _| a | b,
        "xor" => |a, b, _, _| a ^ b,
        "nand" => |a, b, _, _| !(a & b),
        "nor" => |a, b, _, _| !(a | b),
        "xnor" => |a, b, _, _| !(a ^ b),
        "andn2" | "and_not1" => |a, b, _, _| a & !b,
        "orn2" | "or_not1" => |a, b, _, _| a | !b,
        "andn1" | "and_not0" => |a, b, _, _| !a & b,
        "orn1" | "or_not0" => |a, b, _, _| !a | b,
        _ => return None,
    })
}

pub fn meaning(name: &Name) -> Option<Meaning> {
    use Condition::*;
    let ty = name.source()?;
    let (one, two, shifted) = (vec![ty], vec![ty, ty], vec![ty, B32]);
    let stem = name.stem.as_str();
    if let Some(function) = bitwise(stem) {
        return Some(Meaning { function, condition: NonZero, flow: Flow::Bitwise, sources: two });
    }
    let sum = if ty.bits() == 64 { Kept } else { Overflow };
    let (function, condition, sources): (Function, _, _) = match stem {
        "mov" | "sext" | "movrels" | "movreld" => (|a, _, _, _| a, Kept, one),
        "not" => (|a, _, _, _| !a, NonZero, one),
        "cselect" | "cmov" => (|a, b, scc, _| if scc == 0 { b } else { a }, Kept, two),
        "add" | "add_co" => (|a, b, _, _| a.wrapping_add(b), sum, two),
        "sub" | "sub_co" => (|a, b, _, _| a.wrapping_sub(b), sum, two),
        "addc" | "add_co_ci" => (|a, b, scc, _| a + b + scc, Overflow, two),
        "subb" | "sub_co_ci" => (|a, b, scc, _| a.wrapping_sub(b + scc), Overflow, two),
        "lshl1_add" => (|a, b, _, _| (a << 1) + b, Overflow, two),
        "lshl2_add" => (|a, b, _, _| (a << 2) + b, Overflow, two),
        "lshl3_add" => (|a, b, _, _| (a << 3) + b, Overflow, two),
        "lshl4_add" => (|a, b, _, _| (a << 4) + b, Overflow, two),
        "mul" => (|a, b, _, _| a.wrapping_mul(b), Kept, two),
        "mul_hi" => (|a, b, _, _| a.wrapping_mul(b) >> 32, Kept, two),
        "min" => (
            |a, b, _, _| (a as i64).min(b as i64) as u64,
            Other(|a, b, _, _| ((a as i64) < b as i64).into()),
            two,
        ),
        "max" => (
            |a, b, _, _| (a as i64).max(b as i64) as u64,
            Other(|a, b, _, _| (a as i64 > b as i64).into()),
            two,
        ),
        "abs" => (|a, _, _, _| (a as i64).unsigned_abs(), NonZero, one),
        "absdiff" => (|a, b, _, _| (a.wrapping_sub(b) as i32).unsigned_abs().into(), NonZero, two),
        "lshl" => (|a, b, _, n| a << (b as u32 & (n - 1)), NonZero, shifted),
        "lshr" => (|a, b, _, n| a >> (b as u32 & (n - 1)), NonZero, shifted),
        "ashr" => (|a, b, _, n| (a as i64 >> (b as u32 & (n - 1))) as u64, NonZero, shifted),
        "bfm" => (|a, b, _, _| ((1 << (a & 31)) - 1) << (b & 31), Kept, two),
        "bfe" if matches!(ty, Type::Signed(_)) => {
            (|a, b, _, n| signed_field(a, b & u64::from(n - 1), b >> 16 & 127), NonZero, shifted)
        }
        "bfe" => (
            |a, b, _, n| a >> (b as u32 & (n - 1)) & !u64::MAX.unbounded_shl(b as u32 >> 16 & 127),
            NonZero,
            shifted,
        ),
        "brev" => (|a, _, _, n| a.reverse_bits() >> (64 - n), Kept, one),
        "bcnt1" => (|a, _, _, _| a.count_ones().into(), NonZero, one),
        "bcnt0" => (|a, _, _, n| (n - a.count_ones()).into(), NonZero, one),
        "ff1" | "ctz" => (|a, _, _, _| trailing_zeros(a), Kept, one),
        "ff0" => (|a, _, _, n| trailing_zeros(!a & ones(n)), Kept, one),
        "flbit" | "cls" if matches!(ty, Type::Signed(_)) => {
            (|a, _, _, n| leading_signs(a, n), Kept, one)
        }
        "flbit" | "clz" => (|a, _, _, n| leading_zeros(a, n), Kept, one),
        "bitset0" => (|a, b, _, n| a & !(1 << (b as u32 & (n - 1))), Kept, shifted),
        "bitset1" => (|a, b, _, n| a | 1 << (b as u32 & (n - 1)), Kept, shifted),
        "bitcmp0" => (|a, b, _, n| !a >> (b as u32 & (n - 1)) & 1, NonZero, shifted),
        "bitcmp1" => (|a, b, _, n| a >> (b as u32 & (n - 1)) & 1, NonZero, shifted),
        "pack_ll" | "pack_lh" | "pack_hl" | "pack_hh" => {
            (|a, b, _, _| a | b << 16, Kept, vec![B16, B16])
        }
        "wqm" => (|a, _, _, _| any_of_four(a) * 15, NonZero, one),
        "quadmask" => (
            |a, _, _, _| (0..16).fold(0, |all, n| all | (any_of_four(a) >> (4 * n) & 1) << n),
            NonZero,
            one,
        ),
        "bitreplicate" => {
            (|a, _, _, _| (0..32).fold(0, |all, n| all | ((a >> n & 1) * 3) << (2 * n)), Kept, one)
        }
        _ => return None,
    };
    let flow = match stem {
        "mov" | "not" | "movrels" | "movreld" => Flow::Bitwise,
        "cselect" | "cmov" => Flow::Select,
        "addc" | "add_co_ci" | "subb" | "sub_co_ci" => Flow::MixedWithCarry,
        _ => Flow::Mixed,
    };
    Some(match (stem, ty.bits()) {
        ("bfm", 64) => {
            let function: Function = |a, b, _, _| ((1 << (a & 63)) - 1) << (b & 63);
            Meaning { function, condition, flow, sources: vec![B32, B32] }
        }
        _ => Meaning { function, condition, flow, sources },
    })
}

/// The lowest of each four bits is set if any of them is.
fn any_of_four(bits: u64) -> u64 {
    (bits | bits >> 1 | bits >> 2 | bits >> 3) & 0x1111_1111_1111_1111
}
