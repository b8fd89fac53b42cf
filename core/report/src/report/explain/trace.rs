//! Thread-trace markers in the report, and the errors that they can cause.

use crate::report::model::{Code, Diagnostic, Trace};
use crate::report::places::Places;
use ldscope_base::words::gpu_list;
use ldscope_gpu::Gpu;
use ldscope_gpu::Target;
use ldscope_llc::resources::trace::{Marker, Operand};

const USE_THE_REGISTER_FORM: &str = "Use `__builtin_amdgcn_s_ttracedata` (`llvm.amdgcn.s.ttracedata`), which takes any 32-bit value on every GPU.";

pub fn trace(places: &Places, marker: &Marker, targets: &[Target]) -> Trace {
    Trace {
        function: places.symbol(marker.function),
        at: places.location((marker.function, marker.inst)),
        is_immediate: marker.is_immediate,
        operand: marker.operand,
        assembly: targets.iter().map(|target| marker.assembly(target.gpu)).collect(),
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
