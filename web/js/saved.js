// Work kept in the browser. web/src/page/shelf.rs binds the class, and writes the `fields`.
//
// IndexedDB lists each piece of work in `entries`, and holds its text and files in `contents`.
// Session storage says which one this tab has open, and with which fields. A text that is not in
// IndexedDB stands there whole, as a version 1 record: the fields, a line feed and the text.
import { openDB } from "idb";
import { gather } from "./page-files.js";

/** @typedef {import("./files.js").OpenedFile} OpenedFile */
/** @typedef {{ text: string, files: OpenedFile[] }} Content */
/** @typedef {{ id: string, fields: string, signature?: string, size: number, time: number, writer: string }} Entry */
/** @typedef {Content & { fields: string, signature?: string, id?: string, stored?: string }} Work `stored` is the text that entry `id` was given */
/** @typedef {import("idb").IDBPDatabase} Database */
/** @typedef {import("idb").IDBPTransaction<unknown, string[], "readwrite">} Transaction */

const STORES = ["entries", "contents"];
const PLACE_KEY = "ldscope:place";
const RECORD_KEY = "ldscope:tab";
/** Version 1 kept its records in local storage, under this, the time and a random number. */
const DRAFT_PREFIX = "ldscope:draft:";

const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** @param {Content} content */
const sizeOf = ({ text, files }) => files.reduce((sum, { blob }) => sum + blob.size, text.length);

/** @param {Content} content */
const listOf = ({ files }) => JSON.stringify(files.map(({ path, blob }) => [path, blob.size, blob instanceof File && blob.lastModified]));

/**
 * @param {string | null} record
 * @returns {Work | undefined} nothing for a record of a later version
 */
function readRecord(record) {
  const [, fields, text] = record?.match(/^(v=1(?:&[^\n]*)?)\n(.*)$/s) ?? [];
  return fields ? { fields, text, files: [] } : undefined;
}

/**
 * Runs `steps` in one transaction, and resolves once that is on disk.
 * @template T
 * @param {Database} database
 * @param {(transaction: Transaction) => Promise<T>} steps
 */
async function change(database, steps) {
  const transaction = database.transaction(STORES, "readwrite");
  const [result] = await Promise.all([steps(transaction), transaction.done]);
  return result;
}

/**
 * @param {Transaction} transaction
 * @param {Entry} entry
 * @param {Content} content
 */
const put = (transaction, entry, { text, files }) =>
  Promise.all([transaction.objectStore("contents").put({ text, files }, entry.id), transaction.objectStore("entries").put(entry)]);

/**
 * Moves version 1's drafts over. Each leaves local storage only when its copy is safe.
 * @param {Database} database
 */
async function migrate(database) {
  for (const id of Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX))) {
    const work = readRecord(localStorage.getItem(id));
    if (!work) continue;
    const time = parseInt(id.slice(DRAFT_PREFIX.length));
    await change(database, (transaction) => put(transaction, { id, fields: work.fields, size: sizeOf(work), time, writer: "" }, work));
    localStorage.removeItem(id);
  }
}

/**
 * The entry that already holds this content under the same name and options, if one does.
 * @param {Transaction} transaction
 * @param {Work} content
 * @returns {Promise<Entry | undefined>}
 */
async function twin(transaction, content) {
  const entries = await transaction.objectStore("entries").getAll();
  for (const entry of entries.filter(({ size, signature }) => size > 0 && size === sizeOf(content) && signature === content.signature)) {
    const other = await transaction.objectStore("contents").get(entry.id);
    if (other.text === content.text && listOf(other) === listOf(content)) return entry;
  }
}

/** @param {() => void} write a write to session storage, which may be full or blocked */
function ifAllowed(write) {
  try {
    write();
  } catch {
    // IndexedDB has the work, or the user has been told that it does not.
  }
}

const connect = async () =>
  openDB("ldscope", 1, {
    upgrade(database) {
      database.createObjectStore("entries", { keyPath: "id" });
      database.createObjectStore("contents");
    },
  });

export class Shelf {
  #database = connect();
  /** Only the page that last wrote a text overwrites it. Any other's edit makes a new entry. */
  #writer = newId();
  /** @type {Work} */
  #work = { fields: "", text: "", files: [] };
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** Whether the open work belongs in IndexedDB. */
  #listed = false;
  /** A write that is under way when the page goes may never end. */
  #leaving = false;
  /** @type {Work | undefined} what this tab had open, or else the newest work */
  restored;
  gather = gather;

