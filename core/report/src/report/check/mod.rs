//! What to fix in a project: the report's findings and those of running each kernel, as one list.
//!
//! A large input is checked in parts. Each part's [`Check`] keeps none of its code, and is added to
//! the others'.

pub mod allow;
mod loops;
pub mod model;
mod quotes;
pub mod runs;

use ldscope_builds::{Build, Builds, Bytes};
use ldscope_llc::options::Options;
use ldscope_llc::passes::is_constructor_kernel;

use self::model::{Check, CheckedKernel, Finding, Kind};
use self::quotes::Quotes;
use self::runs::KernelRun;
use super::builds::join::compiled_gpus;
use super::builds::merge::report_with;
use super::builds::row::{Row, rows};
use super::builds::select::retain;
use super::model::{BuildsReport, Code, Diagnostic, Severity};

/// The files and threads of the program that asks for a check.
pub trait Host: Sync {
    /// The bytes of one of a build's files.
    fn open(&self, file: &str) -> Option<Box<dyn Bytes + '_>>;

    /// Calls `work` once with each number below `count`, in any order and on any threads.
    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).for_each(work);
    }

    fn wants(&self, _: &Row) -> bool {
        true
    }

    /// So many more kernels are about to run.
    fn expect(&self, _kernels: usize) {}

    /// One more has run.
    fn advance(&self) {}

    /// The name to show, and the text, of a file that debug information names. `folder` is that of
    /// the compile.
    fn source(&self, folder: Option<&str>, file: &str) -> (String, Option<String>);

    /// The command that runs a kernel of this build with these flags.
    fn run_command(&self, build: &Build, flags: &[String]) -> Option<String>;
}

pub fn check(builds: &Builds, options: &Options, host: &dyn Host) -> Check {
    let mut report = match report_with(builds, options, |all, join| {
        runs::map(host, all.len(), |at| join(all.start + at))
    }) {
        Ok(report) => report,
        Err(refusal) => return refusal.into(),
    };
    // IR is not tried on another GPU than the one that it was compiled for.
    let own: Vec<_> = builds.builds.iter().map(compiled_gpus).collect();
    retain(&mut report, |row| {
        let own = &own[row.listed.build as usize];
        (own.is_empty() || own.contains(&row.usage.target.gpu))
            && !is_constructor_kernel(&row.usage.name)
            && host.wants(row)
    });
    // Another part of the input may have code for the chosen GPUs.
    report.list.diagnostics.retain(|found| found.code != Code::InvalidOption);
    of_report(builds, &report, options, host)
}

fn of_report(builds: &Builds, report: &BuildsReport, options: &Options, host: &dyn Host) -> Check {
    let (rows, runs) = (rows(&report.list), runs::of_all(builds, &report.list, options, host));
    let mut check = Check::default();
    let mut unclaimed: Vec<_> = report.list.diagnostics.iter().filter(is_listed).collect();
    for (at, (build, ran)) in builds.builds.iter().zip(runs).enumerate() {
        let mut quotes = Quotes::new(build, ran.folders, host);
        let is_own =
            |it: &mut &Diagnostic| it.file.as_ref().is_some_and(|it| build.files.contains(it));
        let mut known: Vec<_> = unclaimed.extract_if(.., is_own).cloned().collect();
        let own_rows: Vec<_> = ran.kernels.iter().map(|run| rows[run.row]).collect();
        known.extend(loops::diagnostics(&own_rows, report.modules.of_build(at as u32)));

        let first = check.kernels.len();
        for (row, run) in own_rows.iter().zip(ran.kernels) {
            add_run(&mut check, row, run, &mut quotes);
        }
        for found in known {
            let is_about = |row: &Row| {
                found.kernel.as_ref() == Some(&row.usage.name)
                    && (found.gpus.is_empty() || found.gpus.iter().any(|it| it == row.usage.gpu()))
            };
            let kernels = (0..own_rows.len()).filter(|&at| is_about(&own_rows[at]));
            let kernels = kernels.map(|at| first + at).collect();
            check.add_finding(Finding { kernels, ..quotes.finding(found) });
        }
    }
    unclaimed.into_iter().for_each(|found| check.add_problem(found.clone()));
    check
}

fn add_run(check: &mut Check, row: &Row, run: KernelRun, quotes: &mut Quotes) {
    let mut kernel = CheckedKernel {
        name: row.usage.name.clone(),
        display_name: row.display_name(),
        gpu: row.usage.gpu(),
        build: row.build_name().to_owned(),
        is_compiled: row.usage.compiled.is_some(),
        outcome: run.outcome,
        stop: None,
    };
    for found in run.diagnostics {
        if found.code == Code::RunIncomplete {
            kernel.stop.get_or_insert_with(|| Box::new(quotes.finding(found)));
        } else if is_listed(&&found) {
            let mut flags =
                ["--kernel", &kernel.name, "--gpu", kernel.gpu].map(String::from).to_vec();
            flags.extend_from_slice(&found.repeat);
            let (repeat, kernels) = (quotes.run_command(&flags), vec![check.kernels.len()]);
            check.add_finding(Finding { repeat, kernels, ..quotes.finding(found) });
        }
    }
    check.kernels.push(kernel);
}

/// A note only explains a figure, unless it is about a fault.
fn is_listed(found: &&Diagnostic) -> bool {
    found.code != Code::RunAssumption
        && (found.severity != Severity::Note || Kind::of(found) == Kind::Fault)
}
