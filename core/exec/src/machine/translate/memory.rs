//! The instructions that access LDS and other memory.

use ldscope_isa::{Half, Modifier, Value};
use ldscope_sim::compute::atomic::AtomicOp;
use ldscope_sim::queues::Queue;

use super::{Obstacle, Outcome, Translator};
use crate::machine::meaning::Name;
use crate::machine::operand::{B32, B64, Operand, Span, Type};
use crate::machine::step::{
    Access, Action, Address, Data, Move, ScalarAccess, ScalarKind, Transfer, Update,
};
use ldscope_sim::exchange::{Exchange, Pattern};

/// The bytes that a word of a mnemonic stands for, and whether they are extended by their sign.
fn width(word: &str) -> Option<(u32, bool)> {
    Some(match word {
        "byte" | "ubyte" | "sbyte" => (1, word == "sbyte"),
        "short" | "ushort" | "sshort" => (2, word == "sshort"),
        "dword" => (4, false),
        _ if word.starts_with("dwordx") => (4 * word[6..].parse::<u32>().ok()?, false),
        _ => (word.strip_prefix(['b', 'u', 'i'])?.parse::<u32>().ok()? / 8, word.starts_with('i')),
    })
}

/// What an atomic does, the type of its elements, and its bytes. `name` has neither prefix nor `atomic`.
fn update_of(name: &str) -> Option<(Update, Type, u32)> {
    let name = Name::of(name);
    let words = || name.stem.split('_');
    let stem = words()
        .filter(|it| !matches!(*it, "pk" | "rtn" | "x2" | "2addr" | "stride64"))
        .collect::<Vec<_>>()
        .join("_");
    let bits = if words().any(|it| it == "x2") { 64 } else { 32 };
    let ty = name.result().unwrap_or(match stem.as_str() {
        "smin" | "smax" => Type::Signed(bits),
        "fmin" | "fmax" => Type::named(if bits == 64 { "f64" } else { "f32" })?,
        _ => Type::Unsigned(bits),
    });
    let op = match (stem.trim_end_matches("st64").trim_end_matches('2'), ty) {
        ("add", Type::Float(_)) => AtomicOp::FAdd,
        ("min" | "fmin", Type::Float(_)) => AtomicOp::FMin,
        ("max" | "fmax", Type::Float(_)) => AtomicOp::FMax,
        (_, Type::Float(_)) => return None,
        ("cmpswap" | "cmpst" | "cmpstore", _) => {
            return Some((Update::CompareAndSwap, ty, ty.bits() / 8));
        }
        ("rsub", _) => return Some((Update::ReverseSub, ty, ty.bits() / 8)),
        ("mskor", _) => return Some((Update::MaskOr, ty, ty.bits() / 8)),
        ("swap" | "wrxchg" | "storexchg", _) => AtomicOp::Xchg,
        ("min" | "smin", Type::Signed(_)) => AtomicOp::Min,
        ("max" | "smax", Type::Signed(_)) => AtomicOp::Max,
        ("min" | "umin", _) => AtomicOp::UMin,
        ("max" | "umax", _) => AtomicOp::UMax,
        ("inc", _) => AtomicOp::UIncWrap,
        ("dec", _) => AtomicOp::UDecWrap,
        ("cond_sub", _) => AtomicOp::USubCond,
        ("csub" | "sub_clamp", _) => AtomicOp::USubSat,
        ("add", _) => AtomicOp::Add,
        ("sub", _) => AtomicOp::Sub,
        ("and", _) => AtomicOp::And,
        ("or", _) => AtomicOp::Or,
        ("xor", _) => AtomicOp::Xor,
        _ => return None,
    };
    Some((Update::Rmw(op), ty, (ty.bits() / 8).max(4)))
}

fn part(span: Span, n: usize, bytes: u32) -> Span {
    let count = bytes.div_ceil(4) as u8;
    Span { first: span.first + n as u16 * u16::from(count), count }
}

