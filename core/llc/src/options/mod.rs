//! The one set of options behind the command line, the JS API, the element and share links.
//!
//! Every source of options goes through [`Options::set`], so all accept the same values and
//! reject a wrong one in the same words.

mod gpus;

use std::fmt;

pub use gpus::named_gpus;
use ldscope_base::named_enum;
use ldscope_base::numbers::{Shape, parse_number, parse_shape, parse_size};
use ldscope_gpu::{Abi, Features, Llvm, Mode};

/// What to compute, and the facts about a launch that IR does not hold.
///
/// ```
/// let mut options = ldscope::Options::default();
/// options.llvm = ldscope::Llvm::V22;
/// options.set("dynamic-lds", "32 KiB")?;
/// assert_eq!(options.dynamic_lds, Some(32768));
/// # Ok::<(), ldscope::OptionError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Options {
    /// Processors, aliases or triples, in the order to report them, or `"all"`. When empty: the
    /// module's own, else a few common GPUs. `optimize` takes the first as `opt` takes `-mcpu`.
    pub gpu: Vec<String>,
    /// Whose GPU figures to give, and whose passes to follow.
    pub llvm: Llvm,
    /// Replaces the ABI that the module's triple names.
    pub abi: Option<Abi>,
    /// How LDS that non-kernel functions use is lowered.
    pub strategy: Strategy,
    /// Work-items per workgroup, 1 to 1,024. Replaces every kernel's own range.
    pub workgroup_size: Option<u32>,
    /// The workgroup's extent in x, y and z, for a run. [`set`](Self::set) fills it in when it is
    /// given a `workgroup_size` such as `16x16`.
    #[cfg_attr(feature = "typescript", ts(skip))]
    pub workgroup_shape: Option<[u32; 3]>,
    /// Bytes of launch-time LDS, for each kernel that can use it.
    pub dynamic_lds: Option<u64>,
    /// Vector registers per lane, as a further limit on occupancy.
    pub vgprs: Option<u32>,
    /// Accumulation registers per lane, which `vgprs` then does not include.
    pub agprs: Option<u32>,
    /// Scalar registers per wave, as a further limit on occupancy.
    pub sgprs: Option<u32>,
    /// The one kernel that the register counts are for, by its symbol or its name in the source.
    pub registers_of: Option<String>,
    /// 32 or 64. Replaces each function's own wave size on GPUs that have both.
    pub wave_size: Option<u32>,
    /// Replaces each function's own mode on GPUs that have both.
    pub mode: Option<Mode>,
    /// Treats the module as built with AddressSanitizer even if it was not.
    pub asan: bool,
    /// Whether software lowering adds shadow checks to the accesses that it redirects.
    pub asan_instrument_lds: bool,
    /// Whether private arrays may move to LDS, as they do without `-disable-promote-alloca-to-lds`.
    pub promote_alloca_to_lds: bool,
    /// The passes that `optimize` runs, in order. `analyze` always follows `llc`.
    pub passes: Vec<Pass>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            gpu: Vec::new(),
            llvm: Llvm::Auto,
            abi: None,
            strategy: Strategy::Hybrid,
            workgroup_size: None,
            workgroup_shape: None,
            dynamic_lds: None,
            vgprs: None,
            agprs: None,
            sgprs: None,
            registers_of: None,
            wave_size: None,
            mode: None,
            asan: false,
            asan_instrument_lds: true,
            promote_alloca_to_lds: true,
            passes: vec![Pass::LowerModuleLds],
        }
    }
}

impl Options {
    /// Every option's name. [`set`](Self::set) also takes them with `-` in place of `_`.
    pub const NAMES: &[&str] = &[
        "gpu",
        "llvm",
        "abi",
        "strategy",
        "workgroup_size",
        "dynamic_lds",
        "vgprs",
        "agprs",
        "sgprs",
        "registers_of",
        "wave_size",
        "mode",
        "asan",
        "asan_instrument_lds",
        "promote_alloca_to_lds",
        "passes",
    ];

    /// Sets one option from text. Lists are separated by commas, and empty text clears an
    /// optional value or turns a switch on.
    pub fn set(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        self.assign(&name.replace('-', "_"), value.trim())
            .map_err(|problem| OptionError::new(name, problem))
    }

