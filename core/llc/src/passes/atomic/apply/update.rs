//! Computes what an `atomicrmw` stores, from what memory held and its operand.
//!
//! LLVM simplifies as it builds, and leaves behind what it had built before it noticed.
//! tests/files/atomic-constant-operands.ll pins those dead instructions.

use super::emitter::{Emitter, Known};
use super::float::{self, Special};
use ldscope_ir::{BinOp, ConstKind, IntPredicate, RmwOp, TypeId, Value};

impl Emitter<'_, '_> {
    pub fn update(&mut self, op: RmwOp, old: Value, operand: Value) -> Value {
        let simple = match op {
            RmwOp::Add => BinOp::Add,
            RmwOp::Sub => BinOp::Sub,
            RmwOp::And => BinOp::And,
            RmwOp::Or => BinOp::Or,
            RmwOp::Xor => BinOp::Xor,
            RmwOp::Xchg => return operand,
            RmwOp::USubSat => return self.intrinsic("usub.sat", &[old, operand]),
            _ if !op.is_float() && self.known(old) == Known::Poison => return old,
            RmwOp::Nand => {
                let both = self.binary("", BinOp::And, old, operand);
                return self.binary_with("new", BinOp::Xor, both, -1);
            }
            RmwOp::Max | RmwOp::Min | RmwOp::UMax | RmwOp::UMin => {
                return self.min_max(op, old, operand);
            }
            RmwOp::UIncWrap => return self.increment(old, operand),
            RmwOp::UDecWrap => return self.decrement(old, operand),
            RmwOp::USubCond => return self.subtract_if_possible(old, operand),
            _ => return self.float(op, old, operand),
        };
        self.binary("new", simple, old, operand)
    }

    fn min_max(&mut self, op: RmwOp, old: Value, operand: Value) -> Value {
        let bits = self.module().types.int_bits(self.type_of(old)).unwrap_or(128);
        let signed_least = i128::MIN >> (128 - bits);
        let (keeps_old, least) = match op {
            RmwOp::Max => (IntPredicate::Sgt, signed_least),
            RmwOp::Min => (IntPredicate::Sle, signed_least),
            RmwOp::UMax => (IntPredicate::Ugt, 0),
            _ => (IntPredicate::Ule, 0),
        };
        let (is_max, known) = (matches!(op, RmwOp::Max | RmwOp::UMax), self.known(operand));
        if known == Known::Poison {
            return operand;
        } else if known == Known::Undef || known == Known::Int(!least) {
            return if is_max { operand } else { old };
        }
        let condition = self.builder.icmp(keeps_old, old, operand);
        if is_max && known == Known::Int(least) {
            old
        } else {
            self.select(condition, old, operand)
        }
    }

    fn increment(&mut self, old: Value, limit: Value) -> Value {
        let next = self.binary_with("", BinOp::Add, old, 1);
        let zero = self.builder.int(self.type_of(old), 0);
        match self.known(limit) {
            Known::Poison => limit,
            Known::Int(0) | Known::Undef => zero,
            _ => {
                let wraps = self.builder.icmp(IntPredicate::Uge, old, limit);
                self.select(wraps, zero, next)
            }
        }
    }

    fn decrement(&mut self, old: Value, limit: Value) -> Value {
        let next = self.binary_with("", BinOp::Sub, old, 1);
        let zero = self.builder.int(self.type_of(old), 0);
        let is_zero = self.builder.icmp(IntPredicate::Eq, old, zero);
        match self.known(limit) {
            Known::Poison => return limit,
            Known::Int(-1) | Known::Undef => return next,
            _ => {}
        }
        let is_past = self.builder.icmp(IntPredicate::Ugt, old, limit);
        if self.known(limit) == Known::Int(0) {
            return zero;
        }
        let wraps = self.binary("", BinOp::Or, is_zero, is_past);
        self.select(wraps, limit, next)
    }

    fn subtract_if_possible(&mut self, old: Value, operand: Value) -> Value {
        match self.known(operand) {
            Known::Int(0) => old,
            Known::Undef | Known::Poison => operand,
            _ => {
                let possible = self.builder.icmp(IntPredicate::Uge, old, operand);
                let difference = self.binary("", BinOp::Sub, old, operand);
                self.select(possible, difference, old)
            }
        }
    }

    fn float(&mut self, op: RmwOp, old: Value, operand: Value) -> Value {
        let (name, arithmetic) = match op {
            RmwOp::FAdd => ("fadd", Some(BinOp::FAdd)),
            RmwOp::FSub => ("fsub", Some(BinOp::FSub)),
            RmwOp::FMax => ("maxnum", None),
            RmwOp::FMin => ("minnum", None),
            _ => (&op.keyword()[1..], None),
        };
        if self.is_strict() && !matches!(op, RmwOp::FMaximum | RmwOp::FMinimum) {
            let modes = arithmetic
                .map(|_| "!\"round.dynamic\"")
                .into_iter()
                .chain(["!\"fpexcept.strict\""]);
            let module = self.builder.module();
            let modes = modes.map(|mode| {
                let text = module.add_text(mode);
                module.consts.intern(TypeId::METADATA, ConstKind::Opaque(text)).into()
            });
            let args: Vec<_> = [old, operand].into_iter().chain(modes).collect();
            let name = format!("experimental.constrained.{name}");
            return self.with_attachments(self.memory_attachments(), |emitter| {
                emitter.intrinsic(&name, &args)
            });
        }
        match (self.fold_float(op, old, operand), arithmetic) {
            (Some(folded), Some(_)) => folded,
            (Some(folded), None) => {
                // The declaration is made before the call folds away.
                let ty = self.type_of(old);
                self.builder.declare(&self.overloaded(name, ty), ty, &[ty, ty]);
                folded
            }
            (None, Some(arithmetic)) => self.builder.named("new").binary(arithmetic, old, operand),
            (None, None) => self.intrinsic(name, &[old, operand]),
        }
    }

    fn fold_float(&mut self, op: RmwOp, old: Value, operand: Value) -> Option<Value> {
        use RmwOp::{FAdd, FMax, FMaximum, FMin, FMinimum, FSub};
        if self.known(old) == Known::Poison {
            return Some(if matches!(op, FAdd | FSub) { old } else { operand });
        }
        let constant = operand.as_const().filter(|_| self.simplifies())?;
        match (op, self.known(operand), float::special(self.module(), constant)) {
            (FAdd | FSub, Known::Poison, _) => Some(operand),
            (FAdd | FSub, Known::Undef, _)
            | (FAdd | FSub | FMaximum | FMinimum, _, Some(Special::NaN { .. })) => {
                float::quiet_nan(self.builder.module(), constant).map(Value::from)
            }
            (_, Known::Undef | Known::Poison, _)
            | (FAdd, _, Some(Special::Zero { negative: true }))
            | (FSub, _, Some(Special::Zero { negative: false }))
            | (FMax | FMin, _, Some(Special::NaN { quiet: true }))
            | (FMaximum, _, Some(Special::Infinity { negative: true }))
            | (FMinimum, _, Some(Special::Infinity { negative: false })) => Some(old),
            _ => None,
        }
    }

    /// Calls an intrinsic that is overloaded on the type of its first argument and its result.
    fn intrinsic(&mut self, name: &str, args: &[Value]) -> Value {
        let ty = self.type_of(args[0]);
        self.call("new", &self.overloaded(name, ty), ty, args)
    }

    fn overloaded(&self, name: &str, ty: TypeId) -> String {
        self.module().types.overloaded(&format!("llvm.{name}"), [ty])
    }
}
