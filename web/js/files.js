// Feeds files to web/machine. Of a large one, only the ranges that are asked for are read.
import { Reading, runBuild as runInSources } from "ldscope-machine";

/** @typedef {{ path: string, blob: Blob }} OpenedFile */

/** Each read of a blob is slow to start, so it takes at least this much. */
const WINDOW_BYTES = 256 << 10;
const SMALL_FILE_BYTES = 16 << 20;
const PROGRESS_INTERVAL_MS = 50;

/**
 * A function that fills a buffer from an offset of the blob.
 * @param {Blob} blob
 * @returns {Promise<(offset: number, buffer: Uint8Array) => void>}
 */
async function reader(blob) {
  // Only a worker can read a blob without waiting.
  const { FileReaderSync } = /** @type {any} */ (globalThis);
  const isWhole = blob.size <= SMALL_FILE_BYTES || !FileReaderSync;
  let [start, held] = [0, new Uint8Array(isWhole ? await blob.arrayBuffer() : new ArrayBuffer(0))];
  return (offset, buffer) => {
    if (offset < start || offset + buffer.length > start + held.length) {
      const range = blob.slice(offset, offset + Math.max(buffer.length, WINDOW_BYTES));
      [start, held] = [offset, new Uint8Array(new FileReaderSync().readAsArrayBuffer(range))];
    }
    buffer.set(held.subarray(offset - start, offset - start + buffer.length));
  };
}

/**
 * The builds that some files hold, in postcard's encoding.
 * @param {OpenedFile[]} files
 * @param {string[]} options Names and values in turn.
 * @param {(progress: { done: number, total: number, path: string }) => void} onProgress is given bytes
 */
export async function readFiles(files, options, onProgress) {
  const reading = new Reading(options);
  const total = files.reduce((sum, { blob }) => sum + blob.size, 0);
  let [before, toldAt] = [0, -Infinity];
  for (const { path, blob } of files.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    /** @param {number} share */
    const advance = (share) => {
      if (performance.now() - toldAt < PROGRESS_INTERVAL_MS) return;
      toldAt = performance.now();
      onProgress({ done: before + Math.floor(share * blob.size), total, path });
    };
    advance(0);
    const read = await reader(blob).catch((error) => reading.refuse(path, error.message));
    if (read) reading.add(path, { length: blob.size, read, advance }, files.length === 1);
    before += blob.size;
  }
  onProgress({ done: total, total, path: "" });
  return reading.finish();
}

/**
 * Runs or lists the kernels of the page's request, whose machine code is in these files.
 * @param {Uint8Array} request
 * @param {OpenedFile[]} files
 * @param {(reply: Uint8Array) => void} onReply
 */
export async function runBuild(request, files, onReply) {
  const sources = await Promise.all(files.map(async ({ blob }) => ({ length: blob.size, read: await reader(blob), advance() {} })));
  const paths = files.map(({ path }) => path);
  return runInSources(request, paths, sources, onReply);
}
