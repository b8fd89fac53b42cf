// Runs LLVM's tools.
import { spawnSync } from "node:child_process";

/** @typedef {{ output: string | null, errors: string }} Outcome The output is null after a refusal or a crash. */

/** @type {(tool: string, flags: string[], input: string) => Outcome} */
export function run(tool, flags, input) {
  const options = { input, maxBuffer: 2 ** 30 };
  const { status, signal, stdout, stderr, error } = spawnSync(tool, ["--disable-symbolication", ...flags], options);
  if (error && status === null && !signal) throw error;
  const errors = String(stderr);
  // Either would pass for an answer: a refusal, or the figures of the dummy target.
  if (/Unknown command line argument|not a recognized processor/.test(errors)) throw new Error(`${tool}: ${errors}`);
  return { output: status === 0 ? String(stdout) : null, errors };
}

/** @type {(tool: string) => string} */
export function versionOf(tool) {
  const version = run(tool, ["--version"], "").output?.match(/LLVM version ([\d.]+)/);
  if (!version) throw new Error(`${tool} gives no version`);
  return version[1];
}
