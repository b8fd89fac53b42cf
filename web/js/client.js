// Sends calls to the worker of one wasm module, one at a time, and replaces a worker that fails.
import { load, perform } from "./calls.js";

/** @typedef {import("./calls.js").Call} Call */
/** @typedef {import("./calls.js").Setup} Setup */
/** @typedef {{ value?: unknown, error?: Error, details?: object }} Reply */

/**
 * @typedef {object} Watch
 * @property {AbortSignal} [signal] ends the call, and its worker with it
 * @property {import("./calls.js").OnProgress} [onProgress]
 */

// Under some Content Security Policies a worker neither starts nor reports an error.
const START_TIMEOUT_MS = 5_000;
const SILENCE_TIMEOUT_MS = 60_000;

/**
 * Posts a message and waits for the worker's reply.
 * @param {Worker} worker
 * @param {unknown} message
 * @param {number} timeout for how long the worker may say nothing
 * @param {Watch} watch
 * @returns {Promise<Reply>}
 */
function exchange(worker, message, timeout, { signal, onProgress } = {}) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  const over = new AbortController();
  return new Promise((resolve, reject) => {
    const wait = () => {
      clearTimeout(timer);
      timer = setTimeout(() => reject(new DOMException(`no answer in ${timeout / 1000} s`, "TimeoutError")), timeout);
    };
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: over.signal });
    worker.onmessage = ({ data }) => {
      if (!data.progress) return resolve(data);
      wait();
      onProgress?.(data.progress);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message || "the worker stopped"));
    };
    wait();
    worker.postMessage(message);
  }).finally(() => {
    clearTimeout(timer);
    over.abort();
  });
}

/**
 * Rejects as soon as the signal says so, even for a call that is still waiting for its turn.
 * @template T
 * @param {Promise<T>} result
 * @param {AbortSignal} signal
 * @returns {Promise<T>}
 */
function untilAborted(result, signal) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    result.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** @type {URL | string | undefined} */
let script;

/** A worker's script must share the page's origin, which a blob that imports it does. */
function workerUrl() {
  const url = new URL("./worker.js", import.meta.url);
  if (url.origin === location.origin) return url;
  return URL.createObjectURL(new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" }));
}

/**
 * @param {Setup} setup
 * @returns {Promise<Worker | null>} null where no worker can start: in Node, or under a strict policy
 */
async function startWorker(setup) {
  let worker;
  try {
    worker = new Worker((script ??= workerUrl()), { type: "module" });
    await exchange(worker, setup, START_TIMEOUT_MS);
    return worker;
  } catch {
    worker?.terminate();
    return null;
  }
}

export class Client {
  #setup;
  /** @type {Promise<Worker | null> | undefined} */
  #starting;
  /** @type {Worker | null} the worker, once a call has waited for it to start */
  #worker = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #unanswered = 0;

  /** @param {Setup} setup */
  constructor(setup) {
    this.#setup = setup;
    this.#starting = startWorker(setup);
  }

  /**
   * @param {Call} call
   * @param {Watch} watch
   * @returns {Promise<any>} what the call of that name in calls.js returns
   */
  call(call, watch = {}) {
    // An idle worker gets the call at once, and works while the caller goes on.
    const result = this.#unanswered++ ? this.#queue.then(() => this.#run(call, watch)) : this.#run(call, watch);
    this.#queue = result.catch(() => {}).then(() => this.#unanswered--);
    return watch.signal ? untilAborted(result, watch.signal) : result;
  }

  /**
   * @param {Call} call
   * @param {Watch} watch
   */
  async #run(call, watch) {
    // A call carries all that it needs, so a new worker can take it over.
    const reply = await this.#attempt(call, watch).catch((failure) => {
      if (failure instanceof DOMException) throw failure;
      return this.#attempt(call, watch);
    });
    if (reply.error) throw Object.assign(reply.error, reply.details);
    return reply.value;
  }

  /**
   * @param {Call} call
   * @param {Watch} watch
   * @returns {Promise<Reply>}
   */
  async #attempt(call, watch) {
    watch.signal?.throwIfAborted();
    const worker = (this.#worker ??= await (this.#starting ??= startWorker(this.#setup)));
    watch.signal?.throwIfAborted();
    if (!worker) return this.#here(call, watch);
    try {
      return await exchange(worker, call, SILENCE_TIMEOUT_MS, watch);
    } catch (failure) {
      worker.terminate();
      this.#worker = null;
      this.#starting = undefined;
      throw failure;
    }
  }

  /**
   * @param {Call} call
   * @param {Watch} watch
   * @returns {Promise<Reply>}
   */
  async #here(call, { onProgress = () => {} }) {
    try {
      await load(this.#setup);
      return { value: await perform(this.#setup, call, onProgress) };
    } catch (error) {
      return { error: /** @type {Error} */ (error) };
    }
  }
}
