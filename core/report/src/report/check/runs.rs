//! Runs each kernel of a list on its own GPU.

use ldscope_base::threads;
use ldscope_builds::code::{self, Code as MachineCode};
use ldscope_builds::{Build, Builds, Problem, processor};
use ldscope_llc::options::Options;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Host;
use super::model::{Kind, Outcome};
use crate::report::analysis::Analysis;
use crate::report::builds::join::{analysis_of, with_launch};
use crate::report::builds::row;
use crate::report::debug_loc::source_folders;
use crate::report::model::{
    BuildsReport, Code, Diagnostic, KernelList, Listed, RunFigures, Severity,
};
use crate::report::run::model::{RunReport, ShapeSource};
use crate::report::run::{KernelForms, check_kernel};

#[derive(Default)]
pub struct BuildRun {
    /// In the list's order.
    pub kernels: Vec<KernelRun>,
    /// For each source file, the folder that its name counts from.
    pub folders: FxHashMap<String, String>,
}

pub struct KernelRun {
    /// Its position in the list.
    pub row: usize,
    pub outcome: Outcome,
    pub diagnostics: Vec<Diagnostic>,
}

/// Gives the wanted kernels of `report`, which is that on `builds`, the figures of their runs.
pub fn add_figures(builds: &Builds, report: &mut BuildsReport, options: &Options, host: &dyn Host) {
    let mut figures = FxHashMap::default();
    for run in of_all(builds, &report.list, options, host).into_iter().flat_map(|it| it.kernels) {
        let Listed { build, usage, .. } = &mut report.list.kernels[run.row];
        usage.ran = Some(run_figures(run.outcome, &run.diagnostics));
        figures.insert((*build as usize, usage.name.clone(), usage.gpu()), usage.ran);
    }
    for (build, module) in report.modules.iter_mut() {
        for usage in module.kernels.iter_mut().flat_map(|kernel| &mut kernel.usages) {
            usage.ran = figures.remove(&(build, usage.name.clone(), usage.gpu())).flatten();
        }
    }
}

/// One for each build.
pub fn of_all(
    builds: &Builds,
    list: &KernelList,
    options: &Options,
    host: &dyn Host,
) -> Vec<BuildRun> {
    let mut rows = vec![Vec::new(); builds.builds.len()];
    for row in row::rows(list).iter().filter(|row| host.wants(row)) {
        rows[row.listed.build as usize].push((row.position, row.listed));
    }
    host.expect(rows.iter().map(Vec::len).sum());
    map(host, rows.len(), |at| match &rows[at][..] {
        [] => BuildRun::default(),
        rows => of_build(&builds.builds[at], rows, options, host),
    })
}

fn of_build(
    build: &Build,
    rows: &[(usize, &Listed)],
    options: &Options,
    host: &dyn Host,
) -> BuildRun {
    let analysis = analysis_of(build, options).and_then(Result::ok);
    let options = with_launch(options, build.triton.as_ref());
    let (mut waiting, mut kernels) = (rows.to_vec(), Vec::with_capacity(rows.len()));
    let mut run_all = |rows: Vec<(usize, &Listed)>, code: Option<(&str, &MachineCode)>| {
        kernels.extend(map(host, rows.len(), |at| {
            let (row, listed) = rows[at];
            let ir = analysis.as_ref().filter(|_| listed.definition.is_some());
            let (outcome, diagnostics) = of_kernel(build, ir, code, listed, &options);
            host.advance();
            KernelRun { row, outcome, diagnostics }
        }));
    };
    for file in code_files(build) {
        if waiting.is_empty() {
            break;
        }
        // The report has named a file that is damaged, and its kernels are left waiting.
        let _ = read_code(host, file, rows[0].1.usage.gpu(), &mut |code| {
            run_all(take_those_of(&code, &mut waiting), Some((file, &code)));
        });
    }
    run_all(waiting, None);
    kernels.sort_by_key(|run| run.row);
    let folders = analysis.map(|it| source_folders(&it.compilation.input)).unwrap_or_default();
    BuildRun { kernels, folders }
}

