//! Runs a kernel of a module, and names its instructions and variables.

use super::Refusal;
use super::check::{FormRun, Launches};
use super::model::RunReport;
use super::names::{CodeNames, Spot};
use crate::report::analysis::Analysis;
use crate::report::analysis::Setting;
use crate::report::demangle::local_name;
use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::limits::MAX_RUN_LDS_BYTES;
use ldscope_base::words::bytes;
use ldscope_exec::frame::Owner;
use ldscope_exec::ir::{ASSEMBLE, Assemble, PlanError, plan, site_of};
use ldscope_exec::options::RunOptions;
use ldscope_exec::plan::RunPlan;
use ldscope_ir::{GlobalId, Module, Name};
use ldscope_llc::options::Options;
use ldscope_sim::SiteId;

pub fn run(analysis: &Analysis, options: &Options, run: &RunOptions) -> Result<RunReport, Refusal> {
    Ok(run_ir(analysis, options, run, Launches::One, Some(ASSEMBLE))?.report)
}

/// `assemble` may be absent unless the module [needs it](ldscope_exec::ir::needs_assembler).
pub fn run_ir(
    analysis: &Analysis,
    options: &Options,
    run: &RunOptions,
    launches: Launches,
    assemble: Option<Assemble>,
) -> Result<FormRun, Refusal> {
    let lowered = analysis.compilation.lowered();
    let (places, targets) = (Places::new(lowered.module), analysis.targets(options)?);
    let kernel = find_kernel(lowered.before, &places, run.kernel.as_deref())?;
    let order: Vec<_> = targets.iter().map(|target| target.gpu.name).collect();
    let plan =
        plan(&analysis.compilation, kernel, targets, options, run, assemble).map_err(|error| {
            match error {
                PlanError::Options(error) => Refusal::Options(error),
                PlanError::TooMuchLds(needed) => {
                    Refusal::Input(too_much_lds(&places, kernel, needed))
                }
            }
        })?;
    let mut others = launch_errors(analysis, options, &plan, &places.symbol(kernel));
    others.extend(analysis.reading.iter().cloned());
    Ok(launches.run(&plan, &IrNames { places, kernel }, &order, others))
}

/// What `report` says of a kernel that cannot launch. It is asked only where that may be so.
fn launch_errors(
    analysis: &Analysis,
    options: &Options,
    plan: &RunPlan,
    kernel: &str,
) -> Vec<Diagnostic> {
    let is_over = plan.variants.iter().any(|variant| {
        let limits =
            variant.targets.iter().map(|it| it.subtarget(plan.declared.features).lds.per_workgroup);
        limits.min() < Some(variant.frame.known_bytes())
    });
    if !is_over && plan.declared.registers == Default::default() {
        return Vec::new();
    }
    let (mut options, frame) = (options.clone(), &plan.variants[0].frame);
    options.gpu =
        plan.variants.iter().flat_map(|it| &it.targets).map(|it| it.gpu.name.into()).collect();
    options.dynamic_lds = frame.dynamic_bytes.filter(|_| !frame.dynamic_is_made_up).map(u64::from);
    let mut found = analysis
        .uncut_report(&options, &Setting::alone(&options))
        .map(|it| it.diagnostics)
        .unwrap_or_default();
    found.retain(|it| {
        matches!(it.code, Code::LdsOverLimit | Code::WorkgroupCannotLaunch)
            && it.kernel.as_deref() == Some(kernel)
    });
    found
}

fn too_much_lds(places: &Places, kernel: GlobalId, needed: u64) -> Diagnostic {
    let (name, needed, most) = (places.code(kernel), bytes(needed), bytes(MAX_RUN_LDS_BYTES));
    let message = format!("{name} has {needed} of LDS, and a run takes at most {most}");
    places.point(Diagnostic::error(Code::LimitExceeded, message), kernel)
}

fn find_kernel(
    module: &Module,
    places: &Places,
    wanted: Option<&str>,
) -> Result<GlobalId, Refusal> {
    let is_written =
        |&id: &GlobalId| module.globals[id].is_kernel() && !module.globals[id].origin.is_added();
    let all: Vec<_> = module.functions().filter(is_written).collect();
    let symbols: Vec<_> = all.iter().map(|&id| places.symbol(id)).collect();
    Ok(all[super::kernels::choose(&symbols, wanted)?])
}

struct IrNames<'a> {
    places: Places<'a>,
    kernel: GlobalId,
}

impl CodeNames for IrNames<'_> {
    fn kernel(&self) -> String {
        self.places.symbol(self.kernel)
    }

    fn spot(&self, site: Option<SiteId>) -> Spot {
        let (places, place) =
            (&self.places, site.map_or(self.kernel.into(), |it| site_of(it).into()));
        let (line, column) = places.position(place);
        Spot { line, column, source: places.source(place), in_header: places.in_header(place) }
    }

    fn variable(&self, owner: Owner) -> Option<(String, u32)> {
        let places = &self.places;
        let name = |global| local_name(places.name(global));
        Some(match owner {
            Owner::Global(global) => (name(global).to_owned(), places.line(global)),
            Owner::Member(global, field) => {
                (format!("{}.{field}", name(global)), places.line(global))
            }
            Owner::PrivateArray(site @ (function, alloca)) => {
                let line = places.line(site);
                match places.module.globals[function].body()?[alloca].name {
                    Name::Written(text) => (format!("%{}", places.module.text(text)), line),
                    _ => (format!("alloca.{line}"), line),
                }
            }
            Owner::Argument(_) | Owner::Static | Owner::LaunchTime => return None,
        })
    }
}
