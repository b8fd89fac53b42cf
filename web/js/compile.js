// Reads and compiles a wasm module, in a browser or in Node.

/** @param {URL} url */
export async function compile(url) {
  // Node's fetch does not read files.
  const files = url.protocol === "file:" && globalThis.process?.getBuiltinModule("node:fs");
  if (files) return WebAssembly.compile(files.readFileSync(url));
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} answered with status ${response.status}`);
  // Unlike compileStreaming, this works whatever media type the server gives.
  return WebAssembly.compile(await response.arrayBuffer());
}
