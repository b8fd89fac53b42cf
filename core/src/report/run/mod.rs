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
mod shape;
mod stops;
mod trials;

use self::arguments::Arguments;
use self::banks::BankQuestion;
use self::frame::{Dynamic, Frame};
use self::model::{RunLaunch, RunReport, ShapeSource};
use self::names::Names;
use self::options::RunOptions;
use super::analysis::Analysis;
use super::explain::errors::options_error;
use super::model::{Code, Diagnostic};
use super::places::Places;
use crate::gpu::Features;
use crate::ir::{GlobalId, Module};
use crate::limits::{DEFAULT_RUN_STEPS, MAX_RUN_LDS_BYTES};
use crate::options::{OptionError, Options};
use crate::resources::launch::Launch as Declared;
use crate::resources::target::Target;
use crate::run::Outcome;
use crate::run::launch::Launch;
use crate::words::{bytes, code, group, short_list};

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

/// One run, for the GPUs that share its wave size.
struct WaveRun<'a> {
    targets: &'a [Target],
    wave_size: u32,
    outcome: Outcome,
}

pub fn run(
    analysis: &Analysis,
    options: &Options,
    run_options: &RunOptions,
) -> Result<RunReport, Refusal> {
    let (compilation, lowered) = (&analysis.compilation, analysis.compilation.lowered());
    let (module, places) = (lowered.before, Places::new(lowered.module));
    let mut targets = analysis.targets(options)?;
    let kernel = find_kernel(module, &places, run_options.kernel.as_deref())?;
    let mut declared = Declared::declared(module, kernel).with_options(options);
    let wave_size_is_guessed =
        keep_to_tritons_wave_size(module, &mut targets, &mut declared.features);
    let arguments = Arguments::new(module, kernel, run_options)?;
    let limits = targets.iter().map(|target| target.subtarget(declared.features).lds.per_workgroup);
    let dynamic = Dynamic {
        given: options.dynamic_lds,
        arguments: &arguments.lds,
        limit: limits.max().unwrap_or(0).into(),
    };
    let frame = Frame::of(compilation, kernel, targets[0].abi, &dynamic).map_err(|needed| {
        let message = format!(
            "{} has {} of LDS, and a run takes at most {}",
            places.code(kernel),
            bytes(needed),
            bytes(MAX_RUN_LDS_BYTES)
        );
        Refusal::Input(places.point(Diagnostic::error(Code::LimitExceeded, message), kernel))
    })?;
    // The sanitizer's own code reads all three ids.
    let (unlowered, reach) = compilation.unlowered();
    let (shapes, shape_source) = shape::shapes(unlowered, reach, kernel, options);

    let by_wave_size = group(
        targets.iter().map(|&target| (target.subtarget(declared.features).wave_size, target)),
    );
    let mut launch = Launch {
        kernel,
        shape: shapes[0],
        workgroups: run_options.workgroups.unwrap_or(1).max(1),
        grid_is_made_up: run_options.workgroups.is_none(),
        wave_size: by_wave_size[0].0,
        generation: targets[0].gpu.generation,
        variables: &frame.variables,
        static_bytes: frame.static_bytes,
        lds_bytes: frame.bytes(),
        lds_size_is_made_up: frame.dynamic_is_made_up,
        arguments: &arguments.passed,
        saved: &run_options.save,
        max_steps: run_options.max_steps.unwrap_or(DEFAULT_RUN_STEPS),
        smaller_integer: None,
        junk: 0,
    };
    launch.shape = trials::best_shape(module, &launch, &shapes);

    let mut report = RunReport {
        kernel: places.symbol(kernel),
        display_name: places.name(kernel).to_owned(),
        ..RunReport::default()
    };
    let mut runs = Vec::new();
    for (wave_size, targets) in &by_wave_size {
        (launch.wave_size, launch.generation) = (*wave_size, targets[0].gpu.generation);
        let question = BankQuestion {
            targets,
            wave_size: *wave_size,
            launch: Declared { size: Some(launch.shape.iter().product()), ..declared },
            lds_bytes: if frame.dynamic_is_made_up { frame.static_bytes } else { frame.bytes() }
                .into(),
            rules: compilation.settings.rules,
        };
        let mut observer = question.observer(lowered.module);
        let mut outcome = trials::run(module, &launch, &mut observer);
        if let Some(integer) =
            trials::better_integer(module, &launch, &outcome).filter(|_| runs.is_empty())
        {
            launch.smaller_integer = Some(integer);
            observer = question.observer(lowered.module);
            outcome = trials::run(module, &launch, &mut observer);
        }
        report.gpus.extend(question.answer(observer, &frame.variables, &places));
        runs.push(WaveRun { targets, wave_size: *wave_size, outcome });
    }
    report.gpus.sort_by_key(|entry| targets.iter().position(|target| target.gpu.name == entry.gpu));
    report.complete = runs.iter().all(|run| run.outcome.stop.is_none());
    let described = RunLaunch {
        workgroup: launch.shape,
        shape_source,
        workgroups: launch.workgroups,
        dynamic_lds: frame.dynamic_bytes.map(u64::from),
        dynamic_lds_is_made_up: frame.dynamic_is_made_up,
        arguments: arguments.describe(launch.default_integer()),
        steps: runs.iter().map(|run| run.outcome.steps).max().unwrap_or(0),
    };

    let names = Names {
        places: &places,
        launch: &launch,
        guess: match shape_source {
            ShapeSource::Guessed => Some("the guessed workgroup shape"),
            _ => wave_size_is_guessed.then_some("the guessed wave size"),
        },
    };
    let found = &mut report.diagnostics;
    found.extend(stops::diagnostics(&names, &runs));
    found.extend(faults::diagnostics(&names, &runs));
    let dimensions = shape::dimensions(unlowered, &reach.calls, kernel);
    let has_faults = !found.is_empty();
    found.extend(assumptions::about_shape(&names, shape_source, shapes[0], dimensions, has_faults));
    found.extend(wave_size_is_guessed.then(|| assumptions::about_wave_size(&names)));
    found.extend(assumptions::about_buffers(&run_options.save, &runs[0].outcome.buffers));
    found.extend(launch.smaller_integer.map(|_| assumptions::about_integers(&names)));
    found.extend(banks::diagnostics(&report.gpus, &report.kernel));
    found.iter_mut().for_each(|it| it.kernel = Some(report.kernel.clone()));
    found.extend(analysis.reading.iter().cloned());
    found.sort_by_key(|it| it.severity);
    let buffers = runs.swap_remove(0).outcome.buffers.into_iter().map(|buffer| buffer.bytes);
    Ok(RunReport {
        launch: Some(described),
        buffers: run_options.save.iter().copied().zip(buffers).collect(),
        ..report
    })
}

