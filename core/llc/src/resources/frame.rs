//! What code generation adds to a lowered kernel's LDS, and so the size that `llc` reports.
//!
//! Lowering leaves some LDS to the back end: all of a shader's, constants, and dynamic variables
//! that only kernels use. These follow the bytes that `"amdgpu-lds-size"` claims.

use super::live::live_instructions;
use super::mentions::LdsMentions;
use ldscope_gpu::Abi;
use ldscope_gpu::encoding::round_up;
use ldscope_ir::analysis::variables::{is_named_barrier, size_of};
use ldscope_ir::{Align, ControlFlow, GlobalId, Linkage, MdKind, MdOperand, Module};

/// Sums of sizes stop here, far past any limit, so that they stay exact in JavaScript.
pub(super) const MOST_BYTES: u64 = 1 << 52;

/// The back end never raises an alignment to the preferred one, as the passes do.
pub fn declared_alignment(module: &Module, variable: GlobalId) -> Align {
    let global = &module.globals[variable];
    let declared = global.variable().and_then(|variable| variable.align);
    declared.unwrap_or(module.types.sized(global.value_ty).align)
}

/// The one address that `!absolute_symbol` allows a variable.
pub fn absolute_address(module: &Module, variable: GlobalId) -> Option<u64> {
    let range = module.globals[variable].attachment(MdKind::ABSOLUTE_SYMBOL)?;
    match module.node_operands(range)[..] {
        [MdOperand::Int(start), MdOperand::Int(end)] if end.checked_sub(start) == Some(1) => {
            u32::try_from(start).ok().map(u64::from)
        }
        _ => None,
    }
}

#[derive(Clone, Debug, Default)]
pub struct FinalFrame {
    /// `.group_segment_fixed_size`.
    pub size: u64,
    /// What `"amdgpu-lds-size"` claims.
    pub claimed: u64,
    /// The variables with a fixed address that the kernel itself names.
    pub fixed: Vec<(GlobalId, u64)>,
    /// The variables that the back end places.
    pub placed: Vec<(GlobalId, u64)>,
    /// The dynamic variables that the kernel itself names.
    pub dynamic: Vec<GlobalId>,
    /// What the static frame is padded to for their sake.
    dynamic_align: u64,
    /// Variables that stay relocations and count for nothing here.
    pub left_to_linker: Vec<GlobalId>,
}

impl FinalFrame {
    pub fn new(module: &Module, mentions: &LdsMentions, kernel: GlobalId, abi: Abi) -> Self {
        let claimed =
            module.integer_pair(kernel, "amdgpu-lds-size").map_or(0, |(bytes, _)| bytes.into());
        let mut frame = Self { claimed, dynamic_align: 1, ..Self::default() };
        let mut end = claimed;
        for variable in used_in_selection_order(module, mentions, kernel) {
            let is_external = module.globals[variable].linkage == Linkage::External;
            if is_external && size_of(module, variable) == 0 {
                frame.dynamic.push(variable);
                if abi != Abi::Mesa {
                    frame.dynamic_align =
                        frame.dynamic_align.max(declared_alignment(module, variable).bytes());
                }
            } else if let Some(address) = absolute_address(module, variable) {
                frame.fixed.push((variable, address));
            } else if is_external && abi == Abi::Mesa {
                frame.left_to_linker.push(variable);
            } else {
                frame.placed.push((variable, place(module, variable, &mut end)));
            }
        }
        frame.size = round_up(end, frame.dynamic_align);
        frame
    }

    /// The size if lowering had claimed another number of bytes.
    pub fn size_after(&self, module: &Module, mut claimed: u64) -> u64 {
        self.placed.iter().for_each(|&(variable, _)| _ = place(module, variable, &mut claimed));
        round_up(claimed, self.dynamic_align)
    }

    /// Whether the size could differ if the back end met the variables in another order.
    pub fn depends_on_order(&self, module: &Module) -> bool {
        let alignments =
            self.placed.iter().map(|&(variable, _)| declared_alignment(module, variable));
        let strictest = alignments.max().unwrap_or(Align::ONE).bytes();
        let sizes = self.placed.iter().map(|&(variable, _)| size_of(module, variable));
        self.placed.len() > 1
            && sizes.chain([self.claimed]).any(|bytes| !bytes.is_multiple_of(strictest))
    }
}

/// Puts a variable at the frame's end, and returns its offset.
fn place(module: &Module, variable: GlobalId, end: &mut u64) -> u64 {
    let offset = round_up(*end, declared_alignment(module, variable).bytes());
    *end = (offset + size_of(module, variable)).min(MOST_BYTES);
    offset
}

/// Instruction selection takes the blocks in order, and each block's values from the last.
fn used_in_selection_order(
    module: &Module,
    mentions: &LdsMentions,
    kernel: GlobalId,
) -> Vec<GlobalId> {
    let Some(body) = module.globals[kernel].body() else {
        return Vec::new();
    };
    let mut used = mentions.used_by(module, body, body.order.iter().copied());
    if used.iter().any(|&(_, variable)| absolute_address(module, variable).is_none()) {
        let flow = ControlFlow::of(body);
        used = mentions.used_by(module, body, live_instructions(module, kernel, body).into_iter());
        used.reverse();
        used.sort_by_key(|&(inst, _)| flow.block_of(inst));
    }
    let variables = used.into_iter().map(|(_, variable)| variable);
    variables.filter(|&variable| !is_named_barrier(module, variable)).collect()
}
