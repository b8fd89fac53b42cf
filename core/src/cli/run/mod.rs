//! `ldscope run`: one kernel's faults and bank conflicts.

mod forms;

use std::convert::identity;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::builds::sources::{CommandsFlag, CompilerFlags, Source};
use super::flags::{Format, TargetFlags, one_of};
use super::{Failure, Streams};
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_exec::options::{
    Argument, RunOptions, assignment, grid_size, numbered, positive, workgroup_id,
};
use ldscope_llc::options::{OptionError, Strategy};
use ldscope_report::present::document::Outline;
use ldscope_report::present::run::{details, summary};
use ldscope_report::report::run::model::RunReport;

#[derive(clap::Args)]
pub struct Args {
    /// Source, LLVM IR text, assembly, a code object or library, one folder of Triton's cache, or - for standard input
    path: PathBuf,

    /// The kernel's symbol or name; needed only where there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,

    /// Argument N, by its position from 0 or its name: a number, or @FILE for a buffer of that file's bytes [default: made up]
    #[arg(long, value_name = "N=VALUE", value_parser = assignment)]
    arg: Vec<(String, String)>,

    /// Write argument N's buffer to FILE after the run
    #[arg(long, value_name = "N=FILE", value_parser = numbered)]
    save: Vec<(u32, String)>,

    /// How many workgroups to run, along x [default: 1]
    #[arg(long, value_name = "N", value_parser = positive::<u32>)]
    workgroups: Option<u32>,

    /// The grid in workgroups, such as 4x2, in place of --workgroups
    #[arg(long, value_name = "XxYxZ", value_parser = grid_size, conflicts_with = "workgroups")]
    grid: Option<[u32; 3]>,

    /// Run only this workgroup of the grid, counted from 0, such as 3 or 3,1
    #[arg(long, value_name = "X,Y,Z", value_parser = workgroup_id)]
    workgroup: Option<[u32; 3]>,

    /// End the run as incomplete after this many steps
    #[arg(long, value_name = "N", value_parser = positive::<u64>, default_value_t = ldscope_base::limits::DEFAULT_RUN_STEPS)]
    max_steps: u64,

    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,

    /// How to lower LDS that non-kernel functions use
    #[arg(long, default_value = "hybrid", value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Strategy,

    /// Run the module as if it were built with AddressSanitizer
    #[arg(long)]
    asan: bool,

    #[command(flatten)]
    target: TargetFlags,

    #[command(flatten)]
    commands: CommandsFlag,

    #[command(flatten)]
    compiling: CompilerFlags,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let mut options = args.target.into_options()?;
    (options.strategy, options.asan) = (args.strategy, args.asan);
    let mut run_options = RunOptions::default();
    run_options.kernel = args.kernel;
    run_options.workgroups = args.workgroups;
    (run_options.grid, run_options.workgroup) = (args.grid, args.workgroup);
    run_options.max_steps = Some(args.max_steps);
    run_options.save = args.save.iter().map(|save| save.0).collect();
    check_saves(&args.save, &args.path, &args.arg)?;
    let mut room = MAX_RUN_WRITTEN_BYTES;
    for (which, value) in args.arg {
        run_options.give(&which, argument(value, &mut room)?);
    }
    let (report, texts) =
        match Source::at(&args.path, &args.compiling, &args.commands, &options.gpu)? {
            Some(source) => forms::of_source(&source, &options, &run_options, io)?,
            None => forms::run(&args.path, &options, &run_options, io)?,
        };
    io.print_as(args.format, &report, identity, |report| outline(report), &texts)?;
    for ((_, file), (_, bytes)) in args.save.iter().zip(&report.buffers) {
        io.write_file(Path::new(file), bytes)?;
    }
    Failure::if_reported(report.has_errors())?;
    Failure::unless_complete(report.complete)
}

/// Refuses to save over an input, or twice to one file.
fn check_saves(
    saves: &[(u32, String)],
    input: &Path,
    arguments: &[(String, String)],
) -> Result<(), OptionError> {
    let resolve = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let buffers = arguments.iter().filter_map(|it| it.1.strip_prefix('@')).map(Path::new);
    let inputs: Vec<_> = buffers.chain([input]).filter_map(resolve).collect();
    let mut outputs = Vec::new();
    for (_, name) in saves {
        let Some(file) = resolve(Path::new(name)) else { continue };
        if file.is_file() && inputs.iter().any(|input| file.starts_with(input)) {
            return Err(OptionError::new("save", format!("{name:?} is an input of this run")));
        }
        if outputs.contains(&file) {
            return Err(OptionError::new("save", format!("{name:?} is named twice")));
        }
        outputs.push(file);
    }
    Ok(())
}

/// `room` is what the files so far have left of a run's global memory.
fn argument(value: String, room: &mut u64) -> Result<Argument, Failure> {
    let Some(path) = value.strip_prefix('@') else {
        return Ok(Argument::Number(value));
    };
    let bytes = read_buffer(path, *room).map_err(|error| Failure::cannot("read", path, error))?;
    *room -= bytes.len() as u64;
    Ok(Argument::Bytes(bytes))
}

/// A pipe states no size, so it is read up to the limit.
fn read_buffer(path: &str, room: u64) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() <= room && file.take(room + 1).read_to_end(&mut bytes)? as u64 <= room
    {
        return Ok(bytes);
    }
    let most = MAX_RUN_WRITTEN_BYTES >> 20;
    Err(io::Error::other(format!("it takes the run past its limit of {most} MiB of global memory")))
}

fn outline(report: &RunReport) -> Outline<'_> {
    let mut outline = Outline::of(&report.diagnostics);
    summary(&mut outline.summary, report);
    details(&mut outline.details, report);
    outline
}
