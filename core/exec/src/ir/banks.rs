//! What the banks see of a function's accesses.

use rustc_hash::FxHashMap;

use super::plan::is_copy_into_lds;
use super::{IrKernel, site_of};
use ldscope_ir::{AddrSpace, Align, Intrinsic};
use ldscope_llc::passes::atomic::combined_in_wave;
use ldscope_llc::resources::accesses::{AccessRules, Accesses, likely_width};
use ldscope_sim::AccessKind;
use ldscope_sim::lanes::lanes_of;
use ldscope_sim::observe::LdsAccess;
use ldscope_sim::observe::banks::{Emission, Emit};

/// The accesses that `llc` emits for each of the kernel's GPUs.
pub fn emit<'a>(kernel: &'a IrKernel, wave_size: u32) -> Emit<'a> {
    let (lowered, gpus) = (kernel.lowered.module, &kernel.access_rules);
    let (mut emitted, mut combined) = (FxHashMap::default(), FxHashMap::default());
    Box::new(move |access| {
        let (function, inst) = site_of(access.site);
        let body = lowered.globals[function].body().expect("the function is running");
        if body[inst].op.access().is_none() && lowered.callee(body, inst).is_none() {
            // Only inline assembly accesses LDS by a call of no function.
            return crate::machine::as_written(access, gpus.len());
        }
        let align =
            body[inst].op.access().map_or_else(|| shown_alignment(access), |(it, _)| it.align);
        let intrinsic = lowered.intrinsic(body, inst);
        let pieces = |&gpu: &AccessRules| {
            // Nothing is known of the order in which a tensor copy meets the banks.
            if let Some(Intrinsic::TensorLoadToLds | Intrinsic::TensorStoreFromLds) = intrinsic {
                return Some(Vec::new());
            }
            // A private pointer gets here only if its array has moved into LDS.
            [AddrSpace::LOCAL, AddrSpace::PRIVATE].into_iter().find_map(|space| {
                let all = emitted.entry((function, gpu, space));
                let all = all.or_insert_with(|| Accesses::of(lowered, function, gpu, space));
                all.pieces(inst, access.kind == AccessKind::Read).map(<[_]>::to_vec)
            })
        };
        Emission {
            pieces: gpus.iter().map(pieces).collect(),
            likely_width: likely_width(access.bytes, align),
            has_fixed_lanes: intrinsic.is_some_and(is_copy_into_lds),
            is_combined: access.kind == AccessKind::Update
                && combined
                    .entry(function)
                    .or_insert_with(|| {
                        combined_in_wave(lowered, function, &kernel.rules.atomics, wave_size)
                    })
                    .contains(&inst),
        }
    })
}

fn shown_alignment(access: &LdsAccess) -> Align {
    let at_lane = |align: Align, lane: usize| align.at_offset(access.addresses[lane].into());
    lanes_of(access.lanes).fold(Align::covering(access.bytes.into()), at_lane)
}
