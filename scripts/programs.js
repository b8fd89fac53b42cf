// Runs and measures other programs.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/**
 * Throws unless the command succeeds.
 * @param {string[]} command
 * @param {import("node:child_process").SpawnSyncOptions} [settings]
 */
export function run([program, ...args], settings) {
  const start = performance.now();
  const { status, error, stdout, stderr } = spawnSync(program, args, { maxBuffer: Infinity, ...settings, encoding: "utf8" });
  if (status !== 0) throw new Error(`${program} ${args.join(" ")}: ${error ?? (stderr || stdout)}`);
  return { stdout, stderr, milliseconds: performance.now() - start };
}

/**
 * Reading the output would be timed too, so it is dropped.
 * @type {import("node:child_process").SpawnSyncOptions}
 */
const UNREAD = { stdio: ["ignore", "ignore", "pipe"] };

/** @type {(command: string[]) => number} */
export const milliseconds = (command) => run(command, UNREAD).milliseconds;

/** @type {(command: string[]) => number} */
export function peakMegabytes(command) {
  const kibibytes = run(["time", "-f", "%M", ...command], UNREAD).stderr.trim().split("\n").at(-1);
  return (Number(kibibytes) * 1024) / 1e6;
}

/** A new folder, which is removed when this process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "ldscope-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}
