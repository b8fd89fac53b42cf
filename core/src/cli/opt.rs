//! `ldscope opt`: runs passes as LLVM's `opt` does, under the same flags.

use std::path::PathBuf;
use std::sync::Arc;

use super::Failure;
use super::flags::one_of;
use super::streams::Streams;
use ldscope_gpu::Llvm;
use ldscope_gpu::known_gpu;
use ldscope_ir::source::Source;
use ldscope_ir::syntax;
use ldscope_llc::options::{Options, Pass, Strategy};
use ldscope_llc::pipeline;
use ldscope_report::report::explain::errors::{input_error, refusal};

#[derive(clap::Args)]
pub struct Args {
    /// LLVM IR as text, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Write IR as text, which ldscope always does
    #[arg(short = 'S')]
    _text: bool,
    /// Write to this file and not to standard output
    #[arg(short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The passes to run, in order, separated by commas
    #[arg(long, value_delimiter = ',', value_parser = one_of(Pass::ALL, Pass::name))]
    passes: Vec<Pass>,
    /// The GPU for functions without a "target-cpu"; only atomic-expand depends on it
    #[arg(long, value_name = "GPU")]
    mcpu: Option<String>,
    /// Replaces the module's target triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// How to place LDS that non-kernel functions use
    #[arg(long = "amdgpu-lower-module-lds-strategy", default_value = "hybrid", value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Strategy,
    /// Whether software lowering checks the accesses that it redirects
    #[arg(long = "amdgpu-asan-instrument-lds", value_name = "BOOL", default_value = "true", default_missing_value = "true",
          num_args = 0..=1, require_equals = true, action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    instrument: bool,
    /// Whose passes to follow
    #[arg(long, value_name = "VERSION", default_value = "22", value_parser = one_of(Llvm::ALL, Llvm::name))]
    llvm: Llvm,
    /// Rebuilds every line where it would copy it, to test the printer
    #[arg(long, hide = true)]
    reprint: bool,
}

/// What `--reprint` writes, for the fuzzers, which call too often to leave memory behind.
pub fn reprint(ir: &str) -> Result<String, String> {
    let module = syntax::read(&Arc::new(Source::new(ir.to_owned())), None);
    module.and_then(|module| syntax::reprint(&module)).map_err(|error| error.message)
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    // Like `opt`, it carries on.
    if let Some(Err(problem)) = args.mcpu.as_deref().map(|name| known_gpu(name, args.llvm)) {
        io.warn(&format!("warning: -mcpu is ignored: {problem}\n"));
    }
    let input = io.read(&args.file)?;
    let source = Arc::new(Source::new(input.text));
    let refused = |error| Failure::refusal(&input.name, &source, &error);
    let mut module = syntax::read(&source, args.mtriple.as_deref())
        .map_err(|error| refused(input_error(&source, &error)))?;
    let mut options = Options::default();
    options.gpu = args.mcpu.into_iter().collect();
    options.llvm = args.llvm;
    options.strategy = args.strategy;
    options.asan_instrument_lds = args.instrument;
    options.passes = args.passes;
    pipeline::optimize(&mut module, &options).map_err(|why| refused(refusal(&module, &why)))?;
    let text = if args.reprint { syntax::reprint(&module) } else { syntax::print(&module) };
    let text = text.map_err(|error| refused(input_error(&source, &error)))?;
    // The process is about to end, which frees the module faster than its destructor does.
    std::mem::forget(module);
    io.write(args.output.as_deref(), &text)
}
