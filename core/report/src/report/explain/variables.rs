//! How each LDS variable was lowered, why, and what an access then costs.

use cranelift_entity::SecondaryMap;

use crate::report::model::{Lowering, Variable};
use crate::report::places::Places;
use ldscope_ir::analysis::variables::{is_absolute, is_dynamic, is_lds, is_named_barrier, size_of};
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::passes::lds::{Placement, Why};
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::frame::FinalFrame;

const CONSTANT: &str = "Its address is a constant, so finding it takes no instruction.";

/// What became of a variable, apart from any placement for non-kernel functions.
#[derive(Clone, Copy, Default, PartialEq)]
enum Fate {
    #[default]
    Unreached,
    LeftToLinker,
    PlacedByBackend,
    Reached,
    Sanitized,
}

pub fn variables(
    compilation: &Compilation,
    places: &Places,
    frames: &[FinalFrame],
) -> Vec<Variable> {
    let (module, fates) = (compilation.unlowered().0, fates(compilation, frames));
    let describe = |id: GlobalId| {
        let (lowering, reason, access) =
            match (fates[id], compilation.lowered().plan.placements[id]) {
                (Fate::Sanitized, _) => sanitized(),
                (_, Some((placement, why))) => through_calls(places, placement, why),
                (fate, None) => outside_calls(module, id, fate),
            };
        Variable {
            name: places.symbol(id),
            display_name: places.name(id).to_owned(),
            line: places.line(id),
            source: places.source(id),
            bytes: size_of(module, id),
            align: module.alignment(id).bytes(),
            lowering,
            reason,
            access: access.to_owned(),
        }
    };
    module.live_globals().filter(|(_, global)| is_lds(global)).map(|(id, _)| describe(id)).collect()
}

fn fates(compilation: &Compilation, frames: &[FinalFrame]) -> SecondaryMap<GlobalId, Fate> {
    let mut fates = SecondaryMap::new();
    for frame in frames {
        frame.left_to_linker.iter().for_each(|&id| fates[id] = Fate::LeftToLinker);
        frame.placed.iter().for_each(|&(id, _)| fates[id] = Fate::PlacedByBackend);
        frame.dynamic.iter().for_each(|&id| fates[id] = Fate::Reached);
    }
    for kernel in &compilation.unlowered().1.kernels {
        kernel.direct.iter().chain(&kernel.indirect).for_each(|&id| fates[id] = Fate::Reached);
    }
    let items = compilation
        .sanitizer()
        .into_iter()
        .flat_map(|plan| &plan.blocks)
        .flat_map(|block| &block.items);
    items.filter_map(|item| item.variable).for_each(|id| fates[id] = Fate::Sanitized);
    fates
}

type Words = (Lowering, String, &'static str);

fn sanitized() -> Words {
    (
        Lowering::Software,
        "AddressSanitizer cannot watch LDS, so it moves into each workgroup's block of global memory.".to_owned(),
        "An access loads its offset, goes to global memory, and is checked against the shadow unless the checks are off.",
    )
}

fn through_calls(places: &Places, placement: Placement, why: Why) -> Words {
    let (lowering, home, access) = match placement {
        Placement::Module => {
            (Lowering::Module, "goes in the struct that kernels share at address 0", CONSTANT)
        }
        Placement::Kernel(_) => {
            (Lowering::Kernel, "goes in the frame of the one kernel whose callees use it", CONSTANT)
        }
        Placement::Table => (
            Lowering::Table,
            "goes in the frame of each kernel that reaches it, at an offset of that kernel's own",
            "A function first loads the offset from `llvm.amdgcn.lds.offset.table`, one scalar load; a kernel uses a constant.",
        ),
        Placement::Dynamic => (
            Lowering::Dynamic,
            "starts after each kernel's static LDS, overlapping every other dynamic variable",
            "A function first loads that address from `llvm.amdgcn.dynlds.offset.table`, one scalar load; a kernel uses a constant.",
        ),
    };
    let because = match why {
        Why::Forced => "A non-kernel function uses it and the strategy leaves no choice".to_owned(),
        Why::SizedAtLaunch => "Its size is known only at launch".to_owned(),
        Why::HybridRoot => "No variable is reached through calls by more kernels".to_owned(),
        Why::OneKernel(kernel) => format!("Only {} reaches it through calls", places.code(kernel)),
        Why::SameKernelsAs(root) => {
            format!("The same kernels reach it through calls as reach {}", places.code(root))
        }
        Why::FewerKernelsThan { root, kernel } => format!(
            "Every kernel that reaches it also reaches {}, which is enough for this release of LLVM though {} then pays for it unused",
            places.code(root),
            places.code(kernel),
        ),
        Why::OtherKernelsThan { root, kernel } => format!(
            "Several kernels reach it through calls, but {} does not and would pay for it in the struct that holds {}",
            places.code(kernel),
            places.code(root),
        ),
    };
    (lowering, format!("{because}, so it {home}."), access)
}

fn outside_calls(module: &Module, id: GlobalId, fate: Fate) -> Words {
    let (lowering, reason, access) = match fate {
        _ if is_named_barrier(module, id) => {
            (Lowering::Absolute, "A named barrier gets a number, and takes no LDS.", CONSTANT)
        }
        _ if is_absolute(&module.globals[id]) => {
            (Lowering::Absolute, "The input gives it an address with `!absolute_symbol`.", CONSTANT)
        }
        Fate::Unreached => {
            (Lowering::Unallocated, "No kernel uses it, so it gets no address.", "It takes no LDS.")
        }
        Fate::LeftToLinker => (
            Lowering::Backend,
            "Lowering leaves it, and outside HSA and PAL so does code generation: it is in no size shown here.",
            "Its address is a relocation, which the driver fills in.",
        ),
        Fate::PlacedByBackend => (
            Lowering::Backend,
            "Lowering skips constants, initialised variables and a shader's LDS, so code generation places it.",
            CONSTANT,
        ),
        _ if is_dynamic(module, id) => (
            Lowering::Dynamic,
            "Its size is known only at launch, so it starts after each kernel's static LDS, overlapping every other dynamic variable.",
            CONSTANT,
        ),
        Fate::Reached | Fate::Sanitized => (
            Lowering::Kernel,
            "Kernels use it only in their own bodies, so it goes in the frame of each.",
            CONSTANT,
        ),
    };
    (lowering, reason.to_owned(), access)
}
