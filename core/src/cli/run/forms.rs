//! Runs what the path holds: machine code, IR, or a build that has both.

use std::path::Path;

use crate::cli::builds::sources::Source;
use crate::cli::builds::{Compiled, gather, load_one};
use crate::cli::{Failure, Streams};
use ldscope_builds::code::is_machine_code;
use ldscope_builds::{Build, Bytes, IrFile, TritonLaunch, Window};
use ldscope_exec::options::RunOptions;
use ldscope_llc::options::Options;
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::run::model::RunReport;
use ldscope_report::report::run::{self, MachineRun, Refusal, run_machine};

/// With the texts that its diagnostics quote.
type Ran = (RunReport, Vec<IrFile>);

pub fn run(
    path: &Path,
    options: &Options,
    run: &RunOptions,
    io: &mut Streams,
) -> Result<Ran, Failure> {
    let named = (!path.is_dir()).then(|| io.open(path)).transpose()?;
    let mut piped = Vec::new();
    match &named {
        Some((name, bytes)) if is_machine_code(&**bytes) => {
            let may_be_tritons = path.extension().is_some_and(|it| it == "hsaco" || it == "amdgcn");
            let triton = may_be_tritons.then(|| load_one(path, options, io).ok()?.triton).flatten();
            return of_machine_code(name, &**bytes, triton.as_ref(), options, run);
        }
        Some((_, bytes)) if !path.is_file() => piped = all_of(&**bytes),
        _ => {}
    }
    // A pipe can be read only once.
    let build = match named.is_some() && !path.is_file() {
        true => load_one(
            "-".as_ref(),
            options,
            &mut Streams { stdin: &mut &piped[..], stdout: io.stdout, stderr: io.stderr, ..*io },
        )?,
        false => load_one(path, options, io)?,
    };
    let machine_code = machine_code_of(&build, io);
    of_build(build, machine_code, options, run)
}

/// It is compiled for the first of its GPUs.
pub fn of_source(
    source: &Source,
    options: &Options,
    run: &RunOptions,
    io: &mut Streams,
) -> Result<Ran, Failure> {
    let Compiled { files, outputs, .. } = source.compile(&options.gpu, io.stderr)?;
    let mut builds = gather(files, std::slice::from_ref(&source.path))?;
    if let Some((file, problem)) = builds.problems.first() {
        return Err(Failure::cannot("read", file, &problem.message));
    }
    if builds.builds.len() > 1 {
        io.warn("note: this runs the code for the first GPU; choose another with --gpu\n");
    }
    let (build, mut options) = (builds.builds.swap_remove(0), options.clone());
    options.gpu.truncate(1);
    let assembly = outputs.into_iter().find(|it| build.files.contains(&it.name));
    of_build(build, assembly.map(|it| (it.name, Box::new(it.bytes) as _)), &options, run)
}

fn of_build(
    build: Build,
    machine_code: Option<(String, Box<dyn Bytes>)>,
    options: &Options,
    run: &RunOptions,
) -> Result<Ran, Failure> {
    let Some(ir) = build.ir else {
        let (name, bytes) = machine_code.ok_or_else(|| Failure::error("found no kernel to run"))?;
        return of_machine_code(&name, &*bytes, build.triton.as_ref(), options, run);
    };
    let (mut report, mut texts) = (of_ir(&ir, build.triton.as_ref(), options, run)?, vec![ir]);
    if let Some((name, bytes)) = machine_code
        && let Some((options, run)) = report.same_launch(options, run)
        && let Ok((machine, text)) =
            of_machine_code(&name, &*bytes, build.triton.as_ref(), &options, &run)
    {
        report.add_faults_of(&machine, &name);
        texts.extend(text);
    }
    Ok((report, texts))
}

fn all_of(bytes: &dyn Bytes) -> Vec<u8> {
    Window::new(bytes).head(usize::MAX).unwrap_or_default()
}

/// Assembly comes first, since it has lines to point at.
fn machine_code_of(build: &Build, io: &mut Streams) -> Option<(String, Box<dyn Bytes>)> {
    let mut files: Vec<_> =
        build.files.iter().filter(|_| !build.kernels.is_empty()).map(Path::new).collect();
    files.sort_by_key(|it| !it.extension().is_some_and(|it| it == "s" || it == "amdgcn"));
    files
        .into_iter()
        .filter(|it| it.is_file())
        .find_map(|it| io.open(it).ok().filter(|it| is_machine_code(&*it.1)))
}

fn or_refused<T>(
    result: Result<T, Refusal>,
    refused: impl FnOnce(RunReport) -> T,
) -> Result<T, Failure> {
    match result {
        Err(Refusal::Options(error)) => Err(error.into()),
        result => Ok(result.unwrap_or_else(|refusal| refused(refusal.into()))),
    }
}

fn of_ir(
    ir: &IrFile,
    triton: Option<&TritonLaunch>,
    options: &Options,
    run: &RunOptions,
) -> Result<RunReport, Failure> {
    let mut options = with_launch(options, triton);
    if let Some(triton) = triton {
        options.gpu.extend(options.gpu.is_empty().then(|| triton.gpu.clone()));
    }
    let version = triton.and_then(|triton| triton.version.as_deref());
    let analysis = Analysis::of_build(ir.text.clone(), &options, version);
    let analysis = analysis.as_ref().map_err(|error| Refusal::Input(error.clone()));
    or_refused(analysis.and_then(|analysis| run::run(analysis, &options, run)), |it| it)
}

fn of_machine_code(
    name: &str,
    bytes: &dyn Bytes,
    triton: Option<&TritonLaunch>,
    options: &Options,
    run: &RunOptions,
) -> Result<Ran, Failure> {
    let ran = run_machine(bytes, triton.is_some(), &with_launch(options, triton), run);
    let MachineRun { report, listing } =
        or_refused(ran, |report| MachineRun { report, listing: Some(String::new()) })?;
    let text = listing.unwrap_or_else(|| encoding_rs::UTF_8.decode(&all_of(bytes)).0.into_owned());
    Ok((report, vec![IrFile { name: name.to_owned(), text }]))
}
