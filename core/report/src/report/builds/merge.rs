//! Makes one report of all that was read.

use crate::report::model::BuildFiles;
use crate::report::model::BuildsReport;
use crate::report::model::Code;
use crate::report::model::Diagnostic;
use crate::report::model::KernelList;
use crate::report::model::Listed;
use crate::report::model::ModuleReport;
use crate::report::model::Modules;
use crate::report::model::Premises;
use crate::report::model::Usage;
use crate::report::model::has_errors;
use ldscope_base::words::code;
use ldscope_base::words::gpu_list;
use ldscope_builds::{Build, Builds, Problem, ProblemKind};
use ldscope_gpu::Target;
use ldscope_gpu::{Abi, GPUS, Gpu};
use ldscope_llc::options::Options;
use ldscope_llc::options::named_gpus;
use std::ops::Range;
use twox_hash::XxHash64;

use super::compiled::instructions_not_read;
use super::join::{Join, Joined, analysis_of, compiled_gpus};
use super::names::names;
use crate::report::explain::errors::options_error;
use crate::report::size::Budget;

/// Modules are lowered together only up to this much text, since each takes many times its size.
const BATCH_BYTES: usize = 16 << 20;

pub fn report(builds: &Builds, options: &Options) -> Result<BuildsReport, Diagnostic> {
    let mut report = report_with(builds, options, |positions, join| positions.map(join).collect())?;
    report.cut_diagnostics();
    Ok(report)
}

/// As [`report`], but leaves it to `join_all` to call its second argument on the positions of some
/// builds at a time, in order, and to the caller to [`BuildsReport::cut_diagnostics`].
pub fn report_with(
    Builds { builds, problems }: &Builds,
    options: &Options,
    join_all: impl Fn(Range<usize>, &(dyn Fn(usize) -> Joined + Sync)) -> Vec<Joined>,
) -> Result<BuildsReport, Diagnostic> {
    let chosen =
        options.check().and_then(|()| named_gpus(options)).map_err(|it| options_error(&it))?;
    let (names, compiled_for) =
        (names(builds), Vec::from_iter(builds.iter().flat_map(compiled_gpus)));
    let budget = Budget::for_modules(builds.iter().filter(|build| build.ir.is_some()).count());
    let join = |at: usize| {
        let (build, name) = (&builds[at], (builds.len() > 1).then_some(&*names[at]));
        let gpus = &gpus_for(build, &chosen, &compiled_for);
        if gpus.is_empty() && !chosen.is_empty() || budget.check().is_err() {
            return Joined::default();
        }
        let analysis = analysis_of(build, options);
        Join { build, name, gpus, options, budget: budget.clone() }
            .with(analysis.as_ref().map(Result::as_ref))
    };
    let joined = batches(builds).into_iter().flat_map(|batch| join_all(batch, &join)).collect();
    budget.check()?;

    let mut report = merge(builds, names, joined, &chosen, options);
    let list = &mut report.list;
    list.diagnostics.splice(..0, problems.iter().map(|(file, problem)| unreadable(file, problem)));
    if list.targets.is_empty() && !has_errors(&list.diagnostics) && !chosen.is_empty() {
        list.diagnostics.insert(0, none_chosen(&compiled_for));
    }
    list.note_unbuilt(options);
    Ok(report)
}

fn batches(builds: &[Build]) -> Vec<Range<usize>> {
    let (mut batches, mut room) = (Vec::<Range<usize>>::new(), 0);
    for (at, build) in builds.iter().enumerate() {
        let size = build.ir.as_ref().map_or(0, |ir| ir.text.len());
        match batches.last_mut().filter(|_| size <= room) {
            Some(batch) => (batch.end, room) = (at + 1, room - size),
            None => {
                batches.push(at..at + 1);
                room = BATCH_BYTES.saturating_sub(size);
            }
        }
    }
    batches
}

impl BuildsReport {
    /// For a module that has its report already.
    pub fn of_module(module: ModuleReport, build: &Build, options: &Options) -> Self {
        let gpus: Vec<_> = module.targets.iter().map(|target| target.gpu).collect();
        let joined = vec![Joined { module: Some(Ok(module)), ..Joined::default() }];
        merge(std::slice::from_ref(build), vec![String::new()], joined, &gpus, options)
    }
}

impl KernelList {
    /// Notes the GPUs that the options name one by one, and for which the list has nothing.
    pub fn note_unbuilt(&mut self, options: &Options) {
        let named = options.gpu.iter().filter_map(|name| ldscope_gpu::find_as_typed(name));
        let unbuilt = named.filter(|&gpu| self.targets.iter().all(|target| target.gpu != gpu));
        self.unbuilt = unbuilt.map(|gpu| Target::new(gpu, options.llvm, Abi::Hsa)).collect();
    }
}

