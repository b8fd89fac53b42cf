// The wasm modules. Each is downloaded and compiled once, at its first use, and has a worker of its own.
import { Client } from "./client.js";
import { compile } from "./compile.js";
import { load } from "./engine.js";

// Each URL is spelled out, so that a bundler copies its file.
const DEMANGLER = new URL("./ldscope-demangler_bg.wasm", import.meta.url);
const READERS = new URL("./ldscope-readers_bg.wasm", import.meta.url);
const RUNNER = new URL("./ldscope-runner_bg.wasm", import.meta.url);
const WEB = new URL("./ldscope-web_bg.wasm", import.meta.url);

/**
 * Starts a module at the first call, and again after a failed download.
 * @param {import("./engine.js").Setup["name"]} name
 * @param {URL} url
 */
function onDemand(name, url) {
  async function start() {
    const setup = { name, module: await compile(url), demangler: DEMANGLER.href };
    const client = new Client(setup);
    // The components run on this thread.
    if (name === "web") await load(setup);
    return client;
  }
  /** @type {Promise<Client> | undefined} */
  let started;
  return () =>
    (started ??= start().catch((error) => {
      started = undefined;
      throw error;
    }));
}

export const runtime = onDemand("web", WEB);
export const runner = onDemand("runner", RUNNER);
export const readers = onDemand("readers", READERS);

/** A run waits for this long, so that it takes no time from the panes or from the next key. */
const RUN_DELAY_MS = 200;

/**
 * @param {string} input
 * @param {string[]} options
 */
function startRun(input, options) {
  const job = new AbortController();
  const { signal } = job;
  async function reply() {
    await new Promise((resolve) => setTimeout(resolve, RUN_DELAY_MS));
    signal.throwIfAborted();
    return (await runner()).call({ name: "answerRun", input, options }, { signal });
  }
  return { reply: reply().catch((error) => (signal.aborted ? undefined : Promise.reject(error))), cancel: () => job.abort() };
}

/**
 * What the Rust components need from JavaScript; web/src/host.rs is the other side.
 * @param {Client} client
 * @param {typeof import("./panes/panes.js").Panes} Panes
 */
export function host(client, Panes) {
  return {
    /** @param {unknown} input */
    ask: (input) => client.call({ name: "answer", input }),
    /** @type {(files: import("./files.js").OpenedFile[], progress: (done: number, total: number) => void) => Promise<unknown>} */
    readFiles: async (input, progress) => (await readers()).call({ name: "readFiles", input }, { onProgress: ({ done, total }) => progress(done, total) }),
    /** @type {(builds: Uint8Array, options: string[]) => Promise<unknown>} */
    reportBuilds: async (input, options) => (await readers()).call({ name: "answerBuilds", input, options }),
    run: startRun,
    /** @param {ConstructorParameters<typeof Panes>} args */
    createPanes: (...args) => new Panes(...args),
  };
}
