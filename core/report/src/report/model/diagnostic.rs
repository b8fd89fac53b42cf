//! Errors, warnings and notes, and their stable codes.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::SourceLocation;
use ldscope_base::named_enum;

/// Something wrong with the input, or worth knowing about it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Diagnostic {
    /// Which kind it is.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// The file that it is about, in a report on several.
    pub file: Option<String>,
    /// The line that it is about; absent if it is about the options or the whole input.
    pub line: Option<u32>,
    /// The column in that line, from 1, in UTF-16 code units.
    pub column: Option<u32>,
    /// Where that line came from.
    pub source: Option<SourceLocation>,
    /// In a run of machine code, the instruction. From a code object it starts with its address.
    pub instruction: Option<String>,
    /// The cause.
    pub message: String,
    /// What to do, one suggestion each.
    pub help: Vec<String>,
    /// Other lines that play a part.
    pub related: Vec<Related>,
    /// The symbol of the kernel that it is about.
    pub kernel: Option<String>,
    /// The chosen GPUs that it holds for; empty if the GPU plays no part.
    pub gpus: Vec<String>,
    /// For a fault that a search of launches found, the flags with which `ldscope run` repeats it.
    #[serde(skip)]
    pub repeat: Vec<String>,
}

/// Another line that plays a part in a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Related {
    /// The line.
    pub line: u32,
    /// Its part.
    pub message: String,
    /// Where the line came from.
    pub source: Option<SourceLocation>,
}

impl Related {
    /// Its part, with where it came from.
    pub fn sentence(&self) -> String {
        match &self.source {
            Some(source) => format!("{} ({})", self.message, source.code()),
            None => self.message.clone(),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "{line}:{}: ", self.column.unwrap_or(1))?;
        }
        write!(f, "{}[{}]: {}", self.severity, self.code, self.message)
    }
}

impl std::error::Error for Diagnostic {}

named_enum! {
    /// How much a [`Diagnostic`] matters, most first.
    Severity {
        /// LLVM would refuse the input, or a kernel does not fit a chosen GPU.
        Error = "error",
        /// It compiles, but probably not to what was meant.
        Warning = "warning",
        /// It helps to read the figures.
        Note = "note",
    }
}

