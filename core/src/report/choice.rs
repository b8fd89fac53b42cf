//! Checks the options and settles which GPUs a report is for.

use super::words::list_of;
use crate::gpu::{self, DEFAULT_GPUS, GPUS, Gpu};
use crate::options::{Llvm, OptionError, Options};
use crate::resources::occupancy::MAX_WORKGROUP_SIZE;

const MAX_VGPRS: u32 = 1024;

impl Options {
    /// Checks that every GPU is known to the chosen LLVM, and that every number is in range.
    pub fn check(&self) -> Result<(), OptionError> {
        let in_range = |name, value: Option<u32>, max| match value {
            Some(value) if value == 0 || value > max => Err(OptionError::new(
                name,
                format!("expected 1 to {max}, found {value}"),
            )),
            _ => Ok(()),
        };
        in_range("workgroup_size", self.workgroup_size, MAX_WORKGROUP_SIZE)?;
        in_range("vgprs", self.vgprs, MAX_VGPRS)?;
        if let Some(size) = self.wave_size.filter(|size| ![32, 64].contains(size)) {
            return Err(OptionError::new(
                "wave_size",
                format!("expected 32 or 64, found {size}"),
            ));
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
            push_new(
                &mut gpus,
                gpu.map_err(|problem| OptionError::new("gpu", problem))?,
            );
        }
    }
    Ok(gpus)
}

pub fn push_new(gpus: &mut Vec<&'static Gpu>, gpu: &'static Gpu) {
    if !gpus.iter().any(|chosen| chosen.name == gpu.name) {
        gpus.push(gpu);
    }
}

pub fn or_default(gpus: Vec<&'static Gpu>) -> Vec<&'static Gpu> {
    if gpus.is_empty() {
        return DEFAULT_GPUS
            .iter()
            .filter_map(|name| gpu::find(name))
            .collect();
    }
    gpus
}

/// The processor that `name` stands for in this version of LLVM, or why there is none.
pub fn known_gpu(name: &str, llvm: Llvm) -> Result<&'static Gpu, String> {
    match gpu::find(name) {
        Some(gpu) if gpu.is_known_to(llvm) => Ok(gpu),
        Some(gpu) => Err(format!(
            "LLVM {llvm} does not know {}; LLVM {} does",
            gpu.name, gpu.since
        )),
        None => Err(format!("there is no processor {name:?}; {}", hint(name))),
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
