//! Checks the options and settles which GPUs a report is for.

use super::analysis::entry_points;
use super::model::{Code, Diagnostic};
use super::places::position;
use super::usage::Target;
use super::words::{code, list_of};
use crate::gpu::{self, DEFAULT_GPUS, GPUS, Gpu};
use crate::ir::Module;
use crate::options::{Abi, Llvm, OptionError, Options};
use crate::resources::occupancy::MAX_WORKGROUP_SIZE;

const MAX_VGPRS: u32 = 1024;

impl Options {
    /// Checks that every GPU is known to the chosen LLVM, and that every number is in range.
    pub fn check(&self) -> Result<(), OptionError> {
        let in_range = |name, value: Option<u32>, max| match value {
            Some(value) if value == 0 || value > max => {
                Err(OptionError::new(name, format!("expected 1 to {max}, found {value}")))
            }
            _ => Ok(()),
        };
        in_range("workgroup_size", self.workgroup_size, MAX_WORKGROUP_SIZE)?;
        in_range("vgprs", self.vgprs, MAX_VGPRS)?;
        if let Some(size) = self.wave_size.filter(|size| ![32, 64].contains(size)) {
            return Err(OptionError::new("wave_size", format!("expected 32 or 64, found {size}")));
        }
        named_gpus(self).map(drop)
    }
}

/// The GPUs that the options name, each once; empty if they name none.
pub fn named_gpus(options: &Options) -> Result<Vec<&'static Gpu>, OptionError> {
    let mut gpus = Vec::new();
    for name in &options.gpu {
        if name == "all" {
            let known = GPUS.iter().filter(|gpu| gpu.is_known_to(options.llvm));
            known.for_each(|gpu| push_new(&mut gpus, gpu));
        } else {
            let gpu = known_gpu(name, options.llvm);
            push_new(&mut gpus, gpu.map_err(|problem| OptionError::new("gpu", problem))?);
        }
    }
    Ok(gpus)
}

fn push_new(gpus: &mut Vec<&'static Gpu>, gpu: &'static Gpu) {
    if !gpus.iter().any(|chosen| std::ptr::eq(*chosen, gpu)) {
        gpus.push(gpu);
    }
}

pub fn targets_or_default(mut gpus: Vec<&'static Gpu>, llvm: Llvm, abi: Abi) -> Vec<Target> {
    if gpus.is_empty() {
        gpus.extend(DEFAULT_GPUS.iter().filter_map(|name| gpu::find(name)));
    }
    gpus.into_iter().map(|gpu| Target { gpu, llvm, abi }).collect()
}

/// The options' GPUs, else the module's own, with a warning if it names one that is unknown.
pub fn targets_for(
    module: &Module,
    options: &Options,
) -> Result<(Vec<Target>, Option<Diagnostic>), OptionError> {
    options.check()?;
    let (gpus, warning) = match named_gpus(options)? {
        named if named.is_empty() => own_gpus(module, options.llvm),
        named => (named, None),
    };
    Ok((targets_or_default(gpus, options.llvm, abi_of(module, options)), warning))
}

/// The processors that the kernels' `"target-cpu"` names, else the other functions', else the triple.
pub fn own_gpus(module: &Module, llvm: Llvm) -> (Vec<&'static Gpu>, Option<Diagnostic>) {
    let named_by = |function| {
        let global: &crate::ir::Global = &module.globals[function];
        let name = module.string_attribute(global.attrs(), "target-cpu");
        Some((name.filter(|name| !name.is_empty())?, global.name_span))
    };
    let in_triple = || {
        let (triple, origin) = module.triple?;
        let names_none = gpu::find(module.text(triple)).is_some_and(Gpu::is_dummy);
        (!names_none && module.text(triple).starts_with("amdgpu"))
            .then(|| (module.text(triple), origin.span()))
    };
    let mut names: Vec<_> = entry_points(module).filter_map(named_by).collect();
    if names.is_empty() {
        names.extend(module.functions().find_map(named_by).or_else(in_triple));
    }
    names.dedup_by_key(|&mut (name, _)| name);
    let (mut gpus, mut unknown) = (Vec::new(), None);
    for (name, span) in names {
        match known_gpu(name, llvm) {
            Ok(gpu) => push_new(&mut gpus, gpu),
            Err(problem) => _ = unknown.get_or_insert((problem, span)),
        }
    }
    let warning = unknown.map(|(problem, span)| {
        Diagnostic::warning(Code::UnknownGpu, problem)
            .at(position(&module.source, span))
            .help("The report is for other GPUs. Choose the GPU (`--gpu`) or the version of LLVM (`--llvm`).")
    });
    (gpus, warning)
}

/// A triple that names no runtime gets the same output as Mesa's.
pub fn abi_of(module: &Module, options: &Options) -> Abi {
    options.abi.unwrap_or_else(|| match module.triple.map(|(triple, _)| module.text(triple)) {
        Some(triple) if triple.contains("-amdpal") => Abi::Pal,
        Some(triple) if !triple.is_empty() && !triple.contains("-amdhsa") => Abi::Mesa,
        _ => Abi::Hsa,
    })
}

/// The processor that `name` stands for in this version of LLVM, or why there is none.
fn known_gpu(name: &str, llvm: Llvm) -> Result<&'static Gpu, String> {
    match gpu::find(name) {
        Some(gpu) if gpu.is_known_to(llvm) => Ok(gpu),
        Some(gpu) => {
            Err(format!("LLVM {llvm} does not know {}; LLVM {} does", gpu.name, gpu.since))
        }
        None => Err(format!("ldscope knows no processor {}; {}", code(name), hint(name))),
    }
}

fn hint(name: &str) -> String {
    let squeeze = |text: &str| text.replace(' ', "").to_ascii_lowercase();
    let wanted = squeeze(name);
    let resembles = |gpu: &&Gpu| {
        let is_product = |product| wanted.len() > 3 && squeeze(product).contains(&wanted);
        gpu.name == wanted || gpu.product_names().any(is_product)
    };
    let alike: Vec<_> = GPUS.iter().filter(resembles).map(|gpu| gpu.name).collect();
    match alike.is_empty() {
        true => "`ldscope gpus` lists them".to_owned(),
        false => format!("did you mean {}?", list_of(&alike, "or")),
    }
}
