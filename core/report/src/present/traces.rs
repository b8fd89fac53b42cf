//! Thread-trace markers, and the instructions that they become.

use crate::present::document::Document;
use crate::report::model::Trace;
use ldscope_base::words::code;
use ldscope_base::words::group;
use ldscope_base::words::list;
use ldscope_gpu::Target;
use ldscope_ir::analysis::uniformity::Spread;
use ldscope_llc::resources::trace::Operand;

pub fn traces(document: &mut Document, traces: &[Trace], targets: &[Target]) {
    for trace in traces {
        let note = note(trace).map(|note| format!(" {note}")).unwrap_or_default();
        document.bullet(
            0,
            format!("{}, {}, from `{}`.{note}", code(&trace.function), trace.at, builtin(trace)),
        );
        for (assembly, gpus) in
            group(trace.assembly.iter().zip(targets.iter().map(|it| it.gpu.name)))
        {
            let lines: Vec<_> = assembly.iter().map(|line| code(line)).collect();
            let result = if lines.is_empty() {
                "does not compile".to_owned()
            } else {
                lines.join(", then ")
            };
            document.bullet(1, format!("{}: {result}", list(&gpus)));
        }
    }
}

/// The clang builtin that produces it.
pub fn builtin(trace: &Trace) -> &'static str {
    if trace.is_immediate {
        "__builtin_amdgcn_s_ttracedata_imm"
    } else {
        "__builtin_amdgcn_s_ttracedata"
    }
}

/// What reaches the trace, where that may surprise.
pub fn note(trace: &Trace) -> Option<String> {
    match (trace.is_immediate, trace.operand) {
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
