// A worker. Its first message is a compiled wasm module, and each later one is a call.
import { load, perform } from "./calls.js";

/**
 * @param {import("./calls.js").Setup} setup
 * @param {import("./calls.js").Call} call
 */
async function reply(setup, call) {
  try {
    const value = await perform(setup, call, (progress) => postMessage({ progress }));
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
  onmessage = ({ data: call }) => reply(setup, call);
  postMessage({});
};
