//! Thread-trace markers, and the instructions that they become.

use serde::{Deserialize, Serialize};
use std::cell::LazyCell;

use ldscope_gpu::Gpu;
use ldscope_ir::analysis::uniformity::{Spread, Uniformity};
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{GlobalId, InstId, Intrinsic, Module};

#[derive(Clone, Copy, Debug)]
pub struct Marker {
    pub function: GlobalId,
    pub inst: InstId,
    pub is_immediate: bool,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Operand {
    Constant(i32),
    Computed(Spread),
}

pub fn markers(module: &Module) -> Vec<Marker> {
    let is_marker = |it| matches!(it, Some(Intrinsic::TraceData | Intrinsic::TraceDataImmediate));
    if !module.globals.values().any(|global| is_marker(global.intrinsic())) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (function, body) in module.bodies() {
        let uniformity = LazyCell::new(|| Uniformity::of(module, function, body, &Users::of(body)));
        for &inst in &body.order {
            let intrinsic = module.intrinsic(body, inst);
            if let (true, &[value]) = (is_marker(intrinsic), body.args(inst)) {
                let operand = match value.as_const().and_then(|value| module.consts.int(value)) {
                    Some(constant) => Operand::Constant(constant as i32),
                    None => Operand::Computed(uniformity.spread(value)),
                };
                let is_immediate = intrinsic == Some(Intrinsic::TraceDataImmediate);
                found.push(Marker { function, inst, is_immediate, operand });
            }
        }
    }
    found
}

impl Marker {
    /// Ends with the marker's own instruction; empty if `llc` cannot compile it. `sN` and `vN`
    /// stand for registers.
    pub fn assembly(&self, gpu: &Gpu) -> Vec<String> {
        let mut lines = match (self.is_immediate, self.operand) {
            (true, Operand::Constant(value)) if gpu.has_trace_immediate() => {
                return vec![format!("s_ttracedata_imm {:#x}", value as u16)];
            }
            (true, _) => return Vec::new(),
            (false, Operand::Constant(value)) => vec![move_to_m0(value)],
            (false, Operand::Computed(Spread::PerLane)) => {
                vec!["v_readfirstlane_b32 sN, vN".to_owned(), "s_mov_b32 m0, sN".to_owned()]
            }
            (false, Operand::Computed(_)) => vec!["s_mov_b32 m0, sN".to_owned()],
        };
        lines.extend(gpu.trace_waits_for_m0().then(|| "s_nop 0".to_owned()));
        lines.push("s_ttracedata".to_owned());
        lines
    }
}

fn move_to_m0(value: i32) -> String {
    match i16::try_from(value) {
        Ok(-16..=64) => format!("s_mov_b32 m0, {value}"),
        Ok(short) => format!("s_movk_i32 m0, {short:#x}"),
        Err(_) => format!("s_mov_b32 m0, {value:#x}"),
    }
}
