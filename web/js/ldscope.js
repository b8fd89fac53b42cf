// The public module, which static/ldscope.d.ts describes. Where there is a DOM, it defines `<ldscope-demo>`.
import { defineElement } from "./element.js";
import { answers, runs } from "./modules.js";
import { unpack } from "./packed.js";

/** @typedef {typeof import("../../static/ldscope.js")} Api */

/** @param {unknown} ir */
function checkIr(ir) {
  if (typeof ir !== "string") throw new TypeError("the IR must be a string");
}

/**
 * @template Options
 * @param {Options | undefined} options
 * @returns {Partial<Options>}
 */
function checked(options) {
  if (typeof (options ?? {}) !== "object") throw new TypeError("the options must be an object");
  return options ?? {};
}

/** @type {(fields: object) => [string, any][]} */
const given = (fields) => Object.entries(fields).filter(([, value]) => value !== undefined && value !== null);

/**
 * Names and values in turn, as text, which is how the command line and the element give them.
 * @param {object} options
 */
const asText = (options) => given(options).flatMap(([name, value]) => [name, String(value)]);

/** @type {(view: ArrayBufferView) => Uint8Array<ArrayBuffer>} */
const bytesOf = ({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength).slice();

/** @type {Api["analyze"]} */
export async function analyze(ir, options) {
  checkIr(ir);
  const call = { name: "analyze", input: ir, options: asText(checked(options)) };
  return unpack(await answers.call("engine", call));
}

/** @type {Api["optimize"]} */
export async function optimize(ir, options) {
  checkIr(ir);
  const call = { name: "optimize", input: ir, options: asText(checked(options)) };
  return answers.call("engine", call);
}

/** @type {Api["run"]} */
export async function run(ir, options) {
  checkIr(ir);
  const { signal, args = {}, ...rest } = checked(options);
  const byPosition = given(args instanceof Map ? Object.fromEntries(args) : (args ?? {}));
  const entries = byPosition.map(([at, value]) => [at, value instanceof ArrayBuffer ? new Uint8Array(value) : value]);
  if (typeof args !== "object" || entries.some(([at]) => !/^\d+$/.test(at))) throw new TypeError('option "args": expected values by position');
  const buffers = entries.flatMap(([at, value]) => (ArrayBuffer.isView(value) ? [[Number(at), bytesOf(value)]] : []));
  const numbers = entries.flatMap(([at, value]) => (ArrayBuffer.isView(value) ? [] : `${at}=${value}`));
  const call = { name: "run", input: { ir, buffers }, options: asText({ ...rest, args: numbers }) };
  return runs.call("engine", call, { signal });
}

/** @param {import("../../static/ldscope.js").InputFile} file */
function named(file) {
  if (file instanceof File) return { path: file.webkitRelativePath || file.name, blob: file };
  const { path, data } = Object(file);
  const isData = typeof data === "string" || data instanceof Blob || data instanceof ArrayBuffer || ArrayBuffer.isView(data);
  if (typeof path !== "string" || !isData) throw new TypeError("each file must be a File, or have a path and data");
  return { path: path.replaceAll("\\", "/"), blob: new Blob([/** @type {BlobPart} */ (data)]) };
}

/** @type {Api["analyzeFiles"]} */
export async function analyzeFiles(files, options) {
  const { signal, onProgress, ...rest } = checked(options);
  const input = [...files].map(named);
  const builds = await answers.call("machine", { name: "readFiles", input, options: asText(rest) }, { signal, onProgress });
  return answers.call("machine", { name: "analyzeBuilds", input: builds, options: asText(rest) }, { signal });
}

if (globalThis.customElements && !customElements.get("ldscope-demo")) defineElement();
