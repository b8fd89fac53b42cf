//! The GPUs and the ABI that a module names.

use ldscope_gpu as gpu;
use ldscope_gpu::{Abi, Llvm};
use ldscope_gpu::{Gpu, known_gpu};
use ldscope_ir::source::Span;
use ldscope_ir::{GlobalId, Module};

#[derive(Default)]
pub struct OwnGpus {
    /// Each once, in the order of first mention.
    pub gpus: Vec<&'static Gpu>,
    /// Why the first name that is not among them is unknown, and where it is.
    pub unknown: Option<(String, Span)>,
}

impl OwnGpus {
    /// The processors that the kernels' `"target-cpu"` names, else the other functions', else the
    /// triple.
    pub fn of(module: &Module, llvm: Llvm) -> Self {
        let named_by = |function: GlobalId| {
            Some((module.target_cpu(function)?, module.globals[function].name_span))
        };
        let in_triple = || {
            let (triple, origin) = module.triple?;
            let names_none = gpu::find(module.text(triple)).is_some_and(Gpu::is_dummy);
            (!names_none && module.text(triple).starts_with("amdgpu"))
                .then(|| (module.text(triple), origin.span()))
        };
        let mut names: Vec<_> = module.entry_points().filter_map(named_by).collect();
        if names.is_empty() {
            names.extend(module.functions().find_map(named_by).or_else(in_triple));
        }
        names.dedup_by_key(|&mut (name, _)| name);
        let mut own = Self::default();
        for (name, span) in names {
            match known_gpu(name, llvm) {
                Ok(gpu) if own.gpus.iter().any(|known| known.name == gpu.name) => {}
                Ok(gpu) => own.gpus.push(gpu),
                Err(problem) => _ = own.unknown.get_or_insert((problem, span)),
            }
        }
        own
    }
}

/// A triple that names no runtime gets the same output as Mesa's.
pub(super) fn abi_of(module: &Module) -> Abi {
    match module.triple.map(|(triple, _)| module.text(triple)) {
        Some(triple) if triple.contains("-amdpal") => Abi::Pal,
        Some(triple) if !triple.is_empty() && !triple.contains("-amdhsa") => Abi::Mesa,
        _ => Abi::Hsa,
    }
}
