//! What LLVM knows about each processor. No rule outside this module compares GPU names.

pub mod atomics;
mod facts;
mod subtarget;
mod table;

pub use facts::{Gpu, Sgprs, Vgprs};
pub use subtarget::{Features, Subtarget};
pub use table::GPUS;

use crate::options::Llvm;

/// The GPUs reported when neither the options nor the module name any.
pub const DEFAULT_GPUS: &[&str] = &["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// Finds a processor by its name, an alias, a target ID such as `gfx942:xnack+`, or a triple
/// such as `amdgpu9.42-amd-amdhsa`. A triple that names no processor gives the dummy target.
pub fn find(name: &str) -> Option<&'static Gpu> {
    let arch = name.split('-').next().unwrap_or(name);
    let subarch = arch.strip_prefix("amdgpu").or((arch == "amdgcn").then_some(""));
    let processor = name.split(':').next().unwrap_or(name);
    GPUS.iter().find(|gpu| match subarch {
        Some(subarch) => gpu.subarch == subarch,
        None => gpu.name == processor || gpu.aliases.contains(&processor),
    })
}

impl Gpu {
    pub fn is_dummy(&self) -> bool {
        self.family.is_none()
    }

    pub fn is_known_to(&self, llvm: Llvm) -> bool {
        self.since <= llvm
    }

    pub fn product_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.products.split_terminator(", ")
    }

    pub fn has_trace_immediate(&self) -> bool {
        self.generation >= 10
    }

    /// Whether `s_ttracedata` must wait a cycle after `m0` is written.
    pub fn trace_waits_for_m0(&self) -> bool {
        matches!(self.generation, 8 | 9)
    }
}

/// The bytes in one unit of the register field that holds a kernel's LDS size.
///
/// `gpu` is a processor's name, an alias or a triple. There is no answer for a processor that
/// this version of LLVM does not know, nor for the dummy targets (`generic`, `generic-hsa` and a
/// triple that names no processor), whose sizes LLVM encodes in units of 256 bytes.
///
/// ```
/// use ldscope::{Llvm, encoding_granule};
///
/// assert_eq!(encoding_granule("gfx950", Llvm::Main), Some(1280));
/// assert_eq!(encoding_granule("amdgpu10.30-amd-amdhsa", Llvm::Main), Some(512));
/// assert_eq!(encoding_granule("generic", Llvm::Main), None);
/// ```
pub fn encoding_granule(gpu: &str, llvm: Llvm) -> Option<u64> {
    let gpu = find(gpu).filter(|gpu| !gpu.is_dummy() && gpu.is_known_to(llvm))?;
    Some(gpu.lds.get(llvm).encoding_granule.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_finds_its_own_row() {
        for gpu in GPUS {
            let triple = format!("amdgpu{}-amd-amdhsa", gpu.subarch);
            let target_id = format!("{}:xnack-", gpu.name);
            for spelling in [gpu.name, &triple, &target_id].iter().chain(gpu.aliases) {
                assert_eq!(find(spelling).map(|found| found.name), Some(gpu.name));
            }
        }
    }

    #[test]
    fn the_encoding_granule_depends_on_the_processor_and_the_version() {
        for (gpu, expected) in [
            ("tahiti", [Some(256); 3]),
            ("gfx1030", [Some(512); 3]),
            ("gfx950", [Some(2048), Some(2048), Some(1280)]),
            ("gfx9-4-generic", [Some(512), Some(512), Some(1280)]),
            ("gfx1310", [None, Some(512), Some(1024)]),
            ("generic", [None; 3]),
            ("generic-hsa", [None; 3]),
            ("amdgcn-amd-amdhsa", [None; 3]),
            ("", [None; 3]),
            ("sm_90", [None; 3]),
        ] {
            let found: Vec<_> = Llvm::ALL.iter().map(|&v| encoding_granule(gpu, v)).collect();
            assert_eq!(found, expected, "{gpu}");
        }
    }
}
