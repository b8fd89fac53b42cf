//! Puts a module's report together from its parts.

use super::explain::{asan, capacity, functions, globals, trace, variables};
use super::kernels::{Described, Kernels};
use super::limits::MAX_DIAGNOSTICS_PER_CODE;
use super::model::{Diagnostic, Report};
use super::places::Places;
use super::usage::gpu_reports;
use crate::ir::Module;
use crate::options::{Abi, Options};
use crate::pipeline::{Compilation, Release};
use crate::resources::mentions::LdsMentions;
use crate::resources::stack::Stacks;
use crate::resources::target::Target;
use crate::resources::trace::markers;
use crate::words::number;

/// What a report is about.
pub struct Subject<'a> {
    pub compilation: &'a Compilation,
    pub release: &'a Release,
    pub options: &'a Options,
    pub targets: &'a [Target],
}

pub fn assemble(subject: &Subject, warning: Option<Diagnostic>) -> Report {
    let &Subject { compilation, options, targets, .. } = subject;
    let module = compilation.lowered().module;
    let (places, mentions) = (Places::new(module), LdsMentions::new(module));
    let stacks = Stacks::new(module, &compilation.lowered().reach.calls.address_taken);
    let mut report = Report::empty(options);
    report.diagnostics.extend(warning);

    let kernels = Kernels::new(compilation, &places, &mentions, &stacks, options);
    let (mut demands, mut frames) = (Vec::new(), Vec::new());
    let entries: Vec<_> = module.entry_points().collect();
    for &id in &entries {
        let Described { kernel, demand, frame, diagnostics } = kernels.describe(id, targets);
        report.kernels.push(kernel);
        report.diagnostics.extend(diagnostics);
        demands.push(demand);
        frames.push(frame);
    }
    report.gpus = gpu_reports(targets, &demands);
    report.variables = variables::variables(compilation, &places, &frames);
    for (index, id) in entries.into_iter().enumerate() {
        let found = capacity::for_kernel(&report, index).into_iter();
        report.diagnostics.extend(found.map(|found| places.point(found, id)));
    }
    report.diagnostics.extend(globals::global_diagnostics(module, &mentions, &places));
    report.diagnostics.extend(functions::function_diagnostics(
        compilation,
        &mentions,
        &stacks,
        &places,
    ));
    report.diagnostics.extend(asan::module_diagnostics(compilation, &places));
    add_traces(&mut report, module, &places, targets);
    add_atomics(&mut report, &compilation.input, &places, targets);
    report.diagnostics = sorted_and_cut(std::mem::take(&mut report.diagnostics));
    report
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

fn add_atomics(report: &mut Report, input: &Module, places: &Places, targets: &[Target]) {
    let gpus: Vec<_> = targets.iter().map(|target| target.gpu.name).collect();
    let described = super::atomics::describe(input, places, &gpus, report.abi == Abi::Hsa);
    report.atomics = described.atomics;
    report.diagnostics.extend(described.diagnostics);
    for (gpu, atomics) in report.gpus.iter_mut().zip(described.per_gpu) {
        gpu.atomics = atomics;
    }
}

fn sorted_and_cut(mut all: Vec<Diagnostic>) -> Vec<Diagnostic> {
    all.sort_by_key(|found| (found.severity, found.code, found.line));
    let mut kept = Vec::new();
    for alike in all.chunk_by_mut(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
        let (shown, cut) = alike.split_at_mut(alike.len().min(MAX_DIAGNOSTICS_PER_CODE));
        if let (Some(last), false) = (shown.last_mut(), cut.is_empty()) {
            last.help
                .push(format!("{} more with this code are not listed.", number(cut.len() as u64)));
        }
        kept.extend_from_slice(shown);
    }
    kept.sort_by_key(|found| (found.severity, found.line));
    kept
}
