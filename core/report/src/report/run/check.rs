//! Checks one kernel under launches that ldscope chooses itself.

use ldscope_builds::code::Code;
use ldscope_exec::ir::ASSEMBLE;
use ldscope_exec::options::RunOptions;
use ldscope_exec::plan::RunPlan;
use ldscope_llc::options::{OptionError, Options};
use serde::{Deserialize, Serialize};

use super::listing::WaitNote;
use super::model::RunReport;
use super::names::CodeNames;
use super::timeline::Timeline;
use super::{Refusal, ir, machine, word};
use crate::report::analysis::Analysis;
use crate::report::model::Diagnostic;

/// The forms that a build has of a kernel.
#[derive(Clone, Copy)]
pub struct KernelForms<'a> {
    pub symbol: &'a str,
    pub ir: Option<&'a Analysis>,
    pub code: Option<&'a Code>,
    pub is_tritons: bool,
}

/// Which launches run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Launches {
    /// The one that the options give, on each GPU.
    One,
    /// Those of a search, on the first GPU.
    Search,
    /// Likewise, and some again to explain their waits.
    Explained,
}

/// A run of one form of a kernel. Only [`Launches::Explained`] gives more than the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FormRun {
    pub report: RunReport,
    pub timeline: Option<Timeline>,
    /// For machine code.
    pub waits: Vec<WaitNote>,
}

/// The runs of the forms that a kernel has.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KernelRuns {
    /// That of the IR, with the faults that only the machine code has. Without IR, that of the machine code.
    pub first: FormRun,
    /// That of the machine code, if there is IR too.
    pub second: Option<FormRun>,
}

impl Launches {
    /// The arguments after `plan` are those of [`word`].
    pub(super) fn run(
        self,
        plan: &RunPlan,
        code: &dyn CodeNames,
        order: &[&str],
        others: Vec<Diagnostic>,
    ) -> FormRun {
        let chosen = plan.chosen_inputs();
        let found = if self == Self::One { plan.run() } else { plan.search(&chosen) };
        let (timeline, waits) = match self {
            Self::Explained => (Timeline::of(&found, code), code.waits(&found.variants[0])),
            _ => Default::default(),
        };
        FormRun { report: word(found, code, order, others), timeline, waits }
    }
}

/// The banks are those of the first launch, and the coverage is that of all. Each fault has the
/// flags that [repeat](crate::report::model::Diagnostic::repeat) it.
pub fn check_kernel(forms: KernelForms, options: &Options) -> Result<RunReport, Refusal> {
    Ok(run_forms(forms, options, &RunOptions::default(), Launches::Search)?.first.report)
}

/// What `run` gives stays as it is.
pub fn run_forms(
    forms: KernelForms,
    options: &Options,
    run: &RunOptions,
    launches: Launches,
) -> Result<KernelRuns, Refusal> {
    let mut run = run.clone();
    run.kernel = Some(forms.symbol.to_owned());
    let of_code = |options: &Options, run: &RunOptions| {
        let code = forms.code?;
        let kernel = code.module.kernels.iter().find(|it| it.metadata.name == forms.symbol)?;
        Some(
            machine::run_kernel((code, kernel), forms.is_tritons, options, run, launches)
                .map(|it| it.0),
        )
    };
    let Some(analysis) = forms.ir else {
        let missing = || OptionError::new("kernel", "the build has no code for it".into()).into();
        let first = of_code(options, &run).unwrap_or_else(|| Err(missing()))?;
        return Ok(KernelRuns { first, second: None });
    };
    let mut first = ir::run_ir(analysis, options, &run, launches, Some(ASSEMBLE))?;
    let same_launch = first.report.same_launch(options, &run);
    let second = same_launch.and_then(|(options, run)| of_code(&options, &run)?.ok());
    if let Some(machine) = &second {
        first.report.add_faults_of(&machine.report, "machine code");
    }
    Ok(KernelRuns { first, second })
}
