// The calls that do the analysis, on whichever thread imports this.
import initDemangler, { demangle } from "ldscope-demangler";
import { analyze, answer, optimize } from "ldscope-wasm";
import { compile } from "./compile.js";

/**
 * @typedef {object} Call
 * @property {"answer" | "analyze" | "optimize"} name
 * @property {any} input
 * @property {string[]} [options] names and values in turn
 */

/** How every C++ and Rust symbol starts, among others. */
const MAYBE_MANGLED = /^_*[ZR]/;

let canDemangle = false;

/**
 * @param {Call} call
 * @param {string} demanglerUrl from the main thread, because a bundler may have moved this file
 */
export async function run({ name, input, options = [] }, demanglerUrl) {
  if (name === "optimize") return optimize(input, options);
  /** @param {(symbol: string) => string} rename */
  const attempt = (rename) => (name === "answer" ? answer(input, rename) : analyze(input, options, rename));
  if (canDemangle) return attempt(demangle);

  let mangled = false;
  const result = attempt((symbol) => ((mangled ||= MAYBE_MANGLED.test(symbol)), symbol));
  if (!mangled) return result;
  try {
    await initDemangler({ module_or_path: await compile(new URL(demanglerUrl)) });
  } catch (error) {
    // Offline, the page is still of use with mangled names. The API promises the whole report.
    if (name === "answer") return result;
    throw error;
  }
  canDemangle = true;
  return attempt(demangle);
}
