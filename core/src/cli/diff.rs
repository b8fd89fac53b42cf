//! `ldscope diff`: the kernels that changed between two builds.

use crate::{Diff, Report};
use ldscope_report::report::model::KernelList;
use ldscope_report::report::model::has_errors;
use std::convert::identity;
use std::path::{Path, PathBuf};

use super::builds::{self, InputFlags};
use super::flags::{Format, one_of};
use super::{Failure, Streams};
use ldscope_base::words::code;
use ldscope_builds::{Content, File};
use ldscope_llc::options::Options;
use ldscope_report::present::builds::diff::diff;
use ldscope_report::present::document::Outline;
use ldscope_report::report::builds::diff::compare;
use ldscope_report::report::builds::row::Measure;

/// The figures that `--fail-on-regression` can check.
const COSTS: &[Measure] = &[
    Measure::Occupancy,
    Measure::Spills,
    Measure::Scratch,
    Measure::CasLoops,
    Measure::Lds,
    Measure::Vgprs,
    Measure::CacheOperations,
];

#[derive(clap::Args)]
pub struct Args {
    /// Anything that `report` takes, or a report saved with `--format json`
    old: PathBuf,

    /// Likewise
    new: PathBuf,

    /// How to write the changes
    #[arg(long, default_value = "text")]
    format: Format,

    /// Fail if one of these figures got worse for a kernel, or is not known [default:
    /// occupancy,spills,scratch,cas-loops]
    #[arg(long, value_name = "LIST", num_args = 0..=1, require_equals = true, value_delimiter = ',')]
    #[arg(value_parser = one_of(COSTS, Measure::name), help_heading = "Gates")]
    fail_on_regression: Option<Vec<Measure>>,

    #[command(flatten)]
    input: InputFlags,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    if args.old == Path::new("-") && args.new == Path::new("-") {
        return Err(Failure::usage("only one of the two can be standard input"));
    }
    let options = args.input.options()?;
    let old = side(&args.old, &args.input, &options, io)?;
    let new = side(&args.new, &args.input, &options, io)?;
    let choice = args.input.choice(&[&old, &new], io)?;
    let gated = match &args.fail_on_regression {
        Some(named) if named.is_empty() => Measure::REGRESSIONS,
        named => named.as_deref().unwrap_or_default(),
    };

    let changes =
        compare(&old, &new, gated, |row| choice.as_ref().is_none_or(|is_wanted| is_wanted(row)));
    let has_errors = has_errors(&changes.diagnostics);
    io.print_as(args.format, changes, identity, outline, &[])?;
    Failure::if_reported(has_errors)
}

fn outline(changes: &Diff) -> Outline<'_> {
    Outline { summary: diff(changes), names_files: true, ..Outline::of(&changes.diagnostics) }
}

fn side(
    path: &Path,
    flags: &InputFlags,
    options: &Options,
    io: &mut Streams,
) -> Result<KernelList, Failure> {
    let paths = [path.to_owned()];
    let files = flags.read(&paths, options, io)?;
    let [File { name, content: Content::SavedReport(json), .. }] = files.as_slice() else {
        let report = builds::report(&builds::gather(files, &paths)?, options);
        return report
            .map(|it| it.list)
            .map_err(|it| Failure::error(format!("{}. {}", it.message, it.help.concat())));
    };
    let mut report = Report::from_json(json).map_err(|error| {
        Failure::error(format!(
            "cannot read the report {}: {}",
            code(name),
            code(&error.to_string())
        ))
    })?;
    let chosen = ldscope_llc::options::named_gpus(options)?;
    report.gpus.retain(|gpu| chosen.is_empty() || chosen.iter().any(|it| it.name == gpu.gpu));
    let mut list = report.kernel_list();
    list.note_unbuilt(options);
    Ok(list)
}
