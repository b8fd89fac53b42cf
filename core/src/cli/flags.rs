//! The flags that all commands but `opt` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use ldscope_base::numbers::{Shape, parse_number, parse_shape, parse_size};
use ldscope_gpu::{Abi, Llvm, Mode};
use ldscope_llc::options::{OptionError, Options};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Markdown,
}

/// Which GPUs to give figures for, and the facts about a launch that IR does not hold.
#[derive(Clone, clap::Args)]
pub struct TargetFlags {
    /// Processors or products, in the order to report them, or "all" [default: the module's own, else a few
    /// common ones]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    gpu: Vec<String>,

    /// Whose figures and passes to follow; auto gives main's figures, and the passes of the release
    /// that wrote the input
    #[arg(long, value_name = "VERSION", default_value = "auto", value_parser = one_of(Llvm::ALL, Llvm::name))]
    llvm: Llvm,

    /// How the LDS size is recorded [default: from the triple, else hsa]
    #[arg(long, value_parser = one_of(Abi::ALL, Abi::name))]
    abi: Option<Abi>,

    /// Work-items per workgroup, such as 256 or 16x16; replaces every kernel's own range
    #[arg(long, value_name = "N", value_parser = parse_shape, help_heading = LAUNCH)]
    workgroup_size: Option<Shape>,

    /// Launch-time LDS, such as 32768 or 32k, for each kernel that can use it
    #[arg(long, value_name = "BYTES", value_parser = parse_size, help_heading = LAUNCH)]
    dynamic_lds: Option<u64>,

    /// Vector registers per lane, as a further limit on occupancy
    #[arg(long, value_name = "N", value_parser = parse_number, help_heading = LAUNCH)]
    vgprs: Option<u32>,

    /// Accumulation registers per lane, which --vgprs then does not include
    #[arg(long, value_name = "N", value_parser = parse_number, help_heading = LAUNCH)]
    agprs: Option<u32>,

    /// Scalar registers per wave, as a further limit on occupancy
    #[arg(long, value_name = "N", value_parser = parse_number, help_heading = LAUNCH)]
    sgprs: Option<u32>,

    /// The one kernel that the register counts are for [default: every kernel]
    #[arg(long, value_name = "KERNEL", help_heading = LAUNCH)]
    registers_of: Option<String>,

    /// 32 or 64, on GPUs that have both [default: the function's own]
    #[arg(long, value_name = "LANES", help_heading = LAUNCH)]
    wave_size: Option<u32>,

    /// CU or WGP mode, on GPUs that have both [default: the function's own]
    #[arg(long, value_parser = one_of(Mode::ALL, Mode::name), help_heading = LAUNCH)]
    mode: Option<Mode>,
}

const LAUNCH: &str = "Launch";

impl TargetFlags {
    pub fn into_options(self) -> Result<Options, OptionError> {
        let mut options = Options::default();
        options.gpu = self.gpu.iter().map(|name| name.trim().to_owned()).collect();
        options.llvm = self.llvm;
        options.abi = self.abi;
        options.dynamic_lds = self.dynamic_lds;
        options.vgprs = self.vgprs;
        options.agprs = self.agprs;
        options.sgprs = self.sgprs;
        options.registers_of = self.registers_of;
        options.wave_size = self.wave_size;
        options.mode = self.mode;
        options.set_workgroup(self.workgroup_size);
        options.check().map(|()| options)
    }
}

/// Parses one of the options' enums, and lets `--help` list its values.
pub fn one_of<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: std::str::FromStr<Err = String> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|name| name.parse::<T>())
}
