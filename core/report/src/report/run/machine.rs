//! Runs a kernel from its machine code.

use ldscope_base::limits::MAX_RUN_LDS_BYTES;
use ldscope_base::words::{bytes, code, list};
use ldscope_builds::code;
use ldscope_builds::module::Kernel;
use ldscope_builds::{Bytes, ProblemKind, processor};

use ldscope_exec::ir::PlanError;
use ldscope_exec::machine::{Runnable, plan};
use ldscope_exec::options::RunOptions;
use ldscope_exec::plan::Language;
use ldscope_gpu::{Abi, Llvm, Target};
use ldscope_llc::options::{OptionError, Options, named_gpus};

use super::Refusal;
use super::check::{FormRun, Launches};
use super::kernels::choose;
use super::listing::MachineNames;
use super::model::RunReport;

use crate::report::demangle::demangle;
use crate::report::model::{Code, Diagnostic};
use crate::report::naming::means;

pub struct MachineRun {
    pub report: RunReport,
    /// What the report's lines count in, unless the input is text. Lines that it does not name are empty.
    pub listing: Option<String>,
}

pub fn run_machine(
    input: &dyn Bytes,
    is_tritons: bool,
    options: &Options,
    run: &RunOptions,
) -> Result<MachineRun, Refusal> {
    let (found, position, other_gpus) = find(input, options, run.kernel.as_deref())?;
    let kernel = (&found, &found.module.kernels[position]);
    let (FormRun { report, .. }, listing) =
        run_kernel(kernel, is_tritons, options, run, Launches::One)?;
    let mut ran = MachineRun { report, listing };
    if !other_gpus.is_empty() {
        let (gpu, others) = (processor(&found.module.target), list(&other_gpus));
        let message =
            format!("this is the kernel's code for {gpu}; the file also has it for {others}");
        ran.report
            .diagnostics
            .push(Diagnostic::note(Code::RunAssumption, message).help("Choose one (`--gpu`)."));
    }
    Ok(ran)
}

/// Also gives [`MachineRun::listing`].
pub(super) fn run_kernel(
    (found, kernel): (&code::Code, &Kernel),
    is_tritons: bool,
    options: &Options,
    run: &RunOptions,
    launches: Launches,
) -> Result<(FormRun, Option<String>), Refusal> {
    let gpu = processor(&found.module.target);
    let refused = |code, message: String| Refusal::Input(Diagnostic::error(code, message));
    let name = code(&demangle(&kernel.metadata.name));
    let runnable = Runnable::of(found, kernel).ok_or_else(|| {
        refused(
            Code::UnreadableFile,
            format!("the file lacks the code or the descriptor of {name}"),
        )
    })?;
    let gpu = ldscope_gpu::find(gpu).ok_or_else(|| {
        refused(Code::UnknownGpu, format!("ldscope knows no processor {}", code(gpu)))
    })?;
    let (target, compiled) =
        (Target::new(gpu, Llvm::Main, Abi::Hsa), found.compiled_one(kernel).map_err(unreadable)?);
    let mut plan =
        plan(runnable, &compiled, target, options, run).map_err(|error| match error {
            PlanError::Options(error) => Refusal::Options(error),
            PlanError::TooMuchLds(needed) => {
                let (needed, most) = (bytes(needed), bytes(MAX_RUN_LDS_BYTES));
                refused(
                    Code::LimitExceeded,
                    format!("{name} has {needed} of LDS, and a run takes at most {most}"),
                )
            }
        })?;
    if is_tritons {
        plan.language = Language::Triton;
    }

    let mut others = Vec::new();
    let (needed, most) = (
        plan.variants[0].frame.known_bytes(),
        target.subtarget(plan.declared.features).lds.per_workgroup,
    );
    if needed > most {
        let message = format!(
            "{name} has {} of LDS, and {} allows {}",
            bytes(needed.into()),
            gpu.name,
            bytes(most.into())
        );
        others.push(Diagnostic::error(Code::LdsOverLimit, message));
    }
    let names = MachineNames::new(runnable);
    let ran = launches.run(&plan, &names, &[gpu.name], others);
    let listing = (!found.program.is_text()).then(|| names.listing(&ran.report));
    Ok((ran, listing))
}

fn unreadable(problem: ldscope_builds::Problem) -> Refusal {
    let code =
        if problem.kind == ProblemKind::Limit { Code::LimitExceeded } else { Code::UnreadableFile };
    Refusal::Input(Diagnostic::error(code, problem.message))
}

/// The first code that has the kernel for a chosen GPU, its position there, and the other GPUs that have it.
fn find(
    input: &dyn Bytes,
    options: &Options,
    wanted: Option<&str>,
) -> Result<(code::Code, usize, Vec<String>), Refusal> {
    let chosen = named_gpus(options)?;
    let is_chosen = |gpu: &str| {
        let loads = |it: &&ldscope_gpu::Gpu| {
            gpu.split_once('-').is_some_and(|(start, _)| it.name.starts_with(start))
        };
        chosen.is_empty() || chosen.iter().any(|it| it.name == gpu || loads(it))
    };
    let (mut all, mut gpus, mut kept) = (Vec::new(), Vec::new(), Vec::<code::Code>::new());
    let has_exact =
        |it: &code::Code| it.module.kernels.iter().any(|it| Some(&*it.metadata.name) == wanted);
    let is_meant = |it: &Kernel| wanted.is_none_or(|wanted| means(wanted, &it.metadata.name));
    code::read(input, chosen.first().map(|it| it.name), &mut |found| {
        let gpu = processor(&found.module.target).to_owned();
        if is_chosen(&gpu) {
            all.extend(
                found.module.kernels.iter().map(|it| (it.metadata.name.clone(), gpu.clone())),
            );
            // A library is too large to keep, and only these two can be the one.
            if has_exact(&found) && !kept.iter().any(has_exact)
                || kept.is_empty() && found.module.kernels.iter().any(is_meant)
            {
                kept.push(found);
            }
        }
        gpus.extend(Some(gpu).filter(|it| !gpus.contains(it)));
    })
    .map_err(unreadable)?;
    if !gpus.is_empty() && !gpus.iter().any(|it| is_chosen(it)) {
        return Err(OptionError::new("gpu", format!("the code is for {}", list(&gpus))).into());
    }
    let symbols = indexmap::IndexSet::<_, rustc_hash::FxBuildHasher>::from_iter(
        all.iter().map(|it| it.0.clone()),
    );
    let symbols = Vec::from_iter(symbols);
    let symbol = &symbols[choose(&symbols, wanted)?];
    let position =
        |it: &code::Code| it.module.kernels.iter().position(|it| it.metadata.name == *symbol);
    let (position, found) = kept
        .into_iter()
        .find_map(|it| Some((position(&it)?, it)))
        .expect("a chosen kernel was kept");
    gpus.retain(|gpu| {
        gpu != processor(&found.module.target)
            && all.iter().any(|it| (&it.0, &it.1) == (symbol, gpu))
    });
    Ok((found, position, gpus))
}
