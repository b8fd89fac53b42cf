// The types of ldscope.js. Later releases may add fields to an object and names to a union.

/**
 * The JSON of `ldscope report`. Faults in the IR are among its diagnostics. A wrong option rejects
 * with a `TypeError` that names it.
 */
export function analyze(ir: string, options?: Options): Promise<Report>;

/**
 * The text of `ldscope opt`. IR that LLVM would refuse rejects with an {@link OptimizeError}, and a
 * wrong option with a `TypeError` that names it.
 */
export function optimize(ir: string, options?: Options): Promise<string>;

/**
 * The JSON of `ldscope report` on a build's files: IR, assembly, code objects, bundles, host files
 * and Triton's cache. A file that cannot be read is among the diagnostics.
 */
export function analyzeFiles(files: Iterable<InputFile>, options?: Options & FileOptions): Promise<Report>;

/**
 * The JSON of `ldscope run`: bank conflicts, races and overruns in one kernel. Faults in the IR are
 * among its diagnostics. A wrong option rejects with a `TypeError` that names it.
 */
export function run(ir: string, options?: Options & RunOptions): Promise<RunReport>;

/** A path with a `/` lies in a folder, where files that hold no GPU code are passed over. */
export type InputFile = BlobLike & { name: string } | { path: string; data: string | BlobLike | ArrayBuffer | ArrayBufferView };

/** A `Blob` or a `File`, spelled so that these types need neither the DOM's nor Node's. */
export type BlobLike = { size: number; arrayBuffer(): Promise<ArrayBuffer> };

/** An `AbortSignal`, which ends a call and rejects it with the signal's reason. */
export type SignalLike = typeof globalThis extends { AbortSignal: { prototype: infer Signal } } ? Signal : never;

export interface FileOptions {
  /** Is told the bytes read so far, the bytes in all, and the file that is being read. */
  onProgress?: (progress: { done: number; total: number; path: string }) => void;
  signal?: SignalLike;
}

export type RunValue = number | bigint | string | ArrayBuffer | ArrayBufferView;

export interface RunOptions {
  /** A symbol or a name in the source language. It is needed only where there are several. */
  kernel?: string | null;
  /** How many workgroups to run, along x. */
  workgroups?: number | null;
  /** Replaces the step limit. */
  max_steps?: number | null;
  /** By position, from 0: a number, or what a pointer points at. The others are made up. */
  args?: Record<number, RunValue> | Map<number, RunValue> | null;
  signal?: SignalLike;
}

export interface OptimizeError extends Error {
  diagnostic: Diagnostic;
}

// The rest is generated from the Rust types.

/**
 * The runtime that a module is compiled for, which decides how its LDS size is recorded.
 */
export type Abi = "hsa" | "mesa" | "pal";

/**
 * The accesses of one kind to one variable on one source line, or without one, on one line of IR.
 */
export type AccessGroup = {
/**
 * The line of its costliest access.
 */
line: number,
/**
 * Where that access starts in its line, from 1.
 */
column: number,
/**
 * The lines of all of them, in order.
 */
lines: Array<number>,
/**
 * The source line.
 */
source: SourceLocation | null,
/**
 * The variable's name in the source language.
 */
variable: string,
/**
 * What they do.
 */
kind: LdsAccessKind,
/**
 * Their widths in bytes, the widest first.
 */
widths: Array<number>,
/**
 * The cycles that the banks are busy, conflicts included, over all waves that ran.
 */
cycles: number,
/**
 * Those of them that conflicts add.
 */
conflict_cycles: number,
/**
 * The most cycles that one phase takes; 1 means no conflict.
 */
ways: number,
/**
 * What the figures rest on.
 */
basis: Basis,
/**
 * For atomics, the most lanes of one wave that update the same word; else 0.
 */
lanes_in_one_word: number,
/**
 * The costliest access at its worst. Only the first 20 groups have one.
 */
picture: Picture | null, };

/**
 * The memory that a pointer's type names.
 */
export type AddressSpace = "flat" | "global" | "gds" | "lds" | "constant" | "private" | "buffer" | "other";

/**
 * The global memory that stands in for a kernel's LDS under AddressSanitizer.
 */
export type AsanBlock = {
/**
 * The bytes that each workgroup allocates, before any launch-time LDS.
 */
bytes: number,
/**
 * The block, by offset.
 */
regions: Array<Region>,
/**
 * The kernel's static LDS in a build without the sanitizer; absent if that build fails.
 */
plain_lds_bytes: number | null,
/**
 * Its LDS frame in that build.
 */
plain_frame: Array<Region>, };

/**
 * One atomic of the input, with its verdict on every chosen GPU.
 */
export type Atomic = {
/**
 * The function's symbol, without `@` or quotes.
 */
function: string,
/**
 * That function's name in the source language.
 */
display_name: string,
/**
 * The instruction's line in the input, from 1.
 */
line: number,
/**
 * Its column, from 1, in UTF-16 units.
 */
column: number,
/**
 * Where it came from.
 */
source: SourceLocation | null,
/**
 * How the input spells it.
 */
kind: AtomicKind,
/**
 * The operation as IR names it, such as `fmax` or `cmpxchg`.
 */
operation: string,
/**
 * The value's type as IR writes it, such as `<2 x half>`.
 */
value_type: string,
/**
 * Absent for a fence. This, `scope` and `ordering` are absent for an intrinsic.
 */
address_space: AddressSpace | null,
/**
 * The sync scope as the input spells it; `system` where it names none.
 */
scope: string | null,
/**
 * Whether anything reads the old value.
 */
result_used: boolean,
/**
 * The chosen GPUs, grouped by answer. Each is in exactly one group.
 */
verdicts: Array<AtomicVerdict>,
/**
 * What else to know on every GPU, such as a part that is not modelled.
 */
remarks: Array<string>,
/**
 * For a `cmpxchg`, what covers success and failure.
 */
ordering: AtomicOrdering | null,
/**
 * The cache operations around it, for the GPUs that have any.
 */
caches: Array<AtomicCacheCost>,
/**
 * Whether a loop of its function, or of a caller, repeats it. Its own retries do not count.
 */
in_loop: boolean,
/**
 * Whether it belongs to `printf`, `assert` or other runtime code.
 */
is_runtime: boolean,
/**
 * How often it is compiled. Inlined copies that fare differently are separate entries.
 */
copies: number,
/**
 * The kernels that may reach it, by their positions in [`Report::kernels`](crate::Report::kernels).
 */
kernels: Array<number>, };

