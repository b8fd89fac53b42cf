// Compares ldscope's verdicts on atomics with what llc selects, on every GPU that llc knows.
//
//   node scripts/compare-atomics.js 19|20|21|22 [LDSCOPE [GPU,GPU,…]]
//
// It tries every operation, type and address space, including where llc fails, and then every mix
// of the conditions that decide between an instruction and a loop.
import { spawnSync } from "node:child_process";
import { REFUSED, ask } from "./record/ask.js";
import { run } from "./record/llvm.js";
import { QUESTIONS } from "./record/questions.js";

/** @typedef {{ outcome: string, instructions: string[] }} Verdict */
/** @typedef {{ function: string, verdicts: Verdict[] }} Atomic */
/** @typedef {import("./record/ask.js").Case} Case */
/**
 * @typedef {object} Axes
 * @property {string[][]} operations Pairs of an operation and a type.
 * @property {number[]} spaces
 * @property {string[]} scopes
 * @property {string[]} metadata
 * @property {string[]} attributes
 */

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

/** @type {(all: Axes[]) => Case[]} */
function everyCase(all) {
  /** @type {Case[]} */
  const cases = [];
  for (const { operations, spaces, scopes, metadata, attributes } of all)
    for (const [operation, type] of operations)
      for (const pointer of spaces.map((space) => `ptr addrspace(${space})`))
        for (const scope of scopes.map((name) => (name ? `syncscope("${name}") ` : "")))
          for (const attached of metadata)
            for (const attribute of attributes)
              for (const result of ["void", `${type} %old`]) {
                const ir =
                  `define ${result.replace(" %old", "")} @case${cases.length}(${pointer} %p, ${type} %v) ${attribute} {\n` +
                  `  %old = atomicrmw ${operation} ${pointer} %p, ${type} %v ${scope}monotonic${attached}\n` +
                  `  ret ${result}\n}\n`;
                cases.push({ ir, flags: "" });
              }
  return cases;
}

/**
 * ldscope's answers, worded as LLVM's are. It exits with 1 where a case cannot compile.
 * @type {(ldscope: string, release: string, gpu: string, cases: Case[]) => string[]}
 */
function predicted(ldscope, release, gpu, cases) {
  const input = `target triple = "amdgcn-amd-amdhsa"\n${cases.map(({ ir }) => ir).join("")}`;
  const flags = ["report", "-", "--gpu", gpu, "--llvm", release, "--format", "json"];
  const { stdout, error } = spawnSync(ldscope, flags, { input, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw error;
  /** @type {{ atomics: Atomic[] }} */
  const { atomics } = JSON.parse(stdout);
  return atomics.map(({ verdicts: [verdict] }) => {
    if (verdict.outcome === "not-modelled") return "(no answer)";
    return verdict.outcome === "unsupported" ? REFUSED : verdict.instructions.join(", ") || "none";
  });
}

/** @type {(llc: string) => string[]} */
function gpusOf(llc) {
  const { errors } = run(llc, ["-mtriple=amdgcn", "-mcpu=help"], "");
  return [...errors.matchAll(/^\s+(gfx[\w-]+)\s+- Select the/gm)].map((match) => match[1]);
}

const [release, ldscope = "target/release/ldscope", chosen] = process.argv.slice(2);
if (!["19", "20", "21", "22"].includes(release)) {
  console.error("usage: node scripts/compare-atomics.js 19|20|21|22 [LDSCOPE [GPU,GPU,…]]");
  process.exit(2);
}
const llc = `llc-${release}`;
const cases = everyCase(AXES);
const gpus = chosen?.split(",") ?? gpusOf(llc);

let agreed = 0;
for (const gpu of gpus) {
  const ours = predicted(ldscope, release, gpu, cases);
  const theirs = ask(QUESTIONS.instructions, llc, gpu, cases);
  for (const [at, { ir }] of cases.entries()) {
    if (theirs[at] === ours[at]) agreed += 1;
    else console.log(`${gpu}: ${llc} "${theirs[at]}", ldscope "${ours[at]}"\n${ir}`);
  }
}
const total = cases.length * gpus.length;
console.log(`atomics: ${agreed} of ${total} agree with ${llc}, on ${gpus.length} GPUs`);
if (total === 0 || agreed < total) process.exitCode = 1;
