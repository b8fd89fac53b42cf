//! Runs the kernels of a request under the launches of `ldscope check`.

use std::rc::Rc;

use ldscope::{Diagnostic, OptionError, Options, RunOptions, RunReport};
use ldscope_builds::TritonLaunch;
use ldscope_exec::ir::needs_assembler;
use ldscope_protocol::compiled;
use ldscope_protocol::run::{Findings, KernelLaunch, Purpose, RunReply, RunRequest};
use ldscope_report::present::document::Outline;
use ldscope_report::present::{self};
use ldscope_report::render::markdown;
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::check::runs::{outcome_of, run_figures};
use ldscope_report::report::run::{FormRun, KernelRuns, Launches, Refusal, run_ir};

use crate::Engine;

/// A request, with its IR read.
pub struct Runner<'a> {
    request: &'a RunRequest,
    triton: Option<TritonLaunch>,
    analysis: Option<Result<Rc<Analysis>, Diagnostic>>,
}

impl Engine {
    pub fn runner<'a>(&mut self, request: &'a RunRequest) -> Runner<'a> {
        let triton: Option<TritonLaunch> = compiled::unpack(&request.triton).ok().flatten();
        let version = triton.as_ref().and_then(|it| it.version.clone());
        // A wrong option is refused with each kernel.
        let options = request.settings.options().unwrap_or_default();
        let analysis =
            (!request.ir.is_empty()).then(|| self.analysis(&request.ir, &options, version));
        Runner { request, triton, analysis }
    }
}

impl Runner<'_> {
    pub fn is_tritons(&self) -> bool {
        self.triton.is_some()
    }

    /// Runs each kernel's IR alone. False, with nothing run, if that needs machine code after all.
    pub fn run_ir(&self, reply: &mut dyn FnMut(RunReply)) -> bool {
        let Some(analysis) = &self.analysis else { return false };
        if analysis.as_ref().is_ok_and(|it| needs_assembler(&it.compilation.input)) {
            return false;
        }
        for kernel in &self.request.kernels {
            reply(self.run(kernel, |ir, options, run, launches| {
                let ir = ir.ok_or_else(|| OptionError::new("kernel", "it has no IR".into()))?;
                Ok(KernelRuns { first: run_ir(ir, options, run, launches, None)?, second: None })
            }));
        }
        true
    }

    /// `forms` runs the forms that the kernel has.
    pub fn run(
        &self,
        kernel: &KernelLaunch,
        forms: impl FnOnce(
            Option<&Analysis>,
            &Options,
            &RunOptions,
            Launches,
        ) -> Result<KernelRuns, Refusal>,
    ) -> RunReply {
        let wants_all = self.request.purpose == Purpose::Findings;
        let launches = if wants_all { Launches::Explained } else { Launches::Search };
        let ran = self.options(kernel).map_err(Refusal::from).and_then(|(options, run)| {
            let ir = self.analysis.as_ref().filter(|_| kernel.has_ir).map(Result::as_deref);
            forms(
                ir.transpose().map_err(|it| Refusal::Input(it.clone()))?,
                &options,
                &run,
                launches,
            )
        });
        let runs = ran.unwrap_or_else(|refusal| KernelRuns {
            first: FormRun { report: refusal.into(), ..FormRun::default() },
            second: None,
        });
        let report = &runs.first.report;
        match wants_all {
            true => RunReply::Findings(Findings { markdown: as_markdown(report), runs }.into()),
            false => RunReply::Figures(
                kernel.key.clone(),
                run_figures(outcome_of(report), &report.diagnostics),
            ),
        }
    }

    fn options(&self, kernel: &KernelLaunch) -> Result<(Options, RunOptions), OptionError> {
        let (mut settings, mut run) = (self.request.settings.clone(), RunOptions::default());
        settings.set("gpu", &kernel.key.gpu);
        run.kernel = Some(kernel.key.symbol.clone());
        for (name, value) in &kernel.launch {
            match RunOptions::NAMES.contains(&&**name) {
                true => run.set(name, value)?,
                false => settings.set(name, value),
            }
        }
        Ok((with_launch(&settings.options()?, self.triton.as_ref()), run))
    }
}

fn as_markdown(report: &RunReport) -> String {
    // A line of the machine code is told from one of the IR by its file.
    let mut outline = Outline { names_files: true, ..Outline::of(&report.diagnostics) };
    present::run::summary(&mut outline.summary, report);
    present::run::details(&mut outline.details, report);
    markdown::outline(outline)
}
