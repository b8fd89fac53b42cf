//! The warning that LLVM may add to a kernel's LDS by moving private arrays there.

use crate::ir::GlobalId;
use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use crate::report::demand::Demand;
use crate::resources::occupancy::Occupancy;
use crate::resources::promotion::{Candidate, movable};
use crate::resources::target::Target;
use crate::words::gpu_list;
use crate::words::{bytes, count};

const OTHERS_SHOWN: usize = 4;

pub fn may_move(
    places: &Places,
    kernel: GlobalId,
    candidates: &[Candidate],
    demand: &Demand,
    targets: &[Target],
) -> Option<Diagnostic> {
    let mut moves = vec![false; candidates.len()];
    let mut gpus = Vec::new();
    let mut work_items = 0;
    for target in targets.iter().filter(|_| !candidates.is_empty()) {
        let occupancy = Occupancy::new(*target, demand.launch);
        if movable(candidates, &occupancy, demand.lds_bytes).map(|at| moves[at] = true).count() > 0
        {
            gpus.push(target.gpu.name);
            work_items = occupancy.workgroup_size().1;
        }
    }
    let mut moving: Vec<_> =
        candidates.iter().zip(moves).filter_map(|(it, moves)| moves.then_some(it)).collect();
    moving.sort_by_key(|candidate| std::cmp::Reverse(candidate.bytes));
    let (largest, others) = moving.split_first()?;
    let cost = |candidate: &Candidate| bytes(candidate.bytes * u64::from(work_items));
    let message = format!(
        "on {}, LLVM may move this private variable into the LDS of {}, adding {}: {} for each of {}",
        gpu_list(&gpus),
        places.code(kernel),
        cost(largest),
        bytes(largest.bytes),
        count(work_items, "work-item"),
    );
    let mut warning = Diagnostic::warning(Code::AllocaMayMoveToLds, message)
        .on_gpus(&gpus)
        .help("ldscope does not model `amdgpu-promote-alloca`, so the real size may be larger than shown. The pass uses LDS for what it cannot keep in registers, such as an array of structs with mixed field types.")
        .help("A small array of one element type goes into registers, a lower maximum workgroup size (`__launch_bounds__`) shrinks the copy, and `-mllvm -disable-promote-alloca-to-lds` leaves it in scratch memory.");
    for other in others.iter().take(OTHERS_SHOWN) {
        warning = warning
            .related(places.line((kernel, other.inst)), format!("this may add {}", cost(other)));
    }
    warning.kernel = Some(places.symbol(kernel));
    Some(places.point(warning, (kernel, largest.inst)))
}
