//! Where a flat pointer really points, as LLVM's `infer-address-spaces` finds it.

use cranelift_entity::SecondaryMap;

use ldscope_ir::{
    AddrSpace, Body, CastOp, ConstId, ConstKind, GlobalId, InstId, Intrinsic, Module, Op, Value,
};

/// Gives the address space of each of a function's pointers.
pub fn address_spaces<'a>(
    module: &'a Module,
    id: GlobalId,
    body: &'a Body,
) -> impl Fn(Value) -> AddrSpace + 'a {
    Pointers { module, id, body }.address_spaces()
}

struct Pointers<'a> {
    module: &'a Module,
    id: GlobalId,
    body: &'a Body,
}

/// Where a pointer is known to point; `None` for null, which suits any space.
type Pointee = Option<AddrSpace>;

fn join(one: Pointee, other: Pointee) -> Pointee {
    match (one, other) {
        (Some(one), Some(other)) if one != other => Some(AddrSpace::FLAT),
        _ => one.or(other),
    }
}

impl Pointers<'_> {
    fn address_spaces(self) -> impl Fn(Value) -> AddrSpace {
        let mut inferred = SecondaryMap::<InstId, Pointee>::new();
        let mut derived = SecondaryMap::<InstId, Vec<InstId>>::new();
        let mut changed = Vec::new();
        for (inst, data) in self.body.iter() {
            let Some(space) = self.module.types.address_space(data.ty) else {
                continue;
            };
            match self.pointer_sources(inst).filter(|_| space == AddrSpace::FLAT) {
                None => inferred[inst] = Some(self.assumed_space(inst, space)),
                Some(sources) => sources.iter().for_each(|&source| match source {
                    Value::Inst(source) => derived[source].push(inst),
                    // A `select` may take null for any space, but a `phi` may not.
                    Value::Const(_)
                        if matches!(data.op, Op::Phi(_))
                            && self.pointee_outside_body(source).is_none() =>
                    {
                        inferred[inst] = Some(AddrSpace::FLAT)
                    }
                    other => {
                        inferred[inst] = join(inferred[inst], self.pointee_outside_body(other))
                    }
                }),
            }
            changed.push(inst);
        }
        while let Some(source) = changed.pop() {
            for &inst in &derived[source] {
                let joined = join(inferred[inst], inferred[source]);
                if std::mem::replace(&mut inferred[inst], joined) != joined {
                    changed.push(inst);
                }
            }
        }
        move |pointer| {
            let pointee = match pointer {
                Value::Inst(inst) => inferred[inst],
                other => self.pointee_outside_body(other),
            };
            pointee.unwrap_or(AddrSpace::FLAT)
        }
    }

    /// The pointers of which an instruction's result is a copy or an offset.
    fn pointer_sources(&self, inst: InstId) -> Option<&[Value]> {
        let operands = self.body.operands(inst);
        match self.body[inst].op {
            Op::Gep(..) | Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast, _) => {
                Some(&operands[..1])
            }
            Op::Select(_) => Some(&operands[1..]),
            Op::Phi(_) => Some(operands),
            Op::Call(_) if self.module.intrinsic(self.body, inst) == Some(Intrinsic::PtrMask) => {
                self.body.args(inst).get(..1)
            }
            Op::Cast(CastOp::IntToPtr, _) => self.round_trip_source(operands[0]),
            _ => None,
        }
    }

    /// The 64-bit pointer of which `integer` is a plain copy.
    fn round_trip_source(&self, integer: Value) -> Option<&[Value]> {
        let inst = integer.as_inst()?;
        let Op::Cast(CastOp::PtrToInt, _) = self.body[inst].op else {
            return None;
        };
        let (types, source) = (&self.module.types, self.body.operands(inst));
        let space = types.address_space(self.module.type_of(self.id, source[0]))?;
        let lossless = types.int_bits(self.body[inst].ty) == Some(64)
            && types.data_layout.pointer_bits(space) == 64;
        lossless.then_some(source)
    }

    /// Only the host can have stored a pointer in constant memory, and it knows only global ones.
    fn assumed_space(&self, inst: InstId, declared: AddrSpace) -> AddrSpace {
        match self.body[inst].op {
            _ if declared != AddrSpace::FLAT => declared,
            Op::Load(_)
                if self.space_of(self.body.operands(inst)[0]) == Some(AddrSpace::CONSTANT) =>
            {
                AddrSpace::GLOBAL
            }
            _ => AddrSpace::FLAT,
        }
    }

    fn pointee_outside_body(&self, value: Value) -> Pointee {
        match (value, self.space_of(value)?) {
            (Value::Const(constant), AddrSpace::FLAT) => self.constant_pointee(constant),
            (_, space) => Some(space),
        }
    }

    fn constant_pointee(&self, mut constant: ConstId) -> Pointee {
        loop {
            let space = self.space_of(constant.into());
            match &self.module.consts[constant].kind {
                _ if space != Some(AddrSpace::FLAT) => return space,
                ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => return None,
                ConstKind::Expr {
                    op: Op::Gep(..) | Op::Cast(CastOp::AddrSpaceCast, _),
                    operands,
                    ..
                } => constant = operands[0],
                _ => return space,
            }
        }
    }

    fn space_of(&self, value: Value) -> Option<AddrSpace> {
        self.module.types.address_space(self.module.type_of(self.id, value))
    }
}
