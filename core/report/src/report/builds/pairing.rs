//! Gives IR the compiled code that lies under another name, where there is no doubt whose it is.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use ldscope_builds as input;
use ldscope_builds::{Build, Builds, CompiledKernel, File};
use ldscope_gpu as gpu;
use ldscope_ir::source::Source;
use ldscope_ir::syntax;

/// Gathers what belongs to one compile: by the files' names, and then by the kernels'.
pub fn gather(files: Vec<File>) -> Builds {
    let mut builds = input::group(files);
    pair_by_kernel(&mut builds.builds);
    builds
}

/// A kernel moves if just one module without code defines it for its GPU, and if all the code
/// without IR agrees on its figures.
fn pair_by_kernel(builds: &mut Vec<Build>) {
    let lacks_ir = |build: &Build| build.ir.is_none() && build.triton.is_none();
    let lacks_code = |build: &Build| build.kernels.is_empty() && build.triton.is_none();
    if !builds.iter().any(lacks_ir) {
        return;
    }
    let mut definers = FxHashMap::<String, Vec<_>>::default();
    for (index, build) in builds.iter().enumerate().filter(|(_, build)| lacks_code(build)) {
        for (name, gpu) in build.ir.iter().flat_map(|ir| kernels_of(&ir.text)) {
            definers.entry(name).or_default().push((index, gpu));
        }
    }
    let definer = |kernel: &CompiledKernel| {
        let candidates = definers.get(&kernel.name)?.iter();
        let mut candidates = candidates
            .filter(|(_, gpu)| gpu.is_none_or(|gpu| gpu == input::processor(&kernel.target)));
        Some(candidates.next()?.0).filter(|_| candidates.next().is_none())
    };

    let key = |kernel: &CompiledKernel| (kernel.name.clone(), kernel.target.clone());
    let mut agreed = FxHashMap::default();
    let code = builds.iter().filter(|build| lacks_ir(build)).flat_map(|build| &build.kernels);
    for kernel in code.filter(|kernel| definer(kernel).is_some()) {
        let figures = agreed.entry(key(kernel)).or_insert(Some(kernel.figures));
        *figures = figures.filter(|&figures| figures == kernel.figures);
    }

    for from in 0..builds.len() {
        if !lacks_ir(&builds[from]) || agreed.is_empty() {
            continue;
        }
        let mut moving = FxHashMap::<_, Vec<_>>::default();
        for kernel in std::mem::take(&mut builds[from].kernels) {
            match definer(&kernel).filter(|_| agreed[&key(&kernel)].is_some()) {
                Some(to) => moving.entry(to).or_default().push(kernel),
                None => builds[from].kernels.push(kernel),
            }
        }
        for (to, kernels) in moving {
            let files = builds[from].files.clone();
            builds[to].files.extend(files);
            builds[to].add_kernels(kernels);
        }
    }
    builds.retain(|build| build.ir.is_some() || !build.kernels.is_empty());
}

/// Each kernel's symbol, and its processor if it names one. IR that cannot be read has none.
fn kernels_of(ir: &str) -> Vec<(String, Option<&'static str>)> {
    let Ok(module) = syntax::read(&Arc::new(Source::new(ir.to_owned())), None) else {
        return Vec::new();
    };
    let places = crate::report::places::Places::new(&module);
    let gpu = |id| module.target_cpu(id).and_then(gpu::find).filter(|gpu| !gpu.is_dummy());
    module.entry_points().map(|id| (places.symbol(id), gpu(id).map(|gpu| gpu.name))).collect()
}
