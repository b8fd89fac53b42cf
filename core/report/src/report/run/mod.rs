//! Sets a run up, repeats it for each wave size, and turns its findings into a
//! [`RunReport`](model::RunReport).

mod arguments;
mod assumptions;
pub mod banks;
mod faults;
mod frame;
pub mod model;
pub mod names;
pub mod options;
mod setup;
mod shape;
mod stops;
mod trials;

use self::banks::BankQuestion;
use self::model::{RunLaunch, RunReport};
use self::names::Names;
use self::options::RunOptions;
pub use self::setup::Refusal;
use self::setup::Setup;
use self::trials::WaveRun;
use super::analysis::Analysis;
use super::model::Diagnostic;
use super::places::Places;
use ldscope_base::words::group;
use ldscope_gpu::launch::Launch as Declared;
use ldscope_llc::options::Options;

pub fn run(
    analysis: &Analysis,
    options: &Options,
    run_options: &RunOptions,
) -> Result<RunReport, Refusal> {
    let lowered = analysis.compilation.lowered();
    let (module, places) = (lowered.before, Places::new(lowered.module));
    let setup = Setup::new(analysis, &places, options, run_options)?;
    let (frame, mut launch) = (&setup.frame, setup.first_launch());
    launch.shape = trials::best_shape(module, &launch, &setup.shapes);

    let by_wave_size = group(setup.targets.iter().map(|&target| (setup.wave_size(target), target)));
    let (mut runs, mut gpus) = (Vec::new(), Vec::new());
    for &(wave_size, ref targets) in &by_wave_size {
        (launch.wave_size, launch.generation) = (wave_size, targets[0].gpu.generation);
        launch.dialect = targets[0].gpu.dialect;
        let known_bytes = if frame.dynamic_is_made_up { frame.static_bytes } else { frame.bytes() };
        let question = BankQuestion {
            targets,
            wave_size,
            launch: Declared { size: Some(launch.items()), ..setup.declared },
            lds_bytes: known_bytes.into(),
            rules: setup.rules,
        };
        let mut observer = question.observer(lowered.module);
        let mut outcome = trials::run(module, &launch, &mut observer);
        if runs.is_empty()
            && let Some(integer) = trials::better_integer(module, &launch, &outcome)
        {
            launch.smaller_integer = Some(integer);
            observer = question.observer(lowered.module);
            outcome = trials::run(module, &launch, &mut observer);
        }
        gpus.extend(question.answer(observer, &frame.variables, &places));
        runs.push(WaveRun { targets, wave_size, outcome });
    }
    gpus.sort_by_key(|entry| setup.targets.iter().position(|target| target.gpu.name == entry.gpu));

    let (kernel, names) = (
        places.symbol(setup.kernel),
        Names { places: &places, launch: &launch, guess: setup.guess() },
    );
    let mut diagnostics = findings(&setup, &names, &runs);
    diagnostics.extend(banks::diagnostics(&gpus, &kernel));
    diagnostics.iter_mut().for_each(|found| found.kernel = Some(kernel.clone()));
    diagnostics.extend(analysis.reading.iter().cloned());
    diagnostics.sort_by_key(|found| found.severity);
    let buffers = std::mem::take(&mut runs[0].outcome.buffers).into_iter().map(|it| it.bytes);
    Ok(RunReport {
        kernel,
        display_name: places.name(setup.kernel).to_owned(),
        complete: runs.iter().all(|run| run.outcome.stop.is_none()),
        launch: Some(RunLaunch {
            workgroup: launch.shape,
            shape_source: setup.shape_source,
            workgroups: launch.workgroups,
            dynamic_lds: frame.dynamic_bytes.map(u64::from),
            dynamic_lds_is_made_up: frame.dynamic_is_made_up,
            arguments: setup.arguments.describe(launch.default_integer()),
            steps: runs.iter().map(|run| run.outcome.steps).max().unwrap_or(0),
        }),
        gpus,
        diagnostics,
        buffers: run_options.save.iter().copied().zip(buffers).collect(),
    })
}

/// Why the run ended, its faults, and what it had to assume.
fn findings(setup: &Setup, names: &Names, runs: &[WaveRun]) -> Vec<Diagnostic> {
    let mut found = stops::diagnostics(names, runs);
    found.extend(faults::diagnostics(names, runs));
    found.extend(assumptions::about_shape(names, setup, !found.is_empty()));
    found.extend(setup.wave_size_is_guessed.then(|| assumptions::about_wave_size(names)));
    found.extend(names.launch.smaller_integer.map(|_| assumptions::about_integers(names)));
    found.extend(assumptions::about_buffers(names.launch.saved, &runs[0].outcome.buffers));
    found
}
