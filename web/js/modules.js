// The wasm modules that do the work. Each is downloaded and compiled once, at its first use.
import { Client } from "./client.js";
import { compile, once } from "./compile.js";

/** @typedef {import("./calls.js").Setup["name"]} Name */

// Each URL is spelled out, so that a bundler copies its file.
const COMPILED = {
  engine: once(() => compile(new URL("./ldscope-engine_bg.wasm", import.meta.url))),
  machine: once(() => compile(new URL("./ldscope-machine_bg.wasm", import.meta.url))),
};

/** A worker for each module, started at its first call. Work that may take long has its own, so that it holds up no other. */
export class Workers {
  /** @type {Partial<Record<Name, Client>>} */
  #clients = {};

  /**
   * @param {Name} name
   * @param {import("./calls.js").Call} call
   * @param {import("./client.js").Watch} [watch]
   * @returns {Promise<any>}
   */
  async call(name, call, watch) {
    // A worker that is there gets the call at once.
    const module = this.#clients[name] ? undefined : await COMPILED[name]();
    const client = (this.#clients[name] ??= new Client({ name, module: /** @type {WebAssembly.Module} */ (module) }));
    const result = await client.call(call, watch);
    return result === undefined && name === "engine" ? this.call("machine", call, watch) : result;
  }
}

export const answers = new Workers();
export const runs = new Workers();
