//! How each LDS variable was lowered, and why.

use crate::report::model::VariableFate;
use cranelift_entity::SecondaryMap;

use crate::report::model::Variable;
use crate::report::places::Places;
use ldscope_ir::analysis::variables::{is_absolute, is_dynamic, is_lds, is_named_barrier, size_of};
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::frame::FinalFrame;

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

pub fn variables<'a>(
    compilation: &Compilation,
    places: &Places,
    frames: impl Iterator<Item = &'a FinalFrame>,
) -> Vec<Variable> {
    let (module, fates) = (compilation.unlowered().0, fates(compilation, frames));
    let describe = |id: GlobalId| {
        let fate = match (fates[id], compilation.lowered().plan.placements[id]) {
            (Fate::Sanitized, _) => VariableFate::Sanitized,
            (_, Some((placement, why))) => {
                VariableFate::ThroughCalls(placement, why.map(|it| places.names(it)))
            }
            (fate, None) => outside_calls(module, id, fate),
        };
        Variable {
            name: places.names(id),
            at: places.location(id),
            bytes: size_of(module, id),
            align: module.alignment(id).bytes(),
            fate,
        }
    };
    module.live_globals().filter(|(_, global)| is_lds(global)).map(|(id, _)| describe(id)).collect()
}

fn fates<'a>(
    compilation: &Compilation,
    frames: impl Iterator<Item = &'a FinalFrame>,
) -> SecondaryMap<GlobalId, Fate> {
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

fn outside_calls(module: &Module, id: GlobalId, fate: Fate) -> VariableFate {
    match fate {
        _ if is_named_barrier(module, id) => VariableFate::NamedBarrier,
        _ if is_absolute(&module.globals[id]) => VariableFate::FixedByInput,
        Fate::Unreached => VariableFate::Unreached,
        Fate::LeftToLinker => VariableFate::LeftToLinker,
        Fate::PlacedByBackend => VariableFate::PlacedByBackend,
        _ if is_dynamic(module, id) => VariableFate::AfterFrames,
        Fate::Reached | Fate::Sanitized => VariableFate::InKernels,
    }
}
