// Makes a wasm module compress better, without changing what it does.
import { readFile, writeFile } from "node:fs/promises";
import binaryen from "binaryen";

/**
 * Sorts the functions by name, and then drops the names. Copies of one generic function become
 * neighbours, within gzip's window. Binaryen's own -Oz makes the gzipped file larger.
 * @param {string} path
 */
export async function orderWasm(path) {
  const module = binaryen.readBinary(await readFile(path));
  module.runPasses(["duplicate-function-elimination", "reorder-functions-by-name", "strip-producers"]);
  await writeFile(path, module.emitBinary());
  module.dispose();
}
