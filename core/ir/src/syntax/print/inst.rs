//! One instruction, from its fields.

use super::Printer;
use super::body::Scope;
use super::value::typed_operand_count;
use crate::ir::{
    Access, AddrSpace, Call, CallKind, InstId, Name, Op, Ordering, ScopeId, Type, TypeId, Value,
};

impl<'m> Printer<'m> {
    pub(super) fn instruction(&mut self, scope: Scope<'m>, id: InstId) {
        let inst = &scope.body[id];
        if inst.name != Name::None {
            self.value(scope, id.into());
            self.out.push(" = ");
        }
        let operands = scope.body.operands(id);
        match inst.op {
            Op::Label | Op::DebugRecord => unreachable!("these are no instructions"),
            Op::Call(call) => self.call(scope, &scope.body.calls[call], inst.ty, operands),
            Op::Load(_) | Op::Store(_) | Op::CmpXchg { .. } | Op::AtomicRmw(..) => {
                self.access(scope, inst.op, inst.ty, operands)
            }
            Op::Ret if operands.is_empty() => self.out.push("ret void"),
            Op::Ret => self.plain(scope, "ret ", operands),
            Op::Br => self.plain(scope, "br ", operands),
            Op::Resume => self.plain(scope, "resume ", operands),
            Op::Freeze => self.plain(scope, "freeze ", operands),
            Op::Unreachable => self.out.push("unreachable"),
            Op::Switch => self.switch(scope, operands),
            Op::IndirectBr => {
                self.plain(scope, "indirectbr ", &operands[..1]);
                self.plain(scope, ", [", &operands[1..]);
                self.out.push("]");
            }
            Op::Phi(flags) => {
                self.out.push("phi");
                self.flags(flags);
                self.phi(scope, inst.ty, operands);
            }
            Op::Alloca(allocated, align) => {
                self.out.push("alloca ");
                self.ty(allocated);
                operands.iter().for_each(|&count| self.plain(scope, ", ", &[count]));
                self.align(align);
                if let Some(space) = self
                    .module
                    .types
                    .address_space(inst.ty)
                    .filter(|&space| space != AddrSpace::FLAT)
                {
                    self.out.push(&format!(", addrspace({})", space.0));
                }
            }
            Op::Fence(ordering, sync_scope) => {
                self.out.push("fence");
                self.ordering(sync_scope, ordering);
            }
            Op::VaArg => {
                self.plain(scope, "va_arg ", operands);
                self.out.push(", ");
                self.ty(inst.ty);
            }
            Op::LandingPad { cleanup } => self.landing_pad(scope, inst.ty, cleanup, operands),
            op => self.pure_operation(scope, op, inst.ty, operands),
        }
        self.attachments(scope.body.attachments(id), ", !");
    }

    fn type_of(&self, scope: Scope, value: Value) -> TypeId {
        self.module.type_in(scope.function, scope.body, value)
    }

    fn typed(&mut self, scope: Scope<'m>, value: Value) {
        self.ty(self.type_of(scope, value));
        self.out.push(" ");
        self.value(scope, value);
    }

    /// Writes `lead`, then each operand with its type.
    fn plain(&mut self, scope: Scope<'m>, lead: &str, operands: &[Value]) {
        self.out.push(lead);
        self.separated(operands, |printer, &operand| printer.typed(scope, operand));
    }

