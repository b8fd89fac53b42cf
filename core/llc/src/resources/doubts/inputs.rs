//! Which values are not known until a kernel runs, and what LLVM may know of them even so.

use rustc_hash::FxHashMap;

use ldscope_ir::analysis::numbers::{Number, TablePlace};
use ldscope_ir::{
    BinOp, Body, CastOp, Effect, Flags, Function, InstId, Intrinsic, Lanes, MdOperand, Module, Op,
    Text, Value, integer_list,
};

/// Values further from a condition than this count as inputs. LLVM looks no further than 6.
pub const MAX_DEPTH: u32 = 10;

pub struct Inputs<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    varies: FxHashMap<Value, bool>,
}

impl<'a> Inputs<'a> {
    pub fn new(module: &'a Module, function: &'a Function, body: &'a Body) -> Self {
        Self { module, function, body, varies: FxHashMap::default() }
    }

    /// Whether a value rests on anything that is not known until the kernel runs.
    pub fn varies(&mut self, value: Value) -> bool {
        self.varies_within(value, MAX_DEPTH)
    }

    fn varies_within(&mut self, value: Value, depth: u32) -> bool {
        let Value::Inst(inst) = value else { return matches!(value, Value::Arg(_)) };
        if let Some(&known) = self.varies.get(&value) {
            return known;
        }
        let (module, body) = (self.module, self.body);
        let is_input = match body[inst].op {
            Op::Load(access) => {
                access.volatile
                    || TablePlace::of(module, body, body.operands(inst)[0], |_| None).is_none()
            }
            Op::Call(_) => module.intrinsic(body, inst).is_none_or(|it| {
                body.args(inst).is_empty()
                    || it.lanes() != Lanes::Follow
                    || it.effect() == Effect::Accesses
            }),
            op => {
                matches!(op, Op::Phi(_) | Op::Alloca(..) | Op::AtomicRmw(..) | Op::CmpXchg { .. })
            }
        };
        let varies = is_input
            || depth == 0
            || body.operands(inst).iter().any(|&it| self.varies_within(it, depth - 1));
        self.varies.insert(value, varies);
        varies
    }

    /// The start, the constant step and the addition's flags of a phi that counts a loop.
    pub fn recurrence(&self, phi: InstId) -> Option<(Value, Number, Flags)> {
        let &[first, _, second, _] = self.body.operands(phi) else { return None };
        [(first, second), (second, first)].into_iter().find_map(|(start, next)| {
            let next = next.as_inst()?;
            match (self.body[next].op, self.body.operands(next)) {
                (Op::Binary(BinOp::Add, flags), &[before, Value::Const(step)])
                    if before == phi.into() =>
                {
                    Some((start, Number::of(self.module, step)?, flags))
                }
                _ => None,
            }
        })
    }

    /// Whether a vector or a struct was put together here, so that LLVM may know its members.
    pub fn is_assembled(&self, whole: Value) -> bool {
        let op = whole.as_inst().map(|inst| self.body[inst].op);
        matches!(op, Some(Op::InsertElement | Op::InsertValue | Op::ShuffleVector))
    }

    /// Whether LLVM may know how two pointers compare, from what they point into.
    pub fn may_be_related(&self, left: Value, right: Value) -> bool {
        let (module, body) = (self.module, self.body);
        let base = |pointer| {
            let inner = |&pointer: &Value| match module.definition(body, pointer)? {
                (Op::Gep(..) | Op::Cast(CastOp::AddrSpaceCast, _), operands) => Some(operands[0]),
                _ => None,
            };
            std::iter::successors(Some(pointer), inner).take(MAX_DEPTH as usize).last()
        };
        let is_unknown = |base: Option<Value>| match base {
            Some(Value::Inst(inst)) => !matches!(body[inst].op, Op::Alloca(..) | Op::Select(_)),
            Some(Value::Arg(_)) => true,
            _ => false,
        };
        let is_promised = |value| {
            let has = |list| {
                ["nonnull", "dereferenceable"].iter().any(|it| module.has_attribute(list, it))
            };
            base(value) != Some(value) || self.attributes(value).is_some_and(has)
        };
        let is_null = |value: Value| value.as_const().is_some_and(|it| module.consts.is_zero(it));
        base(left) == base(right)
            || !is_unknown(base(left)) && !is_unknown(base(right))
            || is_null(right) && is_promised(left)
    }

    /// Those of an argument, or of a call's result.
    fn attributes(&self, value: Value) -> Option<Text> {
        match value {
            Value::Arg(index) => Some(self.function.params[index as usize].attrs),
            _ => self.body.call(value.as_inst()?).map(|call| call.head),
        }
    }

    /// The first number that an input can be and the first after those, where the IR says.
    pub fn range(&self, value: Value) -> Option<(i128, i128)> {
        let (module, body) = (self.module, self.body);
        let declared =
            self.attributes(value).and_then(|it| module.attribute_arguments(it, "range"));
        if let Some(ends) = declared.and_then(|it| integer_list(it.split_once(' ')?.1)) {
            return Some((i128::from(*ends.first()?), i128::from(*ends.get(1)?)));
        }
        let inst = value.as_inst()?;
        let node = module.metadata.find_kind("range").and_then(|kind| body.attachment(inst, kind));
        match (node.map(|node| module.node_operands(node)).as_deref(), module.intrinsic(body, inst))
        {
            (Some(&[MdOperand::Int(first), MdOperand::Int(end), ..]), _) => Some((first, end)),
            (_, Some(Intrinsic::WorkitemIdX | Intrinsic::WorkitemIdY | Intrinsic::WorkitemIdZ)) => {
                Some((0, ldscope_gpu::MAX_WORKGROUP_SIZE.into()))
            }
            _ => None,
        }
    }
}
