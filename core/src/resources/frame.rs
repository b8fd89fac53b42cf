//! What code generation adds to a lowered kernel's LDS, and so the size that `llc` reports.
//!
//! Lowering leaves some LDS to the back end: all of a shader's, constants, and dynamic variables
//! that only kernels use. These follow the bytes that `"amdgpu-lds-size"` claims.

use cranelift_entity::EntitySet;

use super::live::live_instructions;
use crate::ir::{
    AddrSpace, Align, Body, ConstId, GlobalId, InstId, Linkage, MdKind, MdOperand, Module, Op,
};
use crate::options::Abi;

/// Finds the LDS variables inside constants.
pub struct LdsMentions<'a> {
    module: &'a Module,
    mentioning: EntitySet<ConstId>,
}

impl<'a> LdsMentions<'a> {
    pub fn new(module: &'a Module) -> Self {
        let mut mentioning = EntitySet::new();
        for (id, constant) in module.consts.iter() {
            let is_lds = module
                .consts
                .global(id)
                .is_some_and(|global| is_lds_variable(module, global));
            if is_lds
                || constant
                    .operands()
                    .iter()
                    .any(|&operand| mentioning.contains(operand))
            {
                mentioning.insert(id);
            }
        }
        Self { module, mentioning }
    }

    /// The variables in these constants, each once, with the tag of the first that holds it.
    pub fn within<T: Copy>(
        &self,
        constants: impl Iterator<Item = (T, ConstId)>,
    ) -> Vec<(T, GlobalId)> {
        let mut seen = rustc_hash::FxHashSet::default();
        let mut found = Vec::new();
        for (tag, root) in constants.filter(|&(_, root)| self.mentioning.contains(root)) {
            let mut pending = vec![root];
            while let Some(id) = pending.pop() {
                if self.mentioning.contains(id) && seen.insert(id) {
                    found.extend(
                        self.module
                            .consts
                            .global(id)
                            .map(|variable| (tag, variable)),
                    );
                    pending.extend(self.module.consts[id].operands());
                }
            }
        }
        found
    }

    /// The variables that these instructions use, each with its first user.
    pub fn used_by(
        &self,
        body: &Body,
        insts: impl Iterator<Item = InstId>,
    ) -> Vec<(InstId, GlobalId)> {
        let constants = |inst| {
            body.operands(inst)
                .iter()
                .filter_map(move |operand| Some((inst, operand.as_const()?)))
        };
        self.within(insts.flat_map(constants))
    }
}

pub fn is_lds_variable(module: &Module, id: GlobalId) -> bool {
    module.globals[id].space == AddrSpace::LOCAL && module.globals[id].variable().is_some()
}

/// A declaration of an opaque type has no size either.
pub fn size_of(module: &Module, variable: GlobalId) -> u64 {
    module
        .types
        .layout(module.globals[variable].value_ty)
        .map_or(0, |layout| layout.size)
}

/// The back end never raises an alignment to the preferred one, as the passes do.
pub fn declared_alignment(module: &Module, variable: GlobalId) -> Align {
    let global = &module.globals[variable];
    let natural = || {
        module
            .types
            .layout(global.value_ty)
            .map_or(Align::ONE, |layout| layout.align)
    };
    global
        .variable()
        .and_then(|variable| variable.align)
        .unwrap_or_else(natural)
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

/// The value of an attribute such as `"1,256"`; the second number may be left out.
pub fn integer_pair(module: &Module, function: GlobalId, key: &str) -> Option<(u32, Option<u32>)> {
    let value = module.string_attribute(module.globals[function].attrs(), key)?;
    let (first, second) = value.split_once(',').unwrap_or((value, ""));
    let second = if second.trim().is_empty() {
        None
    } else {
        Some(second.trim().parse().ok()?)
    };
    Some((first.trim().parse().ok()?, second))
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
    /// Variables that stay relocations and count for nothing here.
    pub left_to_linker: Vec<GlobalId>,
}

impl FinalFrame {
    pub fn new(
        module: &Module,
        mentions: &LdsMentions,
        kernel: GlobalId,
        body: &Body,
        abi: Abi,
    ) -> Self {
        let claimed =
            integer_pair(module, kernel, "amdgpu-lds-size").map_or(0, |(bytes, _)| bytes.into());
        let mut frame = Self {
            size: claimed,
            claimed,
            ..Self::default()
        };
        let mut dynamic_align = Align::ONE;
        for variable in used_in_selection_order(module, mentions, kernel, body) {
            let (bytes, align) = (
                size_of(module, variable),
                declared_alignment(module, variable),
            );
            let is_external = module.globals[variable].linkage == Linkage::External;
            if is_external && bytes == 0 {
                frame.dynamic.push(variable);
                dynamic_align =
                    dynamic_align.max(if abi == Abi::Mesa { Align::ONE } else { align });
            } else if let Some(address) = absolute_address(module, variable) {
                frame.fixed.push((variable, address));
            } else if is_external && abi == Abi::Mesa {
                frame.left_to_linker.push(variable);
            } else {
                let offset = super::encoding::round_up(frame.size, align.bytes());
                frame.placed.push((variable, offset));
                frame.size = offset.saturating_add(bytes);
            }
        }
        frame.size = super::encoding::round_up(frame.size, dynamic_align.bytes());
        frame
    }

    /// Whether the size could differ if the back end met the variables in another order.
    pub fn depends_on_order(&self, module: &Module) -> bool {
        let alignments = self
            .placed
            .iter()
            .map(|&(variable, _)| declared_alignment(module, variable));
        let strictest = alignments.max().unwrap_or(Align::ONE).bytes();
        let sizes = self
            .placed
            .iter()
            .map(|&(variable, _)| size_of(module, variable));
        self.placed.len() > 1
            && sizes
                .chain([self.claimed])
                .any(|bytes| !bytes.is_multiple_of(strictest))
    }
}

/// Instruction selection takes the blocks in order, and each block's values from the last.
fn used_in_selection_order(
    module: &Module,
    mentions: &LdsMentions,
    kernel: GlobalId,
    body: &Body,
) -> Vec<GlobalId> {
    let named = mentions.used_by(body, body.order.iter().copied());
    if named
        .iter()
        .all(|&(_, variable)| absolute_address(module, variable).is_some())
    {
        return named.into_iter().map(|(_, variable)| variable).collect();
    }
    let mut block_of = cranelift_entity::SecondaryMap::new();
    let mut block = 0u32;
    for (inst, line) in body.iter() {
        block += u32::from(line.op == Op::Label);
        block_of[inst] = block;
    }
    let mut live = mentions.used_by(body, live_instructions(module, kernel, body).into_iter());
    live.reverse();
    live.sort_by_key(|&(inst, _)| block_of[inst]);
    live.into_iter().map(|(_, variable)| variable).collect()
}
