//! Thread-trace markers in the report, and the errors that they can cause.

use crate::report::model::{Code, Diagnostic, Trace, TraceCode};
use crate::report::places::Places;
use ldscope_base::words::gpu_list;
use ldscope_gpu::Gpu;
use ldscope_ir::analysis::uniformity::Spread;
use ldscope_llc::resources::trace::{Marker, Operand};

const USE_THE_REGISTER_FORM: &str = "Use `__builtin_amdgcn_s_ttracedata` (`llvm.amdgcn.s.ttracedata`), which takes any 32-bit value on every GPU.";

pub fn trace(places: &Places, marker: &Marker) -> Trace {
    let suffix = if marker.is_immediate { "_imm" } else { "" };
    Trace {
        function: places.symbol(marker.function),
        line: places.line((marker.function, marker.inst)),
        source: places.source((marker.function, marker.inst)),
        builtin: format!("__builtin_amdgcn_s_ttracedata{suffix}"),
        note: note(marker),
    }
}

fn note(marker: &Marker) -> Option<String> {
    match (marker.is_immediate, marker.operand) {
        (true, Operand::Constant(value)) if value as u16 > 0xff => Some(format!(
            "LLVM accepts any 16-bit value, but only the low 8 bits are reported to reach the trace, so {} would be recorded as {} (not measured).",
            value as u16, value as u8,
        )),
        (false, Operand::Computed(Spread::PerLane)) => {
            Some("The value can differ between lanes; only the first active lane's is recorded, with no warning.".to_owned())
        }
        (false, Operand::Computed(Spread::Unknown)) => Some(
            "Unless LLVM has the value in a scalar register, `v_readfirstlane_b32` comes first, and only the first active lane's value is recorded."
                .to_owned(),
        ),
        _ => None,
    }
}

pub fn trace_code(trace: &Trace, marker: &Marker, gpu: &Gpu) -> TraceCode {
    let assembly = marker.assembly(gpu);
    let mnemonic = assembly.last().and_then(|line| line.split(' ').next());
    TraceCode {
        function: trace.function.clone(),
        line: trace.line,
        instruction: mnemonic.map(str::to_owned),
        assembly,
    }
}

pub fn trace_error<'a>(
    places: &Places,
    marker: &Marker,
    gpus: impl Iterator<Item = &'a Gpu>,
) -> Option<Diagnostic> {
    let too_old: Vec<_> =
        gpus.filter(|gpu| !gpu.has_trace_immediate()).map(|gpu| gpu.name).collect();
    let error = match marker.operand {
        _ if !marker.is_immediate => return None,
        Operand::Computed(_) => Diagnostic::error(
            Code::TraceOperandNotConstant,
            "the operand of `llvm.amdgcn.s.ttracedata.imm` goes into the instruction, so it must be a constant",
        ),
        Operand::Constant(_) if too_old.is_empty() => return None,
        Operand::Constant(_) => {
            let message = format!(
                "`s_ttracedata_imm` needs gfx10 or later, so `llc` aborts on {}",
                gpu_list(&too_old)
            );
            Diagnostic::error(Code::TraceImmediateUnsupported, message).on_gpus(&too_old)
        }
    };
    Some(places.point(error.help(USE_THE_REGISTER_FORM), (marker.function, marker.inst)))
}
