// Measures a check of a build beside llc compiling its IR, and how a check grows with the number of kernels.
// Usage: node scripts/bench/check.js FOLDER [LDSCOPE]
// Exits with 1 if a figure misses its target.

import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join } from "node:path";
import { temporaryFolder } from "../programs.js";
import { quantile, result } from "./figures.js";

const RUNS = 3;
const COPIES = 10;

/**
 * A check exits with 1 for a fault and with 3 for a kernel that does not finish.
 * @type {(command: string[], statuses: number[], input?: string) => { seconds: number, megabytes: number }}
 */
function measure(command, statuses, input) {
  const runs = Array.from({ length: RUNS }, () => {
    const { status, stderr } = spawnSync("/usr/bin/time", ["-f", "%e %M", ...command], { input, encoding: "utf8", stdio: ["pipe", "ignore", "pipe"] });
    if (status === null || !statuses.includes(status)) throw new Error(`${command.join(" ")} failed: ${stderr}`);
    return stderr.trim().split(/\s+/).slice(-2).map(Number);
  });
  return { seconds: quantile(runs.map((run) => run[0])), megabytes: quantile(runs.map((run) => run[1])) / 1024 };
}

const [folder, ldscope = "target/release/ldscope"] = process.argv.slice(2);
if (!folder) throw new Error("name a folder that holds a build's IR");
const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => /\.(ll|s|hsaco)$/.test(name));
const modules = files.filter((name) => name.endsWith(".ll")).map((name) => join(folder, name));
if (modules.length === 0) throw new Error(`${folder} holds no .ll file`);

const llc = ["xargs", "-0", "-n1", `-P${availableParallelism()}`, "llc-22", "-o", "-"];
const theirs = measure(llc, [0], modules.join("\0"));
const once = measure([ldscope, "check", folder], [0, 1, 3]);
result(once.seconds <= theirs.seconds, `check: ${once.seconds} s against ${theirs.seconds} s for llc, both on all cores`);

const larger = temporaryFolder();
for (let copy = 0; copy < COPIES; copy++) {
  for (const name of files) {
    const path = join(larger, String(copy), name);
    mkdirSync(dirname(path), { recursive: true });
    cpSync(join(folder, name), path);
  }
}
const many = measure([ldscope, "check", larger], [0, 1, 3]);
// A fifth is left for noise.
result(many.seconds <= 1.2 * COPIES * once.seconds, `${COPIES} times the kernels: ${many.seconds} s`);
result(many.megabytes <= 1.2 * once.megabytes, `${COPIES} times the kernels: ${many.megabytes.toFixed(0)} MB against ${once.megabytes.toFixed(0)} MB`);