/**
 * The cache operations around an atomic or a fence, on the GPUs that share them.
 */
export type AtomicCacheCost = {
/**
 * The GPUs, in the order chosen.
 */
gpus: Array<string>,
/**
 * The write-backs before it, in order and with their modifiers.
 */
before: Array<string>,
/**
 * The invalidations after it, likewise.
 */
after: Array<string>,
/**
 * Whether a compare-and-swap loop repeats them on every try.
 */
on_every_try: boolean,
/**
 * The weaker orderings and scopes that remove some or all of them.
 */
fixes: Array<AtomicFix>, };

/**
 * How many atomics of each kind a module or a kernel has on one GPU. Each copy of an inlined one
 * counts. No atomic is in two of `cas_loops`, `native`, `unsupported` and `not_modelled`.
 */
export type AtomicCounts = {
/**
 * Compare-and-swap loops, whoever wrote them.
 */
cas_loops: number,
/**
 * Those of them that the input itself writes out.
 */
handwritten_loops: number,
/**
 * Those of them in `printf`, `assert` and other runtime code.
 */
runtime_loops: number,
/**
 * Read-modify-write atomics that are a hardware instruction.
 */
native: number,
/**
 * Atomics and fences that `llc` cannot compile.
 */
unsupported: number,
/**
 * Atomics for which ldscope has no answer. Any of them may be a loop.
 */
not_modelled: number,
/**
 * Atomics and fences that write back or invalidate a cache.
 */
with_cache_operations: number, };

/**
 * A change to the input that turns a loop into a hardware atomic, or removes cache operations.
 */
export type AtomicFix = {
/**
 * The change, in one line.
 */
title: string,
/**
 * What must be true of the program for the change to be safe.
 */
promises: Array<AtomicPromise>,
/**
 * The change to the IR: ascending, disjoint, and all in terms of the unchanged text.
 */
edits: Array<TextEdit>,
/**
 * How to make the whole change in the language that the IR came from; empty for plain IR.
 */
in_source: Array<string>, };

/**
 * The IR construct behind an atomic.
 */
export type AtomicKind = "atomicrmw" | "cmpxchg-loop" | "intrinsic" | "cmpxchg" | "load" | "store" | "fence";

/**
 * An atomic's ordering, under its name in IR.
 */
export type AtomicOrdering = "unordered" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst";

/**
 * How a GPU carries out an atomic.
 */
export type AtomicOutcome = "native" | "cas-loop" | "plain" | "unsupported" | "not-modelled";

/**
 * One thing that a fix tells the compiler to assume.
 */
export type AtomicPromise = {
/**
 * What the user asserts.
 */
claim: string,
/**
 * What goes wrong if that is false.
 */
risk: string, };

/**
 * The chosen release's answer for an atomic, on the GPUs that share it.
 */
export type AtomicVerdict = {
/**
 * The GPUs, in the order chosen.
 */
gpus: Array<string>,
/**
 * How they carry it out.
 */
outcome: AtomicOutcome,
/**
 * The atomic instructions that `llc` selects, sorted.
 */
instructions: Array<string>,
/**
 * The condition that decided it. For a loop with no fix, also the GPUs that have the
 * instruction.
 */
reason: string,
/**
 * For a loop, the smallest change that makes it native on these GPUs, if there is one.
 */
fix: AtomicFix | null,
/**
 * Changes just as small that make other promises.
 */
other_fixes: Array<AtomicFix>,
/**
 * Where a native instruction can go wrong, and what could be written instead of a loop.
 */
notes: Array<string>,
/**
 * Set if one release has an instruction for it and a later one a loop.
 */
lost: LostInstruction | null, };

/**
 * How far a count of bank conflicts can be trusted.
 */
export type Basis = {
/**
 * The weakest evidence among the accesses.
 */
evidence: Evidence,
/**
 * The conflict cycles by the other source, where two disagree and it changes the figure.
 */
rival_conflict_cycles: number | null,
/**
 * Whether an address was not a multiple of the width. That costs more than `cycles` says.
 */
unaligned: boolean,
/**
 * Whether an address, or a branch that led to it, rests on a made-up value.
 */
made_up: boolean, };

/**
 * The files of one compile.
 */
export type BuildReport = {
/**
 * A short name that no other build of the report has.
 */
name: string,
/**
 * Its files' paths.
 */
files: Array<string>,
/**
 * The one of them that holds IR, to which lines refer.
 */
ir_file: string | null,
/**
 * A hash of that IR, by which a diff knows that it has not changed.
 */
ir_digest: string | null,
/**
 * How Triton launches it.
 */
triton: TritonLaunch | null,
/**
 * The report on its IR. Absent if it has none that could be lowered, or if the outer report is
 * that report.
 */
report: Report | null, };

/**
 * One call on the way from a kernel to a function.
 */
export type CallStep = {
/**
 * The symbol of the function called.
 */
function: string,
/**
 * Its name in the source language.
 */
display_name: string,
/**
 * The call's line.
 */
line: number,
/**
 * Where the call came from.
 */
source: SourceLocation | null,
/**
 * True for a call that does not name the function, but that LLVM assumes may reach any whose
 * address is taken: one through a pointer, to a declaration, or to inline assembly.
 */
indirect: boolean,
/**
 * How many calls before this one are left out of a path that is too long to list.
 */
omitted_before: number, };

/**
 * Another layout for a variable, which is seen as rows of `row_bytes`.
 */
