//! What the banks see of a function's accesses, and how a variable's type is laid out in rows.

use rustc_hash::FxHashMap;

use super::site_of;
use ldscope_ir::{Align, BufferOp, Intrinsic, Module, Type, TypeId, Types};
use ldscope_llc::resources::accesses::{self, Accesses, likely_width};
use ldscope_sim::AccessKind;
use ldscope_sim::lanes::lanes_of;
use ldscope_sim::observe::LdsAccess;
use ldscope_sim::observe::banks::{Emission, Emit, Rows};

/// The accesses that `llc` emits for each of these GPUs.
pub fn emit(lowered: &Module, gpus: Vec<accesses::AccessRules>) -> Emit<'_> {
    let mut emitted = FxHashMap::default();
    Box::new(move |access| {
        let (function, inst) = site_of(access.site);
        let body = lowered.globals[function].body().expect("the function is running");
        let align =
            body[inst].op.access().map_or_else(|| shown_alignment(access), |(it, _)| it.align);
        let pieces = |&gpu: &accesses::AccessRules| {
            let all = emitted.entry((function, gpu));
            let all = all.or_insert_with(|| Accesses::of(lowered, function, gpu));
            all.pieces(inst, access.kind == AccessKind::Read).map(<[_]>::to_vec)
        };
        Emission {
            pieces: gpus.iter().map(pieces).collect(),
            likely_width: likely_width(access.bytes, align),
            has_fixed_lanes: matches!(
                lowered.intrinsic(body, inst),
                Some(Intrinsic::Buffer(_, BufferOp::LoadToLds(_)) | Intrinsic::GlobalLoadToLds(_))
            ),
        }
    })
}

fn shown_alignment(access: &LdsAccess) -> Align {
    let at_lane = |align: Align, lane: usize| align.at_offset(access.addresses[lane].into());
    lanes_of(access.lanes).fold(Align::covering(access.bytes.into()), at_lane)
}

/// A variable of this type, of which `size` bytes are in use.
pub fn rows(types: &Types, ty: Option<TypeId>, size: u32) -> Rows {
    let mut sizes = Vec::new();
    let mut reached = ty;
    while let Some(ty) = reached {
        reached = match *types.structure(ty) {
            Type::Array { element, .. } => {
                sizes.extend(u32::try_from(types.sized(element).size).ok().filter(|&it| it > 0));
                Some(element)
            }
            Type::Struct { ref fields, .. } if fields.len() == 1 => Some(fields[0]),
            _ => None,
        };
    }
    Rows { size, element_bytes: sizes.pop().unwrap_or(1), row_bytes: sizes.pop() }
}
