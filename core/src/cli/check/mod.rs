//! `ldscope check`: every kernel of a project, and the lines to fix.

mod baseline;
mod disk;
mod project;
mod sarif;

use std::path::{Path, PathBuf};

use self::baseline::SavedBaseline;
use self::disk::Disk;
use super::builds::sources::CommandsFlag;
use super::builds::{InputFlags, progress_bar};
use super::{Failure, Streams};
use crate::json::CheckReport;
use ldscope_builds::Builds;
use ldscope_llc::options::Options;
use ldscope_report::render::check as render;
use ldscope_report::report::builds::row::Row;
use ldscope_report::report::check::allow::Baseline;
use ldscope_report::report::check::runs;
use ldscope_report::report::model::{BuildsReport, Severity};

const ALLOWING: &str = "Gates";

#[derive(clap::Args)]
pub struct Args {
    /// Source, a folder of it, compile_commands.json, or anything else that `report` takes
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to write the findings
    #[arg(long, default_value = "text")]
    format: CheckFormat,

    /// Findings of each kind to show in text and Markdown, or 0 for all
    #[arg(long, value_name = "N", default_value_t = 10)]
    top: usize,

    /// Exit with 1 for a warning too
    #[arg(long, help_heading = ALLOWING)]
    deny_warnings: bool,

    /// Allow the findings that this file lists
    #[arg(long, value_name = "FILE", help_heading = ALLOWING)]
    baseline: Option<PathBuf>,

    /// List today's findings in this file, and allow them
    #[arg(long, value_name = "FILE", conflicts_with = "baseline", help_heading = ALLOWING)]
    save_baseline: Option<PathBuf>,

    #[command(flatten)]
    commands: CommandsFlag,

    #[command(flatten)]
    input: InputFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CheckFormat {
    Text,
    Json,
    Markdown,
    /// For code scanning
    Sarif,
    /// Annotations in a GitHub workflow
    Github,
    /// file:line:column: for editors
    Short,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    if args.input.filter_needs_run() {
        return Err(Failure::usage(
            "--filter: only `report` and `diff` filter by faults and conflicts",
        ));
    }
    let mut baseline = args.baseline.as_deref().map(|path| read_baseline(path, io)).transpose()?;
    if let Some(path) =
        args.save_baseline.as_deref().filter(|it| it.metadata().is_ok_and(|it| it.len() > 0))
    {
        // Only a baseline is replaced, so that a slip does not cost a source file.
        read_baseline(path, io)?;
    }
    let mut check = project::check(&args.paths, &args.input, &args.commands, io)?;
    check.allow_by_comments();
    if let Some(path) = &args.save_baseline {
        let saved = SavedBaseline::write(baseline.insert(check.baseline()).clone());
        io.write_file(path, saved.as_bytes())?;
    }
    check.allow_by_baseline(baseline.unwrap_or_default());

    let most = if args.top == 0 { usize::MAX } else { args.top };
    match args.format {
        CheckFormat::Text => io.print(&render::text(&check, most)),
        CheckFormat::Json => io.print_json(&CheckReport::from(&check)),
        CheckFormat::Markdown => io.print(&render::markdown(&check, most)),
        CheckFormat::Sarif => io.print_json(&sarif::log(&check)),
        CheckFormat::Github => io.print(&render::github(&check)),
        CheckFormat::Short => io.print(&render::short(&check)),
    }?;
    let denied = if args.deny_warnings { check.count(Severity::Warning) } else { 0 };
    Failure::if_reported(check.count(Severity::Error) + denied > 0)?;
    Failure::unless_complete(check.is_complete())
}

/// Runs the wanted kernels of a report, for the figures that only a run gives.
pub fn add_figures(
    input: &Builds,
    report: &mut BuildsReport,
    options: &Options,
    wants: &(dyn Fn(&Row) -> bool + Sync),
) {
    let progress = &progress_bar("Running", 0);
    runs::add_figures(
        input,
        report,
        options,
        &Disk { in_memory: &[], source: None, options, progress, wants },
    );
}

fn read_baseline(path: &Path, io: &mut Streams) -> Result<Baseline, Failure> {
    let input = io.read(path)?;
    SavedBaseline::read(&input.text)
        .map_err(|why| Failure::cannot("read the baseline", input.name, why))
}
