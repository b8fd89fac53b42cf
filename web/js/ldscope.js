// The public module: `analyze`, `optimize` and, where there is a DOM, `<ldscope-demo>`.
import { defineElement } from "./element.js";
import { runtime } from "./runtime.js";

/**
 * The JSON of `ldscope report`. Faults in the IR are among its diagnostics; a wrong option rejects.
 * @param {string} ir
 * @param {object} [options]
 * @returns {Promise<unknown>}
 */
export async function analyze(ir, options) {
  return (await runtime()).call({ name: "analyze", input: ir, options });
}

/**
 * The text of `ldscope opt`. Rejects on a wrong option, and on IR that LLVM would refuse.
 * @param {string} ir
 * @param {object} [options]
 * @returns {Promise<string>}
 */
export async function optimize(ir, options) {
  return /** @type {string} */ (await (await runtime()).call({ name: "optimize", input: ir, options }));
}

if (globalThis.customElements && !customElements.get("ldscope-demo")) defineElement();
