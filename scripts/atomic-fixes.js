// Applies each source-level fix that ldscope advises for an atomic, compiles the result with clang,
// and checks that it gives what the advice promises.
//
//   node scripts/atomic-fixes.js [LDSCOPE [HIP_INCLUDE_FOLDER]]
//
// It needs clang-22, and also tries clang-19 and clang-20 where they are installed. Without a folder of HIP's
// headers it uses the stand-ins below, which follow the logic of HIP's `amd_hip_atomic.h`.
import { spawnSync } from "node:child_process";
import { run } from "./programs.js";

/**
 * @typedef {object} Case
 * @property {string} name
 * @property {string} gpu
 * @property {string} before A statement on the pointer `p` and the value `v`.
 * @property {string[]} advice What ldscope must say about `before`.
 * @property {string} [after] The statement once the advice is followed, if that changes it.
 * @property {string[]} [flags] What following the advice adds to the command.
 * @property {RegExp} gains What the assembly of `after` holds.
 * @property {RegExp} loses What only the assembly of `before` holds.
 * @property {string} [type]
 * @property {string[]} [baseFlags]
 * @property {"hip" | "opencl"} [language]
 * @property {number} [clang]
 */

const [ldscope = "target/release/ldscope", hipFolder] = process.argv.slice(2);

const STAND_INS = `
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#if __has_extension(clang_atomic_attributes)
#define WITH(...) [[clang::atomic(__VA_ARGS__)]]
#else
#define WITH(...)
#endif
#if !defined(__HIP_ATOMIC_BACKWARD_COMPAT) || __HIP_ATOMIC_BACKWARD_COMPAT
#define ANY_MEMORY WITH(fine_grained_memory, remote_memory)
#else
#define ANY_MEMORY
#endif
#define FETCH(op, scope) { return __hip_atomic_fetch_##op(p, v, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_##scope); }
template <class T> __device__ inline T unsafeAtomicAdd(T *p, T v) { WITH(ignore_denormal_mode) FETCH(add, AGENT) }
template <class T> __device__ inline T atomicAdd(T *p, T v) {
#ifdef __AMDGCN_UNSAFE_FP_ATOMICS__
  return unsafeAtomicAdd(p, v);
#else
  ANY_MEMORY FETCH(add, AGENT)
#endif
}
template <class T> __device__ inline T atomicAdd_system(T *p, T v) { ANY_MEMORY FETCH(add, SYSTEM) }
__device__ inline double atomicMax(double *p, double v) { ANY_MEMORY FETCH(max, AGENT) }
__device__ inline int atomicMax_system(int *p, int v) { ANY_MEMORY FETCH(max, SYSTEM) }
__device__ inline void __threadfence_block() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup"); }
__device__ inline void __threadfence() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "agent"); }
__device__ inline void __threadfence_system() { __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, ""); }
`;

/** @type {(op: string, order?: string, scope?: string) => string} */
const hip = (op, order = "RELAXED", scope = "AGENT") =>
  `__hip_atomic_fetch_${op}(p, v, __ATOMIC_${order}, __HIP_MEMORY_SCOPE_${scope});`;
/** @type {(op: string, order?: string, scope?: string) => string} */
const opencl = (op, order = "relaxed", scope = "device") =>
  `__opencl_atomic_fetch_${op}(p, v, memory_order_${order}, memory_scope_${scope});`;
/** @type {(options: string, statement: string) => string} */
const block = (options, statement) => `[[clang::atomic(${options})]] { ${statement} }`;

const LOOP = /atomic_cmpswap/;
const NO_PROMISES = ["-fatomic-fine-grained-memory", "-fatomic-remote-memory"];
const BOTH = "no_fine_grained_memory, ignore_denormal_mode";
const RETRY = `float old = *p;
  while (!__hip_atomic_compare_exchange_strong(p, &old, old + v, __ATOMIC_RELAXED, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT)) {}`;

