//! The warning that another release of LLVM would move other private arrays to LDS.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{bytes, gpu_list, group, list, number};
use ldscope_gpu::Target;
use ldscope_gpu::rules::Rules;
use ldscope_ir::GlobalId;
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::promotion::PrivateArrays;

pub struct Kernel<'a> {
    pub id: GlobalId,
    pub arrays: &'a PrivateArrays,
}

impl Kernel<'_> {
    /// It is about the first GPUs on which there is one.
    pub fn difference(
        &self,
        places: &Places,
        mentions: &LdsMentions,
        targets: &[Target],
    ) -> Option<Diagnostic> {
        let own = self.arrays.rules;
        let modelled = Rules::ALL.into_iter().filter(|it| it.passes_of == it.llvm && *it != own);
        let others: Vec<_> = modelled
            .filter_map(|rules| self.arrays.under(places.module, mentions, self.id, rules))
            .filter(|other| other.unmodelled_use().is_none())
            .collect();
        let sizes_on = |alike: &[Target]| {
            let added =
                |arrays: &PrivateArrays| arrays.lds_bytes(&arrays.compiled_for(alike[0]), 0, 0);
            let ours = added(self.arrays);
            let known = others.iter().filter(|other| alike[0].gpu.is_known_to(other.rules.llvm));
            let theirs = known.map(|other| (added(other), other.rules.llvm.name()));
            let differing = group(theirs.filter(|&(size, _)| size != ours));
            let gpus: Vec<_> = alike.iter().map(|target| target.gpu.name).collect();
            (!differing.is_empty()).then_some(((ours, differing), gpus))
        };
        let by_gpus = targets.chunk_by(|one, next| one.is_like(*next)).filter_map(sizes_on);
        let ((ours, differing), gpus) = group(by_gpus).into_iter().next()?;
        let gpus = gpus.concat();
        let theirs = |(size, releases): &(u64, Vec<&str>)| {
            format!("{} in LLVM {}", number(*size), list(releases))
        };
        let message = format!(
            "on {}, the private arrays of {} take {} of LDS in LLVM {}, but {}",
            gpu_list(&gpus),
            places.code(self.id),
            bytes(ours),
            own.llvm,
            differing.iter().map(theirs).collect::<Vec<_>>().join(", and "),
        );
        let warning = Diagnostic::warning(Code::ReleaseDiffers, message).on_gpus(&gpus).help(
            "Releases differ in which arrays they keep in registers. Choose yours with `--llvm`.",
        );
        Some(places.point_at_kernel(warning, self.id))
    }
}
