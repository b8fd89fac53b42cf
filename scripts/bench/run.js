// Measures `ldscope run` beside Oclgrind, both looking for races. Usage: node scripts/bench/run.js
// Exits with 1 if a figure misses its target. docs/performance.md has the method.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { peakMegabytes, run, temporaryFolder } from "../programs.js";
import { quantile, result } from "./figures.js";

const LDSCOPE = process.env.LDSCOPE ?? "target/release/ldscope";
const CLANG = "clang-22 -x cl -cl-no-stdinc -nogpulib -target amdgcn-amd-amdhsa -mcpu=gfx942 -O2 -S -emit-llvm".split(" ");
const [ITEMS, WORKGROUPS, ROUNDS, RUNS] = [256, 4, 240, 5];
const WANTED_RATIO = 80;
const WANTED_RATIO_OF_MACHINE_CODE = 50;

/** What the kernels need of OpenCL's library, so that they build without ROCm. */
const PRELUDE = `
typedef unsigned uint;
#define get_local_id(d) __builtin_amdgcn_workitem_id_x()
#define get_group_id(d) __builtin_amdgcn_workgroup_id_x()
#define barrier(flags) (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \\
                        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#define atomic_add(p, v) __atomic_fetch_add(p, v, __ATOMIC_RELAXED)
`;

/** One round of each kernel, on the value `x` of work-item `i` and the LDS array `t`. */
const KERNELS = {
  transpose: "t[i] = x; SYNC; x = x * 3 + t[i % 16 * 16 + i / 16]; SYNC;",
  reduction: "t[i] = x; SYNC; for (uint s = 128; s; s /= 2) { if (i < s) t[i] += t[i + s]; SYNC; } x = x * 5 + t[0]; SYNC;",
  histogram: "t[i] = 0; SYNC; atomic_add(&t[x % 251], x); SYNC; x = x * 7 + t[i]; SYNC;",
  "divergent loop": "for (uint j = x % 9; j; j--) x = x & 16 ? x / (j + 2) + 77777 : x * 2654435761u + j;",
};

/** @type {(round: string) => string} */
const source = (round) => `#define SYNC barrier(CLK_LOCAL_MEM_FENCE)
kernel void k(global uint *out, uint rounds) {
  local uint t[${ITEMS}];
  uint i = get_local_id(0), at = get_group_id(0) * ${ITEMS} + i, x = at * 2654435761u;
  for (uint round = 0; round < rounds; round++) { ${round} }
  out[at] = x;
}`;

/** @type {(folder: string, rounds: number) => string[]} */
function oclgrind(folder, rounds) {
  const [items, file] = [ITEMS * WORKGROUPS, join(folder, "k.sim")];
  const launch = [join(folder, "k.cl"), "k", `${items} 1 1`, `${ITEMS} 1 1`];
  writeFileSync(file, [...launch, `<size=${4 * items} fill=0 dump>`, "<size=4>", rounds, ""].join("\n"));
  return ["oclgrind-kernel", "--data-races", "--num-threads", "1", file];
}

/** @type {(folder: string, rounds: number, file?: string) => string[]} */
const ldscope = (folder, rounds, file = "k.ll") => [
  ...[LDSCOPE, "run", join(folder, file), "--workgroup-size", `${ITEMS}`, "--workgroups", `${WORKGROUPS}`],
  ...["--arg", `1=${rounds}`, "--save", `0=${join(folder, "out")}`, "--format", "json"],
];

/** @type {(folder: string, name: string, round: string) => void} */
function compare(folder, name, round) {
  writeFileSync(join(folder, "k.cl"), source(round));
  run([...CLANG, "-o", join(folder, "k.ll"), "-"], { input: PRELUDE + source(round) });
  const [startUp, theirs] = [run(oclgrind(folder, 0)), run(oclgrind(folder, ROUNDS))];
  const ours = quantile(Array.from({ length: RUNS }, () => run(ldscope(folder, ROUNDS)).milliseconds));
  const wanted = Uint32Array.from(theirs.stdout.matchAll(/out\[\d+\] = (\d+)/g), (match) => Number(match[1]));
  if (!readFileSync(join(folder, "out")).equals(Buffer.from(wanted.buffer))) throw new Error(`${name}: the outputs differ`);
  const time = theirs.milliseconds - startUp.milliseconds;
  const times = `${ours.toFixed(1)} ms against ${time.toFixed(0)} ms`;
  result(time / ours >= WANTED_RATIO, `run, ${name}: ${(time / ours).toFixed(0)} times as fast as Oclgrind (${times})`);

  run(["llc-22", "-mcpu=gfx942", "-filetype=obj", join(folder, "k.ll"), "-o", join(folder, "k.o")]);
  const compiled = quantile(Array.from({ length: RUNS }, () => run(ldscope(folder, ROUNDS, "k.o")).milliseconds));
  if (!readFileSync(join(folder, "out")).equals(Buffer.from(wanted.buffer))) throw new Error(`${name}: the code object's output differs`);
  result(time / compiled >= WANTED_RATIO_OF_MACHINE_CODE, `run of machine code, ${name}: ${(time / compiled).toFixed(0)} times as fast as Oclgrind`);

  const [short, long] = [ROUNDS, 5 * ROUNDS].map((rounds) => peakMegabytes(ldscope(folder, rounds)));
  result(long <= 1.1 * short, `run, ${name}: peak memory ${short.toFixed(0)} MB, and ${long.toFixed(0)} MB for 5 times the steps`);
}

const folder = temporaryFolder();
for (const [name, round] of Object.entries(KERNELS)) compare(folder, name, round);