/// A member of a wheel or an archive is named as a file of a folder is.
pub fn read_code(
    host: &dyn Host,
    file: &str,
    gpu: &str,
    visit: &mut dyn FnMut(MachineCode),
) -> Result<(), Problem> {
    if let Some(bytes) = host.open(file) {
        return code::read(&*bytes, Some(gpu), visit);
    }
    let holder = file
        .rmatch_indices('/')
        .find_map(|(at, _)| Some((host.open(&file[..at])?, &file[at + 1..])));
    holder.map_or(Ok(()), |(bytes, path)| code::read_member(&*bytes, path, Some(gpu), visit))
}

/// Assembly comes first, since it has lines to point at.
pub fn code_files(build: &Build) -> Vec<&str> {
    let is_code = |file: &&str| {
        !build.kernels.is_empty()
            && !file.ends_with(".json")
            && build.ir.as_ref().is_none_or(|ir| ir.name != *file)
    };
    let mut files: Vec<_> = build.files.iter().map(String::as_str).filter(is_code).collect();
    files.sort_by_key(|file| !file.ends_with(".s") && !file.ends_with(".amdgcn"));
    files
}

/// A second copy of a kernel waits for other code.
fn take_those_of<'a>(
    code: &MachineCode,
    waiting: &mut Vec<(usize, &'a Listed)>,
) -> Vec<(usize, &'a Listed)> {
    let symbols: FxHashSet<_> = code.module.kernels.iter().map(|it| &it.metadata.name).collect();
    let mut taken = FxHashSet::default();
    let is_there = |&mut (_, Listed { usage, .. }): &mut (usize, &'a Listed)| {
        usage
            .compiled
            .as_ref()
            .is_some_and(|it| processor(&it.target) == processor(&code.module.target))
            && symbols.contains(&usage.name)
            && taken.insert((&usage.name, usage.gpu()))
    };
    waiting.extract_if(.., is_there).collect()
}

/// `code` comes with the name of its file.
fn of_kernel(
    build: &Build,
    ir: Option<&Analysis>,
    code: Option<(&str, &MachineCode)>,
    listed: &Listed,
    options: &Options,
) -> (Outcome, Vec<Diagnostic>) {
    let not_run =
        |why: &str| (Outcome::default(), vec![Diagnostic::warning(Code::RunIncomplete, why)]);
    if ir.is_none() && code.is_none() {
        return not_run(
            "there is no IR, and no instructions for gfx900 to gfx1250 that ldscope can read",
        );
    }
    let mut options = options.clone();
    options.gpu = vec![listed.usage.gpu().into()];
    let (symbol, is_tritons) = (&listed.usage.name, build.triton.is_some());
    let forms = KernelForms { symbol, ir, code: code.map(|it| it.1), is_tritons };
    let mut report = match check_kernel(forms, &options) {
        Ok(report) => report,
        Err(refusal) => return not_run(&RunReport::from(refusal).diagnostics[0].message),
    };
    let outcome = outcome_of(&report);
    report.diagnostics.retain(needs_a_run);
    for found in &mut report.diagnostics {
        found.file = match ir.is_some() && found.file.is_none() {
            true => build.ir.as_ref().map(|ir| ir.name.clone()),
            false => code.map(|it| it.0.to_owned()),
        };
    }
    (outcome, report.diagnostics)
}

pub fn outcome_of(report: &RunReport) -> Outcome {
    let launch = report.launch.as_ref();
    Outcome {
        complete: report.complete,
        shape_is_guessed: launch.is_some_and(|it| it.shape_source == ShapeSource::Guessed),
        coverage: report.coverage,
        lds_cycles: report.gpus.iter().map(|it| it.cycles).sum(),
        conflict_cycles: report.gpus.iter().map(|it| it.conflict_cycles).sum(),
    }
}

pub fn run_figures(outcome: Outcome, diagnostics: &[Diagnostic]) -> RunFigures {
    let is_fault = |it: &&Diagnostic| Kind::of(it) == Kind::Fault && it.severity != Severity::Note;
    RunFigures {
        complete: outcome.complete,
        faults: diagnostics.iter().filter(is_fault).count() as u64,
        conflict_percent: outcome.lost_percent(),
    }
}

/// The report has the others already.
fn needs_a_run(found: &Diagnostic) -> bool {
    found.code == Code::RunIncomplete || matches!(Kind::of(found), Kind::Fault | Kind::BankConflict)
}

pub(super) fn map<T: Send + Sync>(
    host: &dyn Host,
    count: usize,
    work: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    threads::map(|count, work| host.each(count, work), count, work)
}
