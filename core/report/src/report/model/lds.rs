//! Kernels, their variables and their byte maps.

use ldscope_base::named_enum;
use ldscope_llc::options::Strategy;
use ldscope_llc::passes::lds::{Placement, Why};
use ldscope_llc::resources::stack::Cause;
use serde::{Deserialize, Serialize};

use super::{CallStep, Location, Name, Usage};

/// A kernel or shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Kernel {
    pub name: Name,
    pub at: Location,
    /// The line of its closing brace.
    pub last_line: u32,
    /// The size of its static frame, without private arrays.
    pub lds_bytes: u64,
    /// The byte map, by offset.
    pub frame: Vec<Region>,
    /// In the order of [`Strategy::ALL`]. Empty where the strategy makes no difference.
    pub strategies: Vec<StrategyCost>,
    pub dynamic_stack: Option<DynamicStack>,
    pub asan: Option<AsanBlock>,
    /// One for each of the report's targets.
    pub usages: Vec<Usage>,
}

impl Kernel {
    /// Whether it reaches a dynamic variable or takes an LDS pointer.
    pub fn uses_dynamic_lds(&self) -> bool {
        self.frame.iter().any(|region| region.kind() == RegionKind::Dynamic)
    }

    /// Its usage on each GPU that it is meant for.
    pub fn own_usages(&self) -> impl Iterator<Item = &Usage> + Clone {
        self.usages.iter().filter(|usage| !usage.is_for_other_gpu)
    }

    /// The symbols of the variables in its byte maps.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let sanitized = self.asan.iter().flat_map(|block| &block.regions);
        self.frame.iter().chain(sanitized).filter_map(Region::variable)
    }
}

/// A global in LDS.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub name: Name,
    pub at: Location,
    /// 0 if it is sized at launch.
    pub bytes: u64,
    /// In the input.
    pub align: u64,
    pub fate: VariableFate,
}

/// What became of a [`Variable`], and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum VariableFate {
    /// A function that is no kernel uses it.
    ThroughCalls(Placement, Why<Name>),
    /// Only kernels use it, in their own bodies.
    InKernels,
    /// Likewise, and it is sized at launch.
    AfterFrames,
    Sanitized,
    NamedBarrier,
    FixedByInput,
    PlacedByBackend,
    LeftToLinker,
    Unreached,
}

impl VariableFate {
    pub fn lowering(&self) -> Lowering {
        match self {
            Self::ThroughCalls(Placement::Module, _) => Lowering::Module,
            Self::ThroughCalls(Placement::Table, _) => Lowering::Table,
            Self::ThroughCalls(Placement::Kernel(_), _) | Self::InKernels => Lowering::Kernel,
            Self::ThroughCalls(Placement::Dynamic, _) | Self::AfterFrames => Lowering::Dynamic,
            Self::Sanitized => Lowering::Software,
            Self::NamedBarrier | Self::FixedByInput => Lowering::Absolute,
            Self::PlacedByBackend | Self::LeftToLinker => Lowering::Backend,
            Self::Unreached => Lowering::Unallocated,
        }
    }
}

/// A run of bytes in a kernel's frame or in its [`AsanBlock`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    /// This and `bytes` are absent where they depend on a launch size that was not given.
    pub offset: Option<u64>,
    pub bytes: Option<u64>,
    /// The line that declares it.
    pub line: Option<u32>,
    pub holds: Holding,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Holding {
    Variable {
        name: Name,
        is_dynamic: bool,
        /// The calls by which the kernel reaches it. `None` if it pays for it without reaching it.
        path: Option<Vec<CallStep>>,
    },
    /// The launch-time LDS that this many of the kernel's arguments point at.
    PointerArguments(u32),
    /// With the variable that it aligns.
    Padding(Option<Name>),
    /// What the input's `"amdgpu-lds-size"` claims and no variable accounts for.
    Claimed,
    /// The LDS cell that holds the address of the [`AsanBlock`].
    BlockAddress,
    /// That cell's place in the block.
    CellInBlock,
    /// With the variable that it guards.
    RedZone(Option<Name>),
    /// All work-items' copies of the private array of this name.
    PrivateArray(String),
    MoreVariables,
    MorePrivateArrays,
}

