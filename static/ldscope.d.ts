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

export interface RunOptions {
  /** A symbol or a name in the source language. It is needed only where there are several. */
  kernel?: string | null;
  /** How many workgroups to run, along x. */
  workgroups?: number | null;
  /** Replaces the step limit. */
  max_steps?: number | null;
  /** By position, from 0: a number, or what a pointer points at. The others are made up. */
  args?: Record<number, number | bigint | string | ArrayBufferView> | null;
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
 * The memory that the pointer's type names: `flat`, `global`, `lds`, `private`, `buffer`, …
 * This and `scope` are empty for an intrinsic.
 */
address_space: string,
/**
 * The sync scope; `system` where the input names none.
 */
scope: string,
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
remarks: Array<string>, };

/**
 * A change to the input that turns a loop into a hardware atomic.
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
edits: Array<TextEdit>, };

/**
 * The IR construct behind an [`Atomic`].
 */
export type AtomicKind = "atomicrmw" | "cmpxchg-loop" | "intrinsic";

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
risk: string,
/**
 * How to say it in HIP or to clang.
 */
in_source: string, };

/**
 * LLVM 22's answer for an atomic, on the GPUs that share it.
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
 * LLVM 19's choice, where the function has `"amdgpu-unsafe-fp-atomics"`.
 */
llvm19: Llvm19Choice | null, };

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
 * The kind of a [`Diagnostic`]. A code never changes its meaning.
 */
export type Code = "invalid-option" | "not-ir" | "wrong-target" | "syntax" | "invalid-ir" | "limit-exceeded" | "unknown-gpu" | "unknown-attribute" | "lds-over-limit" | "lds-initializer" | "lds-address-in-initializer" | "lds-half-lowered" | "lds-without-kernel" | "lookup-in-phi" | "strategy-impossible" | "lds-under-encoded" | "dynamic-lds-unknown" | "alloca-may-move-to-lds" | "atomic-unsupported" | "atomic-lost-since-llvm-19" | "trace-immediate-unsupported" | "trace-operand-not-constant" | "asan-lowered" | "asan-unredirected" | "asan-inactive" | "asan-forced" | "not-modelled";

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
cas_loop: boolean, };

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
 * One entry for each of [`Report::kernels`], in the same order.
 */
kernels: Array<KernelUsage>,
/**
 * One entry for each `atomicrmw` of the input, in its order.
 */
atomics: Array<GpuAtomic>,
/**
 * One entry for each of [`Report::traces`], in the same order.
 */
traces: Array<TraceCode>, };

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
 * Whether one workgroup may use this much.
 */
fits: boolean,
/**
 * Waves per SIMD, as the chosen LLVM computes it.
 */
occupancy: number,
/**
 * True when no VGPR count was given, so that registers may lower the occupancy.
 */
occupancy_is_upper_bound: boolean,
/**
 * Whether the kernel's stack size is unknown at compile time.
 */
dynamic_stack: boolean,
/**
 * What each ABI's compiler output records.
 */
recorded: Recorded,
/**
 * The arithmetic behind `occupancy`.
 */
residency: Residency,
/**
 * The least saving that raises the occupancy; absent if saving LDS cannot.
 */
step_up: OccupancyStep | null,
/**
 * The bytes that can be added before the occupancy drops or the kernel stops fitting.
 */
free_bytes: number,
/**
 * The other LLVM versions whose figures differ from these.
 */
other_llvm: Array<OtherLlvm>,
/**
 * The GPU's other modes and wave sizes whose occupancy differs from this.
 */
other_modes: Array<OtherMode>,
/**
 * The outcome of each possible strategy in [`Kernel::strategies`](super::Kernel::strategies).
 */
strategies: Array<StrategyOutcome>, };

/**
 * What stops a kernel from having more waves on a SIMD.
 */
export type Limit = "lds" | "wave-slots" | "barriers" | "vgprs" | "sgprs" | "waves-per-eu";

/**
 * A version of LLVM, oldest first.
 */
export type Llvm = "22" | "23" | "main";

/**
 * What LLVM 19, which obeyed `"amdgpu-unsafe-fp-atomics"`, made of an atomic.
 */
export type Llvm19Choice = {
/**
 * How it was carried out.
 */
outcome: AtomicOutcome,
/**
 * The atomic instructions that `llc` selected, sorted.
 */
instructions: Array<string>,
/**
 * Whether LLVM 19 used a hardware atomic where LLVM 22 makes a loop.
 */
lost: boolean, };

/**
 * How a [`Variable`] gets its address.
 */
export type Lowering = "kernel" | "module" | "table" | "dynamic" | "software" | "absolute" | "backend" | "unallocated";

/**
 * What the workgroups on an RDNA GPU share.
 */
export type Mode = "cu" | "wgp";

/**
 * A higher occupancy and its price.
 */
export type OccupancyStep = {
/**
 * The bytes to save.
 */
save_bytes: number,
/**
 * The occupancy then.
 */
occupancy: number, };

export type Options = Partial<{
/**
 * Processors, aliases or triples, in the order to report them, or `"all"`. When empty: the
 * module's own, else a few common GPUs. `optimize` takes the first as `opt` takes `-mcpu`.
 */
gpu: Array<string>,
/**
 * Whose GPU figures to give. IR rewriting always follows LLVM 22.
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
workgroup_size: number | null,
/**
 * Bytes of launch-time LDS, for each kernel that can use it.
 */
dynamic_lds: number | string | null,
/**
 * Vector registers per lane, as a further limit on occupancy.
 */
vgprs: number | null,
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
 * The occupancy then.
 */
occupancy: number, };

/**
 * An LLVM pass, under its name in `opt -passes=`.
 */
export type Pass = "amdgpu-lower-module-lds" | "amdgpu-sw-lower-lds" | "atomic-expand";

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
 * What a [`Region`] is for.
 */
export type RegionKind = "variable" | "padding" | "dynamic" | "reserved" | "pointer" | "red-zone" | "omitted";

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
message: string, };

/**
 * Everything that ldscope has to say about one module.
 *
 * Input that LLVM would refuse before code generation leaves only `diagnostics` filled.
 */
export type Report = {
/**
 * Whose GPU figures these are. IR rewriting and the atomics' verdicts follow LLVM 22.
 */
llvm: Llvm,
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
diagnostics: Array<Diagnostic>, };

/**
 * How many workgroups and waves stay resident in one CU or WGP, and what stops more.
 */
export type Residency = {
/**
 * What decides the occupancy.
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
 * Resident workgroups, in the best case over the allowed sizes.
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
 * The occupancy if LDS were counted in the hardware's allocation granule.
 */
hardware_occupancy: number, };

/**
 * How much a [`Diagnostic`] matters, most first.
 */
export type Severity = "error" | "warning" | "note";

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
 * How `amdgpu-lower-module-lds` places variables that non-kernel functions use.
 */
export type Strategy = "hybrid" | "module" | "table" | "kernel";

/**
 * What one strategy costs one kernel. [`KernelUsage`](super::KernelUsage) has the occupancy.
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
 * Its occupancy then.
 */
occupancy: number, };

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
