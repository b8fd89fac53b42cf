//! Every limit on input. Each is checked, because wasm cannot recover from an overflowed stack or
//! exhausted memory. `docs/limits.md` lists them for users.

/// Bytes of a file that is read whole. A browser tab has little memory to give.
pub const MAX_INPUT_BYTES: usize = if cfg!(target_arch = "wasm32") { 32 << 20 } else { 1 << 30 };

/// Bytes of IR or other text, of which a paste takes three copies to clean.
pub const MAX_IR_BYTES: usize = if cfg!(target_arch = "wasm32") { 32 << 20 } else { 256 << 20 };

/// Bytes of a code object whose instructions are read, which takes up to three copies.
pub const MAX_DECODED_BYTES: usize = MAX_IR_BYTES;

/// Bytes of a file whose kernels' atomics are listed unasked.
pub const MAX_LISTED_FILE_BYTES: u64 = 64 << 20;

/// Bytes of the mnemonics and source lines of one code object's atomics. The rest are only counted.
pub const MAX_LISTED_ATOMIC_BYTES: usize = 32 << 20;

/// Lines of IR text.
pub const MAX_LINES: usize = 1 << 23;

/// Bytes of memory that a module is estimated to take, in all its stages.
pub const MAX_MODULE_WEIGHT: u64 = 768 << 20;

/// Likewise, for a module and its report.
pub const MAX_REPORT_WEIGHT: u64 = 1280 << 20;

/// Bytes of IR written. A long name or type that lowering repeats can multiply the input.
pub const MAX_OUTPUT_BYTES: usize =
    if cfg!(target_arch = "wasm32") { 128 << 20 } else { 384 << 20 };

/// Memory accesses in the functions that software lowering rewrites. Each can become 50 lines.
pub const MAX_SANITIZED_ACCESSES: u64 = 1 << 17;

/// Levels of types within types, or constants within constants. Recursion over either is then safe.
pub const MAX_NESTING: u32 = 128;

/// Bytes in one type, which keeps arithmetic on sizes far from overflow.
pub const MAX_TYPE_BYTES: u64 = 1 << 48;

/// Elements of a `splat` of an address, each of which lowering turns into an instruction.
pub const MAX_ADDRESS_SPLAT: u32 = 1024;

/// Kernels times LDS variables: the most that frames and look-up tables can hold in all.
pub const MAX_TABLE_ENTRIES: u64 = 1 << 21;

/// Entries in all the `!noalias` lists that LDS lowering writes.
pub const MAX_ALIAS_SCOPE_ENTRIES: u64 = 1 << 23;

/// Functions and variables visited in all, in finding what each kernel reaches.
pub const MAX_CALL_GRAPH_STEPS: u64 = 1 << 27;

/// Bytes that one compressed bundle inflates to. Only one of its code objects is held at a time.
pub const MAX_INFLATED_BYTES: u64 = 8 << 30;

/// What one file may inflate to whatever its size: a table of zeros takes almost no room.
pub const FREE_INFLATED_BYTES: u64 = 2 << 30;

/// How many times its own size it may inflate to beyond that.
pub const MAX_INFLATION: u64 = 1000;

/// Bytes of IR text and of kernels' figures that all the files of one input hold.
pub const MAX_HELD_BYTES: u64 = 512 << 20;

/// Bytes that the threads which read files work on together. A larger piece is read alone.
pub const MAX_WORKING_BYTES: u64 = 768 << 20;

pub const MAX_WHEEL_MEMBERS: usize = 1 << 20;

/// Entries in one offload bundle, which has one for each target.
pub const MAX_BUNDLE_ENTRIES: u64 = 1024;

/// Bytes that the macros and repetitions of an assembly text expand to.
pub const MAX_EXPANDED_BYTES: usize = 64 << 20;

/// Macros and repetitions within each other. LLVM's assembler allows 20.
pub const MAX_MACRO_DEPTH: u32 = 64;

/// Lines that inlining may add to a module.
pub const MAX_INLINED_LINES: u64 = if cfg!(target_arch = "wasm32") { 1 << 19 } else { 1 << 21 };

/// Distinct address patterns that a run keeps, to replay them with other layouts.
pub const MAX_BANK_PATTERNS: usize = 16_384;

/// Likewise, for one access.
pub const MAX_BANK_PATTERNS_PER_ACCESS: usize = 256;

/// Edges followed from the branches at which lanes part, in one function. Past it, wave-level
/// reduction is reported as not modelled.
pub const MAX_UNIFORMITY_STEPS: usize = 2_000_000;

/// Steps of a run, unless its options give another number. A step is about one instruction of one
/// wave, on one element.
pub const DEFAULT_RUN_STEPS: u64 = 20_000_000;

/// Calls within calls in a run.
pub const MAX_RUN_CALL_DEPTH: usize = 1024;

/// Bytes of private memory for one work-item in a run. With their marks they take three times that.
pub const MAX_RUN_STACK_BYTES: u64 =
    if cfg!(target_arch = "wasm32") { 64 << 10 } else { 256 << 10 };

/// Bytes of LDS in a run.
pub const MAX_RUN_LDS_BYTES: u64 = 1 << 20;

/// Bytes of global memory that a run is given or writes.
pub const MAX_RUN_WRITTEN_BYTES: u64 =
    if cfg!(target_arch = "wasm32") { 64 << 20 } else { 256 << 20 };

/// Bytes for the values of all waves in a run, and again for the constants of its functions.
pub const MAX_RUN_REGISTER_BYTES: usize = 256 << 20;

/// Scalars in one value of a run.
pub const MAX_RUN_VALUE_PARTS: usize = 4096;

/// Scalars in all the values of one function that runs.
pub const MAX_RUN_FUNCTION_PARTS: usize = 1 << 22;

/// Distinct machine instructions that a run reaches.
pub const MAX_RUN_INSTRUCTIONS: usize = 1 << 19;

/// Pairs of racing instructions that a run keeps.
pub const MAX_RUN_FINDINGS: usize = 1024;
