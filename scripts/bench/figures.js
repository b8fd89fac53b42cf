// What the benchmarks do with their measurements.

/** @type {(values: number[], share?: number) => number} The median, unless another share is given. */
export const quantile = (values, share = 0.5) => [...values].sort((a, b) => a - b)[Math.floor(values.length * share)];

/** @type {(met: boolean, text: string) => void} */
export function result(met, text) {
  console.log(`${met ? "met   " : "MISSED"} ${text}`);
  if (!met) process.exitCode = 1;
}