  /** Resolves also where the browser refuses storage; each save then fails. */
  static async open() {
    const shelf = new Shelf();
    await shelf.#database.then(migrate).catch(() => {});
    shelf.restored = await shelf.#restore().catch(() => undefined);
    addEventListener("beforeunload", (event) => shelf.atRisk && event.preventDefault());
    addEventListener("pagehide", () => {
      shelf.#leaving = true;
      shelf.#notePlace();
    });
    addEventListener("pageshow", () => (shelf.#leaving = false));
    return shelf;
  }

  async #restore() {
    const record = readRecord(sessionStorage.getItem(RECORD_KEY));
    if (record) return record;
    const place = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "{}");
    const entries = await this.list();
    const entry = entries.find(({ id }) => id === place.id);
    if (!entry) return entries.length ? this.read(entries[0].id) : undefined;
    if (entry.writer === place.writer) await (await this.#database).put("entries", { ...entry, writer: this.#writer });
    return { ...(await this.read(entry.id)), fields: place.fields };
  }

  /** The open work's entry. */
  get current() {
    return this.#work.id;
  }

  /** Whether closing the tab now would lose text. Opened files are still where they came from. */
  get atRisk() {
    return this.#listed && !this.#work.files.length && this.#work.stored !== this.#work.text;
  }

  /**
   * Runs `step` after all that was asked before it.
   * @template T
   * @param {(database: Database) => Promise<T>} step
   */
  #inTurn(step) {
    const attempt = async () => step(await this.#database);
    // A browser may close the connection, as when it clears storage or wakes a tab.
    const again = () => {
      this.#database.then((database) => database.close()).catch(() => {});
      this.#database = connect();
      return attempt();
    };
    const result = this.#queue.then(attempt).catch(again);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Resolves when every save so far has succeeded or failed. */
  settled() {
    return this.#queue;
  }

  /** @returns {Promise<Entry[]>} newest first */
  list() {
    return this.#inTurn(async (database) => (await database.getAll("entries")).sort((a, b) => b.time - a.time));
  }

  /**
   * @param {string} id
   * @returns {Promise<Work>}
   */
  read(id) {
    return this.#inTurn(async (database) => {
      const [entry, content] = await Promise.all(STORES.map((store) => database.get(store, id)));
      if (!entry) throw new Error("it has been deleted");
      return { ...content, id, fields: entry.fields, stored: content.text };
    });
  }

  /**
   * Makes the following saves those of other work.
   * @param {Work} [work] as `read` gave it; absent for new work
   * @param {OpenedFile[]} [files] the new work's files
   */
  begin(work, files = []) {
    this.#work = work ?? { fields: "", text: "", files };
  }

  /**
   * Keeps the open work for a reload, and under Recent if it is `listed`.
   * @param {string} fields
   * @param {string} signature tells it from other work on the same content
   * @param {string | undefined} text absent if it has not changed
   * @param {boolean} listed
   */
  async save(fields, signature, text, listed) {
    const work = Object.assign(this.#work, { fields, signature, text: text ?? this.#work.text });
    this.#listed = listed;
    this.#notePlace();
    if (!listed) return;
    await this.#inTurn(async (database) => Object.assign(work, await change(database, (transaction) => this.#write(transaction, work))));
    this.#notePlace();
  }

  /**
   * @param {Transaction} transaction
   * @param {Work} work
   */
  async #write(transaction, { ...work }) {
    const size = sizeOf(work);
    const facts = { fields: work.fields, signature: work.signature, size, time: Date.now() };
    /** @type {Entry | undefined} */
    const own = work.id && (await transaction.objectStore("entries").get(work.id));
    // An edit that removes most of a text leaves the text under Recent.
    const mayOverwrite = own?.writer === this.#writer && size * 2 >= own.size;
    const same = own && work.stored === work.text ? own : !mayOverwrite && (await twin(transaction, work));
    const entry = same ? { ...same, ...facts } : { id: mayOverwrite ? own.id : newId(), writer: this.#writer, ...facts };
    await (same ? transaction.objectStore("entries").put({ ...entry, size: same.size }) : put(transaction, entry, work));
    return { id: entry.id, stored: work.text };
  }

  #notePlace() {
    const withText = !this.#listed || (this.#leaving && this.atRisk);
    const { id, fields, text } = this.#work;
    ifAllowed(() => {
      sessionStorage.removeItem(RECORD_KEY);
      if (id) sessionStorage.setItem(PLACE_KEY, JSON.stringify({ id, fields, writer: this.#writer }));
      if (withText && fields) sessionStorage.setItem(RECORD_KEY, `${fields}\n${text}`);
    });
  }

  /**
   * @param {string} id
   * @returns {Promise<() => Promise<unknown>>} puts the work back
   */
  remove(id) {
    return this.#inTurn((database) =>
      change(database, async (transaction) => {
        const [entry, content] = await Promise.all(STORES.map((store) => transaction.objectStore(store).get(id)));
        await Promise.all(STORES.map((store) => transaction.objectStore(store).delete(id)));
        return () => this.#inTurn(() => change(database, async (again) => entry && put(again, entry, content)));
      }),
    );
  }
}
