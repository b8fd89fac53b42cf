//! Where each variable lies in a workgroup's LDS.
//!
//! The module runs as it is before LDS lowering, with each variable at the address that lowering
//! and code generation give it. So banks are right, and each variable keeps its own bounds.

use cranelift_entity::EntityRef;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use ldscope_base::limits::MAX_RUN_LDS_BYTES;
use ldscope_exec::launch::{LdsVariable, Owner};
use ldscope_gpu::Abi;
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::analysis::variables::{is_dynamic, is_named_barrier, size_of};
use ldscope_ir::{ConstKind, GlobalId, Module, Op};
use ldscope_llc::pipeline::{Compilation, Lowered};
use ldscope_llc::resources::frame::{FinalFrame, absolute_address};
use ldscope_llc::resources::mentions::LdsMentions;

/// What a pointer argument's LDS is aligned to.
const ARGUMENT_ALIGN: u64 = 16;

/// Larger sizes count as this, which keeps sums from overflowing.
const HUGE: u64 = 1 << 40;

#[derive(Default)]
pub struct Frame {
    /// By rising address.
    pub variables: Vec<LdsVariable>,
    pub static_bytes: u32,
    /// `None` if the kernel uses no launch-time LDS.
    pub dynamic_bytes: Option<u32>,
    pub dynamic_is_made_up: bool,
}

/// What the launch adds.
pub struct Dynamic<'a> {
    pub given: Option<u64>,
    /// Each pointer argument, with its own size if that is given.
    pub arguments: &'a [(u32, Option<u64>)],
    /// The most LDS that a workgroup may have.
    pub limit: u64,
}

impl Frame {
    /// Fails with the bytes needed if they are past the limit of a run.
    pub fn of(
        compilation: &Compilation,
        kernel: GlobalId,
        abi: Abi,
        dynamic: &Dynamic,
    ) -> Result<Self, u64> {
        let (lowered, mut frame) = (compilation.lowered(), Self::default());
        let (module, used) = (lowered.before, variables_of(lowered.reach, kernel));
        let (placed, end) = static_addresses(lowered, kernel, abi, &used);
        for (variable, address) in placed {
            match members(module, variable) {
                Some(members) => members.for_each(|(field, offset, size)| {
                    frame.add(Owner::Global(variable), address + offset, size).member = Some(field);
                }),
                None => _ = frame.add(Owner::Global(variable), address, size_of(module, variable)),
            }
        }
        // The sanitizer moves such an array to global memory, and still needs its size.
        let (unlowered, reach) = compilation.unlowered();
        let has_array = variables_of(reach, kernel).iter().any(|&it| is_dynamic(unlowered, it));
        let arrays = used.into_iter().filter(|&it| is_dynamic(module, it));
        let all = frame.add_dynamic(end, dynamic, has_array, arrays);
        if all > MAX_RUN_LDS_BYTES {
            return Err(all);
        }
        frame.variables.sort_by_key(|it| it.address);
        frame.static_bytes = end as u32;
        frame.dynamic_bytes =
            (has_array || !dynamic.arguments.is_empty()).then_some((all - end) as u32);
        Ok(frame)
    }

    pub fn bytes(&self) -> u32 {
        self.static_bytes + self.dynamic_bytes.unwrap_or(0)
    }

    fn add(&mut self, owner: Owner, address: u64, size: u64) -> &mut LdsVariable {
        let (address, size) = (address as u32, size as u32);
        self.variables.push_mut(LdsVariable {
            owner,
            member: None,
            address,
            size,
            size_is_made_up: false,
        })
    }

