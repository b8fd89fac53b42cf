// The calls that do the analysis, on whichever thread imports this.
import { analyze, answer, optimize } from "ldscope-wasm";

/** @typedef {{ name: "answer" | "analyze" | "optimize", input: unknown, options?: unknown }} Call */

/** @param {Call} call */
export function run({ name, input, options }) {
  return { answer, analyze, optimize }[name](input, options);
}
