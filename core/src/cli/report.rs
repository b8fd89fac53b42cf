//! `ldscope report`: everything about one module.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::flags::{TargetFlags, one_of};
use super::{Failure, Streams};
use crate::options::{Options, Strategy};
use crate::render::text::{Excerpts, text};
use crate::render::{markdown::markdown, remarks::remarks};
use crate::report::analysis::{Analysis, report_of};
use crate::source::Source;

#[derive(clap::Args)]
pub struct Args {
    /// A file of LLVM IR text, or - for standard input
    file: PathBuf,

    /// How to write the report
    #[arg(long, default_value = "text")]
    format: Format,

    /// How to lower LDS that non-kernel functions use
    #[arg(long, default_value = "hybrid", value_parser = one_of(Strategy::ALL, Strategy::name))]
    strategy: Strategy,

    /// Lower LDS as if the module were built with AddressSanitizer
    #[arg(long)]
    asan: bool,

    /// Leave private arrays out of LDS, as llc's flag of this name does
    #[arg(long)]
    disable_promote_alloca_to_lds: bool,

    #[command(flatten)]
    target: TargetFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Markdown,
    Remarks,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let options = Options {
        strategy: args.strategy,
        asan: args.asan,
        promote_alloca_to_lds: !args.disable_promote_alloca_to_lds,
        ..args.target.into_options()?
    };
    let input = io.read(&args.file)?;
    let source = Source::new(input.text);
    // The process is about to end, which frees these faster than their destructors do.
    let analysis = ManuallyDrop::new(Analysis::new(source.text().to_owned(), &options));
    let report = ManuallyDrop::new(report_of(&analysis, &options));
    let excerpts = Excerpts::new(&input.name, source.text());
    match args.format {
        Format::Text => io.print(&text(&report, &excerpts)),
        Format::Json => io.print_json(&*report),
        Format::Markdown => io.print(&markdown(&report)),
        Format::Remarks => io.print(&remarks(&report)),
    }?;
    // The remarks have no place for diagnostics.
    if args.format == Format::Remarks {
        let diagnostics: Vec<_> =
            report.diagnostics.iter().map(|found| excerpts.diagnostic(found)).collect();
        io.warn(&diagnostics.join("\n"));
    }
    if report.has_errors() { Err(Failure::reported()) } else { Ok(()) }
}