export type Change = { "padding": {
/**
 * A row's size now.
 */
row_bytes: number,
/**
 * What is added to it.
 */
pad_bytes: number, } } | { "swizzle": {
/**
 * A row's size.
 */
row_bytes: number,
/**
 * The bytes that stay together.
 */
chunk_bytes: number,
/**
 * How many rows in turn have the same order.
 */
rows_per_step: number,
/**
 * How many orders there are.
 */
steps: number, } };

/**
 * The kind of a [`Diagnostic`]. A code never changes its meaning.
 */
export type Code = "invalid-option" | "not-ir" | "wrong-target" | "syntax" | "invalid-ir" | "limit-exceeded" | "unknown-gpu" | "unknown-attribute" | "lds-over-limit" | "lds-initializer" | "lds-address-in-initializer" | "lds-half-lowered" | "lds-without-kernel" | "lookup-in-phi" | "strategy-impossible" | "lds-under-encoded" | "dynamic-lds-unknown" | "lds-is-a-bound" | "alloca-may-move-to-lds" | "atomic-unsupported" | "trace-immediate-unsupported" | "trace-operand-not-constant" | "asan-lowered" | "asan-unredirected" | "asan-inactive" | "asan-forced" | "not-modelled" | "input-cleaned" | "input-incomplete" | "malformed-attribute" | "shader-under-hsa" | "buffer-pointer-in-global" | "stack-frame-over-limit" | "function-dropped" | "lds-race" | "missing-wait" | "buffer-out-of-bounds" | "lds-atomic-contention" | "lds-out-of-bounds" | "lds-uninitialized-read" | "divergent-barrier" | "barrier-without-fence" | "lds-bank-conflict" | "run-incomplete" | "run-assumption" | "workgroup-cannot-launch" | "launch-over-declared-size" | "release-differs" | "atomic-lost-in-newer-llvm" | "unknown-sync-scope" | "unreadable-file" | "file-not-read" | "compiled-differs" | "instructions-not-read" | "register-spills" | "cas-loop" | "compile-failed" | "gate-failed";

/**
 * A kernel's atomic instructions that have one mnemonic and one source line.
 */
export type CompiledAtomic = {
/**
 * The mnemonic.
 */
instruction: string,
/**
 * Whether each is a compare-and-swap whose result decides a retry.
 */
cas_loop: boolean,
/**
 * The user's own line; absent without debug information.
 */
source: SourceLocation | null,
/**
 * How many such instructions the code has, however often they run.
 */
count: number, };

/**
 * What compiled code tells of a kernel, beyond its registers and sizes.
 */
export type CompiledCode = {
/**
 * The processor and its features, such as `gfx90a:xnack-`.
 */
target: string,
/**
 * Absent where the instructions cannot be read.
 */
instructions: InstructionCounts | null,
/**
 * The atomics among them, by mnemonic and source line. A large library may leave them out.
 */
atomics: Array<CompiledAtomic>,
/**
 * False before code object version 5, which does not record a dynamic stack.
 */
records_dynamic_stack: boolean,
/**
 * True if nothing tells whether a launch adds LDS, so that the figures assume it adds none.
 */
may_hide_launch_lds: boolean, };

/**
 * How much of a kernel's code has run. The findings say nothing of the rest.
 */
export type Coverage = {
/**
 * The instructions that access LDS, in the kernel and what it calls.
 */
accesses: number,
/**
 * Those of them that ran, on the GPU where most did not.
 */
accesses_run: number,
/**
 * The barriers.
 */
barriers: number,
/**
 * Those of them that ran, likewise.
 */
barriers_run: number, };

/**
 * Another layout for a variable, and what replaying the run's addresses with it gives.
 */
export type Cure = {
/**
 * The variable's name in the source language.
 */
variable: string,
/**
 * The line that defines it.
 */
line: number | null,
/**
 * The new layout.
 */
change: Change,
/**
 * The same, as an instruction to the programmer.
 */
advice: string,
/**
 * The conflict cycles that it saves, over all accesses to the variable.
 */
saved_cycles: number,
/**
 * Those that it adds, which only another GPU's cure does.
 */
added_cycles: number,
/**
 * Those that remain.
 */
remaining_cycles: number,
/**
 * What those that remain rest on.
 */
basis: Basis,
/**
 * Whether the figures are scaled up, because the run had more address patterns than are kept.
 */
estimated: boolean,
/**
 * The LDS that it adds.
 */
extra_bytes: number,
/**
 * The waves that a SIMD holds now.
 */
occupancy_before: number,
/**
 * Those that it holds with the bytes added.
 */
occupancy_after: number,
/**
 * True when no VGPR count was given, so that registers may lower both.
 */
occupancy_is_upper_bound: boolean,
/**
 * Whether the kernel then fits.
 */
fits: boolean, };

/**
 * Something wrong with the input, or worth knowing about it.
 */
export type Diagnostic = {
/**
 * Which kind it is.
 */
code: Code,
/**
 * How much it matters.
 */
severity: Severity,
/**
 * The file that it is about, in a report on several.
 */
file: string | null,
/**
 * The line that it is about; absent if it is about the options or the whole input.
 */
line: number | null,
/**
 * The column in that line, from 1, in UTF-16 code units.
 */
column: number | null,
/**
 * Where that line came from.
 */
source: SourceLocation | null,
/**
 * In a run of machine code, the instruction. From a code object it starts with its address.
 */
instruction: string | null,
/**
 * The cause.
 */
message: string,
/**
 * What to do, one suggestion each.
 */
help: Array<string>,
/**
 * Other lines that play a part.
 */
related: Array<Related>,
/**
 * The symbol of the kernel that it is about.
 */
kernel: string | null,
/**
 * The chosen GPUs that it holds for; empty if the GPU plays no part.
 */
gpus: Array<string>, };

/**
 * What a count of bank conflicts rests on, the firmest first.
 */
export type Evidence = "measured" | "documented" | "disputed" | "assumed";

/**
 * Something that a figure depends on and ldscope does not have.
 */
