// Downloads and compiles the wasm module once, for this thread and for the worker.
import init from "ldscope-wasm";
import { Client } from "./client.js";

async function compile() {
  const url = new URL("./ldscope-web_bg.wasm", import.meta.url);
  // Node's fetch does not read files.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs");
  if (files) return WebAssembly.compile(files.readFileSync(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Unlike compileStreaming, this works whatever media type the server gives.
  return WebAssembly.compile(await response.arrayBuffer());
}

async function start() {
  const module = await compile();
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
