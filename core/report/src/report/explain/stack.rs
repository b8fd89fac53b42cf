//! Why a kernel has a dynamic stack.

use crate::report::limits::MAX_PATH_STEPS;
use crate::report::model::{CallStep, StackCause};
use crate::report::places::Places;
use ldscope_ir::{GlobalId, Module, Origin, Site, Step};
use ldscope_llc::resources::stack::{Cause, Finding, Recursion, Stacks};

const CONSEQUENCE: &str = "LLVM's scratch size is then only a lower bound, so the launch must allow enough stack (`hipLimitStackSize` in HIP).";

pub fn stack_cause(
    module: &Module,
    places: &Places,
    stacks: &Stacks,
    kernel: GlobalId,
) -> Option<StackCause> {
    let finding = stacks.finding(kernel)?;
    let body = module.globals[finding.function].body()?;
    let (reason, remedy) = match body[finding.inst].origin {
        Origin::Added(_, Step::Upgrade) => (
            "`llc` adds this kernel to run the module's constructors or destructors, which it calls through pointers.".to_owned(),
            "The runtime launches it, and other kernels are not affected.",
        ),
        Origin::Added(_, step) if step != Step::Inline => (
            "AddressSanitizer's lowering adds calls to its runtime, whose stack use LLVM cannot bound.".to_owned(),
            "A build without the sanitizer does not make these calls.",
        ),
        _ => words(places, &finding),
    };
    let place = (finding.function, finding.inst);
    Some(StackCause {
        reason,
        help: format!("{CONSEQUENCE} {remedy}"),
        line: places.line(place),
        source: places.source(place),
        path: path(places, stacks, kernel, &finding),
    })
}

fn words(places: &Places, finding: &Finding) -> (String, &'static str) {
    let holder = places.code(places.module.written_as(finding.function, finding.inst).0);
    let unmarked = |callee, rest| format!("{holder} calls {}, which {rest}.", places.code(callee));
    match finding.cause {
        Cause::VariableAlloca => (
            format!("{holder} has an `alloca` whose size is only known at run time."),
            "An array of fixed size avoids that.",
        ),
        Cause::AllocaOutsideEntry => (
            format!(
                "{holder} has an `alloca` outside its entry block, which could run any number of times."
            ),
            "Moving it to the entry block, before any `alwaysinline` call, avoids that.",
        ),
        Cause::IndirectCall => (
            format!("{holder} calls through a pointer, so the callee's stack use is unknown."),
            "Direct calls, such as a `switch` over the possible callees, avoid that.",
        ),
        Cause::ExternalCall(callee) => (
            unmarked(callee, "this module only declares, so its stack use is unknown"),
            "Linking its definition in before code generation can avoid that.",
        ),
        Cause::UnmarkedCallee(callee, Recursion::CallsItself) => {
            (unmarked(callee, "calls itself"), "A loop in place of the recursion avoids that.")
        }
        Cause::UnmarkedCallee(callee, Recursion::Possible) => (
            unmarked(callee, "lacks `norecurse` and reaches recursion or code that cannot be seen"),
            "To avoid that, every function that it reaches must be defined here and marked `norecurse`.",
        ),
        Cause::UnmarkedCallee(callee, Recursion::Never) => (
            unmarked(
                callee,
                "does not recurse but lacks `norecurse`, and LLVM looks at nothing else",
            ),
            "Marking each callee `norecurse` avoids that; clang infers the attribute when it optimises.",
        ),
    }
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