export type Gap = "launch-lds" | "vgprs" | "sgprs" | "workgroup-size" | "other-gpu" | "not-modelled" | "lds-may-go" | "lds-may-stay" | "stack-may-be-fixed";

/**
 * What one GPU makes of one `atomicrmw`; [`Atomic`] has the reasons.
 */
export type GpuAtomic = {
/**
 * The function's symbol, without `@` or quotes.
 */
function: string,
/**
 * The instruction's line in the input.
 */
line: number,
/**
 * How it is carried out.
 */
outcome: AtomicOutcome,
/**
 * The atomic instructions that `llc` selects, sorted.
 */
instructions: Array<string>,
/**
 * Whether any path through it is a compare-and-swap loop.
 */
cas_loop: boolean,
/**
 * The cache write-backs before it and then the invalidations after it, with their modifiers.
 */
cache_operations: Array<string>,
/**
 * Whether `llc` first combines the wave's lanes, so that one lane does the atomic for all.
 */
wave_reduction: boolean, };

/**
 * The results for one GPU.
 */
export type GpuReport = {
/**
 * The processor's name, such as `gfx942`.
 */
gpu: string,
/**
 * Its architecture, such as `CDNA3`; absent for the dummy target.
 */
family: string | null,
/**
 * Some products that contain it.
 */
products: Array<string>,
/**
 * The most LDS that one workgroup may use.
 */
lds_limit: number,
/**
 * The bytes in one unit of the register field that holds a kernel's LDS size.
 */
encoding_granule: number,
/**
 * The bytes in one block of LDS as the hardware hands it out.
 */
allocation_granule: number,
/**
 * The wave slots of one SIMD.
 */
max_occupancy: number,
/**
 * False where the figures were read from LLVM's source, not measured from its output.
 * `allocation_granule` and `allocated_bytes` always are read.
 */
measured: boolean,
/**
 * One entry for each of [`Report::kernels`], in the same order; if that is empty, for each
 * kernel that any build has for this GPU.
 */
kernels: Array<KernelUsage>,
/**
 * One entry for each `atomicrmw` of the input, in its order.
 */
atomics: Array<GpuAtomic>,
/**
 * For the whole module.
 */
atomic_counts: AtomicCounts,
/**
 * One entry for each of [`Report::traces`], in the same order.
 */
traces: Array<TraceCode>, };

/**
 * Where a private array ends up.
 */
export type Home = "lds" | "scratch" | "registers";

/**
 * The instructions in a kernel and in the functions that it names, each counted once.
 */
export type InstructionCounts = {
/**
 * Atomic instructions, on any memory.
 */
atomics: number,
/**
 * The compare-and-swap instructions among them whose results decide a retry.
 */
cas_loops: number,
/**
 * Cache write-backs and invalidations.
 */
cache_operations: number,
/**
 * True if it may run code that is not in the file, so that each count is a lower bound.
 */
partial: boolean, };

/**
 * A kernel or shader.
 */
export type Kernel = {
/**
 * Its symbol.
 */
name: string,
/**
 * Its name in the source language; the symbol itself if that is not mangled.
 */
display_name: string,
/**
 * The line of its `define`.
 */
line: number,
/**
 * The line of its closing brace.
 */
last_line: number,
/**
 * Where it was defined.
 */
source: SourceLocation | null,
/**
 * The size of its static LDS frame.
 */
lds_bytes: number,
/**
 * Whether a launch adds LDS: it reaches a dynamic variable or takes an LDS pointer.
 */
uses_dynamic_lds: boolean,
/**
 * The byte map, by offset. The regions that are not `dynamic` add up to `lds_bytes`.
 */
frame: Array<Region>,
/**
 * What each strategy would cost it, in the order of [`Strategy::ALL`]. Empty where no
 * function but a kernel uses LDS, so that the strategy makes no difference.
 */
strategies: Array<StrategyCost>,
/**
 * Why its stack size is not known at compile time; absent if it is known.
 */
dynamic_stack: StackCause | null,
/**
 * Where AddressSanitizer moved its LDS; absent if it did not.
 */
asan: AsanBlock | null, };

/**
 * What one kernel uses on one GPU.
 */
export type KernelUsage = {
/**
 * The kernel's symbol.
 */
name: string,
/**
 * Its place in [`Report::builds`](crate::Report::builds).
 */
build: number | null,
/**
 * Absent without compiled code.
 */
compiled: CompiledCode | null,
/**
 * The static frame: `.group_segment_fixed_size`.
 */
lds_bytes: number,
/**
 * The static frame plus launch-time LDS. The next five fields are about this size.
 */
total_bytes: number,
/**
 * The size in encoding granules, as the register field holds it.
 */
granulated_lds_size: number,
/**
 * The bytes that the field stands for.
 */
encoded_bytes: number,
/**
 * The bytes that the hardware needs: the size rounded up to the allocation granule.
 */
allocated_bytes: number,
/**
 * Whether one workgroup may use this much; absent where that is unknown.
 */
fits: boolean | null,
/**
 * Waves per SIMD, as LLVM computes it.
 */
occupancy: number,
/**
 * The release whose figure that is: the chosen one, or else the one that wrote the input.
 */
occupancy_llvm: Llvm,
/**
 * True when registers or launch-time LDS that were not given may lower the occupancy.
 */
occupancy_is_upper_bound: boolean,
/**
 * How far the size, the fit and the occupancy can be trusted.
 */
standing: Standings,
/**
 * True if no GPU was chosen and the kernel's `"target-cpu"` names another, so that `llc` never
 * builds it for this one.
 */
is_for_other_gpu: boolean,
/**
 * Vector registers per lane, with the AGPRs where the two share a file. This and the next five
 * are read from compiled code, and are absent without it.
 */
vgprs: number | null,
/**
 * Accumulation registers per lane.
 */
agprs: number | null,
/**
 * Scalar registers per wave.
 */
sgprs: number | null,
/**
 * Vector registers spilled.
 */
vgpr_spills: number | null,
/**
 * Scalar registers spilled.
 */
sgpr_spills: number | null,
/**
 * Scratch memory per work-item.
 */
scratch_bytes: number | null,
/**
 * The most VGPRs that LLVM gives the kernel before it spills, which its launch bounds decide.
 */
vgpr_budget: number,
/**
 * Whether the kernel's stack size is unknown at compile time.
 */
dynamic_stack: boolean,
/**
 * For the functions that the kernel reaches.
 */
atomic_counts: AtomicCounts,
/**
 * What each ABI's compiler output records.
 */
recorded: Recorded,
/**
 * The arithmetic behind `occupancy`.
 */
residency: Residency,
/**
 * The least saving that raises `residency.hardware_occupancy`, with workgroups of the size
 * behind that figure; absent if none does.
 */
next_step: NextStep | null,
/**
 * The array to shorten for that saving; absent without IR, or if none is long enough.
 */
shortening: Shortening | null,
/**
 * The other LLVM versions whose figures differ from these.
 */
other_llvm: Array<OtherLlvm>,
/**
 * The GPU's other modes and wave sizes whose occupancy differs from this.
 */
other_modes: Array<OtherMode>,
/**
 * The outcome of each possible strategy in [`Kernel::strategies`](crate::Kernel::strategies).
 */
strategies: Array<StrategyOutcome>,
/**
 * Where its private arrays go; absent if it has none. `lds_bytes` includes those in LDS.
 */
private: PrivateMemory | null, };