named_enum! {
    /// The kind of a [`Diagnostic`]. A code never changes its meaning.
    Code {
        /// An option has a value that makes no sense.
        InvalidOption = "invalid-option",
        /// The input is not LLVM IR text.
        NotIr = "not-ir",
        /// The IR is for another target.
        WrongTarget = "wrong-target",
        /// The text does not parse.
        Syntax = "syntax",
        /// The IR parses, but breaks one of LLVM's rules.
        InvalidIr = "invalid-ir",
        /// The input is past one of ldscope's limits.
        LimitExceeded = "limit-exceeded",
        /// The module names a processor that the chosen LLVM does not know.
        UnknownGpu = "unknown-gpu",
        /// The module has an attribute that no LLVM known to ldscope has.
        UnknownAttribute = "unknown-attribute",
        /// A kernel needs more LDS than a GPU allows.
        LdsOverLimit = "lds-over-limit",
        /// An LDS variable has an initial value.
        LdsInitializer = "lds-initializer",
        /// A global's initializer holds the address of an LDS variable.
        LdsAddressInInitializer = "lds-address-in-initializer",
        /// Some LDS variables are lowered and others are not.
        LdsHalfLowered = "lds-half-lowered",
        /// A function that no kernel reaches uses LDS.
        LdsWithoutKernel = "lds-without-kernel",
        /// A `phi` takes a variable that is found through a table, in a way that crashes LLVM 22.
        LookupInPhi = "lookup-in-phi",
        /// The chosen strategy cannot lower the module.
        StrategyImpossible = "strategy-impossible",
        /// LLVM encodes less LDS than the kernel needs.
        LdsUnderEncoded = "lds-under-encoded",
        /// A kernel uses launch-time LDS, and no size was given.
        DynamicLdsUnknown = "dynamic-lds-unknown",
        /// `llc` may drop code, so a kernel's LDS is known only between two sizes.
        LdsIsABound = "lds-is-a-bound",
        /// LLVM may move a private array into LDS.
        AllocaMayMoveToLds = "alloca-may-move-to-lds",
        /// `llc` cannot compile an atomic for a GPU.
        AtomicUnsupported = "atomic-unsupported",
        /// The GPU has no `s_ttracedata_imm`.
        TraceImmediateUnsupported = "trace-immediate-unsupported",
        /// The operand of `llvm.amdgcn.s.ttracedata.imm` is not a constant.
        TraceOperandNotConstant = "trace-operand-not-constant",
        /// AddressSanitizer moved a kernel's LDS into global memory.
        AsanLowered = "asan-lowered",
        /// Software lowering leaves an access in LDS, though the data has moved.
        AsanUnredirected = "asan-unredirected",
        /// Software lowering leaves the module as it is.
        AsanInactive = "asan-inactive",
        /// ldscope added what software lowering requires.
        AsanForced = "asan-forced",
        /// The module uses something that ldscope does not model, so a figure may be off.
        NotModelled = "not-modelled",
        /// The text held more than IR, such as line numbers, and that was left out.
        InputCleaned = "input-cleaned",
        /// The text lacks metadata or attribute groups that it refers to.
        InputIncomplete = "input-incomplete",
        /// `llc` cannot read the value of an attribute.
        MalformedAttribute = "malformed-attribute",
        /// A graphics or compute shader is compiled for HSA, which has none.
        ShaderUnderHsa = "shader-under-hsa",
        /// A global holds buffer pointers, which `llc` cannot lower.
        BufferPointerInGlobal = "buffer-pointer-in-global",
        /// A kernel's stack frame is larger than a GPU allows.
        StackFrameOverLimit = "stack-frame-over-limit",
        /// `llc` removes a function, because it asks for a feature that a GPU lacks.
        FunctionDropped = "function-dropped",
        /// Two work-items touch the same LDS, one of them writing, with nothing to order them.
        LdsRace = "lds-race",
        /// LDS is used while a copy into it or out of it may still be in flight.
        MissingWait = "missing-wait",
        /// An access lies outside a buffer that a run was given.
        BufferOutOfBounds = "buffer-out-of-bounds",
        /// Many lanes of an atomic update one word of LDS, which they can only do in turn.
        LdsAtomicContention = "lds-atomic-contention",
        /// An access lies outside its LDS variable.
        LdsOutOfBounds = "lds-out-of-bounds",
        /// A read of LDS that nobody wrote gives a value that matters.
        LdsUninitializedRead = "lds-uninitialized-read",
        /// Only part of a workgroup reaches a barrier.
        DivergentBarrier = "divergent-barrier",
        /// An LDS access may still be in flight at a barrier, and another wave then touches its bytes.
        BarrierWithoutFence = "barrier-without-fence",
        /// The lanes of an access wait for each other at an LDS bank.
        LdsBankConflict = "lds-bank-conflict",
        /// A run stopped before every wave had ended.
        RunIncomplete = "run-incomplete",
        /// A run rests on a guess, such as the shape of the workgroup.
        RunAssumption = "run-assumption",
        /// A kernel's registers leave no room for one whole workgroup.
        WorkgroupCannotLaunch = "workgroup-cannot-launch",
        /// A launch has more work-items than the kernel is compiled for.
        LaunchOverDeclaredSize = "launch-over-declared-size",
        /// Another release of LLVM in common use gives a kernel another LDS size.
        ReleaseDiffers = "release-differs",
        /// An atomic that is one instruction here becomes a loop in a newer LLVM.
        AtomicLostInNewerLlvm = "atomic-lost-in-newer-llvm",
        /// An atomic or a fence names a scope that LLVM rejects.
        UnknownSyncScope = "unknown-sync-scope",
        /// A file is truncated, damaged or of a kind that ldscope does not read.
        UnreadableFile = "unreadable-file",
        /// A file may hold kernels that the report lacks.
        FileNotRead = "file-not-read",
        /// Compiled code gives another figure than its IR does.
        CompiledDiffers = "compiled-differs",
        /// A code object says nothing of its atomics and cache operations.
        InstructionsNotRead = "instructions-not-read",
        /// A kernel spills registers to scratch memory.
        RegisterSpills = "register-spills",
        /// An atomic is a compare-and-swap loop.
        CasLoop = "cas-loop",
        /// The compiler gave no code for a source file.
        CompileFailed = "compile-failed",
        /// A figure is past a bound that the command line set, or is unknown.
        GateFailed = "gate-failed",
    }
}

impl Diagnostic {
    pub fn new(code: Code, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            file: None,
            line: None,
            column: None,
            source: None,
            instruction: None,
            message: message.into(),
            help: Vec::new(),
            related: Vec::new(),
            kernel: None,
            gpus: Vec::new(),
            repeat: Vec::new(),
        }
    }

    pub fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, message)
    }

    pub fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, message)
    }

    pub fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Note, message)
    }

    pub fn at(mut self, (line, column): (u32, u32)) -> Self {
        (self.line, self.column) = (Some(line), Some(column));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub fn related(mut self, line: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        self.related.push(Related { line, message, source: None });
        self
    }

    /// `kernel` is a symbol.
    pub fn about(self, kernel: impl Into<String>) -> Self {
        Self { kernel: Some(kernel.into()), ..self }
    }

    pub fn on_gpus(mut self, gpus: &[&str]) -> Self {
        self.gpus = gpus.iter().map(|&gpu| gpu.to_owned()).collect();
        self
    }
}

impl Diagnostic {
    /// Whether it says that a file or module could not be read or lowered at all.
    pub fn leaves_kernels_out(&self) -> bool {
        let is_general = self.kernel.is_none() && self.gpus.is_empty();
        let is_error = self.severity == Severity::Error && self.code != Code::GateFailed;
        is_general && (is_error || self.code == Code::FileNotRead)
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(|found| found.severity == Severity::Error)
}
