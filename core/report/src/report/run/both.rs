//! Joins the runs of a build's IR and of its machine code, so that each fault is reported once.

use super::model::{RunReport, ShapeSource};
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_exec::options::{Argument, RunOptions};
use ldscope_llc::options::Options;

impl RunReport {
    /// The options that give a build's machine code the launch that this run of its IR had.
    #[doc(hidden)]
    pub fn same_launch(
        &self,
        options: &Options,
        run: &RunOptions,
    ) -> Option<(Options, RunOptions)> {
        let launch = self.launch.as_ref().filter(|_| !options.asan)?;
        let (mut options, mut run) = (options.clone(), run.clone());
        options.gpu = self.gpus.iter().map(|it| it.gpu.clone()).collect();
        (options.workgroup_shape, options.workgroup_size) =
            (Some(launch.workgroup), Some(launch.workgroup.iter().product()));
        options.dynamic_lds = options.dynamic_lds.or(launch.dynamic_lds.is_none().then_some(0));
        (run.kernel, run.save) = (Some(self.kernel.clone()), Vec::new());
        // Machine code tells a float from an integer by its point.
        for argument in &launch.arguments {
            if argument.given && ["half", "float", "double"].contains(&&*argument.ty) {
                let value: f64 = argument.value.parse().ok()?;
                run.arguments.insert(argument.index, Argument::Number(format!("{value:.17e}")));
            }
        }
        Some((options, run))
    }

    /// Adds to a run of IR the faults that only its machine code, in `file`, has.
    pub fn add_faults_of(&mut self, machine: &RunReport, file: &str) {
        let is_guess =
            self.launch.as_ref().is_some_and(|it| it.shape_source == ShapeSource::Guessed);
        let is_new = |found: &&Diagnostic| {
            let is_alike = |own: &Diagnostic| {
                own.source.is_none()
                    || found.source.is_none()
                    || own.source == found.source
                    || found.related.iter().any(|it| {
                        it.source.is_some() && own.related.iter().any(|own| own.source == it.source)
                    })
                    || found.code != Code::MissingWait
            };
            // The two make up other values, so only what is sure or about waits can be compared.
            let counts = match found.code {
                Code::MissingWait | Code::BarrierWithoutFence => true,
                Code::LdsRace
                | Code::LdsOutOfBounds
                | Code::LdsUninitializedRead
                | Code::DivergentBarrier => found.severity == Severity::Error,
                _ => false,
            };
            counts && !self.diagnostics.iter().any(|own| own.code == found.code && is_alike(own))
        };
        let mut added: Vec<_> = machine.diagnostics.iter().filter(is_new).cloned().collect();
        for found in &mut added {
            if self.complete {
                found.help.insert(0, "Only the machine code has this fault, so it is the compiler's or the inline assembly's.".into());
            }
            if is_guess {
                found.severity = Severity::Warning;
            }
        }
        let stop = machine
            .diagnostics
            .iter()
            .find(|it| it.code == Code::RunIncomplete)
            .filter(|_| self.complete);
        added.extend(stop.map(|it| {
            let message = format!("the machine code is checked only in part, since {}", it.message);
            Diagnostic {
                line: it.line,
                column: it.column,
                ..Diagnostic::note(Code::RunAssumption, message)
            }
        }));
        self.diagnostics
            .extend(added.into_iter().map(|it| Diagnostic { file: Some(file.to_owned()), ..it }));
        self.diagnostics.sort_by_key(|it| it.severity);
    }
}
