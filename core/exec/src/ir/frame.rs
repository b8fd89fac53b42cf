//! Gives each LDS variable of a kernel the address that lowering and code generation give it.

use cranelift_entity::EntityRef;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::frame::{Frame, HUGE, LaunchTimeLds, Owner, TooMuchLds};
use ldscope_gpu::{Abi, Features, Target};
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::analysis::variables::{is_dynamic, is_named_barrier, size_of};
use ldscope_ir::{ConstKind, GlobalId, Module, Op, Type, TypeId, Types};
use ldscope_llc::pipeline::{Compilation, Lowered};
use ldscope_llc::resources::frame::{FinalFrame, absolute_address};
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::promotion::PromotionChoices;
use ldscope_llc::resources::promotion::{Placed, PrivateArrays};

/// The frame on each GPU, for workgroups of up to `items`. They differ in the private arrays that
/// `llc` moves to LDS.
pub fn on_each(
    compilation: &Compilation,
    kernel: GlobalId,
    targets: &[Target],
    (features, items): (Features, u32),
    added: &LaunchTimeLds,
) -> Result<Vec<Frame>, TooMuchLds> {
    let (lowered, settings, mut fixed) =
        (compilation.lowered(), compilation.settings, Frame::default());
    let (module, used) = (lowered.before, variables_of(lowered.reach, kernel));
    let (types, mentions) = (&module.types, LdsMentions::new(lowered.module));
    let (placed, end) = static_addresses(lowered, &mentions, kernel, targets[0].abi, &used);
    for (variable, address) in placed {
        let whole = (Owner::Global(variable), 0, module.globals[variable].value_ty);
        for (owner, offset, ty) in members(module, variable).unwrap_or(vec![whole]) {
            let size = types.layout(ty).map_or(0, |layout| layout.size);
            fixed.add(owner, address + offset, size).strides = strides(types, ty);
        }
    }
    // The sanitizer moves such an array to global memory, and still needs its size.
    let (unlowered, reach) = compilation.unlowered();
    let has_array = variables_of(reach, kernel).iter().any(|&it| is_dynamic(unlowered, it));
    let arrays = used.into_iter().filter(|&it| is_dynamic(module, it));
    let arrays: Vec<_> =
        arrays.map(|it| (Owner::Global(it), strides(types, module.globals[it].value_ty))).collect();
    let private = PrivateArrays::of(
        lowered.module,
        &mentions,
        kernel,
        PromotionChoices { rules: settings.rules, may_use_lds: settings.promotes_to_lds, features },
    );
    let on_gpu = |&target: &Target| {
        let (mut frame, mut end) = (fixed.clone(), end);
        if let Some((private, body)) = private.as_ref().zip(lowered.module.globals[kernel].body()) {
            let promoted = private.on(target);
            let moved = private.place(&promoted, end);
            // A larger workgroup than the kernel is compiled for would have too few copies.
            for Placed { array, offset, bytes } in
                moved.into_iter().filter(|_| items <= promoted.work_items)
            {
                let array = &private.arrays[array];
                let Op::Alloca(ty, _) = body[array.inst].op else { continue };
                let inner = strides(&lowered.module.types, ty).unwrap_or_default();
                frame.add(Owner::PrivateArray((kernel, array.inst)), offset, bytes).strides =
                    Some([vec![array.bytes.max(1) as u32], inner].concat());
                end = offset + bytes;
            }
        }
        frame.finish(end, added, has_array, arrays.clone())
    };
    targets.iter().map(on_gpu).collect()
}

/// An array of bytes with no length says nothing of what it holds.
fn strides(types: &Types, mut ty: TypeId) -> Option<Vec<u32>> {
    if matches!(types[ty], Type::Array { len: 0, element: TypeId::I8 }) {
        return None;
    }
    let mut strides = Vec::new();
    loop {
        ty = match *types.structure(ty) {
            Type::Array { element, .. } => {
                strides.push(types.sized(element).size.clamp(1, u32::MAX.into()) as u32);
                element
            }
            Type::Struct { ref fields, .. } if fields.len() == 1 => fields[0],
            _ => return Some(strides),
        };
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
    mentions: &LdsMentions,
    kernel: GlobalId,
    abi: Abi,
    used: &[GlobalId],
) -> (IndexMap<GlobalId, u64, FxBuildHasher>, u64) {
    let (module, plan) = (lowered.before, lowered.plan);
    let finished = FinalFrame::new(lowered.module, mentions, kernel, abi);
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

/// The offset and type of each variable in a struct that an earlier lowering made. Once
/// the optimizer has turned its `getelementptr`s into byte offsets, they cannot be told apart.
fn members(module: &Module, variable: GlobalId) -> Option<Vec<(Owner, u64, TypeId)>> {
    let (global, types) = (&module.globals[variable], &module.types);
    let is_lowered =
        global.name.bytes().starts_with(b"llvm.amdgcn.") && global.name.bytes().ends_with(b".lds");
    let picks_field = |kind: &ConstKind| match *kind {
        ConstKind::Expr { op: Op::Gep(ty, _), .. } => ty == global.value_ty,
        _ => false,
    };
    let member = move |(&offset, field): (&u64, u32)| {
        Some((Owner::Member(variable, field), offset, types.member(global.value_ty, field.into())?))
    };
    let offsets = &types.sized(global.value_ty).offsets;
    (is_lowered && !offsets.is_empty() && module.consts.iter().any(|(_, it)| picks_field(&it.kind)))
        .then(|| offsets.iter().zip(0..).filter_map(member).collect())
}
