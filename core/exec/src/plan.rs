//! All that is settled before a kernel's first step, whatever form it has, and the run that follows.

use crate::arguments::Arguments;
use crate::findings::{Counts, Fault, Finding, RunFindings, VariantFindings};
use crate::frame::Frame;
use crate::launch::{Execution, Integers, Launch};
use crate::options::RunOptions;
use crate::search::Compared;
use crate::shapes::Shapes;
use crate::trials;
use ldscope_base::limits::DEFAULT_RUN_STEPS;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch as Declared;
use ldscope_sim::SiteId;
use ldscope_sim::memory::Filling;
use ldscope_sim::observe::Observer;
use ldscope_sim::observe::banks::{Banks, Emit};

/// A kernel's code, as some GPUs run it.
pub trait Program {
    fn execute(&self, launch: &Launch, observer: &mut dyn Observer) -> Execution;

    /// What the banks of each of those GPUs see of an access.
    fn emit(&self, wave_size: u32) -> Emit<'_>;

    /// The LDS accesses and the barriers that the code has. Any other that runs counts too.
    fn sites(&self) -> [Vec<SiteId>; 2];

    /// The constants with which an argument may take another path.
    fn compared(&self) -> Vec<Compared>;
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
        let mut variants = vec![self.run_first(self.first_launch())];
        let launch = variants[0].launch;
        variants.extend(self.variants[1..].iter().map(|variant| {
            let (wave_size, frame) = (variant.wave_size, &variant.frame);
            run_variant(variant, Launch { wave_size, frame, saved: &[], ..launch }, true)
        }));
        for run in
            variants.iter_mut().filter(|run| run.findings.iter().any(|it| it.fault.is_made_up()))
        {
            trials::trace_to_inputs(
                &*run.variant.program,
                &run.launch,
                run.steps,
                &mut run.findings,
            );
        }
        if self.wave_sizes == WaveSizes::Any {
            trials::compare_wave_sizes(&mut variants);
        }
        RunFindings { plan: self, variants }
    }

    /// On the first variant, in the best shape.
    pub(crate) fn first_launch(&self) -> Launch<'_> {
        let first = &self.variants[0];
        let launch = Launch {
            shape: self.shapes.candidates[0],
            grid: self.arguments.grid,
            wave_size: first.wave_size,
            frame: &first.frame,
            arguments: &self.arguments.passed,
            saved: &self.options.save,
            integers: Integers::default(),
            filling: Filling::Small,
            max_steps: self.options.max_steps.unwrap_or(DEFAULT_RUN_STEPS),
            junk: 0,
            trusted: &[],
        };
        Launch { shape: self.shapes.best(&*first.program, &launch), ..launch }
    }

    /// With smaller integers, if the usual ones end it early.
    pub(crate) fn run_first<'a>(&'a self, launch: Launch<'a>) -> VariantFindings<'a> {
        let first = &self.variants[0];
        let run = run_variant(first, launch, true);
        match run.stop.as_ref().and_then(|it| trials::better_integer(&*first.program, &launch, it))
        {
            Some(integers) => run_variant(first, Launch { integers, ..launch }, true),
            None => run,
        }
    }
}

pub(crate) fn run_variant<'a>(
    variant: &'a Variant,
    launch: Launch<'a>,
    counts_banks: bool,
) -> VariantFindings<'a> {
    let (program, gpus) = (&*variant.program, variant.targets.iter().map(|it| it.gpu.banks));
    let mut banks = Banks::new(gpus.collect(), variant.wave_size, program.emit(variant.wave_size));
    let observer: &mut dyn Observer = if counts_banks { &mut banks } else { &mut () };
    let Execution { stop, mut faults, steps, breaks_assumption, buffers } =
        trials::run(program, &launch, observer);
    let ([accesses, barriers], coverage) = (program.sites(), std::mem::take(&mut faults.coverage));
    VariantFindings {
        variant,
        launch,
        stop,
        steps,
        breaks_assumption,
        is_searched: false,
        buffers,
        findings: Fault::all(faults).map(Finding::from).collect(),
        banks: banks.finish(),
        accesses: Counts::of(&accesses, &coverage.accesses),
        barriers: Counts::of(&barriers, &coverage.barriers),
        coverage,
    }
}
