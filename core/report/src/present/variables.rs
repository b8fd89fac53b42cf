//! How each LDS variable was lowered, why, and what an access then costs.

use crate::present::document::Document;
use crate::report::model::Name;
use crate::report::model::Variable;
use crate::report::model::VariableFate;
use indexmap::IndexMap;
use ldscope_base::words::short_list;
use ldscope_llc::passes::lds::{Placement, Why};
use rustc_hash::FxBuildHasher;

/// Variables with the same story share a paragraph, which names this many.
const NAMED_TOGETHER: usize = 8;

const CONSTANT: &str = "Its address is a constant, so finding it takes no instruction.";

pub fn variables(document: &mut Document, variables: &[Variable]) {
    if !variables.is_empty() {
        document.heading(1, "How each variable is lowered");
    }
    let mut alike = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for variable in variables {
        alike.entry(&variable.fate).or_default().push(variable);
    }
    for (fate, variables) in alike {
        let names = variables.iter().map(|it| format!("{} on {}", it.name.code(), it.at));
        let names = short_list(names, variables.len(), NAMED_TOGETHER);
        let (reason, access) = reason_and_access(fate);
        document.bullet(0, format!("{names}: {}. {reason} {access}", fate.lowering()));
    }
}

pub fn reason_and_access(fate: &VariableFate) -> (String, &'static str) {
    let (reason, access) = match fate {
        VariableFate::ThroughCalls(placement, why) => return through_calls(*placement, why),
        VariableFate::InKernels => {
            ("Kernels use it only in their own bodies, so it goes in the frame of each.", CONSTANT)
        }
        VariableFate::AfterFrames => (
            "Its size is known only at launch, so it starts after each kernel's static LDS, overlapping every other dynamic variable.",
            CONSTANT,
        ),
        VariableFate::Sanitized => (
            "AddressSanitizer cannot watch LDS, so it moves into each workgroup's block of global memory.",
            "An access loads its offset, goes to global memory, and is checked against the shadow unless the checks are off.",
        ),
        VariableFate::NamedBarrier => {
            ("A named barrier gets a number, and takes no LDS.", CONSTANT)
        }
        VariableFate::FixedByInput => {
            ("The input gives it an address with `!absolute_symbol`.", CONSTANT)
        }
        VariableFate::PlacedByBackend => (
            "Lowering skips constants, initialised variables and a shader's LDS, so code generation places it.",
            CONSTANT,
        ),
        VariableFate::LeftToLinker => (
            "Lowering leaves it, and outside HSA and PAL so does code generation: it is in no size shown here.",
            "Its address is a relocation, which the driver fills in.",
        ),
        VariableFate::Unreached => {
            ("No kernel uses it, so it gets no address.", "It takes no LDS.")
        }
    };
    (reason.to_owned(), access)
}

fn through_calls(placement: Placement, why: &Why<Name>) -> (String, &'static str) {
    let (home, access) = match placement {
        Placement::Module => ("goes in the struct that kernels share at address 0", CONSTANT),
        Placement::Kernel(_) => {
            ("goes in the frame of the one kernel whose callees use it", CONSTANT)
        }
        Placement::Table => (
            "goes in the frame of each kernel that reaches it, at an offset of that kernel's own",
            "A function first loads the offset from `llvm.amdgcn.lds.offset.table`, one scalar load; a kernel uses a constant.",
        ),
        Placement::Dynamic => (
            "starts after each kernel's static LDS, overlapping every other dynamic variable",
            "A function first loads that address from `llvm.amdgcn.dynlds.offset.table`, one scalar load; a kernel uses a constant.",
        ),
    };
    let because = match why {
        Why::Forced => "A non-kernel function uses it and the strategy leaves no choice".to_owned(),
        Why::SizedAtLaunch => "Its size is known only at launch".to_owned(),
        Why::HybridRoot => "No variable is reached through calls by more kernels".to_owned(),
        Why::OneKernel(kernel) => format!("Only {} reaches it through calls", kernel.code()),
        Why::SameKernelsAs(root) => {
            format!("The same kernels reach it through calls as reach {}", root.code())
        }
        Why::FewerKernelsThan { root, kernel } => format!(
            "Every kernel that reaches it also reaches {}, which is enough for this release of LLVM though {} then pays for it unused",
            root.code(),
            kernel.code(),
        ),
        Why::OtherKernelsThan { root, kernel } => format!(
            "Several kernels reach it through calls, but {} does not and would pay for it in the struct that holds {}",
            kernel.code(),
            root.code(),
        ),
    };
    (format!("{because}, so it {home}."), access)
}
