//! `ldscope gpus`: the list of GPUs, and the calculator that needs no IR.

use super::flags::{Format, TargetFlags};
use super::{Failure, Streams};
use crate::Report;
use ldscope_base::numbers::parse_size;
use ldscope_report::present::calculator_outline;
use ldscope_report::present::document::Outline;
use ldscope_report::present::gpus::catalogue;
use ldscope_report::report::calculator::calculate;
use ldscope_report::report::calculator::targets;
use ldscope_report::report::model::Premises;
use ldscope_report::report::model::has_errors;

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
    if args.size.is_none() && options.dynamic_lds.is_none() {
        options.gpu.extend(options.gpu.is_empty().then(|| "all".to_owned()));
        let llvm = Premises::of(&options).llvm;
        return io.print_as(
            args.format,
            targets(&options)?,
            |targets| Report::of_gpus(&targets, &options),
            |targets| Outline { summary: catalogue(targets, llvm), ..Outline::default() },
            &[],
        );
    }
    let calculation = calculate(args.size.unwrap_or(0), &options)?;
    let has_errors = has_errors(&calculation.diagnostics);
    io.print_as(args.format, calculation, Report::from, calculator_outline, &[])?;
    Failure::if_reported(has_errors)
}
