//! How each generation's assembler names the atomic instructions.

use super::facts::ValueKind;
use ldscope_gpu::atomics::Spelling;
use ldscope_ir::RmwOp;

/// A family of memory instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Flat,
    Global,
    Buffer,
    Lds,
}

/// All that decides an instruction's name.
#[derive(Clone, Copy, Debug)]
pub struct Mnemonic {
    /// `None` for a compare-and-swap.
    pub op: Option<RmwOp>,
    pub value: ValueKind,
    pub unit: Unit,
    pub returns: bool,
    pub spelling: Spelling,
}

impl Mnemonic {
    pub fn spell(&self) -> String {
        let Self { op, value, unit, returns, spelling } = *self;
        let (stem, kind) = parts(op, value, spelling);
        let suffix = match value {
            ValueKind::HalfPair if op == Some(RmwOp::FAdd) => "f16".to_owned(),
            ValueKind::BfloatPair if op == Some(RmwOp::FAdd) => "bf16".to_owned(),
            value => format!("{kind}{}", value.bits().max(32)),
        };
        let prefix = match unit {
            Unit::Lds => return lds(op, stem, &suffix, returns, spelling),
            Unit::Flat => "flat",
            Unit::Global => "global",
            Unit::Buffer => "buffer",
        };
        let untyped = match (op, spelling) {
            (_, Spelling::Gfx11 | Spelling::Gfx12) | (Some(RmwOp::FAdd), _) => None,
            (Some(RmwOp::FMin | RmwOp::FMax), Spelling::Gfx9) => None,
            (Some(RmwOp::FMin | RmwOp::FMax), _) => Some("f"),
            (Some(RmwOp::Min | RmwOp::Max), _) => Some("s"),
            (Some(RmwOp::UMin | RmwOp::UMax), _) => Some("u"),
            _ => Some(""),
        };
        match untyped {
            Some(sign) if value.bits() == 64 => format!("{prefix}_atomic_{sign}{stem}_x2"),
            Some(sign) => format!("{prefix}_atomic_{sign}{stem}"),
            None => format!("{prefix}_atomic_{stem}_{suffix}"),
        }
    }
}

fn lds(
    op: Option<RmwOp>,
    stem: &str,
    suffix: &str,
    result_used: bool,
    spelling: Spelling,
) -> String {
    let renamed = spelling >= Spelling::Gfx11;
    // An exchange, compared or not, is always selected in its returning form.
    let (stem, returns) = match op {
        None => (if renamed { "cmpstore" } else { "cmpst" }, true),
        Some(RmwOp::Xchg) => (if renamed { "storexchg" } else { "wrxchg" }, true),
        Some(_) => (stem, result_used),
    };
    format!("ds_{stem}{}_{suffix}", if returns { "_rtn" } else { "" })
}

/// The operation's name, and the letter for its kind of data.
fn parts(op: Option<RmwOp>, value: ValueKind, spelling: Spelling) -> (&'static str, char) {
    let gfx12 = spelling == Spelling::Gfx12;
    let pair = matches!(value, ValueKind::HalfPair | ValueKind::BfloatPair);
    match op {
        Some(RmwOp::Xchg) => ("swap", 'b'),
        Some(RmwOp::Add) => ("add", 'u'),
        Some(RmwOp::Sub) => ("sub", 'u'),
        Some(RmwOp::And) => ("and", 'b'),
        Some(RmwOp::Or) => ("or", 'b'),
        Some(RmwOp::Xor) => ("xor", 'b'),
        Some(RmwOp::Max) => ("max", 'i'),
        Some(RmwOp::Min) => ("min", 'i'),
        Some(RmwOp::UMax) => ("max", 'u'),
        Some(RmwOp::UMin) => ("min", 'u'),
        Some(RmwOp::UIncWrap) => ("inc", 'u'),
        Some(RmwOp::UDecWrap) => ("dec", 'u'),
        Some(RmwOp::USubCond) => ("cond_sub", 'u'),
        Some(RmwOp::USubSat) => (if gfx12 { "sub_clamp" } else { "csub" }, 'u'),
        Some(RmwOp::FAdd) => (if pair { "pk_add" } else { "add" }, 'f'),
        Some(RmwOp::FMax) => (if gfx12 { "max_num" } else { "max" }, 'f'),
        Some(RmwOp::FMin) => (if gfx12 { "min_num" } else { "min" }, 'f'),
        // No GPU has an instruction for the others, so they arrive as compare-and-swap.
        _ => ("cmpswap", 'b'),
    }
}
