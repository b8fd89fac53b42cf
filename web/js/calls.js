// The calls that do the work, on whichever thread imports this.
import * as engine from "ldscope-engine";
import * as machine from "ldscope-machine";
import { readFiles, runBuild } from "./files.js";

/**
 * A compiled wasm module. `machine` has all the exports of `engine`, which gives `undefined` for what needs machine code.
 * @typedef {{ name: keyof typeof MODULES, module: WebAssembly.Module }} Setup
 */

/** @typedef {{ name: string, input: any, options?: string[] }} Call one of `CALLS`; options are names and values in turn */
/** @typedef {(progress: any) => void} OnProgress is given what a call has to tell before it ends */

const MODULES = { engine, machine };

/** @param {Setup} setup */
export async function load({ name, module }) {
  await MODULES[name].default({ module_or_path: module });
}

/** @type {Record<string, (wasm: typeof engine, input: any, options: string[], onProgress: OnProgress) => unknown>} */
const CALLS = {
  answer: (wasm, request) => wasm.answer(request),
  analyze: (wasm, ir, options) => wasm.analyze(ir, options),
  optimize: (wasm, ir, options) => wasm.optimize(ir, options),
  run(wasm, { ir, buffers }, options) {
    const run = new wasm.Run();
    for (let at = 0; at < options.length; at += 2) run.set(options[at], options[at + 1]);
    for (const [argument, bytes] of buffers) run.setBuffer(argument, bytes);
    return run.report(ir);
  },
  runKernels: (wasm, { request, files }, _, onReply) => (wasm === engine ? wasm.runIr(request, onReply) : runBuild(request, files, onReply)),
  readFiles: (_, files, options, onProgress) => readFiles(files, options, onProgress),
  analyzeBuilds: (_, builds, options) => machine.analyzeBuilds(builds, options),
  answerBuilds: (_, builds, options) => machine.answerBuilds(builds, options),
};

/**
 * @param {Setup} setup as it was loaded
 * @param {Call} call
 * @param {OnProgress} onProgress
 */
export async function perform(setup, { name, input, options = [] }, onProgress) {
  return CALLS[name](MODULES[setup.name], input, options, onProgress);
}
