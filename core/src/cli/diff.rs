//! `ldscope diff`: the kernels that changed between two builds.

use crate::{Diff, Report};
use ldscope_report::report::model::has_errors;
use ldscope_report::report::model::{BuildsReport, KernelList};
use rustc_hash::FxHashSet;
use std::convert::identity;
use std::path::{Path, PathBuf};

use super::builds::{self, InputFlags};
use super::flags::{Format, one_of};
use super::{Failure, Streams, check};
use ldscope_base::words::code;
use ldscope_builds::{Builds, Content, File};
use ldscope_llc::options::Options;
use ldscope_report::present::builds::diff::diff;
use ldscope_report::present::document::Outline;
use ldscope_report::report::builds::diff::compare;
use ldscope_report::report::builds::row::{Measure, Row};

/// The figures that `--fail-on-regression` can check.
const COSTS: &[Measure] = &[
    Measure::Occupancy,
    Measure::Spills,
    Measure::Scratch,
    Measure::CasLoops,
    Measure::Lds,
    Measure::Vgprs,
    Measure::CacheOperations,
    Measure::Faults,
    Measure::Conflicts,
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

    /// Run every kernel, for its faults and conflicts [default: those whose IR has changed]
    #[arg(long)]
    run: bool,

    /// Fail if one of these figures got worse for a kernel, or is not known [default:
    /// occupancy,spills,scratch,cas-loops, and faults and conflicts where they are known]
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
    let mut old = side(&args.old, &args.input, &options, io)?;
    let mut new = side(&args.new, &args.input, &options, io)?;
    let is_gated = args.fail_on_regression.iter().flatten().any(|measure| measure.needs_run());
    let runs_all =
        args.run || is_gated || args.input.filter_needs_run() || old.has_run() || new.has_run();
    let (before, after) = (old.digests(), new.digests());
    for (side, others) in [(&mut old, &after), (&mut new, &before)] {
        let Side::Built(input, report) = side else { continue };
        let has_changed = |row: &Row| {
            let own = row.build().and_then(|build| build.ir_digest.as_ref());
            own.zip(others.as_ref()).is_some_and(|(own, others)| !others.contains(own))
        };
        check::add_figures(input, report, &options, &|row| {
            args.input.wants(row) && (runs_all || has_changed(row))
        });
    }
    let (old, new) = (old.into_list(), new.into_list());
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

enum Side {
    Built(Builds, BuildsReport),
    Saved(KernelList),
}

impl Side {
    fn has_run(&self) -> bool {
        matches!(self, Self::Saved(list) if list.kernels.iter().any(|it| it.usage.ran.is_some()))
    }

    /// Those of its IR; `None` if it has none that could run.
    fn digests(&self) -> Option<FxHashSet<String>> {
        let Self::Built(_, report) = self else { return None };
        let digests = report.list.builds.iter().filter_map(|build| build.ir_digest.clone());
        Some(digests.collect::<FxHashSet<_>>()).filter(|all| !all.is_empty())
    }

    fn into_list(self) -> KernelList {
        match self {
            Self::Built(_, report) => report.list,
            Self::Saved(list) => list,
        }
    }
}

fn side(
    path: &Path,
    flags: &InputFlags,
    options: &Options,
    io: &mut Streams,
) -> Result<Side, Failure> {
    let paths = [path.to_owned()];
    let files = flags.read(&paths, options, io)?;
    let [File { name, content: Content::SavedReport(json), .. }] = files.as_slice() else {
        let input = builds::gather(files, &paths)?;
        let report = builds::report(&input, options);
        return report
            .map(|it| Side::Built(input, it))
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
    Ok(Side::Saved(list))
}
