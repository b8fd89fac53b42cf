// Restores a report from the `PackedReport` of web/src/packed.rs.

/**
 * @typedef {object} PackedReport
 * @property {{ gpus: Record<"kernels" | "atomics", unknown>[] }} report
 * @property {number[]} kernels for each GPU, the one that holds its list
 * @property {number[]} atomics likewise
 */

/**
 * For plain data. `structuredClone` takes longer than the analysis.
 * @param {unknown} value
 * @returns {unknown}
 */
function copy(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copy);
  /** @type {Record<string, unknown>} */
  const fields = { ...value };
  for (const key in fields) if (typeof fields[key] === "object") fields[key] = copy(fields[key]);
  return fields;
}

/**
 * No two GPUs share an object, so a caller may change one.
 * @param {PackedReport} packed
 */
export function unpack({ report, ...holders }) {
  for (const list of /** @type {const} */ (["kernels", "atomics"])) {
    holders[list].forEach((holder, gpu) => {
      if (holder !== gpu) report.gpus[gpu][list] = copy(report.gpus[holder][list]);
    });
  }
  return report;
}
