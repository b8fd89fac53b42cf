//! Checks one kernel under launches that ldscope chooses itself.

use ldscope_builds::code::Code;
use ldscope_exec::findings::RunFindings;
use ldscope_exec::options::RunOptions;
use ldscope_exec::plan::RunPlan;
use ldscope_llc::options::{OptionError, Options};

use super::model::RunReport;
use super::{Refusal, ir, machine};
use crate::report::analysis::Analysis;

/// The forms that a build has of a kernel.
#[derive(Clone, Copy)]
pub struct KernelForms<'a> {
    pub symbol: &'a str,
    pub ir: Option<&'a Analysis>,
    pub code: Option<&'a Code>,
    pub is_tritons: bool,
}

/// Which launches run.
#[derive(Clone, Copy)]
pub enum Launches {
    /// The one that the options give, on each GPU.
    One,
    /// Those of a search, on the first GPU.
    Search,
}

impl Launches {
    pub(super) fn run<T>(self, plan: &RunPlan, then: impl FnOnce(RunFindings) -> T) -> T {
        match self {
            Self::One => then(plan.run()),
            Self::Search => then(plan.search(&plan.chosen_inputs())),
        }
    }
}

/// The banks are those of the first launch, and the coverage is that of all. Each fault has the
/// flags that [repeat](crate::report::model::Diagnostic::repeat) it.
pub fn check_kernel(forms: KernelForms, options: &Options) -> Result<RunReport, Refusal> {
    let mut run = RunOptions::default();
    run.kernel = Some(forms.symbol.to_owned());
    let of_code = |options: &Options| {
        let code = forms.code?;
        let kernel = code.module.kernels.iter().find(|it| it.metadata.name == forms.symbol)?;
        let ran =
            machine::run_kernel((code, kernel), forms.is_tritons, options, &run, Launches::Search);
        Some(ran.map(|it| it.report))
    };
    let Some(analysis) = forms.ir else {
        let missing = || OptionError::new("kernel", "the build has no code for it".into()).into();
        return of_code(options).unwrap_or_else(|| Err(missing()));
    };
    let mut report = ir::search_ir(analysis, options, &run)?;
    let mut options = options.clone();
    if let Some(launch) = &report.launch {
        options.workgroup_shape = Some(launch.workgroup);
        options.workgroup_size = Some(launch.workgroup.iter().product());
        options.dynamic_lds = options.dynamic_lds.or(launch.dynamic_lds.is_none().then_some(0));
    }
    if let Some(Ok(machine)) = of_code(&options).filter(|_| !options.asan) {
        report.add_faults_of(&machine, "machine code");
    }
    Ok(report)
}
