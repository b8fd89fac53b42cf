//! `ldscope gpus`: the list of GPUs, and the calculator that needs no IR.

use super::flags::{Format, TargetFlags};
use super::{Failure, Streams};
use crate::options::parse_size;
use crate::present::gpus::catalogue;
use crate::render::{markdown, text};
use crate::report::calculator::calculate;

#[derive(clap::Args)]
pub struct Args {
    /// A kernel's static LDS, such as 32768, 32k or "32 KiB"; without it, every GPU is listed
    #[arg(value_parser = parse_size)]
    size: Option<u64>,

    /// How to write the result
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    target: TargetFlags,
}

pub fn run(args: Args, io: &mut Streams) -> Result<(), Failure> {
    let mut options = args.target.into_options()?;
    let is_list = args.size.is_none() && options.dynamic_lds.is_none();
    if is_list && options.gpu.is_empty() {
        options.gpu.push("all".to_owned());
    }
    let mut report = calculate(args.size.unwrap_or(0), &options);
    if is_list {
        report.gpus.iter_mut().for_each(|gpu| gpu.kernels.clear());
    }
    match (args.format, is_list) {
        (Format::Json, _) => io.print_json(&report),
        (Format::Text, true) => io.print(&text::write(&catalogue(&report))),
        (Format::Text, false) => io.print(&text::text(&report, &text::Excerpts::new("", ""))),
        (Format::Markdown, true) => io.print(&markdown::write(&catalogue(&report))),
        (Format::Markdown, false) => io.print(&markdown::markdown(&report)),
    }?;
    if report.has_errors() { Err(Failure::reported()) } else { Ok(()) }
}
