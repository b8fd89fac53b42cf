// The calls that do the work, on whichever thread imports this.
import initReaders, { analyzeBuilds, answerBuilds } from "ldscope-readers";
import initRunner, { Run } from "ldscope-runner";
import initWeb, { analyze, answer, optimize } from "ldscope-wasm";
import { withDemangler } from "./demangler.js";
import { readFiles } from "./files.js";

/**
 * A compiled wasm module, and what a thread needs to use it.
 * @typedef {object} Setup
 * @property {keyof typeof INITS} name
 * @property {WebAssembly.Module} module
 * @property {string} demangler its URL, from the main thread because a bundler may have moved this file
 */

/** @typedef {{ name: string, input: any, options?: string[] }} Call one of `CALLS`; options are names and values in turn */
/** @typedef {(progress: { done: number, total: number, path: string }) => void} OnProgress is given bytes */

const INITS = { web: initWeb, readers: initReaders, runner: initRunner };

let demanglerUrl = "";

/** @param {Setup} setup */
export async function load({ name, module, demangler }) {
  demanglerUrl = demangler;
  await INITS[name]({ module_or_path: module });
}

/**
 * @param {string[]} options
 * @param {[number, Uint8Array][]} buffers what some of the kernel's arguments point at
 */
function setUpRun(options, buffers = []) {
  const run = new Run();
  for (let at = 0; at < options.length; at += 2) run.set(options[at], options[at + 1]);
  for (const [argument, bytes] of buffers) run.setBuffer(argument, bytes);
  return run;
}

/** @type {Record<string, (input: any, options: string[], onProgress: OnProgress) => unknown>} */
const CALLS = {
  optimize,
  analyzeBuilds,
  answerBuilds,
  run: ({ ir, buffers }, options) => setUpRun(options, buffers).report(ir),
  answerRun: (ir, options) => setUpRun(options).answer(ir),
  readFiles,
  analyze: (ir, options) => withDemangler(demanglerUrl, (demangle) => analyze(ir, options, demangle)),
  // Offline, the page is still of use with mangled names. The API promises the whole report.
  answer: (request) => withDemangler(demanglerUrl, (demangle) => answer(request, demangle), { optional: true }),
};

/**
 * @param {Call} call
 * @param {OnProgress} onProgress
 */
export async function perform({ name, input, options = [] }, onProgress) {
  return CALLS[name](input, options, onProgress);
}
