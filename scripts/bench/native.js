// Measures the command line beside LLVM's opt. Usage: node scripts/bench/native.js
// Exits with 1 if a figure misses its target. docs/performance.md has the method.

import { statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { milliseconds, peakMegabytes, temporaryFolder } from "../programs.js";
import { quantile, result } from "./figures.js";
import { SHAPES, linked, tangle } from "./shapes.js";

const LOWER = "-passes=amdgpu-lower-module-lds";
const OPT = ["opt-22", "-S", "-disable-verify", "-mtriple=amdgcn-amd-amdhsa", LOWER];
const LDSCOPE = "target/release/ldscope";
const OURS = [LDSCOPE, "opt", "-S", LOWER];
const REPORT = [LDSCOPE, "report", "--gpu", "gfx942", "--format", "json"];
const RUNS = 21;
const WANTED_RATIO = 4;
/** Not the seed that the optimizer is trained on. */
const SEED = 2;

/**
 * The median of each figure over many rounds. A ratio is taken within a round, so that a busy
 * moment slows both of its times alike.
 * @type {(round: () => number[]) => number[]}
 */
function medians(round) {
  const rounds = Array.from({ length: RUNS }, round);
  return (rounds[0] ?? []).map((_, at) => quantile(rounds.map((figures) => figures[at] ?? NaN)));
}

/** @type {(file: string) => void} */
function compareWithOpt(file) {
  const [theirCommand, ourCommand] = [[...OPT, file], [...OURS, file]];
  const [ratio = NaN, theirs = NaN, ours = NaN] = medians(() => {
    const startUp = milliseconds([...OPT, "/dev/null"]);
    const [theirs, ours] = [milliseconds(theirCommand) - startUp, milliseconds(ourCommand)];
    return [theirs / ours, theirs, ours];
  });
  const [name, times] = [basename(file), `${ours.toFixed(1)} ms against ${theirs.toFixed(1)} ms`];
  result(ratio >= WANTED_RATIO, `${name}: ${ratio.toFixed(1)} times as fast as opt (${times})`);
  const [ourPeak, theirPeak] = [peakMegabytes(ourCommand), peakMegabytes(theirCommand)];
  result(ourPeak < theirPeak, `${name}: peak memory ${ourPeak.toFixed(0)} MB against ${theirPeak.toFixed(0)} MB`);
}

/** @type {(folder: string, name: string, shape: (scale: number) => string) => void} */
function measureScaling(folder, name, shape) {
  const [small, large] = [join(folder, "small.ll"), join(folder, "large.ll")];
  writeFileSync(small, shape(1));
  writeFileSync(large, shape(10));
  const growth = (statSync(large).size / statSync(small).size).toFixed(1);
  for (const command of [OURS, REPORT]) {
    const [time = NaN, after = NaN] = medians(() => {
      const [before, after] = [milliseconds([...command, small]), milliseconds([...command, large])];
      return [after / before, after];
    });
    const memory = peakMegabytes([...command, large]) / peakMegabytes([...command, small]);
    const figures = `${time.toFixed(1)} times the time (${after.toFixed(0)} ms), ${memory.toFixed(1)} times the memory`;
    result(time <= 12 && memory <= 12, `${command[1]}, ${name} (${growth} times the bytes): ${figures}`);
  }
}

const folder = temporaryFolder();
for (const [name, text] of Object.entries({ "dense.ll": tangle(300, SEED), "linked.ll": linked() })) {
  writeFileSync(join(folder, name), text);
  compareWithOpt(join(folder, name));
}
for (const [name, shape] of Object.entries(SHAPES)) measureScaling(folder, name, shape);
