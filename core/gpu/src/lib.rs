//! What LLVM knows about each processor. No rule outside this crate compares GPU names.

pub mod atomics;
pub mod banks;
mod choices;
pub mod dialect;
pub mod encoding;
mod facts;
pub mod features;
mod generic;
pub mod launch;
mod names;
pub mod occupancy;
pub mod registers;
pub mod residency;
mod rows;
pub mod rules;
mod subtarget;
mod table;
mod target;
#[cfg(test)]
mod worked_examples;

pub use choices::{Abi, Llvm, Mode};
pub use facts::{Agprs, Gpu, Lds, Sgprs, Vgprs};
pub use features::Features;
pub use names::{find, find_as_typed, known_gpu, resembling, target_id};
pub use subtarget::Subtarget;
pub use table::GPUS;
pub use target::{DEFAULT_GPUS, Target};

use atomics::Family;

/// The most work-items that a workgroup has on any GPU.
pub const MAX_WORKGROUP_SIZE: u32 = 1024;

/// The families of processors whose atomics are alike, oldest first.
pub fn atomic_families() -> Vec<Family> {
    let mut families: Vec<Family> = Vec::new();
    for family in GPUS.iter().filter_map(|gpu| gpu.atomics) {
        if !families.contains(&family) {
            families.push(family);
        }
    }
    families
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
    Some(gpu.lds_in(llvm).encoding_granule.into())
}

#[cfg(test)]
mod tests {
    use super::*;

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
            let found: Vec<_> =
                [Llvm::V22, Llvm::V23, Llvm::Main].map(|v| encoding_granule(gpu, v)).into();
            assert_eq!(found, expected, "{gpu}");
        }
    }
}
