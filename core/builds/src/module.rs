//! What a code object, or its assembly, declares about its kernels, and the figures that follow.
//!
//! The hardware reads only the descriptor, so that wins. But it counts registers in blocks, and LLVM
//! pads them there to cap the waves, so the metadata's counts stand where they explain it.

use ldscope_gpu::registers::{padded_sgprs, padded_vgprs, waves_by_sgprs, waves_by_vgprs};
use ldscope_gpu::{Abi, Agprs, Features, GPUS, Gpu, Llvm, MAX_WORKGROUP_SIZE, Subtarget};
use rustc_hash::FxHashMap;

use super::code::Tally;
use super::descriptor::{Descriptor, SGPR_BLOCK, vgpr_block};
use super::metadata::{Count, KernelMetadata, Metadata, not_hsa};
use super::{CompiledKernel, Figures, Problem, ReservedVgprs, processor};

pub struct Module {
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target: String,
    /// What `.ident` and `.comment` say of the tools that wrote it.
    pub producer: String,
    pub kernels: Vec<Kernel>,
}

#[derive(Clone)]
pub struct Kernel {
    /// That of its code. The descriptor's has `.kd` after it.
    pub symbol: String,
    pub descriptor: Option<Descriptor>,
    /// Holds only the name, if there is none.
    pub metadata: KernelMetadata,
}

/// The processor and features in a target ID such as `amdgcn-amd-amdhsa--gfx90a:xnack-`.
pub fn target_in(id: &str) -> Option<&str> {
    Some(&id[id.find("gfx")?..])
}

/// A report leaves out the kernels of an unknown processor, so any row will do for those.
pub fn gpu_of(target: &str) -> &'static Gpu {
    ldscope_gpu::find(processor(target)).unwrap_or(&GPUS[0])
}

/// Pairs the entries of the metadata with the descriptors, each under its kernel's symbol.
pub fn pair(
    metadata: Vec<Metadata>,
    descriptors: Vec<(String, Descriptor)>,
) -> Result<Vec<Kernel>, Problem> {
    if metadata.iter().any(|it| it.pal_pipelines.is_some()) {
        return Err(not_hsa());
    }
    let indexed = descriptors.iter().enumerate();
    let indices: FxHashMap<_, _> = indexed.map(|(index, (name, _))| (&**name, index)).collect();
    let mut is_paired = vec![false; descriptors.len()];
    let mut kernels = Vec::new();
    for metadata in metadata.into_iter().flat_map(|it| it.kernels).flatten() {
        let symbol = metadata.symbol.as_ref().and_then(|symbol| symbol.strip_suffix(".kd"));
        let symbol = symbol.filter(|it| indices.contains_key(it)).unwrap_or(&metadata.name);
        let descriptor = indices.get(symbol).map(|&index| {
            is_paired[index] = true;
            descriptors[index].1.clone()
        });
        kernels.push(Kernel { symbol: symbol.to_owned(), descriptor, metadata });
    }
    for ((symbol, descriptor), _) in descriptors.into_iter().zip(is_paired).filter(|it| !it.1) {
        let metadata = KernelMetadata { name: symbol.clone(), ..KernelMetadata::default() };
        kernels.push(Kernel { symbol, descriptor: Some(descriptor), metadata });
    }
    Ok(kernels)
}

impl Module {
    /// `tally` gives what a kernel's code holds, if that can be read.
    pub fn compiled(
        &self,
        mut tally: impl FnMut(&Kernel) -> Option<Tally>,
    ) -> Result<Vec<CompiledKernel>, Problem> {
        let gpu = gpu_of(&self.target);
        let major_after = |tool| {
            let (_, version) = self.producer.split_once(tool)?;
            version.split('.').next()?.parse().ok()
        };
        let clang = major_after("clang version ");
        let llvm_major = clang.or_else(|| major_after("LLD "));
        let compile = |kernel: &Kernel| {
            let Kernel { descriptor, metadata, .. } = kernel;
            let ((figures, has_reserved_counts), tally) = (kernel.figures(gpu)?, tally(kernel));
            let has_dynamic_stack = descriptor.as_ref().is_some_and(|it| it.dynamic_stack);
            let reserved = descriptor.as_ref().map(|it| narrow(it.vgprs));
            Ok(CompiledKernel {
                name: metadata.name.clone(),
                target: self.target.clone(),
                figures,
                dynamic_stack: has_dynamic_stack.then_some(true).or(metadata.dynamic_stack),
                dynamic_lds: launch_lds(metadata, figures.lds_bytes, tally, clang.is_some()),
                wgp_mode: descriptor.as_ref().and_then(|it| it.wgp_mode),
                reserved_vgprs: reserved.map(ReservedVgprs::Registers),
                instructions: tally.map(|it| it.counts),
                atomics: Box::default(),
                has_reserved_counts: Some(has_reserved_counts),
                // The tools that assembled a hand-written kernel worked out no occupancy for it.
                llvm_major: llvm_major.filter(|_| is_by_llvm(metadata, gpu)),
                loaded_on: None,
            })
        };
        self.kernels.iter().map(compile).collect()
    }
}

