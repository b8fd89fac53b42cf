//! `ldscope report`: everything about some kernels, from their IR, their compiled code or both.

use crate::Report;
use ldscope_llc::options::Options;
use ldscope_report::report::builds::select::retain;
use ldscope_report::report::model::Diagnostic;
use ldscope_report::report::model::has_errors;
use std::convert::identity;
use std::path::PathBuf;

use super::builds::{self, InputFlags};
use super::flags::Format;
use super::{Failure, Streams, check};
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

    /// Run the kernels, for their faults and the share of LDS cycles lost to conflicts
    #[arg(long)]
    run: bool,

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

impl ReportFormat {
    /// `None` for the one that other commands lack.
    fn shared(self) -> Option<Format> {
        match self {
            Self::Text => Some(Format::Text),
            Self::Json => Some(Format::Json),
            Self::Markdown => Some(Format::Markdown),
            Self::Remarks => None,
        }
    }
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

    /// Fail if a kernel loses more of its LDS cycles to bank conflicts
    #[arg(long, value_name = "PERCENT", help_heading = GATES)]
    max_conflicts: Option<u64>,
}

impl GateFlags {
    fn gates(&self) -> Vec<Gate> {
        let bounds = [
            (Measure::Occupancy, self.min_occupancy),
            (Measure::Lds, self.max_lds),
            (Measure::Spills, self.max_spills),
            (Measure::CasLoops, self.max_cas_loops),
            (Measure::Conflicts, self.max_conflicts),
        ];
        bounds
            .into_iter()
            .filter_map(|(measure, bound)| Some(Gate { measure, bound: bound? }))
            .collect()
    }
}

impl Args {
    fn needs_run(&self) -> bool {
        let sorts = matches!(self.view.sort, Some(SortKey::Figure(measure)) if measure.needs_run());
        self.run || sorts || self.gates.max_conflicts.is_some() || self.input.filter_needs_run()
    }
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let options = args.input.options()?;
    let mut input = builds::gather(args.input.read(&args.paths, &options, io)?, &args.paths)?;
    let mut report = match builds::report(&input, &options) {
        Ok(report) => report,
        Err(refusal) => return refuse(refusal, &args, &options, io),
    };
    if args.needs_run() {
        check::add_figures(&input, &mut report, &options, &|row| args.input.wants(row));
    }
    let modules: Vec<_> = input.builds.drain(..).filter_map(|build| build.ir).collect();
    if let Some(is_wanted) = args.input.choice(&[&report.list], io)? {
        retain(&mut report, is_wanted);
    }
    let failures = gates::check(&report.list, &args.gates.gates());
    report.list.diagnostics.extend(failures);
    report.cut_diagnostics();

    let view = View {
        sort: args.view.sort,
        descending: args.view.reverse,
        most_rows: args.view.top.map(|rows| if rows == 0 { usize::MAX } else { rows }),
        in_full: args.view.details || args.input.kernel.is_some(),
    };
    let has_errors = has_errors(&report.list.diagnostics);
    match args.format.shared() {
        Some(format) => {
            io.print_as(format, report, Report::from, |it| outline(it, view), &modules)?
        }
        None => {
            io.print(&remarks(&report.list))?;
            // The remarks have no place for diagnostics.
            io.warn(&text::outline(&Outline::of(&report.list.diagnostics), &modules, io.width));
        }
    }
    Failure::if_reported(has_errors)
}

fn refuse(
    refusal: Diagnostic,
    args: &Args,
    options: &Options,
    io: &mut Streams,
) -> Result<(), Failure> {
    let format = args.format.shared().ok_or_else(|| Failure::error(&refusal.message))?;
    let report = Report::of(Err::<Report, _>(refusal), options);
    io.print_as(format, report, identity, |it| Outline::of(&it.diagnostics), &[])?;
    Failure::if_reported(true)
}
