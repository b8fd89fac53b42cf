//! The table of operations against GPUs that needs no IR.

use crate::report::model::FrontEnd;
use crate::report::model::Verdict;
use ldscope_gpu::Gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::scope::Level;
use ldscope_llc::passes::atomic::AtomicPlans;
use serde::{Deserialize, Serialize};

use super::Describer;
use crate::report::places::Places;
use ldscope_gpu::Llvm;
use ldscope_ir::source::Source;
use ldscope_ir::syntax;
use ldscope_llc::passes::atomic::facts::{
    IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE, NOALIAS_ADDRSPACE,
};
use ldscope_llc::passes::atomic::target::Choices;

const ALL_FLOATS: &[&str] = &["float", "double", "half", "bfloat", "<2 x half>", "<2 x bfloat>"];
const FLOATS: &[&str] = &["float", "double"];
const INTEGERS: &[&str] = &["i32", "i64"];

/// Operations, apart by spaces, with the types to show for them.
const ROWS: &[(&str, &[&str])] = &[
    ("fadd", ALL_FLOATS),
    ("fmin fmax", &["float", "double", "half"]),
    ("fsub fminimum fmaximum", FLOATS),
    ("add or", &["i32", "i64", "i16"]),
    ("xchg sub and xor nand min max umin umax", INTEGERS),
    ("uinc_wrap udec_wrap usub_cond usub_sat", INTEGERS),
];

/// The matrix's switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatrixQuery {
    pub space: MatrixSpace,
    pub scope: Level,
    pub no_fine_grained_memory: bool,
    pub no_remote_memory: bool,
    pub ignore_denormal_mode: bool,
    /// `!noalias.addrspace` rules out private memory; it matters only for flat pointers.
    pub no_private_memory: bool,
    pub result_used: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MatrixSpace {
    Global,
    Flat,
    Lds,
}

/// One operation on one type.
pub struct MatrixRow {
    pub operation: String,
    pub value_type: String,
    /// The module that a cell of this row opens as.
    pub ir: String,
    /// One for each GPU asked for, in order.
    pub cells: Vec<Verdict>,
}

/// Each row is a small module, and its cells are that module's report.
pub fn atomic_matrix(query: &MatrixQuery, gpus: &[&'static Gpu]) -> Vec<MatrixRow> {
    let mut rows = Vec::new();
    for (operations, types) in ROWS {
        for operation in operations.split(' ') {
            rows.extend(types.iter().map(|ty| row(query, operation, ty, gpus)));
        }
    }
    rows
}

fn row(query: &MatrixQuery, operation: &str, value_type: &str, gpus: &[&'static Gpu]) -> MatrixRow {
    let ir = query.module(operation, value_type);
    let module =
        syntax::read(&Source::new(ir.clone()).into(), None).expect("the matrix writes valid IR");
    let places = Places::new(&module);
    let plans = AtomicPlans::new(&module, gpus, Choices::of_release(Llvm::Auto));
    let rules = Rules::for_passes(Llvm::Auto);
    let atomics = Describer::new(&module, &places, gpus, rules, FrontEnd::PlainIr).all(&plans);
    let cells = gpus.iter().map(|gpu| atomics[0].0.verdict(gpu.name).clone()).collect();
    MatrixRow { operation: operation.into(), value_type: value_type.into(), ir, cells }
}

impl MatrixQuery {
    fn module(&self, operation: &str, ty: &str) -> String {
        let pointer = match self.space {
            MatrixSpace::Global => "ptr addrspace(1)",
            MatrixSpace::Flat => "ptr",
            MatrixSpace::Lds => "ptr addrspace(3)",
        };
        let scope = match self.scope {
            Level::System => String::new(),
            level => format!("syncscope(\"{}\") ", level.name()),
        };
        let promises = [
            (self.no_fine_grained_memory, NO_FINE_GRAINED, ""),
            (self.no_remote_memory, NO_REMOTE, ""),
            (self.ignore_denormal_mode, IGNORE_DENORMALS, ""),
            (
                self.no_private_memory && self.space == MatrixSpace::Flat,
                NOALIAS_ADDRSPACE,
                "i32 5, i32 6",
            ),
        ];
        let mut atomic = format!("atomicrmw {operation} {pointer} %p, {ty} %v {scope}monotonic");
        for (_, kind, node) in promises.iter().filter(|promise| promise.0) {
            atomic += &format!(", !{kind} !{{{node}}}");
        }
        let (returns, result) = if self.result_used { (ty, " %old") } else { ("void", "") };
        format!(
            "target triple = \"amdgcn-amd-amdhsa\"\n\n\
             define {returns} @atomic_{operation}({pointer} %p, {ty} %v) {{\n  \
             %old = {atomic}\n  ret {returns}{result}\n}}\n"
        )
    }
}
