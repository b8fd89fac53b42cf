// A worker. Its first message is a compiled wasm module, and each later one is a call.
import { load, perform } from "./engine.js";

/** @param {MessageEvent<import("./engine.js").Call>} event */
async function reply({ data: call }) {
  try {
    const value = await perform(call, (progress) => postMessage({ progress }));
    postMessage({ value }, { transfer: value instanceof Uint8Array ? [value.buffer] : [] });
  } catch (error) {
    // A trap leaves the instance unusable. Reported, it makes the client start another worker.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) return reportError(error);
    // An error's own properties do not survive being posted.
    postMessage({ error, details: Object.assign({}, error) });
  }
}

onmessage = async ({ data: setup }) => {
  await load(setup);
  onmessage = reply;
  postMessage({});
};
