// Measures a report on a whole library beside llvm-readelf on its extracted code objects.
// Usage: node scripts/bench/library.js LIBRARY [LDSCOPE]
// Exits with 1 if a figure misses its target. docs/performance.md has the method.

import { readdirSync, statSync, symlinkSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { milliseconds, peakMegabytes, run, temporaryFolder } from "../programs.js";
import { quantile, result } from "./figures.js";

const RUNS = 3;
const MOST_MEGABYTES = 200;

/** @type {(command: string[]) => number} */
const seconds = (command) => quantile(Array.from({ length: RUNS }, () => milliseconds(command))) / 1000;

/** @type {(library: string) => string[]} */
function extract(library) {
  // llvm-objdump writes the code objects beside its input.
  const folder = temporaryFolder();
  symlinkSync(resolve(library), join(folder, "library"));
  run(["llvm-objdump-22", "--offloading", "library"], { cwd: folder });
  return readdirSync(folder).flatMap((name) => (name.includes("-amdg") ? join(folder, name) : []));
}

const [library, ldscope = "target/release/ldscope"] = process.argv.slice(2);
if (!library) throw new Error("name a library that holds GPU code");
const objects = extract(library);
if (objects.length === 0) throw new Error(`llvm-objdump found no code object in ${library}`);
console.log(`${basename(library)}: ${(statSync(library).size / 1e6).toFixed(0)} MB, ${objects.length} code objects`);
const theirs = seconds(["llvm-readelf-22", "--notes", ...objects]);
for (const format of ["text", "json"]) {
  const command = [ldscope, "report", library, "--format", format];
  const [ours, peak] = [seconds(command), peakMegabytes(command)];
  result(ours <= theirs, `report as ${format}: ${ours.toFixed(2)} s against ${theirs.toFixed(2)} s for llvm-readelf --notes`);
  result(peak < MOST_MEGABYTES, `report as ${format}: peak memory ${peak.toFixed(0)} MB`);
}
