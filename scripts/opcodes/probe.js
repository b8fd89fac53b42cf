// Asks LLVM's disassembler what words of machine code are.
import { closeSync, openSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { run, temporaryFolder } from "../programs.js";

const folder = temporaryFolder();

/** The word that follows each probe, twice. An instruction that shows it takes a literal. */
export const LITERAL = 0xbf801234;

/**
 * @typedef {object} Probe
 * @property {bigint} word
 * @property {number} size
 *
 * @typedef {object} Answer
 * @property {string} text
 * @property {number} size
 */

/** @param {string} bits @returns {number[][]} */
export const rangesOf = (bits) => bits.split("+").map((range) => range.split(":").map((it) => parseInt(it)));

/** @param {string} bits */
export const countOf = (bits) => rangesOf(bits).reduce((sum, [, count]) => sum + count, 0);

/** @param {bigint} word @param {Record<string, number>} values */
export function withBits(word, values) {
  for (const [bits, value] of Object.entries(values)) {
    let rest = BigInt(value);
    for (const [low, count] of rangesOf(bits)) {
      const mask = (1n << BigInt(count)) - 1n;
      word = (word & ~(mask << BigInt(low))) | ((rest & mask) << BigInt(low));
      rest >>= BigInt(count);
    }
  }
  return word;
}

/** @param {bigint} word @param {string} bits */
export const bitsOf = (word, bits) =>
  rangesOf(bits).reduceRight((value, [low, count]) => value * 2 ** count + Number(BigInt.asUintN(count, word >> BigInt(low))), 0);

/** @param {string} gpu @param {number} waveSize @param {Probe[]} probes @returns {(Answer | undefined)[]} */
export function disassemble(gpu, waveSize, probes) {
  // The disassembler starts afresh at each label.
  const lines = probes.map(({ word, size }, n) => {
    const words = Array.from({ length: size / 4 }, (_, at) => BigInt.asUintN(32, word >> BigInt(32 * at)));
    return `p${n}: .long ${words.join(",")},${LITERAL},${LITERAL}\n`;
  });
  const [object, listing] = [join(folder, "probes.o"), join(folder, "probes.txt")];
  run(["llvm-mc-22", "-triple=amdgcn-amd-amdhsa", `-mcpu=${gpu}`, "-filetype=obj", "-o", object], { input: lines.join("") });
  // It writes a line at a time, which is slow through a pipe.
  const output = openSync(listing, "w");
  run(["llvm-objdump-22", "-d", "-z", `--mattr=+wavefrontsize${waveSize}`, object], { stdio: ["ignore", output, "pipe"] });
  closeSync(output);
  /** @type {(Answer | undefined)[]} */
  const answers = new Array(probes.length);
  const firstLines = /<p(\d+)>:\n\t([a-z].*?) *\/\/ \w+:((?: [0-9A-F]{8})+)/g;
  for (const [, n, text, words] of readFileSync(listing, "latin1").matchAll(firstLines)) {
    answers[Number(n)] = { text, size: (words.length / 9) * 4 };
  }
  return answers;
}