/** @type {Case[]} */
const CASES = [
  { name: "a builtin in a block", gpu: "gfx90a", before: hip("add"), advice: ["[[clang::atomic(ignore_denormal_mode)]]"],
    after: block("ignore_denormal_mode", hip("add")), gains: /atomic_add_f32/, loses: LOOP },
  { name: "no remote memory", gpu: "gfx90a", type: "int", baseFlags: NO_PROMISES, before: hip("max"),
    advice: ["[[clang::atomic(no_remote_memory)]]"], after: block("no_remote_memory", hip("max")), gains: /atomic_smax/, loses: LOOP },
  { name: "the builtin for atomicAdd", gpu: "gfx90a", before: "atomicAdd(p, v);", advice: ["`atomicAdd`", hip("add").slice(0, -1), BOTH],
    after: block(BOTH, hip("add")), gains: /atomic_add_f32/, loses: LOOP },
  { name: "the builtin for atomicMax", gpu: "gfx90a", type: "double", before: "atomicMax(p, v);", advice: ["`atomicMax`", hip("max").slice(0, -1)],
    after: block("no_fine_grained_memory", hip("max")), gains: /atomic_max_f64/, loses: LOOP },
  { name: "unsafeAtomicAdd", gpu: "gfx90a", before: "atomicAdd(p, v);", advice: ["`unsafeAtomicAdd`"],
    after: "unsafeAtomicAdd(p, v);", gains: /atomic_add_f32/, loses: LOOP },
  { name: "HIP's compatibility switch", gpu: "gfx1100", before: "atomicAdd(p, v);", advice: ["-D__HIP_ATOMIC_BACKWARD_COMPAT=0"],
    flags: ["-D__HIP_ATOMIC_BACKWARD_COMPAT=0"], gains: /atomic_add_f32/, loses: LOOP },
  { name: "a wrapper without _system", gpu: "gfx942", before: "atomicAdd_system(p, v);", advice: ["`atomicAdd` in place of `atomicAdd_system`"],
    after: "atomicAdd(p, v);", gains: /atomic_add_f32/, loses: LOOP },
  { name: "the builtin for a _system wrapper", gpu: "gfx90a", type: "int", before: "atomicMax_system(p, v);",
    advice: [hip("max", "RELAXED", "SYSTEM").slice(0, -1)], after: block("no_fine_grained_memory", hip("max", "RELAXED", "SYSTEM")),
    gains: /atomic_smax/, loses: LOOP },
  { name: "agent scope", gpu: "gfx942", baseFlags: NO_PROMISES, before: hip("add", "RELAXED", "SYSTEM"), advice: ["__HIP_MEMORY_SCOPE_AGENT"],
    after: hip("add"), gains: /atomic_add_f32/, loses: LOOP },
  { name: "a fence's scope", gpu: "gfx942", before: "__threadfence_system();", advice: ["__threadfence()"],
    after: "__threadfence();", gains: /buffer_wbl2 sc1/, loses: /sc0 sc1/ },
  { name: "a fence for the workgroup", gpu: "gfx942", before: "__threadfence();", advice: ["__threadfence_block()"],
    after: "__threadfence_block();", gains: /s_endpgm/, loses: /buffer_(wbl2|inv)/ },
  { name: "a relaxed ordering", gpu: "gfx942", before: hip("add", "SEQ_CST"), advice: ["__ATOMIC_RELAXED"],
    after: hip("add"), gains: /atomic_add_f32/, loses: /buffer_(wbl2|inv)/ },
  { name: "workgroup scope", gpu: "gfx942", before: hip("add", "ACQ_REL"), advice: ["__HIP_MEMORY_SCOPE_WORKGROUP"],
    after: hip("add", "ACQ_REL", "WORKGROUP"), gains: /atomic_add_f32/, loses: /buffer_(wbl2|inv)/ },
  { name: "taking back clang's promises", gpu: "gfx90a", type: "int", before: hip("min"), advice: ["[[clang::atomic(fine_grained_memory, remote_memory)]]"],
    after: block("fine_grained_memory, remote_memory", hip("min")), gains: LOOP, loses: /atomic_smin/ },
  { name: "the builtin for a hand-written loop", gpu: "gfx942", before: RETRY, advice: ["__hip_atomic_fetch_add"],
    after: hip("add"), gains: /atomic_add_f32/, loses: LOOP },
  { name: "a packed add", gpu: "gfx942", type: "_Float16", before: hip("add"), advice: ["__builtin_amdgcn_global_atomic_fadd_v2f16"],
    after: "typedef _Float16 Pair __attribute__((ext_vector_type(2))); __builtin_amdgcn_global_atomic_fadd_v2f16((Pair *)p, Pair{v, (_Float16)-0.0f});",
    gains: /atomic_pk_add_f16/, loses: LOOP },
  { name: "OpenCL's builtin in a block", language: "opencl", gpu: "gfx90a", before: opencl("add"), advice: ["__opencl_atomic_fetch_add", "ignore_denormal_mode"],
    after: block("ignore_denormal_mode", opencl("add")), gains: /atomic_add_f32/, loses: LOOP },
  { name: "OpenCL's device scope", language: "opencl", gpu: "gfx942", baseFlags: NO_PROMISES, before: opencl("add", "relaxed", "all_svm_devices"),
    advice: ["memory_scope_device"], after: opencl("add"), gains: /atomic_add_f32/, loses: LOOP },
  { name: "OpenCL's relaxed order", language: "opencl", gpu: "gfx942", before: opencl("add", "seq_cst"), advice: ["memory_order_relaxed"],
    after: opencl("add"), gains: /atomic_add_f32/, loses: /buffer_(wbl2|inv)/ },
  { name: "OpenCL's workgroup scope", language: "opencl", gpu: "gfx942", before: opencl("add", "acq_rel"), advice: ["memory_scope_work_group"],
    after: opencl("add", "acq_rel", "work_group"), gains: /atomic_add_f32/, loses: /buffer_(wbl2|inv)/ },
  { name: "clang 19's flag", clang: 19, gpu: "gfx90a", before: hip("add"), advice: ["-munsafe-fp-atomics"],
    flags: ["-munsafe-fp-atomics"], gains: /atomic_add_f32/, loses: LOOP },
  { name: "clang 20's flag", clang: 20, gpu: "gfx90a", before: hip("add"), advice: ["-munsafe-fp-atomics"],
    flags: ["-munsafe-fp-atomics"], gains: /atomic_add_f32/, loses: LOOP },
];