fn merge(
    builds: &[Build],
    names: Vec<String>,
    joined: Vec<Joined>,
    chosen: &[&Gpu],
    options: &Options,
) -> BuildsReport {
    let is_one_module = matches!(&joined[..], [Joined { module: Some(Ok(_)), code_only, .. }] if code_only.is_empty());
    let mut list = KernelList {
        premises: Premises::of(options),
        targets: Vec::new(),
        unbuilt: Vec::new(),
        builds: Vec::with_capacity(builds.len()),
        kernels: Vec::new(),
        diagnostics: Vec::new(),
    };
    let mut modules = Vec::with_capacity(builds.len());
    for ((build, name), joined) in builds.iter().zip(names).zip(joined) {
        let ir_file = build.ir.as_ref().map(|ir| ir.name.clone());
        let ir_digest = build
            .ir
            .as_ref()
            .map(|ir| format!("{:016x}", XxHash64::oneshot(0, ir.text.as_bytes())));
        let (files, triton) = (build.files.clone(), build.triton.clone());
        modules.push(list.add(BuildFiles { name, files, ir_file, ir_digest, triton }, joined));
    }
    let is_unread = |it: &Listed| {
        it.definition.is_none() && it.usage.compiled.iter().any(|it| it.instructions.is_none())
    };
    list.diagnostics.extend(list.kernels.iter().any(is_unread).then(instructions_not_read));

    let modules = match modules.pop_if(|_| is_one_module).flatten() {
        Some(only) => {
            list.premises = only.premises;
            Modules::One(Box::new(only))
        }
        None => {
            let place = |gpu| {
                chosen.iter().position(|&it| it == gpu).or(GPUS.iter().position(|it| it == gpu))
            };
            list.targets.sort_by_key(|target| place(target.gpu));
            Modules::ByBuild(modules)
        }
    };
    list.kernels.sort_by_cached_key(|it| {
        list.targets.iter().position(|target| target.gpu == it.usage.target.gpu)
    });
    BuildsReport { list, modules }
}

impl KernelList {
    /// Lists one more build's kernels and diagnostics, and gives its module back.
    fn add(&mut self, files: BuildFiles, mut joined: Joined) -> Option<ModuleReport> {
        let build = self.builds.len() as u32;
        let in_file = |found, file: Option<&String>| Diagnostic { file: file.cloned(), ..found };
        let ir_file = files.ir_file.as_ref();
        let mut module = joined.module.transpose().unwrap_or_else(|refusal| {
            self.diagnostics.push(in_file(refusal, ir_file));
            None
        });
        if let Some(module) = &mut module {
            module.diagnostics.iter_mut().for_each(|found| found.file = ir_file.cloned());
            self.diagnostics.extend_from_slice(&module.diagnostics);
            module.targets.iter().for_each(|&target| self.add_target(target));
            for kernel in &module.kernels {
                let listed = |usage: &Usage| Listed {
                    build,
                    usage: usage.clone(),
                    definition: Some(kernel.at.clone()),
                };
                self.kernels.extend(kernel.own_usages().map(listed));
            }
        }
        for listed in &mut joined.code_only {
            listed.build = build;
            self.add_target(listed.usage.target);
        }
        // A second copy of a library's kernels would be a fifth of the peak memory.
        match self.kernels.is_empty() {
            true => self.kernels = joined.code_only,
            false => self.kernels.append(&mut joined.code_only),
        }
        let code_file = files.files.iter().find(|&file| Some(file) != ir_file);
        self.diagnostics
            .extend(joined.diagnostics.into_iter().map(|found| in_file(found, code_file)));
        self.builds.push(files);
        module
    }

    fn add_target(&mut self, target: Target) {
        if self.targets.iter().all(|known| known.gpu != target.gpu) {
            self.targets.push(target);
        }
    }
}

/// A chosen GPU picks the builds that were compiled for it. If none was, all IR is tried on it.
fn gpus_for(build: &Build, chosen: &[&'static Gpu], compiled_for: &[&Gpu]) -> Vec<&'static Gpu> {
    let own = compiled_gpus(build);

    let applies =
        |gpu: &&'static Gpu| own.is_empty() || own.contains(gpu) || !compiled_for.contains(gpu);
    chosen.iter().copied().filter(applies).collect()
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
    let is_there = |gpu: &&Gpu| compiled_for.contains(gpu);
    let names: Vec<_> = GPUS.iter().filter(is_there).map(|gpu| gpu.name).collect();
    let error = Diagnostic::error(Code::InvalidOption, "no kernel is compiled for the chosen GPUs");
    if names.is_empty() {
        error
    } else {
        error.help(format!("There is code for {}.", gpu_list(&names)))
    }
}
