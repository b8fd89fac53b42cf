// The public module: `analyze`, `optimize` and, where there is a DOM, `<ldscope-demo>`.
import { defineElement } from "./element.js";
import { unpack } from "./packed.js";
import { runtime } from "./runtime.js";

/**
 * Passes options on as text, which is how the command line and the element give them.
 * @param {"analyze" | "optimize"} name
 * @param {unknown} ir
 * @param {unknown} options
 */
async function call(name, ir, options) {
  if (typeof ir !== "string") throw new TypeError("the IR must be a string");
  if (typeof (options ?? {}) !== "object") throw new TypeError("the options must be an object");
  const given = Object.entries(options ?? {}).filter(([, value]) => value !== undefined && value !== null);
  return (await runtime()).call({ name, input: ir, options: given.flat().map(String) });
}

/**
 * The JSON of `ldscope report`. Faults in the IR are among its diagnostics; a wrong option rejects.
 * @param {string} ir
 * @param {object} [options]
 * @returns {Promise<unknown>}
 */
export async function analyze(ir, options) {
  return unpack(/** @type {import("./packed.js").PackedReport} */ (await call("analyze", ir, options)));
}

/**
 * The text of `ldscope opt`. Rejects on a wrong option, and on IR that LLVM would refuse.
 * @param {string} ir
 * @param {object} [options]
 * @returns {Promise<string>}
 */
export async function optimize(ir, options) {
  return /** @type {string} */ (await call("optimize", ir, options));
}

if (globalThis.customElements && !customElements.get("ldscope-demo")) defineElement();
