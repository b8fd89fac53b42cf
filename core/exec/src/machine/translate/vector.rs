//! Vector arithmetic, with its modifiers, and the instructions that move values between lanes.

use ldscope_isa::{Modifier, Suffix, Value};
use ldscope_sim::compute::float::FloatFormat;

use super::{Obstacle, Outcome, Translator};
use crate::machine::lanewise::{Dpp, Flow, Function, Lanewise};
use crate::machine::meaning::{Name, float, integer, relation};
use crate::machine::operand::{B16, B32, Operand, Part, Place, Rest, Type, scalar};
use crate::machine::step::{Action, Move};
use ldscope_sim::exchange::{Exchange, Pattern};

const F32: Type = Type::Float(FloatFormat::Single);
const MOVE: Function = Function::Integer(integer::MOVE);

/// The low bits of their results rest only on those of their sources.
#[rustfmt::skip]
const UPWARD: [&str; 17] = [
    "mov", "add", "sub", "mul", "mad", "mad_co", "lshl_add", "lshlrev", "lshl_or", "and", "or", "xor", "not", "bfi",
    "and_or", "accvgpr_read", "accvgpr_write",
];

/// An operation whose operands are yet to be found.
pub(super) struct Plan {
    pub function: Function,
    pub sources: Vec<Type>,
    carries: bool,
    pub accumulates: bool,
}

pub(super) fn plan(name: &Name) -> Option<Plan> {
    if name.types.iter().any(|it| matches!(it, Type::Float(_))) {
        let float::Meaning { function, sources, accumulates } = float::meaning(name)?;
        return Some(Plan {
            function: Function::Float(function),
            sources,
            carries: false,
            accumulates,
        });
    }
    let integer::Meaning { function, sources, carries } = integer::meaning(name)?;
    Some(Plan { function: Function::Integer(function), sources, carries, accumulates: false })
}

