// Loads the interface's wasm module, and gives its components what they need from JavaScript.
import init from "ldscope-wasm";
import { compile, once } from "./compile.js";
import { Workers, answers, runs } from "./modules.js";

/** @typedef {import("./files.js").OpenedFile} OpenedFile */

export const loadInterface = once(async () => init({ module_or_path: await compile(new URL("./ldscope-web_bg.wasm", import.meta.url)) }));

/** For each purpose of a run, its workers and how long it waits, so as to take no time from the panes or from the next key. */
const PURPOSES = {
  findings: { workers: runs, delay: 200 },
  listing: { workers: new Workers(), delay: 0 },
  figures: { workers: new Workers(), delay: 0 },
};

/**
 * @param {keyof typeof PURPOSES} purpose
 * @param {Uint8Array} request
 * @param {OpenedFile[]} files those that hold machine code
 * @param {(reply: Uint8Array) => void} onReply
 */
function run(purpose, request, files, onReply) {
  const [{ workers, delay }, job] = [PURPOSES[purpose], new AbortController()];
  const { signal } = job;
  async function perform() {
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    signal.throwIfAborted();
    return workers.call(files.length ? "machine" : "engine", { name: "runKernels", input: { request, files } }, { signal, onProgress: onReply });
  }
  return { ended: perform().catch((error) => (signal.aborted ? false : Promise.reject(error))), cancel: () => job.abort() };
}

/**
 * web/src/host.rs is the other side.
 * @param {typeof import("./panes/panes.js").Panes} Panes
 */
export function host(Panes) {
  return {
    /** @param {Uint8Array} input */
    ask: (input) => answers.call("engine", { name: "answer", input }),
    /** @type {(files: OpenedFile[], progress: (done: number, total: number) => void) => Promise<unknown>} */
    readFiles: (input, progress) => answers.call("machine", { name: "readFiles", input }, { onProgress: ({ done, total }) => progress(done, total) }),
    /** @type {(builds: Uint8Array, options: string[]) => Promise<unknown>} */
    reportBuilds: (input, options) => answers.call("machine", { name: "answerBuilds", input, options }),
    run,
    /** @param {ConstructorParameters<typeof Panes>} args */
    createPanes: (...args) => new Panes(...args),
  };
}
