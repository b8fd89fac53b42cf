//! Words the findings of a run as a [`RunReport`].

pub mod banks;
mod both;
mod check;
mod faults;
mod ir;
mod kernels;
mod launch;
pub mod listing;
mod machine;
pub mod model;
pub mod names;
mod notes;
mod stops;
pub mod timeline;

pub use self::check::{FormRun, KernelForms, KernelRuns, Launches, check_kernel, run_forms};
pub use self::ir::{run, run_ir};
pub use self::machine::{MachineRun, run_machine};
use self::model::{Coverage, RunReport};
use self::names::{CodeNames, Names};
use super::demangle::demangle;
use super::explain::errors::options_error;
use super::limits::cut;
use super::model::Diagnostic;
use ldscope_exec::findings::{Counts, RunFindings, VariantFindings};
use ldscope_llc::options::OptionError;

/// Why nothing ran.
pub enum Refusal {
    Options(OptionError),
    Input(Diagnostic),
}

impl From<OptionError> for Refusal {
    fn from(error: OptionError) -> Self {
        Self::Options(error)
    }
}

impl From<Refusal> for RunReport {
    fn from(refusal: Refusal) -> Self {
        let error = match refusal {
            Refusal::Options(error) => options_error(&error),
            Refusal::Input(error) => error,
        };
        Self { diagnostics: vec![error], ..Self::default() }
    }
}

/// `others` are what is known of the kernel without running it. `order` is that of the chosen GPUs.
pub fn word(
    mut found: RunFindings,
    code: &dyn CodeNames,
    order: &[&str],
    others: Vec<Diagnostic>,
) -> RunReport {
    let buffers = std::mem::take(&mut found.variants[0].buffers);
    let (plan, variants, kernel) = (found.plan, &found.variants[..], code.kernel());
    let names: Vec<_> = variants.iter().map(|run| Names { code, plan, run }).collect();
    // The later launches of a search add only their faults.
    let on_gpus = if variants[0].is_searched { &names[..1] } else { &names[..] };
    let mut gpus = banks::on_each_gpu(on_gpus);
    gpus.sort_by_key(|entry| order.iter().position(|&gpu| gpu == entry.gpu));

    let mut diagnostics = stops::diagnostics(on_gpus);
    diagnostics.extend(faults::diagnostics(&names));
    diagnostics.extend(notes::diagnostics(&names[0], &buffers, !diagnostics.is_empty()));
    diagnostics.extend(banks::diagnostics(&gpus, plan.language));
    diagnostics.iter_mut().for_each(|it| it.kernel = Some(kernel.clone()));
    diagnostics.extend(others);
    cut(&mut diagnostics);
    // The GPU on which the least ran speaks for all.
    let least = |counts: fn(&VariantFindings) -> Counts| {
        let all = on_gpus.iter().map(|it| counts(it.run));
        all.max_by_key(|it| it.all - it.ran).map_or([0; 2], |it| [it.ran as u32, it.all as u32])
    };
    let ([accesses_run, accesses], [barriers_run, barriers]) =
        (least(|it| it.accesses), least(|it| it.barriers));
    RunReport {
        display_name: demangle(&kernel),
        kernel,
        complete: variants.iter().all(|it| it.stop.is_none()),
        coverage: Coverage { accesses, accesses_run, barriers, barriers_run },
        launch: Some(launch::describe(&found)),
        gpus,
        diagnostics,
        buffers: plan
            .options
            .save
            .iter()
            .copied()
            .zip(buffers.into_iter().map(|it| it.bytes))
            .collect(),
    }
}
