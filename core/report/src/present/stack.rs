//! Why a kernel has a dynamic stack.

use crate::present::document::Document;
use crate::report::model::Gap;
use crate::report::model::Kernel;
use crate::report::model::Name;
use crate::report::model::StackCause;
use ldscope_llc::resources::stack::{Cause, Recursion};

use super::regions::call_path;

const CONSEQUENCE: &str = "LLVM's scratch size is then only a lower bound, so the launch must allow enough stack (`hipLimitStackSize` in HIP).";

pub fn dynamic_stack(document: &mut Document, kernel: &Kernel) {
    let Some(stack) = &kernel.dynamic_stack else {
        document.heading(2, "Dynamic Stack: False");
        return document.paragraph("The size of this kernel's stack is known at compile time.");
    };
    let (reason, help) = reason_and_help(&stack.cause);
    let is_open = kernel.own_usages().all(|usage| usage.standing.lacks(Gap::StackMayBeFixed));
    document.heading(
        2,
        if is_open {
            "Dynamic Stack: True, unless `llc` drops this code"
        } else {
            "Dynamic Stack: True"
        },
    );
    document.bullet(0, format!("Cause, {}: {reason}", stack.at));
    if !stack.path.is_empty() {
        document.bullet(0, format!("Path: {}", call_path(kernel, &stack.path)));
    }
    document.bullet(0, help);
}

pub fn reason_and_help(cause: &StackCause) -> (String, String) {
    let (reason, remedy) = match cause {
StackCause::Constructors => (
"`llc` adds this kernel to run the module's constructors or destructors, which it calls through pointers.".to_owned(),
"The runtime launches it, and other kernels are not affected.",
),
StackCause::SanitizerCalls => (
"AddressSanitizer's lowering adds calls to its runtime, whose stack use LLVM cannot bound.".to_owned(),
"A build without the sanitizer does not make these calls.",
),
StackCause::Written(holder, cause) => written(&holder.code(), cause),
};
    (reason, format!("{CONSEQUENCE} {remedy}"))
}

fn written(holder: &str, cause: &Cause<Name>) -> (String, &'static str) {
    let unmarked = |callee: &Name, rest| format!("{holder} calls {}, which {rest}.", callee.code());
    match cause {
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
