// What a table can ask of LLVM. tests/native/recorded/questions.rs asks the same of ldscope.

/**
 * @typedef {object} Question
 * @property {"llc" | "opt"} tool
 * @property {string[]} flags
 * @property {(text: string) => string[]} answer The words of the answer, from the output for one case.
 */

const ATOMIC = /^\t((?:flat|global|buffer)_atomic_\w+|ds_(?!read|write_|write2|load|store_)\w+)/gm;
const CACHE_OPERATION = /^\t((?:buffer|global)_(?:wb|inv|gl\d_inv).*)/gm;
const STEP = /(?:^ +|= |@llvm\.amdgcn\.)(atomicrmw \w+|cmpxchg|load|store|fence|is\.\w+)[ (]/gm;

/** @type {(text: string, pattern: RegExp) => string[]} */
const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1].trim());

/** @type {(words: string[]) => string[]} */
const distinct = (words) => [...new Set(words)];

// The generic processors need code object version 6, which is the default only from LLVM 21.
const VERSION_6 = "--amdhsa-code-object-version=6";
const HSA = ["-mtriple=amdgcn-amd-amdhsa", VERSION_6];

/** @type {Record<string, Question>} */
export const QUESTIONS = {
  instructions: {
    tool: "llc",
    flags: [...HSA, "-amdgpu-atomic-optimizer-strategy=None"],
    answer: (asm) => distinct(all(asm, ATOMIC)).sort(),
  },
  surroundings: {
    tool: "llc",
    flags: HSA,
    answer: (asm) => [...(asm.includes("v_mbcnt") ? ["wave-reduction"] : []), ...distinct(all(asm, CACHE_OPERATION))],
  },
  expansion: {
    tool: "opt",
    flags: ["-S", "-mtriple=amdgcn-amd-amdhsa", "-passes=atomic-expand"],
    answer: (ir) => all(ir.split("\n}")[0], STEP),
  },
  encoding: {
    tool: "llc",
    flags: ["-mtriple=amdgcn-mesa-mesa3d", VERSION_6],
    answer: (asm) => [...all(asm, /granulated_lds_size = (\d+)/g), ...all(asm, /; Occupancy: (\d+)/g)],
  },
  lds: {
    tool: "llc",
    flags: HSA,
    answer: (asm) => all(asm, /\.amdhsa_group_segment_fixed_size (\d+)/g),
  },
};

/** What comes before a function's name where it starts, in the output of each tool. */
export const FUNCTION_START = { llc: /; -- Begin function (?=case\d+\n)/, opt: /^define [^@]*@(?=case\d+\()/m };