/**
 * Where one lane's words are, and how long it waits for them.
 */
export type LaneWords = {
/**
 * The lane's number in its wave.
 */
lane: number,
/**
 * Its LDS address.
 */
address: number,
/**
 * The bank of its first word.
 */
bank: number,
/**
 * How many banks it touches, from that one on, wrapping around.
 */
words: number,
/**
 * The cycle of the phase that serves it, from 0, if lower lanes go first.
 */
cycle: number, };

/**
 * One LDS access in the code that `llc` would emit.
 */
export type LdsAccess = {
/**
 * Its line. Of several loads or stores that merge, that of the one with the lowest address.
 */
line: number,
/**
 * Where that line came from.
 */
source: SourceLocation | null,
/**
 * The variable's name in the source language.
 */
variable: string,
/**
 * What it does.
 */
kind: LdsAccessKind,
/**
 * The bytes for each lane.
 */
bytes: number,
/**
 * How many times a wave ran it.
 */
executions: number,
/**
 * The cycles that the banks are busy, conflicts included, over all waves that ran.
 */
cycles: number,
/**
 * Those of them that conflicts add.
 */
conflict_cycles: number,
/**
 * The most cycles that one phase takes; 1 means no conflict.
 */
ways: number,
/**
 * What the figures rest on.
 */
basis: Basis, };

/**
 * What an LDS access does.
 */
export type LdsAccessKind = "read" | "write" | "atomic";

/**
 * What stops a kernel from having more waves on a SIMD.
 */
export type Limit = "lds" | "wave-slots" | "barriers" | "vgprs" | "sgprs" | "waves-per-eu";

/**
 * A version of LLVM, oldest first.
 */
export type Llvm = "19" | "20" | "21" | "22" | "23" | "main" | "auto";

/**
 * An instruction that a release of LLVM stopped choosing for an atomic.
 */
export type LostInstruction = {
/**
 * The last release that chooses it.
 */
last: Llvm,
/**
 * The first that makes a loop.
 */
loop_from: Llvm,
/**
 * What the last one selects, sorted.
 */
instructions: Array<string>,
/**
 * The smallest change that brings it back, if there is one.
 */
fix: AtomicFix | null, };

/**
 * How a variable gets its address.
 */
export type Lowering = "kernel" | "module" | "table" | "dynamic" | "software" | "absolute" | "backend" | "unallocated";

/**
 * What the workgroups on an RDNA GPU share.
 */
export type Mode = "cu" | "wgp";

/**
 * A higher occupancy on the hardware, and all that has to go to reach it.
 */
export type NextStep = {
/**
 * The waves per SIMD then.
 */
occupancy: number,
/**
 * The LDS to save. Where an array to shorten is named, it allows for the padding that follows.
 */
save_bytes: number,
/**
 * The vector registers to free; 0 also where no count is known.
 */
free_vgprs: number,
/**
 * The scalar registers to free; 0 also where no count is known.
 */
free_sgprs: number,
/**
 * The most vector registers with which it is reached.
 */
most_vgprs: number, };

export type Options = Partial<{
/**
 * Processors, aliases or triples, in the order to report them, or `"all"`. When empty: the
 * module's own, else a few common GPUs. `optimize` takes the first as `opt` takes `-mcpu`.
 */
gpu: Array<string>,
/**
 * Whose GPU figures to give, and whose passes to follow.
 */
llvm: Llvm,
/**
 * Replaces the ABI that the module's triple names.
 */
abi: Abi | null,
/**
 * How LDS that non-kernel functions use is lowered.
 */
strategy: Strategy,
/**
 * Work-items per workgroup, 1 to 1,024. Replaces every kernel's own range.
 */
workgroup_size: number | string | null,
/**
 * Bytes of launch-time LDS, for each kernel that can use it.
 */
dynamic_lds: number | string | null,
/**
 * Vector registers per lane, as a further limit on occupancy.
 */
vgprs: number | null,
/**
 * Accumulation registers per lane, which `vgprs` then does not include.
 */
agprs: number | null,
/**
 * Scalar registers per wave, as a further limit on occupancy.
 */
sgprs: number | null,
/**
 * The one kernel that the register counts are for, by its symbol or its name in the source.
 */
registers_of: string | null,
/**
 * 32 or 64. Replaces each function's own wave size on GPUs that have both.
 */
wave_size: number | null,
/**
 * Replaces each function's own mode on GPUs that have both.
 */
mode: Mode | null,
/**
 * Treats the module as built with AddressSanitizer even if it was not.
 */
asan: boolean,
/**
 * Whether software lowering adds shadow checks to the accesses that it redirects.
 */
asan_instrument_lds: boolean,
/**
 * Whether private arrays may move to LDS, as they do without `-disable-promote-alloca-to-lds`.
 */
promote_alloca_to_lds: boolean,
/**
 * The passes that `optimize` runs, in order. `analyze` always follows `llc`.
 */
passes: Array<Pass>, }>;

