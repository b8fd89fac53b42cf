//! Checks the options, and finds the GPUs that they name.

use ldscope_gpu::{GPUS, Gpu, MAX_WORKGROUP_SIZE, known_gpu};
use rustc_hash::FxHashSet;

use super::{OptionError, Options};

/// Of one kind, on any GPU. A report says where a count is too high for one of its own.
const MAX_REGISTERS: u32 = 1024;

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
        in_range("vgprs", self.vgprs, MAX_REGISTERS)?;
        in_range("sgprs", self.sgprs, MAX_REGISTERS)?;
        in_range("agprs", self.agprs.filter(|&count| count > 0), MAX_REGISTERS)?;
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
        if name.eq_ignore_ascii_case("all") {
            let known = GPUS.iter().filter(|gpu| gpu.is_known_to(options.llvm));
            gpus.extend(known);
        } else {
            let gpu = known_gpu(name, options.llvm);
            gpus.push(gpu.map_err(|problem| OptionError::new("gpu", problem))?);
        }
    }
    let mut seen = FxHashSet::default();
    gpus.retain(|gpu| seen.insert(gpu.name));
    Ok(gpus)
}
