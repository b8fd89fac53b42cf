//! Finds a function's atomics as `llc` meets them, each with what the rest of the function says.

use cranelift_entity::EntitySet;

use super::facts::{Facts, Operation};
use super::retry::retries;
use super::site::{Site, WAVE_SIZES, pointer, sites};
use super::spaces::address_spaces;
use super::wave;
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::uniformity::{Uniformity, Wave};
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{AddrSpace, Body, GlobalId, InstId, Intrinsic, Module, Op};

/// How the device libraries' and the runtimes' functions begin.
const RUNTIME_PREFIXES: [&str; 7] =
    ["__ockl_", "__ocml_", "__assert", "__printf_", "__asan_", "__kmpc_", "__llvm_"];

pub fn survey(module: &Module, function: GlobalId, body: &Body, rules: &AtomicRules) -> Vec<Site> {
    let mut sites = sites(module, function, body, rules);
    if sites.is_empty() {
        return sites;
    }
    let (users, blocks) = (Users::of(body), Blocks::of(body));
    let name = module.globals[function].name.bytes();
    let is_runtime = RUNTIME_PREFIXES.iter().any(|prefix| name.starts_with(prefix.as_bytes()));
    let from_runtime = runtime_addresses(module, body, &users);
    for site in &mut sites {
        site.context.in_loop = blocks.is_in_loop(site.inst);
        site.context.is_runtime = is_runtime || from_runtime.contains(site.inst);
    }
    if sites.iter().any(|site| site.facts.operation == Operation::CmpXchg) {
        let retries = retries(module, body, &users, &blocks);
        for site in &mut sites {
            site.context.retry = retries.get(&site.inst).copied();
        }
    }
    if module.is_optimized(function) {
        infer_spaces(module, function, body, &mut sites);
        for (at, size) in WAVE_SIZES.into_iter().enumerate() {
            let wave = Wave::new(module, function, size, rules.sees_rows_of_waves);
            let mut uniformity = None;
            for site in sites.iter_mut().filter(|site| wave::is_candidate(&at_best(site))) {
                let uniformity = uniformity.get_or_insert_with(|| {
                    Uniformity::in_wave(module, function, body, &users, Some(&wave))
                });
                site.context.reductions[at] =
                    wave::reduction(body, site.inst, &site.facts, uniformity);
            }
        }
    }
    sites
}

/// The atomics before which `llc` combines the lanes of a wave of this size.
pub fn combined_in_wave(
    module: &Module,
    function: GlobalId,
    rules: &AtomicRules,
    wave_size: u32,
) -> Vec<InstId> {
    let body = module.globals[function].body();
    let sites = body.into_iter().flat_map(|body| survey(module, function, body, rules));
    let at = usize::from(wave_size == WAVE_SIZES[1]);
    sites.filter(|site| site.context.reductions[at].is_some()).map(|site| site.inst).collect()
}

/// The functions that a loop calls, and all that those call in turn.
pub fn called_in_loops(module: &Module) -> EntitySet<GlobalId> {
    let (calls, mut callees) = (CallGraph::of(module), Vec::new());
    for (function, body) in module.bodies() {
        let mut blocks = None;
        for site in calls.sites(function) {
            if let Some(callee) = site.callee.filter(|&it| module.globals[it].body().is_some()) {
                let blocks = blocks.get_or_insert_with(|| Blocks::of(body));
                callees.extend(blocks.is_in_loop(site.inst).then_some(callee));
            }
        }
    }
    let mut called = EntitySet::new();
    called.extend(calls.closure(callees));
    called
}

/// The atomic as a release that infers address spaces sees it.
fn at_best(site: &Site) -> Facts {
    site.facts.in_space(site.context.inferred.unwrap_or(site.facts.space))
}

fn infer_spaces(module: &Module, function: GlobalId, body: &Body, sites: &mut [Site]) {
    let mut space_of = None;
    for site in sites.iter_mut().filter(|site| site.facts.space == AddrSpace::FLAT) {
        if body[site.inst].op.access().is_some_and(|(access, _)| !access.volatile) {
            let space_of = space_of.get_or_insert_with(|| address_spaces(module, function, body));
            let space = pointer(body, site.inst).map(space_of);
            site.context.inferred = space.filter(|&space| space != AddrSpace::FLAT);
        }
    }
}

/// The instructions whose address comes from a kernel's hidden arguments, as those of `printf`,
/// `assert` and `malloc` do once they are inlined.
fn runtime_addresses(module: &Module, body: &Body, users: &Users) -> EntitySet<InstId> {
    let is_root = |&inst: &InstId| module.intrinsic(body, inst) == Some(Intrinsic::ImplicitArgPtr);
    let mut pending: Vec<_> = body.order.iter().copied().filter(is_root).collect();
    let mut derived = EntitySet::new();
    while let Some(source) = pending.pop() {
        for &user in users.get(source) {
            let takes_address = match body[user].op {
                Op::Gep(..) | Op::Cast(..) => body.operands(user)[0] == source.into(),
                Op::Phi(_) | Op::Select(_) => module.types.address_space(body[user].ty).is_some(),
                _ => pointer(body, user) == Some(source.into()),
            };
            if takes_address && derived.insert(user) {
                pending.push(user);
            }
        }
    }
    derived
}
