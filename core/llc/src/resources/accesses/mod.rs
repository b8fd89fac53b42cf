//! The LDS accesses that `llc` emits for a function's loads and stores.
//!
//! Some loads vanish, neighbours are merged, and what the GPU cannot do at once is split. This reads
//! the lowered module, whose alignments are the ones that `llc` sees. It knows nothing of running.

mod address;
mod alias;
mod block;
mod copies;
mod merge;
mod narrow;
mod split;
#[cfg(test)]
mod tests;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

pub use self::alias::{may_alias, scopes_are_apart};
use self::block::BlockAccesses;
use self::split::{Pieces, Shape, split};
use super::live::live_instructions;
pub use ldscope_gpu::banks::Piece;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Mode};
use ldscope_gpu::{Gpu, features};
use ldscope_ir::{AddrSpace, Align, GlobalId, InstId, Module};

/// All that decides which accesses a GPU gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AccessRules {
    /// Whether it has accesses of 12 and 16 bytes.
    wide: bool,
    /// Whether an access may lack its natural alignment.
    unaligned: bool,
    /// Whether one of more than 4 bytes may not, even so.
    wide_needs_alignment: bool,
    merges_overlapping_loads: bool,
}

impl AccessRules {
    pub fn new(gpu: &Gpu, abi: Abi, mode: Mode, rules: &Rules) -> Self {
        Self {
            wide: gpu.generation >= 7,
            unaligned: gpu.generation >= 9 && abi == Abi::Hsa,
            wide_needs_alignment: gpu.has_lds_alignment_bug && mode == Mode::Wgp,
            merges_overlapping_loads: rules.merges_overlapping_loads,
        }
    }
}

/// What becomes of one function's loads and stores.
pub struct Accesses(FxHashMap<(InstId, IsRead), Pieces>);

type IsRead = bool;

impl Accesses {
    /// Those through pointers into `lds`: LDS itself, or private memory for the arrays that move there.
    pub fn of(module: &Module, function: GlobalId, target: AccessRules, lds: AddrSpace) -> Self {
        let global = &module.globals[function];
        let body = global.body().expect("only a function with a body has accesses");
        let is_strict = features::switch(module.target_features(function), "unaligned-access-mode")
            == Some(false);
        let target = AccessRules { unaligned: target.unaligned && !is_strict, ..target };
        let is_optimized = module.is_optimized(function);
        let mut live = EntitySet::new();
        live.extend(live_instructions(module, function, body));
        let used_bytes = narrow::used_bytes(module, body, &live);
        let mut emitted = FxHashMap::default();
        for (_, insts) in body.blocks() {
            let mut block = BlockAccesses::new(module, function, body, insts, lds);
            // Each starts with no piece, which is how those that vanish or are merged away end.
            emitted.extend(
                block.accesses().map(|(_, access)| ((access.inst, access.is_load), Pieces::new())),
            );
            block.remove_dead(&live);
            if is_optimized {
                block.remove_redundant_loads();
                for run in merge::merged(&block, target) {
                    block.join(&run);
                }
            }
            for (_, access) in block.accesses() {
                let shape = Shape {
                    bytes: access.bytes,
                    align: block.final_alignment(access),
                    loaded_element: access.loaded_element(),
                };
                let mut pieces = split(target, shape);
                if let Some(&used) = used_bytes.get(&access.inst).filter(|_| !access.is_shared) {
                    narrow::narrow(&mut pieces, used);
                }
                emitted.insert((access.inst, access.is_load), pieces);
            }
            for &inst in insts {
                let sides = copies::expanded(module, function, body, inst, target, lds);
                for (pieces, is_read) in sides.into_iter().flatten().zip([false, true]) {
                    emitted.extend(pieces.map(|pieces| ((inst, is_read), pieces)));
                }
            }
        }
        Self(emitted)
    }

    /// Of merged loads or stores, the one with the lowest address has all the pieces. There is no
    /// answer for a flat pointer, an aggregate, an atomic update, or a call that is no small copy.
    pub fn pieces(&self, inst: InstId, is_read: IsRead) -> Option<&[Piece]> {
        self.0.get(&(inst, is_read)).map(Pieces::as_slice)
    }
}

/// The widest access that can cover some bytes in equal steps: a guess for what [`Accesses`] omits.
pub fn likely_width(bytes: u32, align: Align) -> u32 {
    align.at_offset(bytes.into()).bytes().min(16) as u32
}