/** @type {(item: Case, statement: string, flags: string[]) => string} */
function compile(item, statement, flags) {
  const { gpu, type = "float", language = "hip", clang = 22, baseFlags = [] } = item;
  const common = ["-nogpulib", "-O2", "-S", "-o", "-", ...baseFlags, ...flags];
  /** @type {(target: string[], input: string) => string} */
  const compiled = (target, input) => run([`clang-${clang}`, ...target, ...common, "-"], { input }).stdout;
  // Each lane gets an address of its own, which keeps wave-level reduction out of the assembly.
  const body = `{ p += __builtin_amdgcn_workitem_id_x();\n${statement}\n}`;
  if (language === "opencl") {
    const target = ["-x", "cl", "-cl-std=CL2.0", "--target=amdgcn-amd-amdhsa", `-mcpu=${gpu}`];
    return compiled(target, `kernel void k(global atomic_${type} *p, ${type} v) ${body}`);
  }
  const real = hipFolder && clang === 22;
  const headers = real ? [`-I${hipFolder}`, "-include", "__clang_hip_runtime_wrapper.h"] : [];
  const target = ["-x", "hip", "--cuda-device-only", "-nogpuinc", `--offload-arch=${gpu}`, ...headers];
  const source = `${real ? "#include <hip/hip_runtime.h>" : STAND_INS}\n__global__ void k(${type} *p, ${type} v) ${body}`;
  return compiled(target, source);
}

/** @type {(item: Case) => string[]} */
function faultsOf(item) {
  const { gpu, before, after = before, flags = [], gains, loses } = item;
  const ir = compile(item, before, ["-emit-llvm", "-gline-tables-only"]);
  const { atomics, other_atomics: others } = JSON.parse(run([ldscope, "report", "-", "--gpu", gpu, "--format", "json"], { input: ir }).stdout);
  const said = JSON.stringify([atomics, others]);
  const [old, fixed] = [compile(item, before, []), compile(item, after, flags)];
  return [
    ...item.advice.filter((words) => !said.includes(words)).map((words) => `ldscope does not say ${words}`),
    ...(loses.test(old) ? [] : [`there is no ${loses} to begin with`]),
    ...(loses.test(fixed) ? [`${loses} remains`] : []),
    ...(gains.test(fixed) ? [] : [`there is no ${gains} afterwards`]),
  ];
}

const installed = CASES.filter(({ clang }) => !clang || !spawnSync(`clang-${clang}`, ["--version"]).error);
let working = 0;
for (const item of installed) {
  const faults = faultsOf(item);
  if (faults.length === 0) working += 1;
  for (const fault of faults) console.log(`${item.name}: ${fault}`);
}
const skipped = CASES.length - installed.length;
console.log(`fixes: ${working} of ${installed.length} give what they promise${skipped ? `; ${skipped} need an older clang` : ""}`);
if (working < installed.length) process.exitCode = 1;
