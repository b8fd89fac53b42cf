//! The warnings that private arrays add to a kernel's LDS, or may in a way that is not modelled.

use crate::present::private::{caveat, cost};
use std::sync::Arc;

use crate::report::model::{Code, Diagnostic, PrivateArray, PrivateMemory};
use crate::report::places::Places;
use ldscope_base::words::{bytes, code, count, gpu_list, group};
use ldscope_ir::GlobalId;

const OTHERS_SHOWN: usize = 4;

/// One for each set of GPUs that move the same arrays, and one for each caveat.
pub fn diagnostics(
    places: &Places,
    kernel: GlobalId,
    by_gpu: &[(&str, Arc<PrivateMemory>)],
) -> Vec<Diagnostic> {
    let moved = by_gpu.iter().map(|(gpu, memory)| {
        let sizes: Vec<_> =
            in_lds(memory).map(|array| (array.at.line, array.lds_bytes())).collect();
        (sizes, (*gpu, &**memory))
    });
    let moves = group(moved).into_iter().filter_map(|(_, alike)| moves(places, kernel, &alike));
    let caveats = by_gpu.iter().filter_map(|(gpu, memory)| Some((memory.doubt?, *gpu)));
    let caveats = group(caveats).into_iter().map(|(doubt, gpus)| {
        let message =
            format!("the private arrays of {} are not placed exactly", places.code(kernel));
        let warning =
            Diagnostic::warning(Code::NotModelled, message).on_gpus(&gpus).help(caveat(doubt));
        places.point(warning, kernel)
    });
    moves.chain(caveats).map(|found| found.about(places.symbol(kernel))).collect()
}

fn in_lds(memory: &PrivateMemory) -> impl Iterator<Item = &PrivateArray> {
    memory.arrays.iter().filter(|array| array.lds_bytes() > 0)
}

fn moves(
    places: &Places,
    kernel: GlobalId,
    alike: &[(&str, &PrivateMemory)],
) -> Option<Diagnostic> {
    let gpus: Vec<_> = alike.iter().map(|&(gpu, _)| gpu).collect();
    let mut arrays = in_lds(alike[0].1);
    let largest = arrays.next()?;
    let message = format!(
        "on {}, LLVM moves the private variable {} into the LDS of {}, adding {}: {} for each of {}",
        gpu_list(&gpus),
        code(&largest.name),
        places.code(kernel),
        bytes(largest.lds_bytes()),
        bytes(largest.bytes),
        count(largest.work_items, "work-item"),
    );
    let mut warning = Diagnostic::warning(Code::AllocaMayMoveToLds, message).on_gpus(&gpus).help(
        "The sizes shown include it. Launch bounds change it, and `-mllvm -disable-promote-alloca-to-lds` leaves it in scratch memory.",
    );
    let costs = alike.iter().filter_map(|&(gpu, memory)| Some((memory.cost?, gpu)));
    if let Some((lost, costly)) = group(costs).first() {
        let on = if costly.len() < gpus.len() {
            format!(" That is on {}, and differs by GPU.", gpu_list(costly))
        } else {
            String::new()
        };
        warning.help.insert(0, cost(*lost) + &on);
    }
    for other in arrays.take(OTHERS_SHOWN) {
        let adds = format!("{} adds {}", code(&other.name), bytes(other.lds_bytes()));
        warning = warning.related(other.at.line, adds);
    }
    let (line, column) = (largest.at.line, largest.column);
    Some(Diagnostic { source: largest.at.source.clone(), ..warning.at((line, column)) })
}
