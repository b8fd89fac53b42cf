//! What `llc` may yet drop from each kernel on each GPU, and the diagnostic that says so.

use crate::report::model::Code;
use crate::report::model::Diagnostic;
use crate::report::model::Kernel;
use crate::report::model::Usage;
use crate::report::places::Places;
use ldscope_base::words::bytes;
use ldscope_base::words::group;
use ldscope_base::words::number;
use ldscope_gpu::Target;
use ldscope_ir::GlobalId;
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::doubts::{Doubt, Doubts, LeastLds, Lowering, deleted_functions};
use ldscope_llc::resources::stack::Stacks;

use super::demand::Demand;

/// Nearly always one entry, with no doubts, for all GPUs.
pub struct Bounds(Vec<(Doubts, Vec<&'static str>)>);

impl Bounds {
    pub fn new(compilation: &Compilation, stacks: &Stacks, targets: &[Target]) -> Self {
        let (lowered, settings) = (compilation.lowered(), &compilation.settings);
        let (before, after, abi) = (lowered.before, lowered.module, compilation.abi());
        let lowering = Lowering {
            before,
            after,
            stacks,
            strategy: settings.strategy,
            rules: settings.rules,
            abi,
        };
        let deleted =
            targets.iter().map(|it| (deleted_functions(&compilation.input, it.gpu), it.gpu.name));
        Self(
            group(deleted)
                .into_iter()
                .map(|(deleted, gpus)| (Doubts::new(lowering, &deleted), gpus))
                .collect(),
        )
    }

    pub fn add_to(&self, demand: &mut Demand, kernel: GlobalId, target: Target) {
        for (doubts, _) in self.0.iter().filter(|(_, gpus)| gpus.contains(&target.gpu.name)) {
            demand.least_lds_bytes = doubts.lds.get(&kernel).map(|least| least.bytes);
            demand.stack_may_be_fixed = doubts.dynamic_stack.contains_key(&kernel);
        }
    }

    /// A warning where the kernel may not fit, and else a note.
    pub fn diagnostics(&self, places: &Places, id: GlobalId, kernel: &Kernel) -> Vec<Diagnostic> {
        let about = |(doubts, gpus): &(Doubts, Vec<&str>)| {
            let &LeastLds { bytes: least, why } = doubts.lds.get(&id)?;
            let is_open = |it: &&Usage| gpus.contains(&it.gpu()) && it.compiled.is_none();
            let open: Vec<_> = kernel.own_usages().filter(is_open).collect();
            let may_not_fit = open.iter().any(|it| it.fits && kernel.lds_bytes > it.lds_limit());
            let (cause, line) = match why {
                Doubt::Folds(site) => {
                    ("may decide a branch that ldscope cannot".to_owned(), places.line(site))
                }
                Doubt::Deletes(function) => {
                    (format!("deletes {}", places.code(function)), places.line(function))
                }
            };
            let message = format!(
                "{} has {} to {} of LDS, as `llc` {cause}",
                kernel.name.code(),
                number(least),
                bytes(kernel.lds_bytes)
            );
            let new = if may_not_fit { Diagnostic::warning } else { Diagnostic::note };
            let found = new(Code::LdsIsABound, message).related(line, "the size depends on this");
            let found = found
                .help("Compiled code settles it, and so does IR that has been optimized (`-O2`).");
            (!open.is_empty())
                .then(|| found.on_gpus(&Vec::from_iter(open.iter().map(|it| it.gpu()))))
        };
        self.0.iter().filter_map(about).collect()
    }
}
