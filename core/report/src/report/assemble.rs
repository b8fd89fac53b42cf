//! Puts a module's report together from its parts.

use super::demand::{BuiltFor, Demand};
use super::explain::{asan, capacity, functions, globals, refused, trace, variables};
use super::kernels::{Described, Kernels};
use super::launch::{cannot_launch, impossible_registers};
use super::model::{Code, Diagnostic, Report};
use super::places::Places;
use super::private::Private;
use super::release;
use super::usage::gpu_reports;
use ldscope_base::words::code;
use ldscope_gpu as gpu;
use ldscope_gpu::Gpu;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::options::Options;
use ldscope_llc::passes::atomic::target::Choices;
use ldscope_llc::pipeline::{Compilation, Release};
use ldscope_llc::resources::mentions::LdsMentions;
use ldscope_llc::resources::stack::Stacks;
use ldscope_llc::resources::trace::markers;

/// What a report is about.
pub struct Subject<'a> {
    pub compilation: &'a Compilation,
    pub release: &'a Release,
    pub options: &'a Options,
    pub targets: &'a [Target],
    /// Whether the user chose the GPUs, which then win over each kernel's own.
    pub gpus_are_chosen: bool,
    /// Has the last word on each kernel's demand on each GPU.
    pub amend: &'a dyn Fn(Target, &mut Demand),
}

/// The diagnostics are left for [`Report::cut_diagnostics`].
pub fn assemble(subject: &Subject, found: impl IntoIterator<Item = Diagnostic>) -> Report {
    let &Subject { compilation, options, targets, .. } = subject;
    if let Err(error) = super::size::check(compilation, targets.len()) {
        return Report::refusing(options, error);
    }
    let module = compilation.lowered().module;
    let (places, mentions) = (Places::new(module), LdsMentions::new(module));
    let stacks = Stacks::new(module, &compilation.lowered().reach.calls.address_taken);
    let mut report = Report::empty(options);
    report.passes = Some(release::passes(subject.release));
    report.diagnostics.extend(found);

    let kernels = Kernels::new(compilation, &places, &mentions, &stacks, options);
    let (mut demands, mut frames) = (Vec::new(), Vec::new());
    let entries: Vec<_> = module.entry_points().collect();
    for &id in &entries {
        let Described { kernel, demand, frame, diagnostics } = kernels.describe(id);
        report.kernels.push(kernel);
        report.diagnostics.extend(diagnostics);
        demands.push(demand);
        frames.push(frame);
    }
    report.variables = variables::variables(compilation, &places, &frames);
    report.diagnostics.extend(globals::global_diagnostics(module, &mentions, &places));
    report.diagnostics.extend(functions::uninlined(compilation, &places));
    let arrays = compilation.settings.private_arrays(module, &mentions);
    let private = Private::new(&arrays, &places, &demands, targets);
    report.diagnostics.extend(private.diagnostics(&places, &mentions));
    report.gpus = gpu_reports(targets, per_target(subject, &report, &entries, demands, &private));
    for (index, id) in entries.into_iter().enumerate() {
        let mut found = capacity::for_kernel(&report, index);
        found.extend(cannot_launch(&report, index, &places.code(id)));
        report.diagnostics.extend(found.into_iter().map(|it| places.point_at_kernel(it, id)));
    }
    report.diagnostics.extend(option_errors(&report, options, targets));
    report.diagnostics.extend(release::other_sizes(compilation, &places));
    report.diagnostics.extend(functions::function_diagnostics(compilation, &mentions, &places));
    let refusals = refused::diagnostics(compilation, options, targets, &arrays, &stacks, &places);
    report.diagnostics.extend(refusals);
    report.diagnostics.extend(asan::module_diagnostics(compilation, &places));
    add_traces(&mut report, module, &places, targets);
    add_atomics(&mut report, subject, &places);
    report
}

/// Gives the kernels' demands on one target.
fn per_target<'a>(
    subject: &'a Subject,
    report: &Report,
    kernels: &[GlobalId],
    demands: Vec<Demand>,
    private: &'a Private,
) -> impl Fn(Target) -> Vec<Demand> + use<'a> {
    let module = subject.compilation.lowered().module;
    let own_gpus: Vec<_> =
        kernels.iter().map(|&kernel| module.target_cpu(kernel).and_then(gpu::find)).collect();
    let casts_doubt = |code| matches!(code, Code::NotModelled | Code::InputIncomplete);
    let all_are_in_doubt =
        report.diagnostics.iter().any(|found| found.kernel.is_none() && casts_doubt(found.code));
    let is_reported = |own: &Gpu| subject.targets.iter().any(|target| target.gpu.name == own.name);
    move |target| {
        let on_target = |(index, (demand, own)): (usize, (&Demand, &Option<&Gpu>))| {
            let built_for = match own.filter(|own| own.name != target.gpu.name && !own.is_dummy()) {
                None => BuiltFor::This,
                Some(own) if !subject.gpus_are_chosen && is_reported(own) => BuiltFor::AnotherOnly,
                Some(_) => BuiltFor::Another,
            };
            let is_in_doubt = demand.is_in_doubt || all_are_in_doubt;
            let mut demand = Demand { built_for, is_in_doubt, ..demand.clone() };
            private.add_to(&mut demand, index, target);
            (subject.amend)(target, &mut demand);
            demand
        };
        demands.iter().zip(&own_gpus).enumerate().map(on_target).collect()
    }
}

/// What is wrong with the options only for this module or these GPUs.
fn option_errors(report: &Report, options: &Options, targets: &[Target]) -> Vec<Diagnostic> {
    let mut errors = impossible_registers(options.launch(Launch::default()), targets);
    if let Some(name) = &options.registers_of
        && !report.kernels.iter().any(|kernel| kernel.is_named(name))
    {
        let message =
            format!("the register counts are for {}, but no kernel has that name", code(name));
        errors.push(Diagnostic::error(Code::InvalidOption, message));
    }
    errors
}

fn add_traces(report: &mut Report, module: &Module, places: &Places, targets: &[Target]) {
    for marker in markers(module) {
        let site = trace::trace(places, &marker);
        for (gpu, target) in report.gpus.iter_mut().zip(targets) {
            gpu.traces.push(trace::trace_code(&site, &marker, target.gpu));
        }
        report.traces.push(site);
        report.diagnostics.extend(trace::trace_error(
            places,
            &marker,
            targets.iter().map(|target| target.gpu),
        ));
    }
}

fn add_atomics(report: &mut Report, subject: &Subject, places: &Places) {
    let &Subject { compilation, options, targets, .. } = subject;
    let gpus: Vec<_> = targets.iter().map(|target| target.gpu).collect();
    let features = gpu::Features { wave_size: options.wave_size, mode: options.mode };
    let choices = Choices { llvm: compilation.settings.rules.llvm, abi: report.abi, features };
    let calls = &compilation.lowered().reach.calls;
    super::atomics::add_to(report, &compilation.input, places, calls, &gpus, choices);
}