impl Region {
    pub fn new(offset: u64, bytes: u64, holds: Holding) -> Self {
        Self { offset: Some(offset), bytes: Some(bytes), line: None, holds }
    }

    pub fn kind(&self) -> RegionKind {
        match self.holds {
            Holding::Variable { is_dynamic: false, .. } => RegionKind::Variable,
            Holding::Variable { .. } | Holding::PointerArguments(_) => RegionKind::Dynamic,
            Holding::Padding(_) => RegionKind::Padding,
            Holding::Claimed => RegionKind::Reserved,
            Holding::BlockAddress | Holding::CellInBlock => RegionKind::Pointer,
            Holding::RedZone(_) => RegionKind::RedZone,
            Holding::PrivateArray(_) => RegionKind::Private,
            Holding::MoreVariables | Holding::MorePrivateArrays => RegionKind::Omitted,
        }
    }

    /// The variable whose bytes these are.
    pub fn held(&self) -> Option<&Name> {
        match &self.holds {
            Holding::Variable { name, .. } => Some(name),
            _ => None,
        }
    }

    /// The symbol of the variable that it holds, aligns or guards.
    pub fn variable(&self) -> Option<&str> {
        let name = match &self.holds {
            Holding::Padding(name) | Holding::RedZone(name) => name.as_ref(),
            _ => self.held(),
        };
        Some(&name?.symbol)
    }

    pub fn is_unreached(&self) -> bool {
        matches!(self.holds, Holding::Variable { path: None, .. })
    }

    pub fn path(&self) -> &[CallStep] {
        match &self.holds {
            Holding::Variable { path: Some(path), .. } => path,
            _ => &[],
        }
    }
}

/// What one strategy costs one kernel. [`Usage::strategies`] has the occupancy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StrategyCost {
    pub strategy: Strategy,
    /// The static frame's size, or the message with which LLVM refuses the strategy.
    pub lds_bytes: Result<u64, String>,
    /// How many of the variables that the kernel reaches are found through a table.
    pub table_lookups: u32,
}

/// The alloca or call that keeps LLVM from knowing a kernel's stack size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DynamicStack {
    pub cause: StackCause,
    pub at: Location,
    /// The calls from the kernel to the function that holds it.
    pub path: Vec<CallStep>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum StackCause {
    /// In the function of this name.
    Written(Name, Cause<Name>),
    /// `llc` added the kernel, to run constructors or destructors.
    Constructors,
    SanitizerCalls,
}

/// The global memory that stands in for a kernel's LDS under AddressSanitizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AsanBlock {
    /// For each workgroup, before any launch-time LDS.
    pub bytes: u64,
    pub regions: Vec<Region>,
    /// The static LDS in a build without the sanitizer; absent if that build fails.
    pub plain_lds_bytes: Option<u64>,
    pub plain_frame: Vec<Region>,
}

named_enum! {
    /// How a variable gets its address.
    Lowering {
        /// A constant offset in the frame of each kernel that uses it.
        Kernel = "kernel",
        /// A constant offset in the struct that kernels share at address 0.
        Module = "module",
        /// An offset that differs between kernels, which functions read from a table.
        Table = "table",
        /// The start of launch-time LDS.
        Dynamic = "dynamic",
        /// Global memory, for AddressSanitizer.
        Software = "software",
        /// An address that the input already fixes.
        Absolute = "absolute",
        /// Left by the passes for code generation to place.
        Backend = "backend",
        /// No address, because no kernel reaches it.
        Unallocated = "unallocated",
    }
}

named_enum! {
    /// What a region of a byte map is for.
    RegionKind {
        /// One static variable.
        Variable = "variable",
        /// Bytes skipped to align what follows.
        Padding = "padding",
        /// Launch-time LDS. In an LDS frame, all dynamic variables share one address.
        Dynamic = "dynamic",
        /// Bytes that the input's `"amdgpu-lds-size"` claims and no variable accounts for.
        Reserved = "reserved",
        /// The cell that holds the address of the sanitizer's block, or its place in that block.
        Pointer = "pointer",
        /// Poisoned bytes that catch an overflow.
        RedZone = "red-zone",
        /// The copies of a private array, one for each work-item. Only a GPU's own entry has these.
        Private = "private",
        /// The rest of a map that is too long to list.
        Omitted = "omitted",
    }
}
