//! Puts a module's report together from its parts.

use super::bounds::Bounds;
use crate::report::model::Code;
use crate::report::model::Diagnostic;
use crate::report::model::FrontEnd;
use crate::report::model::Kernel;
use crate::report::model::ModuleReport;
use crate::report::model::Premises;
use ldscope_base::words::code;
use ldscope_base::words::group;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::{Gpu, Llvm};
use ldscope_llc::options::Options;
use ldscope_llc::pipeline::{Compilation, Release};
use ldscope_llc::resources::launch::shader_stage;
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::stack::Stacks;
use ldscope_llc::resources::trace::markers;

use super::builds::compiled::{self, CompiledKernels};
use super::demand::{BuiltFor, Demand};
use super::explain::capacity::Capacity;
use super::explain::{asan, functions, globals, refused, trace};
use super::kernels::{Described, Kernels};
use super::launch::impossible_registers;
use super::naming::means;
use super::places::Places;
use super::private::Private;
use super::shorten::Shortener;
use super::usage::{merge_pal_stage, usages};
use super::{atomics, release, variables};

/// What a report is about.
pub struct Subject<'a> {
    pub compilation: &'a Compilation,
    pub release: &'a Release,
    pub options: &'a Options,
    pub targets: &'a [Target],
    /// Whether the user chose the GPUs, which then win over each kernel's own.
    pub gpus_are_chosen: bool,
    pub front_end: FrontEnd,
    /// Its figures win over the IR's.
    pub compiled: &'a CompiledKernels<'a>,
}

/// `diagnostics` are those of reading the module. All are left for [`cut`](super::limits::cut).
pub fn assemble(subject: &Subject, mut diagnostics: Vec<Diagnostic>) -> ModuleReport {
    let &Subject { compilation, options, targets, .. } = subject;
    let lowered = compilation.lowered();
    let module = lowered.module;
    let (places, mentions) = (Places::new(module), LdsMentions::new(module));
    let stacks = Stacks::new(module, &lowered.reach.calls.address_taken);
    let gpus: Vec<_> = targets.iter().map(|target| target.gpu).collect();
    let plans = compilation.gpu_plans(&gpus, &mentions);
    let premises = Premises {
        abi: compilation.abi(),
        strategy: compilation.settings.strategy,
        ..Premises::of(options)
    };

    let describer = Kernels::new(compilation, &places, &mentions, &stacks, options);
    let mut described: Vec<_> = module.entry_points().map(|id| describer.describe(id)).collect();
    diagnostics.extend(described.iter_mut().flat_map(|it| it.diagnostics.drain(..)));
    let variables =
        variables::variables(compilation, &places, described.iter().map(|it| &it.frame));
    diagnostics.extend(globals::global_diagnostics(module, &mentions, &places));
    diagnostics.extend(functions::uninlined(compilation, &places));
    let demands: Vec<_> = described.iter().map(|it| &it.demand).collect();
    let private = Private::new(&plans.arrays, &places, &demands, targets);
    diagnostics.extend(private.diagnostics(&places, &mentions));

    let bounds = Bounds::new(compilation, &stacks, targets);
    let casts_doubt = |code| matches!(code, Code::NotModelled | Code::InputIncomplete);
    let all_are_in_doubt = diagnostics.iter().any(|it| it.kernel.is_none() && casts_doubt(it.code));
    let mut kernels = Vec::with_capacity(described.len());
    for (index, (id, described)) in module.entry_points().zip(described).enumerate() {
        let Described { mut kernel, mut demand, frame: finished, .. } = described;
        demand.is_in_doubt |= all_are_in_doubt;
        demand.written_by = subject.release.writer().filter(|_| options.llvm == Llvm::Auto);
        let own_gpu = module.target_cpu(id).and_then(ldscope_gpu::find);
        let (name, mut found) = (kernel.name.code(), Vec::new());
        kernel.usages = usages(targets, |target| {
            let mut demand =
                Demand { built_for: subject.built_for(own_gpu, target), ..demand.clone() };
            private.add_to(&mut demand, index, target);
            bounds.add_to(&mut demand, id, target);
            if let Some(code) = subject.compiled.find(target.gpu, &demand.name) {
                found.extend(compiled::disagreement(&demand, code));
                compiled::amend(&mut demand, code, target, true);
            }
            demand
        });
        if let Some(frame) = describer.planned_frame(id) {
            let arrays = plans.arrays.get(&id);
            Shortener { places: &places, lowered, frame, finished: &finished, arrays }
                .advise(&mut kernel.usages);
        }
        let (usages, front_end) = (kernel.own_usages().collect(), subject.front_end);
        found.extend(
            Capacity { subject: &name, usages, kernel: Some(&kernel), front_end, premises }
                .diagnostics(),
        );
        found.extend(
            kernel.usages.iter().filter_map(|usage| compiled::spills(usage, &name, front_end)),
        );
        found.extend(bounds.diagnostics(&places, id, &kernel));
        diagnostics.extend(found.into_iter().map(|it| places.point_at_kernel(it, id)));
        kernels.push(kernel);
    }
    let stages = module.entry_points().map(|id| shader_stage(module, id));
    group(stages.zip(&mut kernels)).into_iter().for_each(|(_, alike)| merge_pal_stage(alike));

    diagnostics.extend(option_errors(&kernels, options, targets));
    diagnostics.extend(release::other_sizes(compilation, &places));
    diagnostics.extend(functions::function_diagnostics(compilation, &mentions, &places));
    diagnostics.extend(refused::diagnostics(
        compilation,
        options,
        targets,
        &plans.arrays,
        &stacks,
        &places,
    ));
    diagnostics.extend(asan::module_diagnostics(compilation, &places));
    let markers = markers(module);
    diagnostics.extend(
        markers.iter().filter_map(|it| trace::trace_error(&places, it, gpus.iter().copied())),
    );
    let traces = markers.iter().map(|marker| trace::trace(&places, marker, targets)).collect();

    let describer = atomics::Describer::new(
        &compilation.input,
        &places,
        &gpus,
        compilation.settings.rules,
        subject.front_end,
    );
    let atomics = atomics::share_out(
        describer.all(&plans.atomics),
        &mut kernels,
        module,
        &lowered.reach.calls,
    );
    diagnostics.extend(atomics::diagnostics(&atomics));
    let (release, targets) = (subject.release.clone(), targets.to_vec());
    ModuleReport { premises, release, targets, variables, kernels, atomics, traces, diagnostics }
}

impl Subject<'_> {
    fn built_for(&self, own: Option<&Gpu>, target: Target) -> BuiltFor {
        let is_reported = |own: &Gpu| self.targets.iter().any(|target| target.gpu == own);
        match own.filter(|&own| own != target.gpu && !own.is_dummy()) {
            None => BuiltFor::This,
            Some(own) if !self.gpus_are_chosen && is_reported(own) => BuiltFor::AnotherOnly,
            Some(_) => BuiltFor::Another,
        }
    }
}

/// What is wrong with the options only for this module or these GPUs.
fn option_errors(kernels: &[Kernel], options: &Options, targets: &[Target]) -> Vec<Diagnostic> {
    let mut errors = impossible_registers(options.launch(Launch::default()), targets);
    if let Some(name) = &options.registers_of
        && !kernels.iter().any(|kernel| means(name, &kernel.name.symbol))
    {
        let message =
            format!("the register counts are for {}, but no kernel has that name", code(name));
        errors.push(Diagnostic::error(Code::InvalidOption, message));
    }
    errors
}
