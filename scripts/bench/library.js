// Measures a report on a whole library beside llvm-readelf on its extracted code objects.
// Usage: node scripts/bench/library.js LIBRARY [LDSCOPE]
// Exits with 1 if a figure misses its target. docs/performance.md has the method.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { quantile, result } from "./figures.js";

const RUNS = 3;
const MOST_MEGABYTES = 200;

/** @type {(command: string[], cwd?: string) => { seconds: number, megabytes: number }} */
function measure(command, cwd) {
  const done = spawnSync("time", ["-f", "%e %M", ...command], { cwd, stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" });
  if (done.status !== 0) throw new Error(`${command[0]}: ${done.error ?? done.stderr}`);
  const [seconds = NaN, kibibytes = NaN] = done.stderr.trim().split(/\s/).slice(-2).map(Number);
  return { seconds, megabytes: (kibibytes * 1024) / 1e6 };
}

/** @type {(library: string, folder: string) => string[]} */
function extract(library, folder) {
  // llvm-objdump writes the code objects beside its input.
  symlinkSync(resolve(library), join(folder, "library"));
  measure(["llvm-objdump-22", "--offloading", "library"], folder);
  return readdirSync(folder).filter((name) => name.includes("-amdg"));
}

const [library, ldscope = "target/release/ldscope"] = process.argv.slice(2);
if (!library) throw new Error("name a library that holds GPU code");
const folder = mkdtempSync(join(tmpdir(), "ldscope-library-"));
try {
  const objects = extract(library, folder);
  if (objects.length === 0) throw new Error(`llvm-objdump found no code object in ${library}`);
  console.log(`${basename(library)}: ${(statSync(library).size / 1e6).toFixed(0)} MB, ${objects.length} code objects`);
  const seconds = (/** @type {{ seconds: number }[]} */ runs) => quantile(runs.map((run) => run.seconds));
  const repeat = (/** @type {string[]} */ command) => Array.from({ length: RUNS }, () => measure(command, folder));
  const theirs = seconds(repeat(["llvm-readelf-22", "--notes", ...objects]));
  for (const format of ["text", "json"]) {
    const runs = repeat([resolve(ldscope), "report", resolve(library), "--format", format]);
    const peak = Math.max(...runs.map((run) => run.megabytes));
    result(seconds(runs) <= theirs, `report as ${format}: ${seconds(runs)} s against ${theirs} s for llvm-readelf --notes`);
    result(peak < MOST_MEGABYTES, `report as ${format}: peak memory ${peak.toFixed(0)} MB`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