/**
 * The same kernel's figures under another version of LLVM.
 */
export type OtherLlvm = {
/**
 * The version.
 */
llvm: Llvm,
/**
 * Its register field.
 */
granulated_lds_size: number,
/**
 * The bytes that its field stands for.
 */
encoded_bytes: number,
/**
 * Whether it accepts the size.
 */
fits: boolean,
/**
 * Its occupancy.
 */
occupancy: number, };

/**
 * The same kernel's occupancy in another mode or wave size.
 */
export type OtherMode = {
/**
 * The mode.
 */
mode: Mode,
/**
 * The wave size.
 */
wave_size: number,
/**
 * LLVM's occupancy then.
 */
occupancy: number,
/**
 * That of the hardware.
 */
hardware_occupancy: number, };

/**
 * An LLVM pass, under its name in `opt -passes=`.
 */
export type Pass = "amdgpu-lower-module-lds" | "amdgpu-sw-lower-lds" | "atomic-expand";

/**
 * The release of LLVM whose passes and atomics a [`Report`] follows.
 */
export type Passes = {
/**
 * The release.
 */
llvm: Llvm,
/**
 * Why that one, as a clause such as "as clang 20 wrote the input".
 */
reason: string, };

/**
 * The lanes that the banks serve together.
 */
export type Phase = {
/**
 * The cycles that it takes; 1 means no conflict.
 */
cycles: number,
/**
 * Its active lanes, in order.
 */
lanes: Array<LaneWords>, };

/**
 * One wave's access, as lanes against banks.
 */
export type Picture = {
/**
 * The wave's number in its workgroup.
 */
wave: number,
/**
 * The bytes for each lane.
 */
bytes: number,
/**
 * The number of banks.
 */
banks: number,
/**
 * The phases that have an active lane, in order.
 */
phases: Array<Phase>, };

/**
 * An `alloca` of fixed size.
 */
export type PrivateArray = {
/**
 * Its name in the source language if debug info has that, else its name in the IR, with `%`.
 */
name: string,
/**
 * The line of the `alloca`.
 */
line: number,
/**
 * Its column in that line, from 1, in UTF-16 code units.
 */
column: number,
/**
 * Where it was declared.
 */
source: SourceLocation | null,
/**
 * Its size for one work-item.
 */
bytes: number,
/**
 * Where it ends up.
 */
home: Home,
/**
 * The size of all work-items' copies in LDS; 0 if it is elsewhere.
 */
lds_bytes: number,
/**
 * Why it is there, in sentences.
 */
reason: string,
/**
 * What would change that, in sentences; absent if nothing simple would.
 */
advice: string | null, };

/**
 * What `amdgpu-promote-alloca` does with a kernel's own allocas, those inlined into it included.
 */
export type PrivateMemory = {
/**
 * The arrays that the kernel uses: those in LDS, then in scratch memory, then in registers.
 */
arrays: Array<PrivateArray>,
/**
 * How many more there are than can be listed.
 */
omitted: number,
/**
 * What this GPU's byte map has after [`Kernel::frame`](crate::Kernel::frame).
 */
frame: Array<Region>,
/**
 * The bytes of the arrays in scratch memory, for each work-item. Some may share a place.
 */
scratch_bytes: number,
/**
 * The occupancy that the arrays in LDS cost, as a sentence; absent if they cost none.
 */
cost: string | null,
/**
 * Why the real outcome or size may differ, as a sentence; absent if it is exact.
 */
caveat: string | null, };

/**
 * The LDS size in the compiler's output, which knows nothing of launch-time LDS.
 */
export type Recorded = {
/**
 * HSA's `.group_segment_fixed_size`. Its register field stays 0 until dispatch.
 */
hsa_bytes: number,
/**
 * Mesa's `granulated_lds_size`.
 */
mesa_field: number,
/**
 * PAL 2's register field: the bitwise OR over the module's kernels.
 */
pal2_field: number,
/**
 * PAL 3's `.lds_size`: the largest of the module's kernels.
 */
pal3_bytes: number, };

/**
 * A run of bytes in a kernel's LDS frame or in its [`AsanBlock`].
 */
export type Region = {
/**
 * What the bytes are for.
 */
kind: RegionKind,
/**
 * Where it starts; absent where that depends on a launch size that was not given.
 */
offset: number | null,
/**
 * Its size; absent where that depends on a launch size that was not given.
 */
bytes: number | null,
/**
 * A short name to show: the variable's display name, or what the bytes are for.
 */
label: string,
/**
 * The symbol of the [`Variable`] that it holds, aligns or guards.
 */
variable: string | null,
/**
 * The line that declares it.
 */
line: number | null,
/**
 * True for a variable that the kernel pays for but never reaches.
 */
unreached: boolean,
/**
 * The calls by which the kernel reaches the variable; empty if it uses it itself.
 */
path: Array<CallStep>, };

/**
 * What a region of a byte map is for.
 */
export type RegionKind = "variable" | "padding" | "dynamic" | "reserved" | "pointer" | "red-zone" | "private" | "omitted";

/**
 * Another line that plays a part in a [`Diagnostic`].
 */
export type Related = {
/**
 * The line.
 */
line: number,
/**
 * Its part.
 */
message: string,
/**
 * Where the line came from.
 */
source: SourceLocation | null, };

/**
 * Everything that ldscope has to say about one module.
 *
 * Input that LLVM would refuse before code generation leaves only `diagnostics` filled.
 *
 * A report on several builds, or on compiled code alone, lists every kernel under `gpus` and has
 * no `variables`, `kernels`, `atomics` or `traces`. Each module's are in its [`BuildReport`].
 */