impl Translator<'_> {
    /// `rest` follows `v_`.
    pub(super) fn vector(&self, rest: &str) -> Outcome {
        let name = Name::of(rest);
        let (stem, ty) = (name.stem.as_str(), name.source().unwrap_or(B32));
        let operations = match stem {
            "nop" | "pipeflush" | "clrexcp" => return Ok(Action::Nothing),
            _ if stem.contains("lane") => return self.between_lanes(stem),
            _ if ["interp", "illegal", "swaprel", "movrelsd_2"]
                .iter()
                .any(|it| stem.starts_with(it)) =>
            {
                return Err(Obstacle::Unsupported);
            }
            "movrels" | "movreld" | "movrelsd" => {
                let operation = self.operation(MOVE, B32, &[B32], 1)?;
                return Ok(Action::IndexedLanewise(
                    operation,
                    [stem != "movreld", stem != "movrels"],
                ));
            }
            "swap" => {
                let [a, b] = [0, 1].map(|n| self.operand(n, ty));
                let swapped = |to: Operand, from| {
                    Lanewise::new(MOVE, Operand { rest: Rest::Keep, ..to }, [from])
                };
                vec![swapped(a?, b?), swapped(b?, a?)]
            }
            "cndmask" => vec![Lanewise {
                flow: Flow::Select,
                ..self.operation(
                    Function::Integer(integer::SELECT),
                    ty,
                    &[ty, ty, Type::Mask],
                    1,
                )?
            }],
            "bitop3" | "bitop2" => {
                let sources = &[ty; 3][..if stem == "bitop3" { 3 } else { 2 }];
                let operation =
                    self.operation(Function::Integer(integer::BITOP), ty, sources, 1)?;
                vec![Lanewise { parameter: self.modifier(Modifier::Bitop3) as u32, ..operation }]
            }
            "cvt_ubyte0" | "cvt_ubyte1" | "cvt_ubyte2" | "cvt_ubyte3" => {
                let mut operation = self.operation(Function::Float(float::MOVE), F32, &[B32], 1)?;
                let (part, byte) =
                    (&mut operation.sources[0].part, 8 * (stem.as_bytes()[9] - b'0'));
                *part = Part { shift: part.shift + byte, bits: 8 };
                if part.shift > 24 {
                    return self.unknown(1, true);
                }
                vec![operation]
            }
            "pack" => self.halves(B16, B16, MOVE)?,
            "cvt_pk" if matches!(name.types[..], [Type::Float(_), F32]) => {
                self.halves(name.types[0], F32, Function::Float(float::MOVE))?
            }
            "cvt_pk"
                if matches!(name.types[..], [B16, B32] | [Type::Signed(16), Type::Signed(32)]) =>
            {
                self.halves(name.types[0], ty, MOVE)?
                    .into_iter()
                    .map(|it| Lanewise { clamps: true, ..it })
                    .collect()
            }
            "div_scale" => return self.unknown(2, true),
            _ if stem.starts_with("cmp") => vec![self.comparison(stem, ty)?],
            _ if stem.starts_with("fma_mix") => vec![self.mixed(&name)?],
            _ => match (rest.strip_prefix("pk_").map(Name::of), &name) {
                (Some(packed), _) if plan(&packed).is_some() => self.packed(&packed)?,
                // These have no type in their names for their 8-bit floats.
                (None, name)
                    if plan(name).is_some() && !rest.contains("p8") && !rest.contains("f8") =>
                {
                    with_wide_carry(self.ordinary(name)?)
                }
                _ if name.result().is_some_and(|it| it.bits() == 16)
                    && name.types.len() == 1
                    && self.operands.len() == 2 =>
                {
                    vec![self.operation(Function::Unknown, ty, &[ty], 1)?]
                }
                _ => return self.unknown(1, true),
            },
        };
        Ok(Action::Lanewise(operations))
    }

    fn ordinary(&self, name: &Name) -> Outcome<Lanewise> {
        let (Some(plan), Some(result)) = (plan(name), name.result()) else {
            return Err(Obstacle::Unsupported);
        };
        // Only on gfx1250 does a wide `mad` come without a carry.
        let carries = plan.carries
            || self.name.starts_with("v_mad_u64")
            || self.name.starts_with("v_mad_i64");
        let sources = &plan.sources[..plan.sources.len() - usize::from(plan.accumulates)];
        // A short instruction may leave out `vcc`.
        let names_carry = carries
            && self.operands.len() > 1 + sources.iter().filter(|it| **it != Type::Mask).count();
        let mut operation =
            self.operation(plan.function, result, sources, 1 + usize::from(names_carry))?;
        if carries {
            let mut carry = if names_carry {
                self.operand(1, Type::Mask)?
            } else {
                Operand::scalar(scalar::VCC, Type::Mask)
            };
            carry.part.shift = 32;
            operation.carry = Some(carry);
        }
        if plan.accumulates {
            operation.sources.push(
                Operand::new(operation.result.place, result)
                    .half(operation.result.part.shift == 16),
            );
        }
        operation.flow = match (name.stem.as_str(), plan.function) {
            ("div_fixup", _) => Flow::AllButFirst,
            (stem, Function::Integer(_))
                if UPWARD.contains(&stem) && !operation.clamps && !self.is_sdwa() =>
            {
                Flow::Upward
            }
            _ => Flow::All,
        };
        if operation.clamps && matches!(result, Type::Unsigned(64) | Type::Signed(64)) {
            operation.function = Function::Unknown;
        }
        if result.bits() == 32 && !self.is_sdwa() {
            leave_out_halves(&name.stem, &mut operation.sources);
        }
        // gfx9 clears the other half, but for its newer instructions, which have three sources or a sign.
        let is_newer = plan.sources.len() == 3 && !name.stem.contains("legacy")
            || result == Type::Signed(16) && matches!(name.stem.as_str(), "add" | "sub");
        if self.set().generation() == 9 && !is_newer && !self.is_sdwa() {
            operation.result.rest = Rest::Zero;
        }
        Ok(operation)
    }

    fn is_sdwa(&self) -> bool {
        let has = |modifier| self.instruction.modifiers.get(modifier).is_some();
        self.instruction.suffix == Suffix::Sdwa
            || [Modifier::DstSel, Modifier::Src0Sel, Modifier::Src1Sel].into_iter().any(has)
    }

    /// With the result in operand 0, and the sources from operand `first` on.
    fn operation(
        &self,
        function: Function,
        result: Type,
        sources: &[Type],
        first: usize,
    ) -> Outcome<Lanewise> {
        let selected = |operand: Operand, n: usize, bit: usize| {
            let by_bit = operand.part.bits == 16 && self.operands[n].half.is_none();
            if by_bit {
                operand.half(self.modifier(Modifier::OpSel) >> bit & 1 == 1)
            } else {
                operand
            }
        };
        let mut target = match first {
            0 => Operand::scalar(scalar::VCC, Type::Mask),
            _ => selected(
                self.operand(0, result)?,
                0,
                if self.name.contains("mac") { 3 } else { sources.len() },
            ),
        };
        target.rest = Rest::Keep;
        let mut operation = Lanewise::new(function, target, []);
        for (n, &ty) in sources.iter().enumerate() {
            let is_implied = ty == Type::Mask && first + n == self.operands.len();
            let source = if is_implied {
                Operand::scalar(scalar::VCC, ty)
            } else {
                self.operand(first + n, ty)?
            };
            operation.sources.push(if is_implied {
                source
            } else {
                selected(source, first + n, n)
            });
        }
        if self.is_sdwa() {
            self.select_parts(&mut operation, first)?;
        }
        operation.dpp = self.dpp()?;
        operation.clamps = self.has(Modifier::Clamp) && result != Type::Mask;
        operation.scale = [1., 2., 4., 0.5][self.modifier(Modifier::Omod) as usize & 3];
        Ok(operation)
    }

    fn select_parts(&self, operation: &mut Lanewise, first: usize) -> Outcome<()> {
        let part = |modifier, operand: &Operand| match self
            .instruction
            .modifiers
            .get(modifier)
            .unwrap_or(6)
        {
            _ if operand.is_wide() => Err(Obstacle::BadOperands),
            byte @ 0..4 => Ok(Part { shift: 8 * byte as u8, bits: 8 }),
            half @ 4..6 => Ok(Part { shift: 16 * (half as u8 - 4), bits: 16 }),
            _ => Ok(operand.part),
        };
        for (n, (source, modifier)) in
            operation.sources.iter_mut().zip([Modifier::Src0Sel, Modifier::Src1Sel]).enumerate()
        {
            source.part = part(modifier, source)?;
            source.rest = if self.written(first + n)?.sext { Rest::Sign } else { Rest::Zero };
        }
        let (result, modifiers) = (&mut operation.result, &self.instruction.modifiers);
        if result.ty != Type::Mask {
            result.part = part(Modifier::DstSel, result)?;
            result.rest = match modifiers.get(Modifier::DstUnused) {
                _ if modifiers.get(Modifier::DstSel).is_none_or(|it| it >= 6) => Rest::Zero,
                Some(0) => Rest::Zero,
                Some(1) => Rest::Sign,
                _ => Rest::Keep,
            };
        }
        Ok(())
    }

    fn dpp(&self) -> Outcome<Option<Dpp>> {
        let get = |modifier| self.instruction.modifiers.get(modifier).map(|it| it as u32);
        let [rows, banks] = [Modifier::RowMask, Modifier::BankMask].map(|it| get(it).unwrap_or(15));
        let pattern = match (get(Modifier::Dpp), get(Modifier::Dpp8)) {
            (Some(control), _) => Pattern::Dpp { control, rows, banks },
            (_, Some(selectors)) => Pattern::Dpp8(selectors),
            _ => return Ok(None),
        };
        let zero_if_missing = self.has(Modifier::BoundCtrl) || matches!(pattern, Pattern::Dpp8(_));
        let dpp =
            Dpp { pattern, fetches_inactive: self.has(Modifier::FetchInactive), zero_if_missing };
        if pattern.is_supported() { Ok(Some(dpp)) } else { Err(Obstacle::BadOperands) }
    }

    fn comparison(&self, stem: &str, ty: Type) -> Outcome<Lanewise> {
        let (kind, word) = stem.split_once('_').ok_or(Obstacle::Unsupported)?;
        let (function, second) = match ty {
            _ if word == "class" => {
                (Function::Integer(float::CLASS), if ty.bits() == 16 { B16 } else { B32 })
            }
            Type::Float(_) => (Function::Float(float::COMPARE), ty),
            Type::Unsigned(64) => (Function::Integer(integer::COMPARE_UNSIGNED), ty),
            _ => (Function::Integer(integer::COMPARE_SIGNED), ty),
        };
        let mut operation = self.operation(
            function,
            Type::Mask,
            &[ty, second],
            usize::from(self.operands.len() > 2),
        )?;
        operation.parameter = relation(word, matches!(ty, Type::Float(_))).unwrap_or(ty.bits());
        if kind == "cmpx" {
            let exec = Operand::scalar(scalar::EXEC, Type::Mask);
            if self.set().generation() == 9 {
                operation.carry = Some(exec)
            } else {
                operation.result = exec
            }
        }
        Ok(operation)
    }

    /// Each of two sources gives one half of the result.
    fn halves(&self, result: Type, source: Type, function: Function) -> Outcome<Vec<Lanewise>> {
        // `v_pack_b32_f16` takes constants as floats.
        let written = if source == B16 { Type::Float(FloatFormat::Half) } else { source };
        let both = self.operation(function, B32, &[written; 2], 1)?;
        let half = |n: usize| {
            let target = Operand {
                rest: Rest::Keep,
                ..Operand::new(both.result.place, result).half(n == 1)
            };
            Lanewise {
                result: target,
                sources: [both.sources[n]].into_iter().collect(),
                ..both.clone()
            }
        };
        if both.dpp.is_some() { Err(Obstacle::Unsupported) } else { Ok(vec![half(0), half(1)]) }
    }

    /// One operation for each half of the result, which takes the halves that `op_sel` or `op_sel_hi` picks.
    fn packed(&self, name: &Name) -> Outcome<Vec<Lanewise>> {
        let (Some(plan), Some(ty)) = (plan(name), name.result()) else {
            return Err(Obstacle::Unsupported);
        };
        let selections = [
            self.modifier(Modifier::OpSel),
            self.instruction.modifiers.get(Modifier::OpSelHi).unwrap_or(7),
        ];
        let element = |n: usize, is_high: bool| -> Outcome<Operand> {
            let operand = self.operand(n, ty)?;
            Ok(match self.written(n)?.value {
                _ if ty.bits() == 16 => operand.half(is_high),
                Value::Registers(it) if self.set().is_gfx1250() && !it.file.is_vector() => operand,
                Value::Registers(it) => {
                    Operand::new(self.processor.place(it, 2)?, ty).moved(is_high.into())
                }
                _ if is_high && !self.set().is_gfx1250() => Operand::new(Place::Constant(0), ty),
                _ => operand,
            })
        };
        let half = |side: usize| {
            let negated = self.modifier([Modifier::NegLo, Modifier::NegHi][side]);
            let source = |n: usize| match n {
                _ if name.stem == "mov" => element(1 + side, selections[0] >> side & 1 == 1),
                2 if plan.accumulates => element(0, side == 1),
                _ => Ok(Operand {
                    neg: negated >> n & 1 == 1,
                    ..element(1 + n, selections[side] >> n & 1 == 1)?
                }),
            };
            let sources = (0..plan.sources.len()).map(source).collect::<Outcome<Vec<_>>>()?;
            let result = Operand { rest: Rest::Keep, ..element(0, side == 1)? };
            Ok(Lanewise {
                clamps: self.has(Modifier::Clamp),
                dpp: self.dpp()?,
                ..Lanewise::new(plan.function, result, sources)
            })
        };
        Ok(vec![half(0)?, half(1)?])
    }

    /// `v_fma_mix*`: `op_sel_hi` says which sources are narrow, and `op_sel` in which half.
    fn mixed(&self, name: &Name) -> Outcome<Lanewise> {
        let narrow =
            name.source().filter(|it| it.bits() == 16).unwrap_or(Type::Float(FloatFormat::Half));
        let sources = [0, 1, 2]
            .map(|n| if self.modifier(Modifier::OpSelHi) >> n & 1 == 1 { narrow } else { F32 });
        let result = if name.stem == "fma_mix" { F32 } else { narrow };
        let mut operation = self.operation(Function::Float(float::FMA), result, &sources, 1)?;
        operation.result = operation.result.half(name.stem == "fma_mixhi");
        Ok(operation)
    }

    fn between_lanes(&self, stem: &str) -> Outcome {
        let vector = |n: usize| Ok(self.span(n, 4)?.word(0));
        let crosses = stem.starts_with("permlanex");
        let [fetches_inactive, zero_if_missing] =
            [0, 1].map(|bit| self.modifier(Modifier::OpSel) >> bit & 1 == 1);
        let moved = |pattern, result, source, controls: &[usize]| {
            let (fetches_inactive, zero_if_missing) = match pattern {
                Pattern::Swap { .. } => {
                    (self.has(Modifier::FetchInactive), self.has(Modifier::BoundCtrl))
                }
                Pattern::Xor(_) => (true, false),
                _ => (fetches_inactive, zero_if_missing),
            };
            let controls =
                controls.iter().map(|&n| self.operand(n, B32)).collect::<Outcome<_>>()?;
            let exchange = Exchange::Pattern { pattern, fetches_inactive, zero_if_missing };
            Ok(Move {
                exchange,
                result: vector(result)?,
                source: vector(source)?,
                controls,
                offset: 0,
            })
        };
        let moves = match stem {
            "readfirstlane" | "readlane" => {
                let lane = (stem == "readlane").then(|| self.uniform(2, B32)).transpose()?;
                return Ok(Action::ReadLane {
                    result: self.uniform(0, B32)?,
                    source: self.operand(1, B32)?,
                    lane,
                });
            }
            "writelane" => {
                return Ok(Action::WriteLane {
                    result: vector(0)?,
                    source: self.uniform(1, B32)?,
                    lane: self.uniform(2, B32)?,
                });
            }
            "permlane16" | "permlanex16" => vec![moved(Pattern::Row { crosses }, 0, 1, &[2, 3])?],
            "permlane16_var" | "permlanex16_var" => {
                vec![moved(Pattern::VariableRow { crosses }, 0, 1, &[2])?]
            }
            "permlane64" if self.set().wave_size() == 32 => return Ok(Action::Nothing),
            "permlane64" => vec![moved(Pattern::Xor(32), 0, 1, &[])?],
            "permlane16_swap" | "permlane32_swap" => {
                let distance = if stem == "permlane16_swap" { 16 } else { 32 };
                let swap = |side| Pattern::Swap { distance, side };
                vec![moved(swap(distance), 0, 1, &[])?, moved(swap(0), 1, 0, &[])?]
            }
            _ => return Err(Obstacle::Unsupported),
        };
        Ok(Action::Exchange { moves, goes_through_lds: false })
    }
}