    /// The defaults with these names and values set in turn, checked as a whole.
    #[doc(hidden)]
    pub fn from_pairs<'a>(
        pairs: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Self, OptionError> {
        let mut options = Self::default();
        for (name, value) in pairs {
            options.set(name, value)?;
        }
        options.check()?;
        Ok(options)
    }

    /// Whether the passes that run once for all GPUs treat a module alike under both.
    #[doc(hidden)]
    pub fn lowers_like(&self, other: &Self) -> bool {
        let key = |it: &Self| {
            let promotion = (it.promote_alloca_to_lds, it.wave_size, it.mode);
            (it.llvm, it.abi, it.strategy, it.asan, it.asan_instrument_lds, promotion)
        };
        key(self) == key(other)
    }

    /// What these options ask for in place of each function's own features.
    #[doc(hidden)]
    pub fn features(&self) -> Features {
        Features { wave_size: self.wave_size, mode: self.mode }
    }

    #[doc(hidden)]
    pub fn set_workgroup(&mut self, shape: Option<Shape>) {
        self.workgroup_size = shape.map(Shape::work_items);
        self.workgroup_shape = shape.and_then(Shape::extents);
    }

    fn assign(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "gpu" => self.gpu = list(value).map(str::to_owned).collect(),
            "llvm" => self.llvm = value.parse()?,
            "abi" => self.abi = optional(value, str::parse)?,
            "strategy" => self.strategy = value.parse()?,
            "workgroup_size" => self.set_workgroup(optional(value, parse_shape)?),
            "dynamic_lds" => self.dynamic_lds = optional(value, parse_size)?,
            "vgprs" => self.vgprs = optional(value, parse_number)?,
            "agprs" => self.agprs = optional(value, parse_number)?,
            "sgprs" => self.sgprs = optional(value, parse_number)?,
            "registers_of" => self.registers_of = (!value.is_empty()).then(|| value.to_owned()),
            "wave_size" => self.wave_size = optional(value, parse_number)?,
            "mode" => self.mode = optional(value, str::parse)?,
            "asan" => self.asan = switch(value)?,
            "asan_instrument_lds" => self.asan_instrument_lds = switch(value)?,
            "promote_alloca_to_lds" => self.promote_alloca_to_lds = switch(value)?,
            "passes" => self.passes = list(value).map(str::parse).collect::<Result<_, _>>()?,
            _ => {
                let names = Self::NAMES.join(", ");
                return Err(format!("there is no such option; the options are {names}"));
            }
        }
        Ok(())
    }
}

fn list(value: &str) -> impl Iterator<Item = &str> {
    value.split(',').map(str::trim).filter(|s| !s.is_empty())
}

fn optional<T>(value: &str, parse: fn(&str) -> Result<T, String>) -> Result<Option<T>, String> {
    (!value.is_empty()).then(|| parse(value)).transpose()
}

fn switch(value: &str) -> Result<bool, String> {
    match value {
        "" | "true" | "1" => Ok(true),
        "false" | "0" => Ok(false),
        _ => Err(format!("expected true or false, found {value:?}")),
    }
}

/// An option with a wrong name or value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionError {
    /// The option's name.
    pub option: String,
    /// What is wrong with it.
    pub problem: String,
}

impl OptionError {
    #[doc(hidden)]
    pub fn new(option: &str, problem: String) -> Self {
        let option = option.to_owned();
        Self { option, problem }
    }
}

impl fmt::Display for OptionError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "option {:?}: {}", self.option, self.problem)
    }
}

impl std::error::Error for OptionError {}

named_enum! {
    /// How `amdgpu-lower-module-lds` places variables that non-kernel functions use.
    Strategy {
        /// Chooses among the other three for each variable.
        Hybrid = "hybrid",
        /// One struct at address 0, allocated by every kernel that reaches any part of it.
        Module = "module",
        /// Each kernel allocates what it reaches; functions look addresses up in a table.
        Table = "table",
        /// Constant addresses in one kernel's frame; fails if two kernels reach a variable.
        Kernel = "kernel",
    }
}

named_enum! {
    /// An LLVM pass, under its name in `opt -passes=`.
    Pass {
        /// Packs LDS variables into one frame for each kernel.
        LowerModuleLds = "amdgpu-lower-module-lds",
        /// Moves LDS into global memory for AddressSanitizer.
        SwLowerLds = "amdgpu-sw-lower-lds",
        /// Rewrites atomics that the GPU has no instruction for.
        AtomicExpand = "atomic-expand",
    }
}
