//! Settles what runs, on which GPUs and with what: all that is decided before the first step.

use super::arguments::Arguments;
use super::frame::{Dynamic, Frame};
use super::model::{RunReport, ShapeSource};
use super::options::RunOptions;
use super::shape::{self, Shape};
use crate::report::analysis::Analysis;
use crate::report::explain::errors::options_error;
use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::limits::{DEFAULT_RUN_STEPS, MAX_RUN_LDS_BYTES};
use ldscope_base::words::{bytes, code, short_list};
use ldscope_exec::launch::Launch;
use ldscope_gpu::Features;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch as Declared;
use ldscope_gpu::rules::Rules;
use ldscope_ir::analysis::front_end;
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::options::{OptionError, Options};
use ldscope_llc::resources::launch::declared_launch;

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

pub struct Setup<'a> {
    options: &'a RunOptions,
    pub rules: &'static Rules,
    pub kernel: GlobalId,
    /// At least one.
    pub targets: Vec<Target>,
    pub declared: Declared,
    pub wave_size_is_guessed: bool,
    pub arguments: Arguments<'a>,
    pub frame: Frame,
    /// The likeliest first. There are several only for a guess.
    pub shapes: Vec<Shape>,
    pub shape_source: ShapeSource,
    /// How many of x, y and z the kernel reads.
    pub dimensions: usize,
}

impl<'a> Setup<'a> {
    pub fn new(
        analysis: &'a Analysis,
        places: &Places,
        options: &Options,
        run: &'a RunOptions,
    ) -> Result<Self, Refusal> {
        let (compilation, mut targets) = (&analysis.compilation, analysis.targets(options)?);
        let module = compilation.lowered().before;
        let kernel = find_kernel(module, places, run.kernel.as_deref())?;
        let mut declared = options.launch(declared_launch(module, kernel));
        let wave_size_is_guessed =
            keep_to_tritons_wave_size(module, &mut targets, &mut declared.features);
        let arguments = Arguments::new(module, kernel, run)?;
        let limits =
            targets.iter().map(|target| target.subtarget(declared.features).lds.per_workgroup);
        let limit = limits.max().unwrap_or(0).into();
        let dynamic = Dynamic { given: options.dynamic_lds, arguments: &arguments.lds, limit };
        let frame = Frame::of(compilation, kernel, targets[0].abi, &dynamic)
            .map_err(|needed| too_much_lds(places, kernel, needed))?;
        // The sanitizer's own code reads all three ids.
        let (unlowered, reach) = compilation.unlowered();
        let (shapes, shape_source) = shape::shapes(unlowered, reach, kernel, options);
        let dimensions = shape::dimensions(unlowered, &reach.calls, kernel);
        Ok(Self {
            options: run,
            rules: compilation.settings.rules,
            kernel,
            targets,
            declared,
            wave_size_is_guessed,
            arguments,
            frame,
            shapes,
            shape_source,
            dimensions,
        })
    }

    pub fn wave_size(&self, target: Target) -> u32 {
        target.subtarget(self.declared.features).wave_size
    }

    /// On the first GPU, in the likeliest shape.
    pub fn first_launch(&self) -> Launch<'_> {
        Launch {
            kernel: self.kernel,
            shape: self.shapes[0],
            workgroups: self.options.workgroups.unwrap_or(1).max(1),
            grid_is_made_up: self.options.workgroups.is_none(),
            wave_size: self.wave_size(self.targets[0]),
            generation: self.targets[0].gpu.generation,
            dialect: self.targets[0].gpu.dialect,
            fence_tag: self.rules.atomics.fence_tag,
            variables: &self.frame.variables,
            static_bytes: self.frame.static_bytes,
            lds_bytes: self.frame.bytes(),
            lds_size_is_made_up: self.frame.dynamic_is_made_up,
            arguments: &self.arguments.passed,
            saved: &self.options.save,
            max_steps: self.options.max_steps.unwrap_or(DEFAULT_RUN_STEPS),
            smaller_integer: None,
            junk: 0,
        }
    }

    /// What every finding rests on, if the launch itself is a guess.
    pub fn guess(&self) -> Option<&'static str> {
        match self.shape_source {
            ShapeSource::Guessed => Some("the guessed workgroup shape"),
            _ => self.wave_size_is_guessed.then_some("the guessed wave size"),
        }
    }
}

fn too_much_lds(places: &Places, kernel: GlobalId, needed: u64) -> Refusal {
    let (name, needed, most) = (places.code(kernel), bytes(needed), bytes(MAX_RUN_LDS_BYTES));
    let message = format!("{name} has {needed} of LDS, and a run takes at most {most}");
    Refusal::Input(places.point(Diagnostic::error(Code::LimitExceeded, message), kernel))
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
    let exact = all.iter().find(|&&id| Some(places.symbol(id).as_str()) == wanted);
    let is_meant = |id: &GlobalId| match (exact, wanted) {
        (Some(exact), _) => id == exact,
        (None, wanted) => wanted.is_none_or(|it| is_called(*id, it.trim_start_matches("void "))),
    };
    let found: Vec<_> = all.iter().copied().filter(is_meant).collect();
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
    if !front_end::is_triton(module) {
        return false;
    }
    let usual = |target: &Target| target.gpu.wave_sizes[0];
    let agreed =
        targets.iter().all(|it| usual(it) == usual(&targets[0])).then(|| usual(&targets[0]));
    let known =
        features.wave_size.or_else(|| front_end::wave_size_by_instructions(module)).or(agreed);
    let wave_size = known.unwrap_or(64);
    if targets.iter().any(|target| usual(target) == wave_size) {
        targets.retain(|target| usual(target) == wave_size);
    }
    features.wave_size = Some(wave_size);
    known.is_none() || targets.iter().any(|target| !target.gpu.wave_sizes.contains(&wave_size))
}
