// Loads the demangler's module when a report first meets a name that may be mangled.
import init, { demangle } from "ldscope-demangler";
import { compile } from "./compile.js";

/** How the symbols of C++, Rust and OpenMP regions start. */
const MAYBE_MANGLED = /^_*([ZR]|omp_offloading_)/;

let isLoaded = false;

/**
 * Does some work, and once more with the demangler if it turns out to need that.
 * @template T
 * @param {string} url
 * @param {(demangle: (symbol: string) => string) => T} work
 */
export async function withDemangler(url, work, { optional = false } = {}) {
  if (isLoaded) return work(demangle);
  let isNeeded = false;
  const plain = work((symbol) => {
    isNeeded ||= MAYBE_MANGLED.test(symbol);
    return symbol;
  });
  if (!isNeeded) return plain;
  try {
    await init({ module_or_path: await compile(new URL(url)) });
  } catch (error) {
    if (optional) return plain;
    throw error;
  }
  isLoaded = true;
  return work(demangle);
}
