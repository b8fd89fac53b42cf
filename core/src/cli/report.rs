//! `ldscope report`: everything about some kernels, from their IR, their compiled code or both.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use super::builds::{self, InputFlags};
use super::flags::Format;
use super::{Failure, Streams};
use ldscope_base::numbers::parse_size;
use ldscope_report::present::builds::{View, outline};
use ldscope_report::present::document::Outline;
use ldscope_report::render::remarks::remarks;
use ldscope_report::render::text;
use ldscope_report::report::builds::gates::{self, Gate};
use ldscope_report::report::builds::query::SortKey;
use ldscope_report::report::builds::row::Measure;

#[derive(clap::Args)]
pub struct Args {
    /// IR, assembly, code objects, bundles, libraries, programs, Triton's cache, any folder of
    /// these, source or bitcode to compile, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to write the report
    #[arg(long, default_value = "text")]
    format: ReportFormat,

    #[command(flatten)]
    view: ViewFlags,

    #[command(flatten)]
    gates: GateFlags,

    #[command(flatten)]
    input: InputFlags,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum ReportFormat {
    Text,
    Json,
    Markdown,
    Remarks,
}

#[derive(clap::Args)]
struct ViewFlags {
    /// Sort the table, rising, by kernel, build, gpu or a figure that --filter knows
    #[arg(long, value_name = "COLUMN", help_heading = builds::KERNELS)]
    sort: Option<SortKey>,

    /// Sort falling
    #[arg(long, requires = "sort", help_heading = builds::KERNELS)]
    reverse: bool,

    /// Rows in the table, or 0 for all [default: 100]
    #[arg(long, value_name = "N", help_heading = builds::KERNELS)]
    top: Option<usize>,

    /// Show each kernel of the table in full, however many there are
    #[arg(long, help_heading = builds::KERNELS)]
    details: bool,
}

const GATES: &str = "Gates (each also fails where its figure is not known)";

#[derive(clap::Args)]
struct GateFlags {
    /// Fail if a kernel has fewer waves per SIMD
    #[arg(long, value_name = "WAVES", help_heading = GATES)]
    min_occupancy: Option<u64>,

    /// Fail if a kernel has more LDS, with what its launch adds
    #[arg(long, value_name = "BYTES", value_parser = parse_size, help_heading = GATES)]
    max_lds: Option<u64>,

    /// Fail if a kernel spills more registers
    #[arg(long, value_name = "N", help_heading = GATES)]
    max_spills: Option<u64>,

    /// Fail if a kernel has more compare-and-swap loops
    #[arg(long, value_name = "N", help_heading = GATES)]
    max_cas_loops: Option<u64>,
}

impl GateFlags {
    fn gates(&self) -> Vec<Gate> {
        let bounds = [
            (Measure::Occupancy, self.min_occupancy),
            (Measure::Lds, self.max_lds),
            (Measure::Spills, self.max_spills),
            (Measure::CasLoops, self.max_cas_loops),
        ];
        bounds
            .into_iter()
            .filter_map(|(measure, bound)| Some(Gate { measure, bound: bound? }))
            .collect()
    }
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let options = args.input.options()?;
    let mut input = builds::gather(args.input.read(&args.paths, &options, io)?, &args.paths)?;
    // The process is about to end, which frees this faster than its destructors do.
    let mut report = ManuallyDrop::new(builds::report(&input, &options));
    let modules: Vec<_> = input.builds.drain(..).filter_map(|build| build.ir).collect();
    args.input.narrow([&mut report], io)?;
    let failures = gates::check(&report, &args.gates.gates());
    report.diagnostics.extend(failures);
    report.cut_diagnostics();

    let view = View {
        sort: args.view.sort,
        descending: args.view.reverse,
        most_rows: args.view.top.map(|rows| if rows == 0 { usize::MAX } else { rows }),
        in_full: args.view.details || args.input.kernel.is_some(),
    };
    let mut print = |format| io.print_as(format, &*report, || outline(&report, view), &modules);
    match args.format {
        ReportFormat::Text => print(Format::Text)?,
        ReportFormat::Json => print(Format::Json)?,
        ReportFormat::Markdown => print(Format::Markdown)?,
        ReportFormat::Remarks => {
            io.print(&remarks(&report))?;
            // The remarks have no place for diagnostics.
            let diagnostics = report.diagnostics.iter().collect();
            io.warn(&text::outline(&Outline { diagnostics, ..Outline::default() }, &modules));
        }
    }
    Failure::if_reported(report.has_errors())
}