    /// Arrays get all launch-time LDS. Of pointer arguments, those with no size of their own share
    /// what the others leave. Gives where it ends.
    fn add_dynamic(
        &mut self,
        start: u64,
        dynamic: &Dynamic,
        has_array: bool,
        arrays: impl Iterator<Item = GlobalId>,
    ) -> u64 {
        let sizes = dynamic.arguments.iter().filter_map(|argument| argument.1);
        let sized = sizes.map(|size| size.min(HUGE).next_multiple_of(ARGUMENT_ALIGN)).sum();
        let sharers =
            dynamic.arguments.iter().filter(|argument| argument.1.is_none()).count() as u64;
        let is_open = has_array || sharers > 0;
        let is_made_up = is_open && dynamic.given.is_none();
        let offered = dynamic.given.unwrap_or(dynamic.limit.saturating_sub(start)).min(HUGE);
        let total = if is_open { offered.max(sized) } else { sized };
        for array in arrays {
            self.add(Owner::Global(array), start, total).size_is_made_up = is_made_up;
        }
        let share = match sharers {
            0 | 1 => total - sized,
            _ => ((total - sized) / sharers) & !(ARGUMENT_ALIGN - 1),
        };
        let mut end = start;
        for &(index, size) in dynamic.arguments {
            let (address, bytes) =
                (end.next_multiple_of(ARGUMENT_ALIGN), size.unwrap_or(share).min(HUGE));
            self.add(Owner::Argument(index), address, bytes).size_is_made_up =
                size.is_none() && (is_made_up || sharers > 1);
            end = address + bytes;
        }
        self.dynamic_is_made_up = is_made_up;
        end.max(start + total)
    }
}

/// Those that the kernel reaches, and those of any kernel that it calls, as older OpenCL does.
pub fn variables_of(reach: &Reach, kernel: GlobalId) -> Vec<GlobalId> {
    let called = reach.calls.closure([kernel]);
    let kernels =
        reach.kernels.iter().filter(|it| it.kernel == kernel || called.contains(&it.kernel));
    let mut variables: Vec<_> =
        kernels.flat_map(|it| it.direct.iter().chain(&it.indirect)).copied().collect();
    variables.extend(called.iter().flat_map(|&function| reach.used_by(function)));
    variables.sort();
    variables.dedup();
    variables
}

/// The address of each variable of fixed size, and where they end. What `llc` leaves unplaced
/// follows the rest.
fn static_addresses(
    lowered: Lowered,
    kernel: GlobalId,
    abi: Abi,
    used: &[GlobalId],
) -> (IndexMap<GlobalId, u64, FxBuildHasher>, u64) {
    let (module, plan) = (lowered.before, lowered.plan);
    let finished = FinalFrame::new(lowered.module, &LdsMentions::new(lowered.module), kernel, abi);
    let mut placed: IndexMap<_, _, _> =
        finished.fixed.iter().chain(&finished.placed).copied().collect();
    placed.extend(used.iter().filter_map(|&it| Some((it, absolute_address(module, it)?))));
    if let Some(frame) = plan.frames.iter().find(|frame| frame.kernel == kernel) {
        let shared =
            plan.module_struct.iter().filter(|_| frame.has_module_struct).map(|it| (0, it));
        for (start, layout) in shared.chain(frame.own.iter().map(|(start, own)| (*start, own))) {
            placed.extend(layout.fields.iter().map(|field| (field.variable, start + field.offset)));
        }
    }
    let holds_data = |it: GlobalId| {
        it.index() < module.globals.len()
            && !is_dynamic(module, it)
            && !is_named_barrier(module, it)
    };
    placed.retain(|&variable, _| holds_data(variable));
    let mut end =
        placed.iter().fold(finished.size, |end, (&it, at)| end.max(at + size_of(module, it)));
    for &variable in used.iter().chain(&finished.left_to_linker).filter(|&&it| holds_data(it)) {
        let address = *placed.entry(variable).or_insert(module.alignment(variable).round_up(end));
        end = end.max(address + size_of(module, variable)).min(HUGE);
    }
    (placed, end)
}

/// The position, offset and size of each variable in a struct that an earlier lowering made. Once
/// the optimizer has turned its `getelementptr`s into byte offsets, they cannot be told apart.
fn members(module: &Module, variable: GlobalId) -> Option<impl Iterator<Item = (u32, u64, u64)>> {
    let (global, types) = (&module.globals[variable], &module.types);
    let is_lowered =
        global.name.bytes().starts_with(b"llvm.amdgcn.") && global.name.bytes().ends_with(b".lds");
    let picks_field = |kind: &ConstKind| match *kind {
        ConstKind::Expr { op: Op::Gep(ty, _), .. } => ty == global.value_ty,
        _ => false,
    };
    let member = move |(&offset, field): (&u64, u32)| {
        Some((field, offset, types.sized(types.member(global.value_ty, field.into())?).size))
    };
    let offsets = &types.sized(global.value_ty).offsets;
    (is_lowered && !offsets.is_empty() && module.consts.iter().any(|(_, it)| picks_field(&it.kind)))
        .then(|| offsets.iter().zip(0..).filter_map(member))
}
