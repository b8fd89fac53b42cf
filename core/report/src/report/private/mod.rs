//! Describes a kernel's private arrays for each GPU.

mod advice;
mod describe;
mod names;

mod releases;
mod warning;

use std::sync::Arc;

use self::describe::Describer;
use super::demand::Demand;
use super::limits::MAX_PRIVATE_ARRAYS;
use super::model::{Diagnostic, PrivateMemory};
use super::places::Places;
use ldscope_gpu::Target;
use ldscope_ir::GlobalId;
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::promotion::{ArraysByFunction, PrivateArrays};

/// Each takes most of a kilobyte, so a report on very many kernels and GPUs lists fewer for each.
const MAX_ARRAYS_IN_ALL: usize = 1 << 17;

/// For each kernel that uses any private arrays, what becomes of them on each GPU.
pub struct Private<'a> {
    kernels: Vec<Option<OfKernel<'a>>>,
    targets: &'a [Target],
}

struct OfKernel<'a> {
    kernel: GlobalId,
    arrays: &'a PrivateArrays,

    by_gpu: Vec<(&'static str, Arc<PrivateMemory>)>,
}

impl<'a> Private<'a> {
    /// `demands` has one entry for each kernel, as it is without its arrays.
    pub fn new(
        arrays: &'a ArraysByFunction,
        places: &Places,
        demands: &[&Demand],
        targets: &'a [Target],
    ) -> Self {
        let distinct = targets.chunk_by(|one, next| one.is_like(*next)).count();
        let lists = arrays.keys().filter(|&&it| places.module.globals[it].is_entry_point()).count();
        let most_listed =
            (MAX_ARRAYS_IN_ALL / (lists * distinct).max(1)).clamp(1, MAX_PRIVATE_ARRAYS);
        let of_kernel = |(kernel, demand): (GlobalId, &&Demand)| {
            let arrays = arrays.get(&kernel).filter(|arrays| !arrays.used.is_empty())?;
            let mut describer =
                Describer::new(places, kernel, arrays, demand.lds_bytes, most_listed);
            let on = |&target: &Target| (target.gpu.name, describer.on(target, demand.launch));
            Some(OfKernel { kernel, arrays, by_gpu: targets.iter().map(on).collect() })
        };
        let kernels = places.module.entry_points().zip(demands).map(of_kernel).collect();
        Self { kernels, targets }
    }

    /// Counts in every size of a kernel's demand the arrays that go to LDS on this target.
    pub fn add_to(&self, demand: &mut Demand, kernel: usize, target: Target) {
        let Some(OfKernel { arrays, by_gpu, .. }) = &self.kernels[kernel] else {
            return;
        };
        let (compiled, own) = (arrays.compiled_for(target), demand.lds_bytes);
        let by_strategy = demand.by_strategy.iter_mut().map(|(_, size)| size);
        for size in by_strategy.chain([&mut demand.lds_bytes]) {
            *size = arrays.lds_bytes(&compiled, *size, own);
        }
        demand.private = by_gpu.iter().find(|it| it.0 == target.gpu.name).map(|it| it.1.clone());
        demand.is_in_doubt |= demand.private.as_ref().is_some_and(|it| it.doubt.is_some());
    }

    pub fn diagnostics(&self, places: &Places, mentions: &LdsMentions) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for OfKernel { kernel, arrays, by_gpu } in self.kernels.iter().flatten() {
            found.extend(warning::diagnostics(places, *kernel, by_gpu));
            let subject = releases::Kernel { id: *kernel, arrays };
            found.extend(subject.difference(places, mentions, self.targets));
        }
        found
    }
}