/// Whether a launch may add LDS; `None` if nothing speaks for or against that.
fn launch_lds(
    metadata: &KernelMetadata,
    static_bytes: u32,
    tally: Option<Tally>,
    is_from_clang: bool,
) -> Option<bool> {
    match tally {
        _ if metadata.takes_launch_lds() => Some(true),
        Some(tally) if tally.uses_lds => (static_bytes == 0).then_some(true),
        Some(tally) if !tally.counts.partial => (!tally.uses_flat).then_some(false),
        Some(_) => None,
        // Triton's kernels look like this: all their LDS comes at launch, and nothing says so.
        None => (static_bytes == 0 && !is_from_clang).then_some(true),
    }
}

#[derive(Clone, Copy)]
struct Registers {
    vgprs: u32,
    agprs: Option<u32>,
    sgprs: u32,
    are_reserved: bool,
}

impl Kernel {
    /// And whether a count of registers among them is the descriptor's.
    fn figures(&self, gpu: &Gpu) -> Result<(Figures, bool), Problem> {
        let metadata = &self.metadata;
        let stand_in = || {
            Some(Descriptor {
                lds_bytes: Count::known(metadata.lds_bytes)?,
                scratch_bytes: Count::known(metadata.scratch_bytes)?,
                vgprs: Count::known(metadata.vgprs)?,
                sgprs: Count::known(metadata.sgprs)?,
                wave_size: metadata.wave_size?.into(),
                ..Descriptor::default()
            })
        };
        let descriptor = self.descriptor.clone().or_else(stand_in).ok_or_else(|| {
            Problem::broken("a kernel has no descriptor, and its metadata lacks a figure")
        })?;
        let registers = registers(&descriptor, metadata, gpu);
        let size = |sides: [u32; 3]| sides.into_iter().fold(1, u32::saturating_mul);
        let largest = metadata.max_workgroup_size.filter(|&size| size > 0);
        let figures = Figures {
            lds_bytes: descriptor.lds_bytes,
            scratch_bytes: descriptor.scratch_bytes,
            vgprs: narrow(registers.vgprs),
            agprs: registers.agprs.map(narrow),
            sgprs: narrow(registers.sgprs),
            vgpr_spills: metadata.vgpr_spills,
            sgpr_spills: metadata.sgpr_spills,
            wave_size: descriptor.wave_size as u8,
            max_workgroup_size: largest.unwrap_or(MAX_WORKGROUP_SIZE as u16),
            required_workgroup_size: metadata.required_workgroup_size.map(size).filter(|&n| n > 0),
        };
        Ok((figures, registers.are_reserved))
    }
}

/// People and Tensile leave out one of these counts.
fn is_by_llvm(metadata: &KernelMetadata, gpu: &Gpu) -> bool {
    metadata.vgpr_spills.is_some() && (gpu.agprs == Agprs::None || metadata.agprs.is_some())
}

fn registers(descriptor: &Descriptor, metadata: &KernelMetadata, gpu: &Gpu) -> Registers {
    let features = Features { wave_size: Some(descriptor.wave_size), mode: None };
    let target = Subtarget::new(gpu, Llvm::Main, Abi::Hsa, features);
    let recorded_agprs = Count::known(metadata.agprs);
    let is_by_llvm = is_by_llvm(metadata, gpu);
    let caps = || (1..=target.waves_per_simd).filter(|_| is_by_llvm);
    let blocks = |count: u32, block| count.max(1).div_ceil(block);
    let block = vgpr_block(gpu, descriptor.wave_size);
    let gives_vgprs = |count| blocks(count, block) == blocks(descriptor.vgprs, block);
    let gives_sgprs = |count| blocks(count, SGPR_BLOCK) == blocks(descriptor.sgprs, SGPR_BLOCK);

    let vgprs = Count::known(metadata.vgprs).filter(|&used| {
        gives_vgprs(used) || caps().any(|cap| gives_vgprs(used.max(padded_vgprs(cap, &target))))
    });
    let sgprs = Count::known(metadata.sgprs).filter(|&used| {
        let costs_no_wave =
            waves_by_sgprs(descriptor.sgprs, &target) >= waves_by_vgprs(descriptor.vgprs, &target);
        let is_padded_for = |cap| {
            gives_sgprs(used.max(padded_sgprs(cap, &target)))
                && gives_vgprs(vgprs.unwrap_or(0).max(padded_vgprs(cap, &target)))
        };
        let is_free = gpu.sgprs.is_none() || is_by_llvm && costs_no_wave && used < descriptor.sgprs;
        is_free || gives_sgprs(used) || caps().any(is_padded_for)
    });
    let total = vgprs.unwrap_or(descriptor.vgprs);
    let agprs = recorded_agprs.filter(|_| vgprs.is_some());
    Registers {
        vgprs: total,
        agprs: agprs.or(descriptor.first_agpr.map(|first| total.saturating_sub(first))),
        sgprs: sgprs.unwrap_or(descriptor.sgprs),
        are_reserved: vgprs.is_none() || sgprs.is_none(),
    }
}

pub(crate) fn narrow(count: u32) -> u16 {
    count.try_into().unwrap_or(u16::MAX)
}