/// By its symbol, else by its name in the source, with or without its parameters.
fn find_kernel(
    module: &Module,
    places: &Places,
    wanted: Option<&str>,
) -> Result<GlobalId, Refusal> {
    let is_written =
        |&id: &GlobalId| module.globals[id].is_kernel() && !module.globals[id].origin.is_added();
    let all: Vec<_> = module.functions().filter(is_written).collect();
    let is_called = |id: GlobalId, wanted: &str| {
        let name = places.name(id).trim_start_matches("void ");
        name.strip_prefix(wanted)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with(['(', '<']))
    };
    let found: Vec<_> =
        match wanted.map(|wanted| (wanted, all.iter().find(|&&id| places.symbol(id) == wanted))) {
            None => all.clone(),
            Some((_, Some(&exact))) => vec![exact],
            Some((wanted, None)) => all
                .iter()
                .copied()
                .filter(|&id| is_called(id, wanted.trim_start_matches("void ")))
                .collect(),
        };
    let choices = |ids: &[GlobalId]| {
        short_list(ids.iter().map(|&id| code(&places.symbol(id))), ids.len(), 12)
    };
    let problem = match (&found[..], wanted) {
        (&[kernel], _) => return Ok(kernel),
        _ if all.is_empty() => {
            return Err(Refusal::Input(Diagnostic::error(
                Code::NotModelled,
                "the module has no kernel to run",
            )));
        }
        ([], Some(wanted)) => {
            format!("no kernel is called {}; the module has {}", code(wanted), choices(&all))
        }
        _ => format!("name one of {}", choices(&found)),
    };
    Err(OptionError::new("kernel", problem).into())
}

/// Triton builds the wave size into its index arithmetic, so at another the kernel would show races
/// that it does not have. Gives whether the size is a guess.
fn keep_to_tritons_wave_size(
    module: &Module,
    targets: &mut Vec<Target>,
    features: &mut Features,
) -> bool {
    if !shape::is_triton(module) {
        return false;
    }
    let usual = |target: &Target| target.gpu.wave_sizes[0];
    let agreed =
        targets.iter().all(|it| usual(it) == usual(&targets[0])).then(|| usual(&targets[0]));
    let known = features.wave_size.or_else(|| shape::wave_size_by_instructions(module)).or(agreed);
    let wave_size = known.unwrap_or(64);
    if targets.iter().any(|target| usual(target) == wave_size) {
        targets.retain(|target| usual(target) == wave_size);
    }
    features.wave_size = Some(wave_size);
    known.is_none() || targets.iter().any(|target| !target.gpu.wave_sizes.contains(&wave_size))
}