impl Translator<'_> {
    fn has_word(&self, word: &str) -> bool {
        self.name.split('_').any(|it| it == word)
    }

    fn width(&self) -> Outcome<(u32, bool)> {
        self.name.split('_').find_map(width).filter(|it| it.0 > 0).ok_or(Obstacle::Unsupported)
    }

    /// The `index`th of `count` values in operand `n`.
    fn data(&self, n: usize, index: usize, count: u32) -> Outcome<Data> {
        let (bytes, is_signed) = self.width()?;
        let is_high = self.has_word("hi") || self.written(n)?.half == Some(Half::High);
        let half = (is_high || self.has_word("d16")).then_some(is_high).filter(|_| bytes < 4);
        Ok(Data { span: part(self.span(n, bytes * count)?, index, bytes), bytes, is_signed, half })
    }

    fn returns(&self) -> bool {
        [Modifier::Glc, Modifier::Sc0, Modifier::Th]
            .into_iter()
            .any(|it| self.modifier(it) & 1 == 1)
    }

    /// `rest` follows `ds_`.
    pub(super) fn lds(&self, rest: &str) -> Outcome {
        let verb = rest.split(['_', '2']).next().unwrap_or(rest);
        let (reads, writes) = (matches!(verb, "read" | "load"), matches!(verb, "write" | "store"));
        match verb {
            _ if self.has(Modifier::Gds) => return Err(Obstacle::Unsupported),
            "nop" => return Ok(Action::Raise(Queue::Lds)),
            "bpermute" | "permute" | "swizzle" => return self.lane_move(verb),
            _ => {}
        }
        let is_paired = rest[verb.len()..].starts_with('2') || self.has_word("2addr");
        let (count, has_result) = (1 + u32::from(is_paired), reads || self.has_word("rtn"));
        let (address, data) = match self.has_word("addtid") {
            true => (Address::LdsByLane, 0),
            false => (
                Address::Lds(
                    self.span(has_result.into(), 4)
                        .map_err(|it| self.or_unsupported(rest, it))?
                        .word(0),
                ),
                1 + usize::from(has_result),
            ),
        };
        let access = |n: usize| {
            let (transfer, bytes) = if reads || writes {
                let data = if reads { self.data(0, n, count)? } else { self.data(data + n, 0, 1)? };
                let transfer = match rest.contains("_tr") {
                    true => Transfer::Transposing(data, rest.ends_with("b64_tr_b16").then_some(16)),
                    false if reads => Transfer::Load(data),
                    false => Transfer::Store(data),
                };
                (transfer, data.bytes)
            } else {
                let (update, ty, bytes) = update_of(rest).ok_or(Obstacle::Unsupported)?;
                let mut operands = [self.span(data + n, bytes)?; 2];
                if let Update::CompareAndSwap | Update::MaskOr = update {
                    operands[usize::from(verb != "cmpst")] = self.span(data + 1, bytes)?;
                }
                let result = has_result
                    .then(|| self.span(0, bytes * count).map(|it| part(it, n, bytes)))
                    .transpose()?;
                (
                    Transfer::Update {
                        update,
                        ty,
                        bytes,
                        first: operands[0],
                        second: operands[1],
                        result,
                    },
                    bytes,
                )
            };
            let stride =
                if rest.contains("st64") || self.has_word("stride64") { 64 * bytes } else { bytes };
            let offset = match is_paired {
                true => {
                    i64::from(self.modifier([Modifier::Offset0, Modifier::Offset1][n]))
                        * i64::from(stride)
                }
                false => self.modifier(Modifier::Offset).into(),
            };
            Ok(Access { address, offset, transfer, queue: Queue::Lds, starts_retries: false })
        };
        Ok(Action::Access((0..count as usize).map(access).collect::<Outcome<_>>()?))
    }

    /// An instruction that ldscope does not know is not to be blamed for its operands.
    fn or_unsupported(&self, rest: &str, obstacle: Obstacle) -> Obstacle {
        if self.width().is_ok() || update_of(rest).is_some() {
            obstacle
        } else {
            Obstacle::Unsupported
        }
    }

    fn lane_move(&self, verb: &str) -> Outcome {
        let (vector, offset) =
            (|n| self.span(n, 4).map(|it| it.word(0)), self.modifier(Modifier::Offset) as u32);
        let pattern = Pattern::Swizzle(offset);
        let (exchange, source, controls) = match verb {
            "swizzle" if pattern.is_supported() => (
                Exchange::Pattern { pattern, fetches_inactive: false, zero_if_missing: true },
                vector(1)?,
                vec![],
            ),
            "bpermute" if self.has_word("fi") => (Exchange::Lane, vector(2)?, vec![vector(1)?]),
            "bpermute" => (Exchange::Pull, vector(2)?, vec![vector(1)?]),
            "permute" => (Exchange::Push, vector(2)?, vec![vector(1)?]),
            _ => return Err(Obstacle::Unsupported),
        };
        let moves =
            vec![Move { exchange, result: vector(0)?, source, controls, offset: offset.into() }];
        Ok(Action::Exchange { moves, goes_through_lds: true })
    }

    /// `rest` follows the space's name, such as `global_`.
    pub(super) fn memory(&self, space: &str, rest: &str) -> Outcome {
        let stores = Queue::of_stores(self.set().generation());
        let verb = rest.split('_').next().unwrap_or(rest);
        let is_buffer = space == "buffer";
        let is_async = rest.starts_with("load_async");
        // The first operand of the address, and for all but a buffer the one that holds its base.
        let (transfer, queue, first, base) = match verb {
            "prefetch" => return Ok(Action::Nothing),
            "wb" | "wbinv" => return Ok(Action::Raise(stores)),
            "inv" | "invl2" | "wbl2" | "wbinvl1" | "gl0" | "gl1" => {
                return Ok(if matches!(verb, "gl0" | "gl1") {
                    Action::Nothing
                } else {
                    Action::Raise(Queue::Load)
                });
            }
            _ if ["format", "addtid", "block", "from", "tr", "tr4", "tr6", "tr8", "tr16"]
                .iter()
                .any(|it| self.has_word(it)) =>
            {
                return Err(Obstacle::Unsupported);
            }
            "load" if is_async => {
                let lds = Some(self.span(0, 4)?.word(0));
                (Transfer::Copy { bytes: self.width()?.0, lds }, Queue::Async, 1, 2)
            }
            "load" if self.has_word("lds") || self.has(Modifier::Lds) => {
                // Older assemblers want a register for the result all the same.
                let first = usize::from(is_buffer && self.operands.len() == 4);
                (Transfer::Copy { bytes: self.width()?.0, lds: None }, Queue::Load, first, 1)
            }
            "load" => (Transfer::Load(self.data(0, 0, 1)?), Queue::Load, 1, 2),
            "store" if !self.has_word("lds") => (
                Transfer::Store(self.data(usize::from(!is_buffer), 0, 1)?),
                stores,
                usize::from(is_buffer),
                2,
            ),
            "atomic" => {
                let (update, ty, bytes) =
                    update_of(&rest["atomic_".len()..]).ok_or(Obstacle::Unsupported)?;
                let (returns, is_swap) = (self.returns(), matches!(update, Update::CompareAndSwap));
                let first = usize::from(is_buffer || returns);
                let data =
                    self.span(if is_buffer { 0 } else { first + 1 }, bytes << u32::from(is_swap))?;
                let result = returns.then(|| self.span(0, bytes)).transpose()?;
                let (new, second) = (part(data, 0, bytes), part(data, is_swap.into(), bytes));
                let transfer = Transfer::Update { update, ty, bytes, first: new, second, result };
                (transfer, if returns { Queue::Load } else { stores }, first, first + 2)
            }
            _ => return Err(Obstacle::Unsupported),
        };
        let scale = match transfer {
            _ if !self.has(Modifier::ScaleOffset) => 1,
            Transfer::Load(data) | Transfer::Store(data) | Transfer::Transposing(data, _) => {
                data.bytes as u8
            }
            Transfer::Update { bytes, .. } | Transfer::Copy { bytes, .. } => bytes as u8,
        };
        let address = if is_buffer {
            self.buffer_address(first)?
        } else {
            self.address(space, first, base, scale)?
        };
        Ok(Action::Access(vec![Access {
            address,
            offset: self.modifier(Modifier::Offset).into(),
            transfer,
            queue,
            starts_retries: false,
        }]))
    }

    fn address(&self, space: &str, first: usize, base: usize, scale: u8) -> Outcome<Address> {
        let has_base = self.operands.get(base).is_some_and(|it| it.value != Value::Off);
        let is_flat = space == "flat";
        let offset_type = if self.set().is_gfx1250() { Type::Signed(32) } else { B32 };
        Ok(match space {
            "scratch" => Address::Scratch {
                base: self.uniform(base, B32)?,
                offset: self.operand(first, B32)?,
                scale,
            },
            _ if has_base => Address::Global {
                base: self.uniform(base, B64)?,
                offset: self.operand(first, offset_type)?,
                scale,
                is_flat,
            },
            _ => Address::Global {
                base: Operand::NONE,
                offset: self.operand(first, B64)?,
                scale: 1,
                is_flat,
            },
        })
    }

    fn buffer_address(&self, first: usize) -> Outcome<Address> {
        let [has_index, has_offset] = [Modifier::Idxen, Modifier::Offen].map(|it| self.has(it));
        let bytes = 4 * (u32::from(has_index) + u32::from(has_offset));
        let word = |is_there: bool, n: usize| {
            if is_there { self.span(first, bytes).map(|it| it.word(n)) } else { Ok(Operand::NONE) }
        };
        Ok(Address::Buffer {
            descriptor: self.scalars(first + 1, 4)?,
            index: has_index.then(|| word(true, 0)).transpose()?,
            offset: word(has_offset, has_index.into())?,
            scalar_offset: self.uniform(first + 2, B32)?,
        })
    }

    /// `rest` follows `s_`.
    pub(super) fn scalar_access(&self, rest: &str) -> Outcome {
        let is_buffer = rest.starts_with("buffer_");
        let (kind, bytes) = match rest.trim_start_matches("buffer_").split_once('_') {
            Some(("load", _)) => (ScalarKind::Load { is_signed: self.width()?.1 }, self.width()?.0),
            Some(("store", _)) => (ScalarKind::Store, self.width()?.0),
            Some(("atomic", name)) => match update_of(name) {
                Some((Update::Rmw(op), _, 4)) => {
                    (ScalarKind::Update { op, returns: self.returns() }, 4)
                }
                _ => return Err(Obstacle::Unsupported),
            },
            _ => return Err(Obstacle::Unsupported),
        };
        let (offset, fixed_offset) = match self.operands.get(2).map(|it| it.value) {
            None => (Operand::NONE, 0),
            Some(Value::Integer(offset) | Value::Literal(offset)) => (Operand::NONE, offset),
            _ => (self.uniform(2, B32)?, self.modifier(Modifier::Offset).into()),
        };
        Ok(Action::ScalarAccess(ScalarAccess {
            base: self.scalars(1, if is_buffer { 4 } else { 2 })?,
            is_buffer,
            offset,
            scale: if self.has(Modifier::ScaleOffset) { bytes as u8 } else { 1 },
            fixed_offset,
            first: self.scalars(0, bytes.div_ceil(4))?,
            bytes,
            kind,
        }))
    }
}
