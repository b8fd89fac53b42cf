// Lists what the user chose or dropped, folders included. web/src/page/shelf.rs binds `gather`.

/** @typedef {import("./files.js").OpenedFile} OpenedFile */

/** A link cycle looks like a folder with no bottom. */
const DEEPEST = 32;

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<OpenedFile[]>}
 */
async function walk(entry, depth = 0) {
  const path = entry.fullPath.replace(/^\//, "");
  if (entry.isFile) return [{ path, blob: await new Promise((...ends) => /** @type {FileSystemFileEntry} */ (entry).file(...ends)) }];
  if (depth > DEEPEST) throw new Error(`${path.split("/")[0]} is more than ${DEEPEST} folders deep`);
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (!batch.length) return files.flat();
    for (const inner of batch) files.push(await walk(inner, depth + 1));
  }
}

/**
 * It takes what it needs of `source` before it first waits, while the event still allows that.
 * @param {HTMLInputElement | DataTransfer} source
 * @returns {Promise<{ name: string, files: OpenedFile[] }>}
 */
export async function gather(source) {
  const entries = "items" in source ? [...source.items].flatMap((item) => item.webkitGetAsEntry() ?? []) : [];
  const plain = [...(source.files ?? [])].map((blob) => ({ path: blob.webkitRelativePath || blob.name, blob }));
  const files = entries.some((entry) => entry.isDirectory) ? (await Promise.all(entries.map((entry) => walk(entry)))).flat() : plain;
  const [first, ...others] = new Set(files.map(({ path }) => path.split("/")[0]));
  return { name: others.length ? `${first} and ${others.length} more` : (first ?? ""), files };
}
