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

/** A global that starts as C++ and Rust symbols do, or whose escapes may hide such a start. */
const MAYBE_MANGLED = /@"?_*[ZR\\]/;

let canDemangle = false;

/**
 * @param {Call} call
 * @param {string} url
 */
async function loadDemanglerFor({ name, input }, url) {
  // The page's request holds its text as UTF-8 among other bytes, which are quickest read as Latin-1.
  if (!MAYBE_MANGLED.test(name === "answer" ? new TextDecoder("latin1").decode(input) : input)) return;
  try {
    await initDemangler({ module_or_path: await compile(new URL(url)) });
    canDemangle = true;
  } catch (error) {
    // Offline, the page is still of use with mangled names. The API promises the whole report.
    if (name !== "answer") throw error;
  }
}

/**
 * @param {Call} call
 * @param {string} demanglerUrl from the main thread, because a bundler may have moved this file
 */
export async function run(call, demanglerUrl) {
  const { name, input, options = [] } = call;
  if (name === "optimize") return optimize(input, options);
  if (!canDemangle) await loadDemanglerFor(call, demanglerUrl);
  const rename = canDemangle ? demangle : String;
  return name === "answer" ? answer(input, rename) : analyze(input, options, rename);
}
