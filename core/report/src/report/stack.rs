//! Why a kernel has a dynamic stack.

use crate::report::limits::MAX_PATH_STEPS;
use crate::report::model::DynamicStack;
use crate::report::model::{CallStep, StackCause};
use crate::report::places::Places;
use ldscope_ir::{GlobalId, Origin, Site, Step};
use ldscope_llc::resources::stack::{Finding, Stacks};

pub fn dynamic_stack(places: &Places, stacks: &Stacks, kernel: GlobalId) -> Option<DynamicStack> {
    let (module, finding) = (places.module, stacks.finding(kernel)?);
    let cause = match module.globals[finding.function].body()?[finding.inst].origin {
        Origin::Added(_, Step::Upgrade) => StackCause::Constructors,
        Origin::Added(_, step) if step != Step::Inline => StackCause::SanitizerCalls,
        _ => StackCause::Written(
            places.names(module.written_as(finding.function, finding.inst).0),
            finding.cause.map(|callee| places.names(callee)),
        ),
    };
    let at = places.location((finding.function, finding.inst));
    Some(DynamicStack { cause, at, path: path(places, stacks, kernel, &finding) })
}

/// The calls as the user wrote them, those that were inlined included.
fn path(places: &Places, stacks: &Stacks, kernel: GlobalId, finding: &Finding) -> Vec<CallStep> {
    let module = places.module;
    let written_chain = |(function, inst): Site| {
        let mut chain = module.inlined_at(function, inst);
        chain.reverse();
        chain.push(module.written_as(function, inst));
        chain
    };
    let leading = finding.distance.min(MAX_PATH_STEPS).saturating_sub(1);
    let calls = stacks.path(kernel).take(leading as usize).chain(finding.last_call);
    let sites =
        calls.map(|call| (call.caller, call.inst)).chain([(finding.function, finding.inst)]);
    let sites: Vec<_> = sites.flat_map(written_chain).collect();
    // Each call leads to the function that holds the next site, and the last site is the cause.
    let step = |pair: &[Site]| places.call_step(pair[0].0, pair[0].1, pair[1].0);
    let mut steps: Vec<_> = sites.windows(2).map(step).collect();
    let kept = steps.len().min(MAX_PATH_STEPS as usize).saturating_sub(1);
    let omitted = steps.drain(kept..steps.len().saturating_sub(1)).count() as u32;
    if let Some(last) = steps.last_mut() {
        last.omitted_before = finding.distance.saturating_sub(leading + 1) + omitted;
    }
    steps
}