export type Report = {
/**
 * The version of this schema. [`Report::from_json`] reads every earlier one.
 */
format_version: number,
/**
 * Whose GPU figures these are. It is never `auto`.
 */
llvm: Llvm,
/**
 * Whose passes were followed; absent if no IR was read.
 */
passes: Passes | null,
/**
 * The ABI, from the options or else the triple.
 */
abi: Abi,
/**
 * The strategy that LDS was lowered with.
 */
strategy: Strategy,
/**
 * The input's LDS variables, in its order.
 */
variables: Array<Variable>,
/**
 * The input's kernels and shaders, in its order.
 */
kernels: Array<Kernel>,
/**
 * The input's atomics, in its order.
 */
atomics: Array<Atomic>,
/**
 * The atomic loads and stores, fences and single `cmpxchg`s that cost a cache operation, become
 * a loop or do not compile, in the input's order.
 */
other_atomics: Array<Atomic>,
/**
 * The input's thread-trace markers, in its order.
 */
traces: Array<Trace>,
/**
 * The results for each chosen GPU.
 */
gpus: Array<GpuReport>,
/**
 * Errors, then warnings, then notes.
 */
diagnostics: Array<Diagnostic>,
/**
 * The files that were read, by compile; empty for IR that was given as text.
 */
builds: Array<BuildReport>, };

/**
 * How many workgroups and waves stay resident in one CU or WGP, and what stops more.
 */
export type Residency = {
/**
 * What decides LLVM's occupancy.
 */
limited_by: Limit,
/**
 * Lanes in a wave.
 */
wave_size: number,
/**
 * Whether workgroups share a CU or a WGP.
 */
mode: Mode,
/**
 * The smallest workgroup that the kernel allows.
 */
min_workgroup_size: number,
/**
 * The largest workgroup that the kernel allows.
 */
max_workgroup_size: number,
/**
 * The LDS that resident workgroups share.
 */
pool_bytes: number,
/**
 * One workgroup's LDS, rounded as the chosen LLVM rounds it for occupancy.
 */
counted_bytes: number,
/**
 * The workgroups that LLVM counts, in its best case over the allowed sizes.
 */
workgroups: number,
/**
 * The waves in each of them.
 */
waves_per_workgroup: number,
/**
 * The SIMDs that share those waves.
 */
simds: number,
/**
 * The VGPRs per lane that the waves on one SIMD share.
 */
pool_vgprs: number,
/**
 * One wave's VGPRs, rounded as they are allocated; absent if no count was given.
 */
counted_vgprs: number | null,
/**
 * The waves per SIMD that the GPU reaches: whole workgroups only, with LDS counted in its
 * allocation granule, in the best case over the allowed sizes. It is 0 if the kernel cannot launch.
 */
hardware_occupancy: number,
/**
 * What decides that figure.
 */
hardware_limited_by: Limit,
/**
 * The workgroups behind that figure.
 */
hardware_workgroups: number,
/**
 * The waves in each of them.
 */
hardware_waves_per_workgroup: number,
/**
 * The bytes of LDS that can be added before that figure drops or the kernel stops fitting.
 */
hardware_free_bytes: number,
/**
 * The most work-items for which the registers, as far as they are known, hold one workgroup.
 */
largest_workgroup: number, };

/**
 * One argument of a kernel.
 */
export type RunArgument = {
/**
 * Its position, from 0.
 */
index: number,
/**
 * Its name in the IR, unless that is only a number.
 */
name: string | null,
/**
 * Its type, as IR spells it.
 */
type: string,
/**
 * A number, or a few words on a buffer.
 */
value: string,
/**
 * Whether the options gave it. If not, it is made up.
 */
given: boolean,
/**
 * Whether the options can give it as a number.
 */
takes_number: boolean, };

/**
 * The bank conflicts of a run on one GPU.
 */
export type RunGpu = {
/**
 * The processor.
 */
gpu: string,
/**
 * Lanes in a wave.
 */
wave_size: number,
/**
 * The cycles that the banks are busy, conflicts included, over all waves that ran.
 */
cycles: number,
/**
 * Those of them that conflicts add.
 */
conflict_cycles: number,
/**
 * The most cycles that one phase takes; 1 means no conflict.
 */
ways: number,
/**
 * What the figures rest on.
 */
basis: Basis,
/**
 * Each LDS access that `llc` would emit and that ran, by line. A paired instruction is two.
 */
accesses: Array<LdsAccess>,
/**
 * The same accesses by source line, variable and kind, the most conflict cycles first.
 */
groups: Array<AccessGroup>,
/**
 * For each variable with conflicts, the padding and the swizzle that help, the better first.
 */
cures: Array<Cure>,
/**
 * What the cures for the other GPUs do on this one. One that would break up an access is left out.
 */
cures_of_others: Array<Cure>, };

/**
 * How a kernel was launched.
 */
export type RunLaunch = {
/**
 * Work-items along x, y and z.
 */
workgroup: [number, number, number],
/**
 * Where that shape came from.
 */
shape_source: ShapeSource,
/**
 * How many workgroups ran, along x.
 */
workgroups: number,
/**
 * Launch-time LDS; absent if the kernel uses none.
 */
dynamic_lds: number | null,
/**
 * Whether no size was given for it, so that the kernel got all that the GPU has left.
 */
dynamic_lds_is_made_up: boolean,
/**
 * Whether Triton wrote the kernel, and so lays out all its buffers in one array of LDS.
 */
is_tritons: boolean,
/**
 * The kernel's arguments, in order.
 */
arguments: Array<RunArgument>,
/**
 * The most steps that the run took on one GPU.
 */
steps: number, };

/**
 * What happened when one kernel ran.
 *
 * Refused input or options leave only `diagnostics` filled.
 */
