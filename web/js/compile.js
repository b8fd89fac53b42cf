// Reads and compiles a wasm module, in a browser or in Node.

/** @param {URL} url */
export async function compile(url) {
  // Node's fetch does not read files.
  const node = url.protocol === "file:" && globalThis.process;
  if (node && !node.getBuiltinModule) throw new Error(`ldscope needs Node 20.16 or a later 20, or 22.3 or later, not ${node.version}`);
  if (node) return WebAssembly.compile(node.getBuiltinModule("node:fs").readFileSync(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Unlike compileStreaming, this works whatever media type the server gives.
  return WebAssembly.compile(await response.arrayBuffer());
}

/**
 * Calls `start` at the first call, and again after it has failed.
 * @template T
 * @param {() => Promise<T>} start
 */
export function once(start) {
  /** @type {Promise<T> | undefined} */
  let started;
  return () =>
    (started ??= start().catch((error) => {
      started = undefined;
      throw error;
    }));
}
