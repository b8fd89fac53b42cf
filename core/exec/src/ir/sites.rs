//! The LDS accesses and the barriers that a kernel's IR has, whether or not they run.

use super::site_id;
use super::translate::is_library_barrier;
use ldscope_ir::{AddrSpace, Body, Effect, GlobalId, InstId, Intrinsic, Module};
use ldscope_llc::pipeline::Lowered;
use ldscope_sim::SiteId;

/// An access through a flat pointer is not among them, since it may never mean LDS.
pub fn accesses_and_barriers(lowered: Lowered, kernel: GlobalId) -> [Vec<SiteId>; 2] {
    let (module, mut accesses, mut barriers) = (lowered.before, Vec::new(), Vec::new());
    for function in lowered.reach.calls.closure([kernel]) {
        let Some(body) = module.globals[function].body() else { continue };
        let is_wrapped = function != kernel && is_barrier_wrapper(module, function);
        for &inst in &body.order {
            if accesses_lds(module, function, body, inst) {
                accesses.push(site_id((function, inst)));
            } else if !is_wrapped
                && module.callee(body, inst).is_some_and(|it| is_barrier(module, it))
            {
                barriers.push(site_id((function, inst)));
            }
        }
    }
    [accesses, barriers]
}

/// Without optimization, every barrier is in a header's function. It counts as the call to that.
pub fn is_barrier_wrapper(module: &Module, function: GlobalId) -> bool {
    let name = module.globals[function].name.plain();
    name.contains("__syncthreads") || name.contains("barrier") && name.contains("__")
}

fn is_barrier(module: &Module, callee: GlobalId) -> bool {
    let global = &module.globals[callee];
    match (global.intrinsic(), global.body()) {
        (Some(intrinsic), _) => matches!(intrinsic, Intrinsic::Barrier | Intrinsic::BarrierSignal),
        (None, Some(_)) => is_barrier_wrapper(module, callee),
        (None, None) => is_library_barrier(&global.name.plain()),
    }
}

fn accesses_lds(module: &Module, function: GlobalId, body: &Body, inst: InstId) -> bool {
    let is_in_lds = |&value: &_| {
        module.types.address_space(module.type_of(function, value)) == Some(AddrSpace::LOCAL)
    };
    match (body[inst].op.access(), module.intrinsic(body, inst)) {
        (Some((_, pointer)), _) => is_in_lds(&body.operands(inst)[pointer]),
        (_, Some(Intrinsic::TensorLoadToLds | Intrinsic::TensorStoreFromLds)) => true,
        (_, Some(intrinsic)) => {
            intrinsic.effect() == Effect::Accesses && body.args(inst).iter().any(is_in_lds)
        }
        _ => false,
    }
}