/// Constants can show that half of a source plays no part. Compilers leave stale values there.
fn leave_out_halves(stem: &str, sources: &mut [Operand]) {
    let constant = |n: usize| match sources.get(n)?.place {
        Place::Constant(value) => Some(value as u32),
        _ => None,
    };
    let bytes_of = |selectors: u32, first: u8| {
        let used = |byte: u8| {
            selectors.to_le_bytes().iter().any(|&it| it == first + byte || (8..12).contains(&it))
        };
        (0..4).filter(|&it| used(it)).fold(0, |bits, byte| bits | 0xff << (8 * byte))
    };
    let all = u32::MAX;
    let used = match (stem, [0, 1, 2].map(constant)) {
        ("and" | "and_or", [a, b, _]) => [b.unwrap_or(all), a.unwrap_or(all), all],
        ("lshlrev", [Some(by), ..]) => [all, all >> (by & 31), all],
        ("lshrrev" | "ashrrev", [Some(by), ..]) => [all, all << (by & 31), all],
        ("lshl_or" | "lshl_add", [_, Some(by), _]) => [all >> (by & 31), all, all],
        ("bfe", [_, Some(offset), Some(bits)]) => {
            [!(all << (bits & 31)) << (offset & 31), all, all]
        }
        ("bfi", [Some(mask), ..]) => [all, mask, !mask],
        ("perm", [_, _, Some(selectors)]) => [bytes_of(selectors, 4), bytes_of(selectors, 0), all],
        _ => return,
    };
    for (source, bits) in sources.iter_mut().zip(used) {
        source.used_halves = u8::from(bits & 0xffff != 0) | u8::from(bits >> 16 != 0) << 1;
    }
}

/// A wide `mad` has no bit left for its carry, so that takes an operation of its own.
fn with_wide_carry(mut operation: Lanewise) -> Vec<Lanewise> {
    let is_wide = operation.result.is_wide();
    let carry =
        operation.carry.take_if(|_| is_wide).filter(|it| matches!(it.place, Place::Scalar(_)));
    let second = carry.map(|result| {
        let parameter = u32::from(operation.result.ty == Type::Signed(64));
        let function = Function::Integer(integer::WIDE_CARRY);
        Lanewise {
            function,
            parameter,
            result,
            flow: Flow::All,
            clamps: false,
            ..operation.clone()
        }
    });
    [operation].into_iter().chain(second).collect()
}
