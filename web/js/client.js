// Sends calls to one worker, one at a time, and replaces the worker when it fails.
import { run } from "./engine.js";

/** @typedef {import("./engine.js").Call} Call */
/** @typedef {{ value?: unknown, error?: Error, details?: object }} Reply */

// Under some Content Security Policies a worker neither starts nor reports an error.
const START_TIMEOUT_MS = 5_000;
const CALL_TIMEOUT_MS = 60_000;

/**
 * Posts a message and waits for the worker's next one.
 * @param {Worker} worker
 * @param {unknown} message
 * @param {number} timeout
 * @returns {Promise<Reply>}
 */
function exchange(worker, message, timeout) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  return new Promise((resolve, reject) => {
    timer = setTimeout(() => reject(new DOMException(`no answer in ${timeout / 1000} s`, "TimeoutError")), timeout);
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "the worker stopped"));
    };
    worker.postMessage(message);
  }).finally(() => clearTimeout(timer));
}

/** A worker's script must share the page's origin, which a blob that imports it does. */
function workerUrl() {
  const url = new URL("./worker.js", import.meta.url);
  if (url.origin === location.origin) return url;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }));
}

/**
 * @param {WebAssembly.Module} module
 * @returns {Promise<Worker | null>} null where no worker can start: in Node, or under a strict policy
 */
async function startWorker(module) {
  let worker;
  try {
    worker = new Worker(workerUrl(), { type: "module" });
    await exchange(worker, module, START_TIMEOUT_MS);
    return worker;
  } catch {
    worker?.terminate();
    return null;
  }
}

export class Client {
  #module;
  #starting;
  /** @type {Worker | null} the worker, once a call has waited for it to start */
  #worker = null;
  #demangler = new URL("./ldscope-demangler_bg.wasm", import.meta.url).href;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #unanswered = 0;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    this.#module = module;
    this.#starting = startWorker(module);
  }

  /**
   * @param {Call} call
   * @returns {Promise<unknown>}
   */
  call(call) {
    // An idle worker gets the call at once, and works while the caller goes on.
    const result = this.#unanswered++ ? this.#queue.then(() => this.#run(call)) : this.#run(call);
    this.#queue = result.catch(() => {}).then(() => this.#unanswered--);
    return result;
  }

  /** @param {Call} call */
  async #run(call) {
    // A call carries all that it needs, so a new worker can take it over.
    const reply = await this.#attempt(call).catch((failure) => {
      if (failure instanceof DOMException) throw failure;
      return this.#attempt(call);
    });
    if (reply.error) throw Object.assign(reply.error, reply.details);
    return reply.value;
  }

  /**
   * @param {Call} call
   * @returns {Promise<Reply>}
   */
  async #attempt(call) {
    const worker = (this.#worker ??= await this.#starting);
    const demangler = this.#demangler;
    try {
      return worker ? await exchange(worker, { call, demangler }, CALL_TIMEOUT_MS) : { value: await run(call, demangler) };
    } catch (failure) {
      if (!worker) return { error: /** @type {Error} */ (failure) };
      worker.terminate();
      this.#worker = null;
      this.#starting = startWorker(this.#module);
      throw failure;
    }
  }
}
