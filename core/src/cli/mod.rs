//! The command line: reads the arguments and hands over to one command.

mod builds;
mod check;
mod diff;
mod disassemble;
mod flags;
mod gpus;
mod opt;
mod report;
mod run;
mod streams;

use ldscope_report::render::text::USUAL_TABLE_WIDTH;
use std::ffi::OsString;
use std::io::{self, Read, Write};

use clap::{Parser, Subcommand};

use ldscope_llc::options::OptionError;
pub use opt::reprint;
use streams::Streams;

const EXAMPLES: &str = "\
Examples:
  ldscope check src --gpu gfx942 -- -O3      every kernel's races, spills and conflicts, by line
  ldscope report k.hip --gpu gfx942 -- -O3   compile with hipcc or clang, and explain each kernel
  ldscope report ~/.triton/cache             which configurations fit, their occupancy and spills
  ldscope report libk.so --filter 'spills>0' the kernels of a library that spill
  ldscope report k.ll --gpu gfx950,gfx1100   LDS, occupancy and atomics of IR on other GPUs
  ldscope run k.ll                           its bank conflicts, races and overruns
  ldscope diff old.s new.s                   the kernels that changed, and why
  ldscope opt -S -passes=amdgpu-lower-module-lds k.ll
                                             the lowered IR, as opt prints it
  ldscope gpus 40k --workgroup-size 256      what 40 KiB of LDS costs, with no IR

Exit status: 0; 1 if LLVM would refuse the input, a kernel does not fit a chosen GPU, a gate
fails, or a file cannot be read or written; 2 for a wrong call.";

/// Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.
#[derive(Parser)]
#[command(name = "ldscope", bin_name = "ldscope", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run every kernel of a project, and list the lines to fix
    Check(check::Args),
    /// Explain kernels from their IR or compiled code: LDS, registers, spills, occupancy and atomics
    Report(report::Args),
    /// Execute a workgroup: its races, overruns and bank conflicts, with no GPU
    Run(run::Args),
    /// List the kernels that changed between two builds
    Diff(diff::Args),
    /// Print the instructions of compiled code, with their addresses and source lines
    Disassemble(disassemble::Args),
    /// List the GPUs and their granules, or show what an LDS size costs on each
    Gpus(gpus::Args),
    /// Print the IR after LLVM's passes, taking the flags of LLVM's own opt
    Opt(opt::Args),
}

/// Why a command did not succeed.
struct Failure {
    status: u8,
    /// For standard error; empty if the output has said it all.
    message: String,
}

impl Failure {
    /// The input or a file is at fault.
    fn error(message: impl std::fmt::Display) -> Self {
        Self { status: 1, message: format!("error: {message}\n") }
    }

    /// The call is wrong.
    fn usage(message: impl std::fmt::Display) -> Self {
        Self { status: 2, ..Self::error(message) }
    }

    fn is_usage(&self) -> bool {
        self.status == 2
    }

    /// Its message, for the middle of a sentence.
    fn cause(&self) -> &str {
        self.message.trim_start_matches("error: ").trim_end()
    }

    /// For kernels that showed no error, and may not have reached their end.
    fn unless_complete(is_complete: bool) -> Result<(), Self> {
        if is_complete { Ok(()) } else { Err(Self { status: 3, message: String::new() }) }
    }

    /// For a report that has been printed, and so needs no message.
    fn if_reported(has_errors: bool) -> Result<(), Self> {
        if has_errors { Err(Self { status: 1, message: String::new() }) } else { Ok(()) }
    }
}

impl From<OptionError> for Failure {
    fn from(error: OptionError) -> Self {
        Self::usage(format!("--{}: {}", error.option.replace('_', "-"), error.problem))
    }
}

/// Runs the command line on `args`, which start with the program's name. Returns the exit status.
/// It leaves the input and its module for the end of the process to free.
pub fn run(
    args: impl IntoIterator<Item = impl Into<OsString>>,
    stdin: &mut dyn Read,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
    terminal_width: Option<u16>,
) -> u8 {
    let width = terminal_width.map_or(USUAL_TABLE_WIDTH, usize::from);
    status(args, Streams { stdin, stdout, stderr, width, ends_process: true })
}

/// [`run`], on the process's own streams.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let width = console::Term::stdout().size_checked().map(|(_, columns)| columns);
    run(args, &mut io::stdin(), &mut io::stdout(), &mut io::stderr(), width)
}

/// For a process that lives on: the exit status, the output and the messages.
pub fn capture(args: Vec<OsString>) -> (u8, Vec<u8>, Vec<u8>) {
    let (mut output, mut messages) = (Vec::new(), Vec::new());
    (
        status(args, Streams::detached(&mut io::empty(), &mut output, &mut messages)),
        output,
        messages,
    )
}

fn status(args: impl IntoIterator<Item = impl Into<OsString>>, mut io: Streams) -> u8 {
    let args = with_two_dashes(args.into_iter().map(Into::into).collect());
    let Err(failure) = dispatch(args, &mut io) else {
        return 0;
    };
    io.warn(&failure.message);
    failure.status
}

fn dispatch(args: Vec<OsString>, io: &mut Streams) -> Result<(), Failure> {
    match Cli::try_parse_from(args).map(|cli| cli.command) {
        Ok(Command::Check(args)) => check::run(args, io),
        Ok(Command::Opt(args)) => opt::run(args, io),
        Ok(Command::Report(args)) => report::run(args, io),
        Ok(Command::Run(args)) => run::run(args, io),
        Ok(Command::Diff(args)) => diff::run(args, io),
        Ok(Command::Disassemble(args)) => disassemble::run(args, io),
        Ok(Command::Gpus(args)) => gpus::run(args, io),
        Err(help) if !help.use_stderr() => io.print(&help.to_string()),
        Err(error) => Err(Failure { status: 2, message: error.to_string() }),
    }
}

/// LLVM's tools take any flag with one dash or two. This respells those of `ldscope opt` for clap.
fn with_two_dashes(mut args: Vec<OsString>) -> Vec<OsString> {
    if args.get(1).is_none_or(|command| command != "opt") {
        return args;
    }
    for arg in args.iter_mut().take_while(|arg| *arg != "--") {
        let Some(flag) = arg.to_str().and_then(|arg| arg.strip_prefix('-')) else {
            continue;
        };
        let flag = flag.strip_prefix('-').unwrap_or(flag);
        let is_short = flag.find('=').unwrap_or(flag.len()) <= 1;
        *arg = format!("{}{flag}", if is_short { "-" } else { "--" }).into();
    }
    args
}