    fn pure_operation(&mut self, scope: Scope<'m>, op: Op, ty: TypeId, operands: &[Value]) {
        self.pure_opcode(op);
        self.out.push(" ");
        if let Op::Gep(element, _) = op {
            self.ty(element);
            self.out.push(", ");
        }
        let typed = if matches!(op, Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..)) {
            1
        } else {
            typed_operand_count(op)
        };
        self.separated(operands.iter().enumerate(), |printer, (index, &operand)| {
            if index < typed {
                printer.typed(scope, operand)
            } else {
                printer.value(scope, operand)
            }
        });
        if let Op::Cast(..) = op {
            self.out.push(" to ");
            self.ty(ty);
        }
    }

    fn access(&mut self, scope: Scope<'m>, op: Op, ty: TypeId, operands: &[Value]) {
        let (Access { align, volatile, ordering, scope: sync_scope }, _) =
            op.access().expect("the operation is an access");
        self.out.push(match (op, ordering) {
            (Op::Load(_), None) => "load ",
            (Op::Load(_), Some(_)) => "load atomic ",
            (Op::Store(_), None) => "store ",
            (Op::Store(_), Some(_)) => "store atomic ",
            (Op::CmpXchg { weak: false, .. }, _) => "cmpxchg ",
            (Op::CmpXchg { weak: true, .. }, _) => "cmpxchg weak ",
            _ => "atomicrmw ",
        });
        if volatile {
            self.out.push("volatile ");
        }
        match op {
            Op::Load(_) => {
                self.ty(ty);
                self.out.push(", ");
            }
            Op::AtomicRmw(operation, _) => self.out.write([operation.keyword(), " "]),
            _ => {}
        }
        self.plain(scope, "", operands);
        if let Some(ordering) = ordering {
            self.ordering(sync_scope, ordering);
        }
        if let Op::CmpXchg { failure, .. } = op {
            self.out.write([" ", failure.keyword()]);
        }
        self.align(align);
    }

    fn ordering(&mut self, scope: ScopeId, ordering: Ordering) {
        if scope != ScopeId::SYSTEM {
            self.out.write([" syncscope(\"", self.module.scope_name(scope), "\")"]);
        }
        self.out.write([" ", ordering.keyword()]);
    }

    fn switch(&mut self, scope: Scope<'m>, operands: &[Value]) {
        self.plain(scope, "switch ", &operands[..2]);
        self.out.push(" [");
        operands[2..].chunks(2).for_each(|case| self.plain(scope, "\n    ", case));
        self.out.push("\n  ]");
    }

    fn phi(&mut self, scope: Scope<'m>, ty: TypeId, operands: &[Value]) {
        self.out.push(" ");
        self.ty(ty);
        self.out.push(" ");
        self.separated(operands.chunks(2), |printer, incoming| {
            printer.out.push("[ ");
            printer.separated(incoming, |printer, &part| printer.value(scope, part));
            printer.out.push(" ]");
        });
    }

    fn landing_pad(&mut self, scope: Scope<'m>, ty: TypeId, cleanup: bool, clauses: &[Value]) {
        self.out.push("landingpad ");
        self.ty(ty);
        self.out.push(if cleanup { " cleanup" } else { "" });
        for &clause in clauses {
            let is_filter =
                matches!(self.module.types[self.type_of(scope, clause)], Type::Array { .. });
            self.plain(scope, if is_filter { " filter " } else { " catch " }, &[clause]);
        }
    }

    fn call(&mut self, scope: Scope<'m>, call: &Call, ret: TypeId, operands: &[Value]) {
        self.out.write([self.module.text(call.head), " "]);
        self.ty(call.signature.unwrap_or(ret));
        self.out.push(" ");
        self.value(scope, operands[0]);
        let arg_attrs = &scope.body.arg_attrs[call.args.range()];
        let (args, mut rest) = operands[1..].split_at(arg_attrs.len());
        self.out.push("(");
        self.separated(args.iter().zip(arg_attrs), |printer, (&arg, &attrs)| {
            printer.ty(printer.type_of(scope, arg));
            printer.out.word(attrs);
            printer.out.push(" ");
            printer.value(scope, arg);
        });
        self.out.push(")");
        self.out.word(call.attrs);
        if !call.bundles.is_empty() {
            self.out.push(" [ ");
            self.separated(&call.bundles, |printer, bundle| {
                let inputs;
                (inputs, rest) = rest.split_at(bundle.operand_count as usize);
                printer.out.push(printer.module.text(bundle.tag));
                printer.plain(scope, "(", inputs);
                printer.out.push(")");
            });
            self.out.push(" ]");
        }
        if let Some((next, others)) = rest.split_first() {
            self.plain(scope, " to ", &[*next]);
            self.plain(
                scope,
                if call.kind == CallKind::Invoke { " unwind " } else { " [" },
                others,
            );
            self.out.push(if call.kind == CallKind::Invoke { "" } else { "]" });
        }
    }
}
