//! Makes one report of all that was read.
//!
//! One module of IR, with or without its compiled code, gives an ordinary report. Anything else gives
//! one whose GPUs list every kernel, and in which each module's own report lies under its build.

use super::compiled::instructions_not_read;
use super::join::{Joined, analysis_of, compiled_gpus, join};
use super::names::names;
use crate::report::analysis::Analysis;
use crate::report::explain::errors::options_error;
use crate::report::model::*;
use ldscope_base::words::{code, gpu_list};
use ldscope_builds::{Build, Builds, Problem, ProblemKind};
use ldscope_gpu::{GPUS, Gpu};
use ldscope_llc::options::Options;
use ldscope_llc::options::named_gpus;

pub fn report(builds: &Builds, options: &Options) -> Report {
    let mut report = report_with(builds, options, |builds, join| builds.iter().map(join).collect());
    report.cut_diagnostics();
    report
}

/// As [`report`], but leaves it to `join_all` to call its second argument on each build, in order,
/// and to the caller to [`Report::cut_diagnostics`].
pub fn report_with(
    Builds { builds, problems }: &Builds,
    options: &Options,
    join_all: impl FnOnce(&[Build], &(dyn Fn(&Build) -> Joined + Sync)) -> Vec<Joined>,
) -> Report {
    let chosen = match options.check().and_then(|()| named_gpus(options)) {
        Ok(chosen) => chosen,
        Err(error) => return Report::refusing(options, options_error(&error)),
    };
    let compiled_for: Vec<_> = builds.iter().flat_map(compiled_gpus).collect();
    let joined = join_all(builds, &|build| {
        let gpus = gpus_for(build, &chosen, &compiled_for);
        if gpus.is_empty() && !chosen.is_empty() {
            return Joined::default();
        }
        let analysis = analysis_of(build, options);
        join(analysis.as_ref().map(Result::as_ref), build, &gpus, options)
    });
    let mut report = merge(builds, joined, &chosen, options);
    report
        .diagnostics
        .splice(..0, problems.iter().map(|(file, problem)| unreadable(file, problem)));
    if report.gpus.is_empty() && !report.has_errors() && !chosen.is_empty() {
        report.diagnostics.insert(0, none_chosen(&compiled_for));
    }
    report
}

/// The report on one build whose IR, if it has any, has been read already.
pub fn one_build(analysis: Option<&Analysis>, build: &Build, options: &Options) -> Report {
    match options.check().and_then(|()| named_gpus(options)) {
        Ok(chosen) => {
            let gpus = if analysis.is_some() { &chosen[..] } else { &[] };
            let joined = join(analysis.map(Ok), build, gpus, options);
            let mut report = merge(std::slice::from_ref(build), vec![joined], gpus, options);
            report.cut_diagnostics();
            report
        }
        Err(error) => Report::refusing(options, options_error(&error)),
    }
}

/// A chosen GPU picks the builds that were compiled for it. If none was, all IR is tried on it.
fn gpus_for(build: &Build, chosen: &[&'static Gpu], compiled_for: &[&Gpu]) -> Vec<&'static Gpu> {
    let own = compiled_gpus(build);
    let has = |gpus: &[&Gpu], gpu: &Gpu| gpus.iter().any(|other| other.name == gpu.name);
    let applies = |gpu: &&Gpu| own.is_empty() || has(&own, gpu) || !has(compiled_for, gpu);
    chosen.iter().copied().filter(applies).collect()
}

fn merge(builds: &[Build], joined: Vec<Joined>, chosen: &[&Gpu], options: &Options) -> Report {
    let is_one_module =
        matches!(&joined[..], [only] if only.ir.is_some() && only.code_only.is_empty());
    let mut report = Report::empty(options);
    let mut is_unread = false;
    for ((build, name), mut joined) in builds.iter().zip(names(builds)).zip(joined) {
        let index = report.builds.len() as u32;
        let ir_file = build.ir.as_ref().map(|ir| ir.name.clone());
        let by_ir = joined.ir.iter_mut().flat_map(|ir| &mut ir.gpus);
        for gpu in by_ir.chain(&mut joined.code_only) {
            gpu.kernels.iter_mut().for_each(|usage| usage.build = Some(index));
        }
        if let Some(ir) = &mut joined.ir {
            ir.diagnostics.iter_mut().for_each(|found| found.file.clone_from(&ir_file));
        }
        if is_one_module {
            report = joined.ir.take().expect("it has IR");
        } else if let Some(ir) = &joined.ir {
            ir.gpus.iter().for_each(|gpu| add_kernels(&mut report, own_kernels(gpu)));
            report.diagnostics.extend(ir.diagnostics.iter().cloned());
        }

        for mut gpu in joined.code_only {
            for usage in &gpu.kernels {
                is_unread |= usage.compiled.as_ref().is_some_and(|it| it.instructions.is_none());
                gpu.atomic_counts += usage.atomic_counts;
            }
            add_kernels(&mut report, gpu);
        }
        let file = build.files.iter().find(|&file| Some(file) != ir_file.as_ref());
        let in_file = |mut found: Diagnostic| {
            found.message.extend((builds.len() > 1).then(|| format!(" (in {})", code(&name))));
            Diagnostic { file: file.cloned(), ..found }
        };
        report.diagnostics.extend(joined.diagnostics.into_iter().map(in_file));
        let (files, triton) = (build.files.clone(), build.triton.clone());
        report.builds.push(BuildReport { name, files, ir_file, triton, report: joined.ir });
    }
    if !is_one_module {
        report.diagnostics.extend(is_unread.then(instructions_not_read));
        let order = |name: &str| {
            let among_chosen = chosen.iter().position(|gpu| gpu.name == name);
            among_chosen.or_else(|| GPUS.iter().position(|gpu| gpu.name == name))
        };
        report.gpus.sort_by_key(|gpu| order(&gpu.gpu));
    }
    report
}

/// A module's entry for one GPU, without what refers to the module's lines.
fn own_kernels(gpu: &GpuReport) -> GpuReport {
    let kernels = gpu.kernels.iter().filter(|usage| !usage.is_for_other_gpu).cloned().collect();
    gpu.with_kernels(kernels)
}

fn add_kernels(report: &mut Report, mut more: GpuReport) {
    match report.gpus.iter_mut().find(|gpu| gpu.gpu == more.gpu) {
        Some(gpu) => {
            gpu.kernels.append(&mut more.kernels);
            gpu.atomic_counts += more.atomic_counts;
        }
        None => report.gpus.push(more),
    }
}

fn unreadable(file: &str, problem: &Problem) -> Diagnostic {
    let kind = match problem.kind {
        ProblemKind::Foreign => Code::NotIr,
        ProblemKind::Broken => Code::UnreadableFile,
        ProblemKind::Limit => Code::LimitExceeded,
        ProblemKind::Unread => Code::FileNotRead,
    };
    let new = if kind == Code::FileNotRead { Diagnostic::warning } else { Diagnostic::error };
    let message = format!("cannot read {}: {}", code(file), problem.message);
    Diagnostic { file: Some(file.to_owned()), ..new(kind, message) }
}

fn none_chosen(compiled_for: &[&Gpu]) -> Diagnostic {
    let is_there = |gpu: &&Gpu| compiled_for.iter().any(|other| other.name == gpu.name);
    let names: Vec<_> = GPUS.iter().filter(is_there).map(|gpu| gpu.name).collect();
    let error = Diagnostic::error(Code::InvalidOption, "no kernel is compiled for the chosen GPUs");
    if names.is_empty() {
        error
    } else {
        error.help(format!("There is code for {}.", gpu_list(&names)))
    }
}
