//! What a module shows of the compiler that wrote it.

use crate::ir::{Global, Intrinsic, MdKind, MdOperand, Module};

/// Triton declares all LDS as one array, and signs its debug information.
pub fn is_triton(module: &Module) -> bool {
    let linked = |node, field| match module.node_field(node, field)? {
        MdOperand::Node(node) => Some(node),
        _ => None,
    };
    let is_signed = |kernel| {
        let subprogram = module.globals[kernel].attachment(MdKind::DBG);
        let unit = subprogram.and_then(|node| linked(node, "unit"));
        let producer = unit.and_then(|unit| module.node_field(unit, "producer"));
        matches!(producer, Some(MdOperand::String("\"triton\"")))
    };
    module.find(b"global_smem").is_some() || module.entry_points().any(is_signed)
}

/// The wave size of the GPUs that have the instructions that the module calls for.
pub fn wave_size_by_instructions(module: &Module) -> Option<u32> {
    use Intrinsic::*;
    let implied = |global: &Global| match global.intrinsic()? {
        Mfma | PermLaneSwap(32) | TransposingRead(_) => Some(64),
        Wmma | PermLaneX16 => Some(32),
        Ballot(lanes) => lanes.map(u32::from),
        _ => None,
    };
    module.globals.values().filter_map(implied).max()
}
