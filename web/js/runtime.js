// Downloads and compiles the wasm module once, for this thread and for the worker.
import init from "ldscope-wasm";
import { Client } from "./client.js";
import { compile } from "./compile.js";

async function start() {
  const module = await compile(new URL("./ldscope-web_bg.wasm", import.meta.url));
  const client = new Client(module);
  await init({ module_or_path: module });
  return client;
}

/** @type {Promise<Client> | undefined} */
let started;

/** Starts the engine at the first call, and again after a failed download. */
export function runtime() {
  started ??= start().catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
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
    /** @param {ConstructorParameters<typeof Panes>} args */
    createPanes: (...args) => new Panes(...args),
  };
}
