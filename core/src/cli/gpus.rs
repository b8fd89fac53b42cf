//! `ldscope gpus`: the list of GPUs, and the calculator that needs no IR.

use super::flags::{Format, TargetFlags};
use super::{Failure, Streams};
use ldscope_base::numbers::parse_size;
use ldscope_report::present::builds::{View, outline};
use ldscope_report::present::document::Outline;
use ldscope_report::present::gpus::catalogue;
use ldscope_report::report::calculator::calculate;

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
    let outline = || match is_list {
        true => Outline { summary: catalogue(&report), ..Outline::default() },
        false => outline(&report, View::default()),
    };
    io.print_as(args.format, &report, outline, &[])?;
    Failure::if_reported(report.has_errors())
}
