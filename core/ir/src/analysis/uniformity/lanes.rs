//! Whether one instruction gives each lane its own result, whatever its operands are.

use crate::ir::{
    AddrSpace, BinOp, Body, ConstKind, GlobalId, InstId, Intrinsic, Lanes, Module, Op, Value,
};

/// What LLVM knows of how a function's work-items are laid out in waves.
pub struct Wave {
    size: u32,
    /// From `!reqd_work_group_size`.
    shape: Option<[u32; 3]>,
    is_single_work_item: bool,
    sees_rows: bool,
}

impl Wave {
    /// `sees_rows` is whether the release reasons about workgroups of more than one dimension.
    pub fn new(module: &Module, function: GlobalId, size: u32, sees_rows: bool) -> Self {
        let shape = module.required_workgroup_shape(function);
        let range = module.integer_pair(function, "amdgpu-flat-work-group-size");
        let is_single_work_item =
            shape.map_or(range == Some((1, Some(1))), |shape| shape == [1; 3]);
        Self { size, shape, is_single_work_item, sees_rows }
    }

    pub(crate) fn has_one_lane(&self) -> bool {
        self.is_single_work_item
    }

    /// Whether the x id never starts again in the middle of a wave, or does so only in step with it.
    fn splits_rows_evenly(&self) -> bool {
        self.shape
            .is_some_and(|[x, y, z]| (y, z) == (1, 1) || self.sees_rows && x.is_power_of_two())
    }

    /// Whether a wave's lanes share their id in dimension 1 or 2.
    fn shares(&self, dimension: usize) -> bool {
        let lies_in_one_row = |x: u32| x.is_power_of_two() && x >= self.size;
        self.sees_rows
            && self.shape.is_some_and(|shape| shape[dimension] == 1 || lies_in_one_row(shape[0]))
    }

    /// Whether the operation drops all the bits of the x id that tell a wave's lanes apart.
    fn drops_lane_bits(&self, op: BinOp, operand: i128) -> bool {
        let dropped = match op {
            BinOp::LShr | BinOp::AShr => operand,
            BinOp::And => operand.trailing_zeros().into(),
            _ => 0,
        };
        self.splits_rows_evenly() && dropped >= self.size.ilog2().into()
    }
}

pub fn lanes(
    module: &Module,
    function: GlobalId,
    body: &Body,
    inst: InstId,
    wave: Option<&Wave>,
) -> Lanes {
    let operands = body.operands(inst);
    match body[inst].op {
        Op::AtomicRmw(..) | Op::CmpXchg { .. } => Lanes::Own,
        Op::Load(_) => match module.types.address_space(module.type_of(function, operands[0])) {
            Some(AddrSpace::FLAT | AddrSpace::PRIVATE) => Lanes::Own,
            _ => Lanes::Follow,
        },
        Op::Binary(op, _) => {
            let is_x = |id| module.intrinsic(body, id) == Some(Intrinsic::WorkitemIdX);
            let number = match *operands {
                [Value::Inst(id), Value::Const(number)] if is_x(id) => module.consts.int(number),
                _ => None,
            };
            let is_shared = wave.zip(number).is_some_and(|(wave, it)| wave.drops_lane_bits(op, it));
            if is_shared { Lanes::Same } else { Lanes::Follow }
        }
        Op::Call(_) => match module.intrinsic(body, inst) {
            Some(Intrinsic::WorkitemIdY) if wave.is_some_and(|wave| wave.shares(1)) => Lanes::Same,
            Some(Intrinsic::WorkitemIdZ) if wave.is_some_and(|wave| wave.shares(2)) => Lanes::Same,
            Some(intrinsic) => intrinsic.lanes(),
            None if is_scalar_assembly(module, operands[0]) => Lanes::Same,
            None => Lanes::Own,
        },
        _ => Lanes::Follow,
    }
}

/// Whether a callee is inline assembly whose results are all in scalar registers.
fn is_scalar_assembly(module: &Module, callee: Value) -> bool {
    let Some(&ConstKind::Opaque(text)) = callee.as_const().map(|it| &module.consts[it].kind) else {
        return false;
    };
    let constraints = module.text(text).rsplit('"').nth(1).unwrap_or_default();
    let mut results = constraints.split(',').filter_map(|constraint| constraint.strip_prefix('='));
    results.all(|class| class.trim_start_matches(['&', '{']).starts_with('s'))
}
