//! Words why a run ended early.

use super::faults::hedge;
use super::names::{Names, only_gpus};
use crate::report::demangle::demangle;
use crate::report::model::{Code, Diagnostic};
use ldscope_base::limits::{
    MAX_RUN_CALL_DEPTH, MAX_RUN_FUNCTION_PARTS, MAX_RUN_REGISTER_BYTES, MAX_RUN_STACK_BYTES,
    MAX_RUN_WRITTEN_BYTES,
};
use ldscope_base::words::{bytes, code, count, group, number};
use ldscope_sim::{Reason, Stop};

const UNKNOWN_VALUES: &str = "Matrix instructions, inexact maths, inline assembly and clocks give values that ldscope does not compute.";
const OTHER_ARGUMENTS: &str = "A made-up value led here. Give the real arguments (`--arg`).";

pub fn diagnostics(runs: &[Names]) -> Vec<Diagnostic> {
    let stops = runs.iter().filter_map(|names| {
        names.run.stop.as_ref().map(|stop| ((&stop.reason, stop.site), (stop, names)))
    });
    let mut all = Vec::new();
    for (_, alike) in group(stops) {
        let (stop, names) = alike[0];
        let gpus = only_gpus(&Vec::from_iter(alike.iter().map(|it| it.1)), runs);
        for found in sanitizer_report(names, stop).into_iter().chain([incomplete(names, stop)]) {
            all.push(names.point(Diagnostic { gpus: gpus.clone(), ..found }, stop.site));
        }
    }
    all
}

/// In a run, only the redzones around LDS variables are poisoned.
fn sanitizer_report(names: &Names, stop: &Stop) -> Option<Diagnostic> {
    let Reason::SanitizerReport(ref function) = stop.reason else { return None };
    let (item, function) = (names.item(stop.item), code(function));
    let message = format!(
        "{item} touches the redzone beside an LDS variable, and AddressSanitizer's check calls {function}"
    );
    let found = Diagnostic::error(Code::LdsOutOfBounds, message)
        .help("Run it without the sanitizer to see the variable and the element.");
    Some(hedge(found, names, stop.made_up.then_some(&[])))
}

fn incomplete(names: &Names, stop: &Stop) -> Diagnostic {
    let item = names.item(stop.item);
    let if_made_up = stop.made_up.then_some(OTHER_ARGUMENTS);
    let (cause, help) = match stop.reason {
        Reason::Unrunnable(ref name) => (format!("ldscope cannot run {}", code(name)), None),
        Reason::NoBody(ref callee) => (
            format!("{} has no body in this module", code(&demangle(callee))),
            Some("Link the module that defines it first, as with `llvm-link`."),
        ),
        Reason::Unsupported(what) => (format!("ldscope cannot run {what}"), None),
        Reason::BadCode(ref what) => (what.to_string(), None),
        Reason::UnknownAddress => {
            ("this address rests on an unknown value".into(), Some(UNKNOWN_VALUES))
        }
        Reason::UnknownBranch => {
            ("this branch rests on an unknown value".into(), Some(UNKNOWN_VALUES))
        }
        Reason::BadAddress => (
            "a private address lies outside the work-item's stack".into(),
            Some("Check the index, and the arguments that it comes from (`--arg`)."),
        ),
        Reason::BadCall => (
            "this call's target is no function that takes these arguments".into(),
            Some("A function pointer that comes from the host cannot be made up."),
        ),
        Reason::Unreachable => (format!("{item} reaches `unreachable`"), if_made_up),
        Reason::Trap => (format!("{item} traps"), if_made_up),
        Reason::SanitizerReport(_) => ("AddressSanitizer's report ends the kernel".into(), None),
        Reason::Deadlock => {
            (format!("{item} waits at a barrier that can never complete"), if_made_up)
        }
        Reason::StepLimit => (
            format!("it is past the limit of {}", count(names.run.launch.max_steps, "step")),
            Some(
                "The loop may be endless, or wait for another workgroup. Give smaller sizes (`--arg`). Or raise the limit (`--max-steps`).",
            ),
        ),
        Reason::CallDepthLimit => (
            format!("calls nest deeper than the limit of {}", number(MAX_RUN_CALL_DEPTH as u64)),
            if_made_up,
        ),
        Reason::StackLimit => (
            format!(
                "a work-item needs more than the limit of {} of private memory",
                bytes(MAX_RUN_STACK_BYTES)
            ),
            if_made_up,
        ),
        Reason::GlobalMemoryLimit => (
            format!(
                "it is past the limit of {} MiB on the global memory that a run is given, writes or copies at once",
                MAX_RUN_WRITTEN_BYTES >> 20
            ),
            if_made_up,
        ),
        Reason::RegisterLimit => (
            format!(
                "it is past the limit of {} MiB on the values of all waves, or on the constants of the code",
                MAX_RUN_REGISTER_BYTES >> 20
            ),
            None,
        ),
        Reason::FunctionSizeLimit => (
            format!(
                "a function is past the limit of {} scalars in its values, or of {} MiB in its constants",
                number(MAX_RUN_FUNCTION_PARTS as u64),
                MAX_RUN_REGISTER_BYTES >> 20
            ),
            None,
        ),
    };
    let found = Diagnostic::warning(Code::RunIncomplete, format!("the run ends here: {cause}"));
    help.into_iter().fold(found, Diagnostic::help)
}
