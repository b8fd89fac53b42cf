// The worker. Its first message is the compiled wasm module, and each later one is a call.
import init from "ldscope-wasm";
import { run } from "./engine.js";

/** @param {MessageEvent<{ call: import("./engine.js").Call, demangler: string }>} event */
async function reply({ data: { call, demangler } }) {
  try {
    const value = await run(call, demangler);
    postMessage({ value }, { transfer: value instanceof Uint8Array ? [value.buffer] : [] });
  } catch (error) {
    // A trap leaves the instance unusable. Reported, it makes the client start another worker.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return reportError(error);
    // An error's own properties do not survive being posted.
    postMessage({ error, details: Object.assign({}, error) });
  }
}

onmessage = async ({ data: module }) => {
  await init({ module_or_path: module });
  onmessage = reply;
  postMessage("ready");
};
