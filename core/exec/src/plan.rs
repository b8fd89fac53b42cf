//! All that is settled before a kernel's first step, whatever form it has, and the run that follows.

use crate::arguments::Arguments;
use crate::findings::{Counts, RunFindings, VariantFindings};
use crate::frame::Frame;
use crate::launch::{Execution, Launch};
use crate::options::RunOptions;
use crate::shapes::Shapes;
use crate::trials;
use ldscope_base::limits::DEFAULT_RUN_STEPS;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch as Declared;
use ldscope_sim::SiteId;
use ldscope_sim::observe::Observer;
use ldscope_sim::observe::banks::{Banks, Emit};

/// A kernel's code, as some GPUs run it.
pub trait Program {
    fn execute(&self, launch: &Launch, observer: &mut dyn Observer) -> Execution;

    /// What the banks of each of those GPUs see of an access.
    fn emit(&self) -> Emit<'_>;

    /// The LDS accesses and the barriers that the code has. Any other that runs counts too.
    fn sites(&self) -> [Vec<SiteId>; 2];
}

/// The GPUs on which a kernel does just the same, and which so share one run.
pub struct Variant<'a> {
    /// At least one.
    pub targets: Vec<Target>,
    pub wave_size: u32,
    pub frame: Frame,
    pub program: Box<dyn Program + 'a>,
}

/// What a kernel was written in, as far as that decides what its author can change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Triton,
    OpenCl,
    Other,
}

/// How far a kernel is bound to the wave sizes of its variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WaveSizes {
    /// It could be compiled for the other one too.
    Any,
    Fixed,
    /// It is written for one, and which is a guess.
    Guessed,
}

pub struct RunPlan<'a> {
    pub options: &'a RunOptions,
    pub arguments: Arguments<'a>,
    pub shapes: Shapes,
    /// At least one. The first has the first GPU.
    pub variants: Vec<Variant<'a>>,
    pub wave_sizes: WaveSizes,
    /// What the kernel and the options say of the launch, for occupancy.
    pub declared: Declared,
    pub language: Language,
}

impl RunPlan<'_> {
    pub fn run(&self) -> RunFindings<'_> {
        let first = &self.variants[0];
        let mut launch = Launch {
            shape: self.shapes.candidates[0],
            workgroups: self.options.workgroups,
            wave_size: first.wave_size,
            frame: &first.frame,
            arguments: &self.arguments.passed,
            saved: &self.options.save,
            smaller_integer: None,
            max_steps: self.options.max_steps.unwrap_or(DEFAULT_RUN_STEPS),
            junk: 0,
            trusted: &[],
        };
        launch.shape = self.shapes.best(&*first.program, &launch);
        let mut variants = vec![run_variant(first, launch)];
        let stop = variants[0].stop.as_ref();
        if let Some(integer) =
            stop.and_then(|it| trials::better_integer(&*first.program, &launch, it))
        {
            launch.smaller_integer = Some(integer);
            variants[0] = run_variant(first, launch);
        }
        variants.extend(self.variants[1..].iter().map(|variant| {
            let (wave_size, frame) = (variant.wave_size, &variant.frame);
            run_variant(variant, Launch { wave_size, frame, saved: &[], ..launch })
        }));
        if self.wave_sizes == WaveSizes::Any {
            trials::compare_wave_sizes(&mut variants);
        }
        RunFindings { plan: self, variants }
    }
}

fn run_variant<'a>(variant: &'a Variant, launch: Launch<'a>) -> VariantFindings<'a> {
    let (program, gpus) = (&*variant.program, variant.targets.iter().map(|it| it.gpu.banks));
    let mut banks = Banks::new(gpus.collect(), variant.wave_size, program.emit());
    let Execution { stop, mut faults, steps, buffers } = trials::run(program, &launch, &mut banks);
    let ([accesses, barriers], ran) = (program.sites(), std::mem::take(&mut faults.coverage));
    VariantFindings {
        variant,
        launch,
        stop,
        steps,
        buffers,
        findings: trials::trace_to_inputs(program, &launch, faults, steps),
        banks: banks.finish(),
        accesses: Counts::of(&accesses, &ran.accesses),
        barriers: Counts::of(&barriers, &ran.barriers),
        unbounded_access: ran.untagged.filter(|_| variant.frame.variables.len() > 1),
    }
}