export type RunReport = {
/**
 * The kernel's symbol.
 */
kernel: string,
/**
 * Its name in the source language.
 */
display_name: string,
/**
 * Whether every wave ran to its end, on every GPU. If not, the findings are those so far.
 */
complete: boolean,
/**
 * How much of it ran.
 */
coverage: Coverage,
/**
 * What the kernel was given.
 */
launch: RunLaunch | null,
/**
 * The bank conflicts on each chosen GPU.
 */
gpus: Array<RunGpu>,
/**
 * Errors, then warnings, then notes.
 */
diagnostics: Array<Diagnostic>, };

/**
 * How much a [`Diagnostic`] matters, most first.
 */
export type Severity = "error" | "warning" | "note";

/**
 * Where a run's workgroup shape came from.
 */
export type ShapeSource = "given" | "ir" | "guessed";

/**
 * A new length for an LDS array with which the next step of occupancy is reached.
 */
export type Shortening = {
/**
 * The array's symbol.
 */
variable: string,
/**
 * Its name in the source language.
 */
display_name: string,
/**
 * Its outermost dimension now.
 */
length: number,
/**
 * The most that it may be.
 */
new_length: number, };

/**
 * A place in the original source, from debug info.
 */
export type SourceLocation = {
/**
 * The file, as the compiler was given it.
 */
file: string,
/**
 * The line in that file.
 */
line: number, };

/**
 * The alloca or call that gives a kernel a dynamic stack.
 */
export type StackCause = {
/**
 * What it is and why it counts, as a sentence.
 */
reason: string,
/**
 * What to do about it, as a sentence.
 */
help: string,
/**
 * Its line.
 */
line: number,
/**
 * Where it came from.
 */
source: SourceLocation | null,
/**
 * The calls from the kernel to the function that holds it.
 */
path: Array<CallStep>, };

/**
 * What a figure rests on.
 */
export type Standing = "compiled" | "exact" | "at-least" | "at-most" | "assumed" | "unknown";

/**
 * The standing of one kernel's main figures on one GPU.
 */
export type Standings = {
/**
 * Of `total_bytes`, and of the sizes that follow from it.
 */
lds: Standing,
/**
 * Of `fits`.
 */
fits: Standing,
/**
 * Of `residency.hardware_occupancy`.
 */
occupancy: Standing,
/**
 * What is missing, the weightiest first.
 */
gaps: Array<Gap>, };

/**
 * How `amdgpu-lower-module-lds` places variables that non-kernel functions use.
 */
export type Strategy = "hybrid" | "module" | "table" | "kernel";

/**
 * What one strategy costs one kernel. [`KernelUsage`](crate::KernelUsage) has the occupancy.
 */
export type StrategyCost = {
/**
 * The strategy.
 */
strategy: Strategy,
/**
 * The static frame's size; absent if the strategy is impossible.
 */
lds_bytes: number | null,
/**
 * How many of the variables that the kernel reaches are found through a table.
 */
table_lookups: number,
/**
 * Why LLVM refuses the strategy for this module.
 */
impossible: string | null, };

/**
 * The same kernel's figures under one strategy.
 */
export type StrategyOutcome = {
/**
 * The strategy.
 */
strategy: Strategy,
/**
 * Whether the kernel then fits.
 */
fits: boolean,
/**
 * LLVM's occupancy then.
 */
occupancy: number,
/**
 * That of the hardware.
 */
hardware_occupancy: number, };

/**
 * Replaces a stretch of the input. Lines and columns count from 1, columns in UTF-16 units;
 * the end is exclusive, so an insertion ends where it starts.
 */
export type TextEdit = {
/**
 * The line on which the stretch starts.
 */
line: number,
/**
 * The column at which it starts.
 */
column: number,
/**
 * The line on which it ends.
 */
end_line: number,
/**
 * The column at which it ends.
 */
end_column: number,
/**
 * What takes its place.
 */
text: string, };

/**
 * A call to `llvm.amdgcn.s.ttracedata` or `llvm.amdgcn.s.ttracedata.imm`.
 */
export type Trace = {
/**
 * The function that holds the call.
 */
function: string,
/**
 * The call's line.
 */
line: number,
/**
 * Where the call came from.
 */
source: SourceLocation | null,
/**
 * The clang builtin that produces it.
 */
builtin: string,
/**
 * What reaches the trace, where that may surprise.
 */
note: string | null, };

/**
 * What a [`Trace`] compiles to on one GPU.
 */
export type TraceCode = {
/**
 * The function that holds the call.
 */
function: string,
/**
 * The call's line.
 */
line: number,
/**
 * `s_ttracedata` or `s_ttracedata_imm`; absent where `llc` cannot compile the call.
 */
instruction: string | null,
/**
 * The whole sequence, with operands.
 */
assembly: Array<string>, };

/**
 * How Triton launches a kernel, from the JSON file in its cache folder.
 */
export type TritonLaunch = {
/**
 * The kernel's symbol.
 */
kernel: string,
/**
 * The processor that it was compiled for.
 */
gpu: string,
/**
 * Launch-time LDS: Triton's `shared`.
 */
shared_bytes: number,
/**
 * Waves in a workgroup: `num_warps`.
 */
warps: number,
/**
 * Lanes in a wave.
 */
wave_size: number,
/**
 * Stages of the software pipeline: `num_stages`.
 */
stages: number | null,
/**
 * The release of Triton.
 */
version: string | null,
/**
 * Its other options that are a number, a word or a switch, such as `waves_per_eu`.
 */
options: Record<string, string>, };

/**
 * A global in LDS, and what lowering did with it.
 */
export type Variable = {
/**
 * Its symbol.
 */
name: string,
/**
 * Its name in the source language; the symbol itself if that is not mangled.
 */
display_name: string,
/**
 * The line that defines it.
 */
line: number,
/**
 * Where it was declared.
 */
source: SourceLocation | null,
/**
 * Its size; 0 if it is sized at launch.
 */
bytes: number,
/**
 * Its alignment in the input.
 */
align: number,
/**
 * How it was lowered.
 */
lowering: Lowering,
/**
 * Why, as a sentence.
 */
reason: string,
/**
 * What finding its address costs, as a sentence.
 */
access: string, };
