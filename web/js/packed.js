// Restores a report from the `PackedReport` of web/src/packed.rs.

/** @typedef {import("../../static/ldscope.js").KernelUsage} KernelUsage */
/** @typedef {import("../../static/ldscope.js").GpuAtomic} GpuAtomic */

/**
 * @typedef {object} PackedReport
 * @property {import("../../static/ldscope.js").Report} report
 * @property {number[]} kernels for each GPU, the one that holds its list
 * @property {number[]} atomics likewise
 */

/**
 * A spread that always meets one shape is many times faster than a general deep copy.
 * @type {(usage: KernelUsage) => KernelUsage}
 */
const copyUsage = (usage) => ({
  ...usage,
  recorded: { ...usage.recorded },
  residency: { ...usage.residency },
  step_up: usage.step_up && { ...usage.step_up },
  other_llvm: usage.other_llvm.map((other) => ({ ...other })),
  other_modes: usage.other_modes.map((other) => ({ ...other })),
  strategies: usage.strategies.map((outcome) => ({ ...outcome })),
});

/** @type {(atomic: GpuAtomic) => GpuAtomic} */
const copyAtomic = (atomic) => ({ ...atomic, instructions: [...atomic.instructions] });

/**
 * No two GPUs share an object, so a caller may change one.
 * @param {PackedReport} packed
 */
export function unpack({ report, kernels, atomics }) {
  report.gpus.forEach((gpu, index, gpus) => {
    if (kernels[index] !== index) gpu.kernels = gpus[kernels[index]].kernels.map(copyUsage);
    if (atomics[index] !== index) gpu.atomics = gpus[atomics[index]].atomics.map(copyAtomic);
  });
  return report;
}
