// Compares ldscope's verdicts on atomics with what llc selects, on every GPU that llc knows.
//
//   node scripts/compare-atomics.js 19|20|21|22 [LDSCOPE [GPU,GPU,…]]
//
// It tries every operation, type and address space, including where llc fails, and then every mix
// of the conditions that decide between an instruction and a loop.
import { spawnSync } from "node:child_process";

/** @typedef {{ outcome: string, instructions: string[] }} Verdict */
/** @typedef {{ function: string, verdicts: Verdict[] }} Atomic */
/** @typedef {{ name: string, text: string }} Case */
/**
 * @typedef {object} Axes
 * @property {string[][]} operations Pairs of an operation and a type.
 * @property {number[]} spaces
 * @property {string[]} scopes
 * @property {string[]} metadata
 * @property {string[]} attributes
 */

const FAILS = "(cannot compile)";
const MNEMONIC = /^\t((?:flat|global|buffer)_atomic_\w+|ds_(?!read|write_|write2|load|store_)\w+)/gm;
const FLOATS = ["float", "double", "half", "bfloat", "<2 x half>", "<2 x bfloat>"];
const UNSAFE = '"amdgpu-unsafe-fp-atomics"="true"';
const FLUSHES = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"';
const COARSE = ", !amdgpu.no.fine.grained.memory !{}";
const LOCAL = ", !amdgpu.no.remote.memory !{}";
const DENORMALS = ", !amdgpu.ignore.denormal.mode !{}";
const NOT_PRIVATE = ", !noalias.addrspace !{i32 5, i32 6}";

/** @type {(parts: string[]) => string[]} */
const everyMix = (parts) => parts.reduce((mixes, part) => mixes.flatMap((mix) => [mix, mix + part]), [""]);

/** @type {(operations: string, types: string[]) => string[][]} */
const pairs = (operations, types) =>
  operations.split(" ").flatMap((operation) => types.map((type) => [operation, type]));

/** @type {Axes[]} */
const AXES = [
  {
    operations: [
      ...pairs("xchg fadd fmax", FLOATS.slice(0, 3)),
      ...pairs("xchg", ["ptr"]),
      ...pairs("fadd fsub fmin", FLOATS.slice(3)),
      ...pairs("xchg add or nand min uinc_wrap usub_cond usub_sat", ["i8", "i32", "i64"]),
    ],
    spaces: [0, 1, 3, 5, 7],
    scopes: [""],
    metadata: ["", COARSE + DENORMALS],
    attributes: [""],
  },
  {
    operations: [...pairs("fadd fmax", ["float", "double"]), ...pairs("fadd", FLOATS.slice(4)), ...pairs("or", ["i32", "i64"])],
    spaces: [0, 1],
    scopes: ["", "agent"],
    metadata: everyMix([COARSE, LOCAL, DENORMALS, NOT_PRIVATE]),
    attributes: ["", UNSAFE, FLUSHES],
  },
];

/** @type {(axes: Axes, group: number) => Case[]} */
function everyCase({ operations, spaces, scopes, metadata, attributes }, group) {
  /** @type {Case[]} */
  const cases = [];
  for (const [operation, type] of operations)
    for (const pointer of spaces.map((space) => `ptr addrspace(${space})`))
      for (const scope of scopes.map((name) => (name ? `syncscope("${name}") ` : "")))
        for (const attached of metadata)
          for (const attribute of attributes)
            for (const result of ["void", `${type} %old`]) {
              const name = `f${group}_${cases.length}`;
              const text =
                `define ${result.replace(" %old", "")} @${name}(${pointer} %p, ${type} %v) ${attribute} {\n` +
                `  %old = atomicrmw ${operation} ${pointer} %p, ${type} %v ${scope}monotonic${attached}\n` +
                `  ret ${result}\n}\n`;
              cases.push({ name, text });
            }
  return cases;
}

/** @type {(command: string, args: string[], cases: Case[]) => import("node:child_process").SpawnSyncReturns<string>} */
function run(command, args, cases) {
  const input = `target triple = "amdgcn-amd-amdhsa"\n${cases.map(({ text }) => text).join("")}`;
  const done = spawnSync(command, args, { input, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (done.error && done.status === null && !done.signal) throw done.error;
  return done;
}

/**
 * What llc selects for each case. One failure stops llc, so a failing batch is halved.
 * @type {(llc: string, gpu: string, cases: Case[]) => string[]}
 */
function selected(llc, gpu, cases) {
  if (cases.length === 0) return [];
  // The generic processors need code object version 6, which is not LLVM 19's default.
  const flags = [`-mcpu=${gpu}`, "-amdgpu-atomic-optimizer-strategy=None", "--disable-symbolication", "--amdhsa-code-object-version=6"];
  const { status, stdout } = run(llc, flags, cases);
  if (status === 0) {
    const bodies = stdout.split("; -- Begin function ").slice(1);
    return bodies.map((body) => [...new Set([...body.matchAll(MNEMONIC)].map((m) => m[1]))].sort().join(" "));
  }
  if (cases.length === 1) return [FAILS];
  const half = cases.length >> 1;
  return [...selected(llc, gpu, cases.slice(0, half)), ...selected(llc, gpu, cases.slice(half))];
}

/** @type {(ldscope: string, release: string, gpu: string, cases: Case[]) => string[]} */
function predicted(ldscope, release, gpu, cases) {
  const { stdout } = run(ldscope, ["report", "-", "--gpu", gpu, "--llvm", release, "--format", "json"], cases);
  /** @type {{ atomics: Atomic[] }} */
  const { atomics } = JSON.parse(stdout);
  return atomics.map(({ verdicts: [verdict] }) => {
    if (verdict.outcome === "not-modelled") return "(no answer)";
    return verdict.outcome === "unsupported" ? FAILS : verdict.instructions.join(" ");
  });
}

/** @type {(llc: string) => string[]} */
function gpusOf(llc) {
  const { stderr } = run(llc, ["-mtriple=amdgcn", "-mcpu=help"], []);
  return [...stderr.matchAll(/^\s+(gfx[\w-]+)\s+- Select the/gm)].map((match) => match[1]);
}

const [release, ldscope = "target/release/ldscope", chosen] = process.argv.slice(2);
if (!["19", "20", "21", "22"].includes(release)) {
  console.error("usage: node scripts/compare-atomics.js 19|20|21|22 [LDSCOPE [GPU,GPU,…]]");
  process.exit(2);
}
const llc = `llc-${release}`;
const cases = AXES.flatMap(everyCase);
const gpus = chosen?.split(",") ?? gpusOf(llc);

let agreed = 0;
for (const gpu of gpus) {
  const ours = predicted(ldscope, release, gpu, cases);
  const all = [...cases.keys()];
  const batches = [all.filter((at) => ours[at] !== FAILS), ...all.filter((at) => ours[at] === FAILS).map((at) => [at])];
  for (const batch of batches) {
    const theirs = selected(llc, gpu, batch.map((at) => cases[at]));
    for (const [index, at] of batch.entries()) {
      if (theirs[index] === ours[at]) agreed += 1;
      else console.log(`${gpu}: ${llc} "${theirs[index]}", ldscope "${ours[at]}"\n${cases[at].text}`);
    }
  }
}
const total = cases.length * gpus.length;
console.log(`atomics: ${agreed} of ${total} agree with ${llc}, on ${gpus.length} GPUs`);
if (total === 0 || agreed < total) process.exitCode = 1;
