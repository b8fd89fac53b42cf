// Records each GPU's opcodes, with their operands and modifiers, from LLVM's disassembler.
//
//   node scripts/record-opcodes.js
//
// It needs llvm-mc-22 and llvm-objdump-22, and rewrites `core/isa/tables`.
import { writeFileSync } from "node:fs";
import { formatsOf } from "./opcodes/formats.js";
import { countOf, disassemble, withBits } from "./opcodes/probe.js";
import { shapeOf, split } from "./opcodes/shape.js";

/** @import { Format } from "./opcodes/formats.js" */
/** @import { Ask, Text } from "./opcodes/shape.js" */
/** @typedef {{ format: Format, opcode: number, base: bigint, text: Text }} Found */

/** One of each instruction set, in the order of `SETS` in `core/isa/src/set.rs`. */
const GPUS = "gfx900 gfx906 gfx908 gfx90a gfx942 gfx950 gfx1012 gfx1030 gfx1100 gfx1151 gfx1201 gfx1250".split(" ");
const SUFFIX = /(_e32|_e64_dpp|_e64|_dpp|_sdwa)$/;

/** @param {Format} format */
const maskOf = (format) => withBits(0n, Object.fromEntries(Object.keys(format.when).map((bits) => [bits, -1])));

/** Whether a word belongs to another format, which comes first. @param {Format[]} formats @param {Format} format @param {bigint} word */
function isTaken(formats, format, word) {
  const family = (/** @type {Format} */ it) => it.name.replace(/_.*/, "");
  const earlier = formats.slice(0, formats.indexOf(format));
  return earlier.some((it) => family(it) !== family(format) && (word & maskOf(it)) === withBits(0n, it.when));
}

/** Each opcode that LLVM knows, with a word that it accepts. @param {string} gpu @param {number} waveSize @param {Format[]} formats */
function opcodesOf(gpu, waveSize, formats) {
  let left = formats.flatMap((format) =>
    Array.from({ length: 2 ** countOf(format.opcode) }, (_, opcode) => ({ format, opcode })).filter(
      ({ opcode }) => !isTaken(formats, format, withBits(0n, { ...format.when, [format.opcode]: opcode })),
    ),
  );
  /** @type {Found[]} */
  const found = [];
  for (let round = 0; left.length; round++) {
    const probes = left.map(({ format, opcode }) => {
      const base = withBits(withBits(0n, format.bases?.[round] ?? {}), format.when);
      return { word: withBits(base, { [format.opcode]: opcode }), size: format.size };
    });
    const answers = disassemble(gpu, waveSize, probes);
    left = left.filter(({ format, opcode }, n) => {
      const answer = answers[n];
      const text = answer && answer.size >= format.size ? split(answer.text, format) : undefined;
      if (text && (format.only?.test(text.mnemonic) ?? true)) found.push({ format, opcode, base: probes[n].word, text });
      return !text && round + 1 < (format.bases?.length ?? 1);
    });
  }
  return found;
}

/** Goes through the questions twice: to collect them for one run of LLVM, then with its answers.
 * @param {string} gpu @param {number} waveSize @param {Found[]} found */
function shapesOf(gpu, waveSize, found) {
  /** @param {(format: Format) => Ask} asker */
  const learn = (asker) => found.map(({ format, base, text }) => shapeOf(format, base, text, asker(format), maskOf(format)));
  /** @type {import("./opcodes/probe.js").Probe[]} */
  const probes = [];
  learn((format) => (word) => void probes.push({ word, size: format.size }));
  const answers = disassemble(gpu, waveSize, probes).values();
  return learn((format) => () => split(answers.next().value?.text ?? "/*", format));
}

/** Adds to each operand the width that it has in a wave of 64, where that differs.
 * @param {string} gpu @param {Found[]} found @param {string[][]} shapes */
function addWideWaves(gpu, found, shapes) {
  const answers = disassemble(gpu, 64, found.map(({ base, format }) => ({ word: base, size: format.size })));
  found.forEach(({ format, text }, n) => {
    split(answers[n]?.text ?? "/*", format)?.operands.forEach((operand, at) => {
      if (format.opaque || operand === text.operands[at]) return;
      const [, first, last] = operand.match(/\[(\d+):(\d+)\]/) ?? ["", 0, /^(vcc|exec)$/.test(operand) ? 1 : 0];
      shapes[n][at] += `,W${Number(last) - Number(first) + 1}`;
    });
  });
}

/** @template K, V @param {Map<K, V>} map @param {K} key @param {V} value */
const entry = (map, key, value) => map.get(key) ?? (map.set(key, value), value);

/** @type {string[]} */
const formatLines = [];
/** @type {Map<string, number>} */
const shapeNumbers = new Map();
/** For each mnemonic, the GPUs that have each opcode and shape. @type {Map<string, Map<string, number>>} */
const mnemonics = new Map();
/** @type {Map<number, Format[]>} */
const generations = new Map();

GPUS.forEach((gpu, column) => {
  const generation = Number(gpu.slice(3, -2));
  const formats = entry(generations, generation, formatsOf(generation));
  const waveSize = generation === 9 ? 64 : 32;
  const found = opcodesOf(gpu, waveSize, formats);
  const shapes = shapesOf(gpu, waveSize, found);
  if (generation > 9 && gpu !== "gfx1250") addWideWaves(gpu, found, shapes);
  /** @type {Map<string, string[]>} */
  const forms = new Map();
  found.forEach(({ format, opcode, text }, n) => {
    const shape = [text.mnemonic.match(SUFFIX)?.[0] ?? "_", ...shapes[n]].join(" ");
    if (shape.includes("unknown")) return console.error(`${gpu}: left out ${text.mnemonic}: ${shape}`);
    const form = `${formats.indexOf(format).toString(36)}.${entry(shapeNumbers, shape, shapeNumbers.size).toString(36)}`;
    entry(forms, `${text.mnemonic.replace(SUFFIX, "")} ${opcode.toString(36)}`, []).push(form);
  });
  for (const [key, list] of forms) {
    const [mnemonic, opcode] = key.split(" ");
    const rows = entry(mnemonics, mnemonic, new Map());
    const row = `${opcode},${list.sort().join(",")}`;
    rows.set(row, (rows.get(row) ?? 0) | (1 << column));
  }
  console.error(`${gpu}: ${found.length} forms`);
});

for (const [generation, formats] of generations) {
  for (const it of formats) {
    const words = [generation, it.name, it.size, maskOf(it).toString(16), withBits(0n, it.when).toString(16), it.opcode];
    formatLines.push([...words, ...(it.half ? [it.half] : [])].join(" "));
  }
}
const opcodeLines = [...mnemonics].map(([name, rows]) => [name, ...[...rows].map(([row, gpus]) => `${gpus.toString(36)},${row}`)].join(" "));
const tables = { formats: formatLines, shapes: [...shapeNumbers.keys()], opcodes: opcodeLines.sort() };
for (const [name, lines] of Object.entries(tables)) {
  writeFileSync(new URL(`../core/isa/tables/${name}.txt`, import.meta.url), `${lines.join("\n")}\n`);
}
