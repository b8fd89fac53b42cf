//! `ldscope run`: one kernel's faults and bank conflicts.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use super::builds::load_one;
use super::flags::{Format, TargetFlags, one_of};
use super::streams::read_file;
use super::{Failure, Streams};
use ldscope_llc::options::Strategy;
use ldscope_report::present::document::Outline;
use ldscope_report::present::run::{details, summary};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::join::with_launch;
use ldscope_report::report::run::model::RunReport;
use ldscope_report::report::run::options::{Argument, RunOptions, numbered, positive};
use ldscope_report::report::run::{self, Refusal};

#[derive(clap::Args)]
pub struct Args {
    /// A file of LLVM IR text, one folder of Triton's cache, or - for standard input
    path: PathBuf,

    /// The kernel's symbol or name; needed only where there are several
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,

    /// Argument N, from 0: a number, or @FILE for a buffer of that file's bytes [default: made up]
    #[arg(long, value_name = "N=VALUE", value_parser = numbered)]
    arg: Vec<(u32, String)>,

    /// Write argument N's buffer to FILE after the run
    #[arg(long, value_name = "N=FILE", value_parser = numbered)]
    save: Vec<(u32, String)>,

    /// How many workgroups to run, along x [default: 1]
    #[arg(long, value_name = "N", value_parser = positive::<u32>)]
    workgroups: Option<u32>,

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
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let mut options = args.target.into_options()?;
    (options.strategy, options.asan) = (args.strategy, args.asan);
    let mut run_options = RunOptions::default();
    run_options.kernel = args.kernel;
    run_options.workgroups = args.workgroups;
    run_options.max_steps = Some(args.max_steps);
    run_options.save = args.save.iter().map(|save| save.0).collect();
    for (index, value) in args.arg {
        run_options.arguments.insert(index, argument(value)?);
    }
    let (ir, triton) = load_one(&args.path, io)?;
    if let Some(triton) = &triton {
        options.gpu.extend(options.gpu.is_empty().then(|| triton.gpu.clone()));
        options.wave_size.get_or_insert(triton.wave_size);
    }
    let options = with_launch(&options, triton.as_ref());
    let version = triton.as_ref().and_then(|triton| triton.version.as_deref());
    // The process is about to end, which frees this faster than its destructor does.
    let analysis = ManuallyDrop::new(Analysis::of_build(ir.text.clone(), &options, version));
    let analysis = analysis.as_ref().map_err(|error| Refusal::Input(error.clone()));
    let report = match analysis.and_then(|analysis| run::run(analysis, &options, &run_options)) {
        Err(Refusal::Options(error)) => return Err(error.into()),
        result => result.unwrap_or_else(RunReport::from),
    };
    let outline = || {
        let mut outline =
            Outline { diagnostics: report.diagnostics.iter().collect(), ..Outline::default() };
        summary(&mut outline.summary, &report);
        details(&mut outline.details, &report);
        outline
    };
    io.print_as(args.format, &report, outline, &[ir])?;
    for ((_, file), (_, bytes)) in args.save.iter().zip(&report.buffers) {
        io.write_file(Path::new(file), bytes)?;
    }
    Failure::if_reported(report.has_errors())
}

fn argument(value: String) -> Result<Argument, Failure> {
    let Some(path) = value.strip_prefix('@') else {
        return Ok(Argument::Number(value));
    };
    let bytes = read_file(Path::new(path)).map_err(|error| Failure::cannot("read", path, error))?;
    Ok(Argument::Bytes(bytes))
}
