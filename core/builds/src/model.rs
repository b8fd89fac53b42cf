//! What the readers return: plain data, which a worker can pass on.

use serde::{Deserialize, Serialize};

use ldscope_base::words::quoted;

/// One file, read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    /// Its path, as messages show it.
    pub name: String,
    pub content: Content,
    /// Why it, or a part of it, could not be read.
    pub problem: Option<Problem>,
}

/// What a file holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// Text for the IR reader, which may yet refuse it.
    Ir(String),
    Kernels(Vec<CompiledKernel>),
    Triton(TritonLaunch),
    /// The text of a report saved as JSON.
    SavedReport(String),
    /// LLVM bitcode, which only a compiler can read.
    Bitcode,
    /// Code that is not yet for one GPU: bitcode in an unlinked object, or assembly that names none.
    Uncompiled,
    /// Assembly that only an assembler can read.
    Unassembled {
        target: Option<String>,
        needs_preprocessor: bool,
    },
    Elsewhere(Elsewhere),
    /// It matters only beside the files of a Triton compile.
    DamagedJson,
    Nothing,
}

/// Where a file says that its code is. Paths start from its folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Elsewhere {
    /// Those of a thin archive.
    Members(Vec<String>),
    /// In these archives, under the name `binary`. `@GFXARCH@` in a path stands for any target.
    Kpack { binary: String, archives: Vec<String> },
}

impl Elsewhere {
    /// The file's problem, until those others have been read.
    pub fn not_found(&self) -> Problem {
        let (what, paths) = match self {
            Self::Members(paths) => ("it is a thin archive, whose code is in other files", paths),
            Self::Kpack { archives, .. } => ("its GPU code is in `.kpack` archives", archives),
        };
        let example = paths.first().map(|path| format!(", such as {}", quoted(path)));
        Problem::unread(format!("{what}{}; give those too", example.unwrap_or_default()))
    }
}

/// Why a file cannot be read. The message is a sentence fragment that marks code with backticks.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    pub kind: ProblemKind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ProblemKind {
    /// Nothing that ldscope reads. A folder may hold any number of these.
    Foreign,
    /// A known form, but cut short, inconsistent or out of reach.
    Broken,
    /// Past one of the [`limits`](ldscope_base::limits).
    Limit,
    /// It may hold kernels that the report lacks. That is no error, but no gate can pass.
    Unread,
}

impl Problem {
    pub fn foreign(message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Foreign, message: message.into() }
    }

    pub fn broken(message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Broken, message: message.into() }
    }

    pub fn unread(message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Unread, message: message.into() }
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self { kind: ProblemKind::Limit, message: message.into() }
    }
}

impl From<std::io::Error> for Problem {
    fn from(error: std::io::Error) -> Self {
        Self::broken(error.to_string())
    }
}

impl File {
    /// A file that could not be opened.
    pub fn unreadable(name: String, problem: Problem) -> Self {
        Self { name, content: Content::Nothing, problem: Some(problem) }
    }
}

/// What the compiler recorded about one kernel for one target.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CompiledKernel {
    pub name: String,
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target: String,
    pub figures: Figures,
    /// Absent before code object version 5.
    pub dynamic_stack: Option<bool>,
    /// Whether it may need LDS at launch; absent if nothing speaks for or against that.
    pub dynamic_lds: Option<bool>,
    /// Whether a workgroup may span the two CUs of a WGP, on a GPU that has them.
    pub wgp_mode: Option<bool>,
    /// The VGPRs that the hardware is asked for, which LLVM pads to cap the occupancy.
    pub reserved_vgprs: Option<ReservedVgprs>,
    /// Absent where the instructions cannot be read, as before gfx900.
    pub instructions: Option<InstructionCounts>,
    /// In the order of the code. Past a limit, it lacks some of those that are counted.
    #[serde(default)]
    pub atomics: Box<[AtomicsAlike]>,
    /// Whether its counts of registers are what the descriptor reserves, for lack of better ones.
    pub has_reserved_counts: Option<bool>,
    /// The major version of the LLVM that wrote it, if it says.
    pub llvm_major: Option<u8>,
    /// For generic code, the chosen processor that loads it.
    pub loaded_on: Option<String>,
}

/// The figures that every form of one compile agrees on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Figures {
    pub lds_bytes: u32,
    pub scratch_bytes: u32,
    /// With the AGPRs, on a GPU that has them.
    pub vgprs: u16,
    pub agprs: Option<u16>,
    pub sgprs: u16,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    pub wave_size: u8,
    pub max_workgroup_size: u16,
    /// Work-items, if the source fixes their number.
    pub required_workgroup_size: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ReservedVgprs {
    Registers(u16),
    /// In the descriptor's blocks, as stored work may hold it.
    Blocks(u16),
}

impl CompiledKernel {
    /// The name of the processor that runs it, without features.
    pub fn gpu(&self) -> &str {
        self.loaded_on.as_deref().unwrap_or_else(|| processor(&self.target))
    }

    /// The figures that assembly and its code object agree on. The latter reserves whole blocks.
    pub fn comparable_figures(&self) -> Figures {
        let vgprs = self.figures.vgprs.div_ceil(16);
        match self.has_reserved_counts {
            Some(true) => Figures { vgprs, agprs: None, sgprs: 0, ..self.figures },
            _ => self.figures,
        }
    }
}

/// A target without its features.
pub fn processor(target: &str) -> &str {
    target.split([':', '+']).next().unwrap_or_default()
}

/// The instructions in a kernel and in the functions that it names, each counted once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct InstructionCounts {
    /// Atomic instructions, on any memory.
    pub atomics: u32,
    /// The compare-and-swap instructions among them whose results decide a retry.
    pub cas_loops: u32,
    /// Cache write-backs and invalidations.
    pub cache_operations: u32,
    /// True if it may run code that is not in the file, so that each count is a lower bound.
    pub partial: bool,
}

/// The atomic instructions of a kernel that have one mnemonic and one place in the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AtomicsAlike {
    pub mnemonic: String,
    pub is_cas_loop: bool,
    /// Their own line, then those of the calls that they were inlined into.
    pub lines: Vec<Location>,
    pub count: u32,
}

impl AtomicsAlike {
    pub(crate) fn bytes(&self) -> usize {
        let files = self.lines.iter().map(|it| size_of_val(it) + it.file.len());
        size_of_val(self) + self.mnemonic.len() + files.sum::<usize>()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    pub file: String,
    pub line: u32,
}

/// How Triton launches a kernel, from the JSON file in its cache folder.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TritonLaunch {
    /// The kernel's symbol.
    pub kernel: String,
    /// The processor that it was compiled for.
    pub gpu: String,
    /// Launch-time LDS: Triton's `shared`.
    pub shared_bytes: u64,
    /// Waves in a workgroup: `num_warps`.
    pub warps: u32,
    /// Lanes in a wave.
    pub wave_size: u32,
    /// Stages of the software pipeline: `num_stages`.
    pub stages: Option<u32>,
    /// The release of Triton.
    pub version: Option<String>,
    /// Its other options that are a number, a word or a switch, such as `waves_per_eu`.
    #[serde(default)]
    #[cfg_attr(feature = "typescript", ts(type = "Record<string, string>"))]
    pub options: std::collections::BTreeMap<String, String>,
}

impl TritonLaunch {
    /// Work-items in a workgroup.
    pub fn workgroup_size(&self) -> u32 {
        self.warps.saturating_mul(self.wave_size)
    }
}
