// Finds where two texts differ, which spares an editor all the lines around that place.

/** Comparing slices is far faster than comparing characters. */
const STRIDES = [4096, 64, 1];

/**
 * The one change that turns `old` into `text`.
 * @param {string} old
 * @param {string} text
 */
export function difference(old, text) {
  const shortest = Math.min(old.length, text.length);
  let from = 0;
  let tail = 0;
  for (const stride of STRIDES) {
    const next = (/** @type {string} */ of) => of.slice(from, from + stride);
    while (from + stride <= shortest && next(old) === next(text)) from += stride;
  }
  for (const stride of STRIDES) {
    const next = (/** @type {string} */ of) => of.slice(of.length - tail - stride, of.length - tail);
    while (from + tail + stride <= shortest && next(old) === next(text)) tail += stride;
  }
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}
