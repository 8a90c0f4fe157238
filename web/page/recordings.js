// The recordings of play. Each is in memory, and is copied to IndexedDB in pieces as it grows, keyed by its path and the
// piece's offset. Only those that a save names are kept from one visit to the next.

import * as texts from "./texts.js";

const DATABASE_VERSION = 1;
const PIECES = "pieces";

class Recording {
  /** @type {Uint8Array<ArrayBuffer>} */
  #buffer = new Uint8Array(1 << 16);
  size = 0;
  /** How many of its bytes have been handed to the database, and how many that has kept. */
  sent = 0;
  kept = 0;

  get bytes() {
    return this.#buffer.subarray(0, this.size);
  }

  /** @param {Uint8Array} more */
  append(more) {
    if (this.size + more.length > this.#buffer.length) {
      const before = this.bytes;
      this.#buffer = new Uint8Array(2 * (this.size + more.length));
      this.#buffer.set(before);
    }
    this.#buffer.set(more, this.size);
    this.size += more.length;
  }
}

/** @type {Map<string, Recording>} */
const inMemory = new Map();
/** The paths of those that this tab has made, from the latest. @type {string[]} */
let own = [];
/** @type {IDBDatabase | undefined} */
let database;

export const listener = { onRefusal: (/** @type {unknown} */ _cause) => {}, onRecovery: () => {} };

/** A tab cannot know which recordings the others are making. So it tells them what it has deleted, and they put theirs back. */
const deletions = new BroadcastChannel(texts.NAMESPACE);
deletions.onmessage = (/** @type {MessageEvent<string>} */ { data: path }) => {
  const recording = path === own[0] ? inMemory.get(path) : undefined;
  if (recording) send(path, Object.assign(recording, { sent: 0, kept: 0 }));
};

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function answer(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {IDBTransactionMode} mode */
function pieces(mode) {
  if (!database) throw new Error("this browser gives the page no database");
  return database.transaction(PIECES, mode).objectStore(PIECES);
}

/** @param {string} path */
const piecesOf = (path) => IDBKeyRange.bound([path, 0], [path, Infinity]);

/** @param {string} path */
const isSaved = (path) => texts.all().some((text) => text.includes(path.slice(path.lastIndexOf("/"))));

/** Reads those that saves name, which another tab may have made, and deletes the rest. */
export async function refresh() {
  try {
    if (!database) {
      const opening = indexedDB.open(texts.NAMESPACE, DATABASE_VERSION);
      opening.onupgradeneeded = () => opening.result.createObjectStore(PIECES);
      database = await answer(opening);
      database.onclose = () => (database = undefined);
    }
    for (const path of await tidy()) {
      if (!own.includes(path) && isSaved(path)) inMemory.set(path, await load(path));
    }
  } catch (error) {
    listener.onRefusal(error);
  }
}

/** @param {string} path */
async function load(path) {
  const [store, recording] = [pieces("readonly"), new Recording()];
  const [keys, values] = await Promise.all([answer(store.getAllKeys(piecesOf(path))), answer(store.getAll(piecesOf(path)))]);
  keys.forEach((key, index) => {
    // After a refusal, pieces may overlap or leave a gap.
    const known = recording.size - /** @type {[string, number]} */ (key)[1];
    if (known >= 0) recording.append(values[index].subarray(known));
  });
  recording.sent = recording.kept = recording.size;
  return recording;
}

/** Gives the paths of those that are left. */
async function tidy() {
  const keys = /** @type {[string, number][]} */ (await answer(pieces("readonly").getAllKeys()));
  const paths = [...new Set(keys.map(([path]) => path))];
  const unneeded = paths.filter((path) => !isSaved(path) && path !== own[0]);
  for (const path of unneeded) answer(pieces("readwrite").delete(piecesOf(path))).then(() => deletions.postMessage(path), () => {});
  return paths.filter((path) => !unneeded.includes(path));
}

/**
 * @param {string} folder
 * @param {string} level
 */
export function claim(folder, level) {
  const time = new Date().toISOString().replace("T", "-").replaceAll(":", "").replace(/\.(\d+)Z/, "-$1");
  const path = `${folder}/${time}-${level}.ttr`;
  own = [path, ...own];
  // The last level's can still be downloaded.
  for (const old of inMemory.keys()) if (old !== own[1] && !isSaved(old)) inMemory.delete(old);
  inMemory.set(path, new Recording());
  // A database that fails here fails again when it is written, where that is told.
  tidy().catch(() => {});
  return path;
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function append(path, bytes) {
  const recording = inMemory.get(path);
  recording?.append(bytes);
  if (recording) queueMicrotask(() => send(path, recording));
}

/**
 * @param {string} path
 * @param {Recording} recording
 */
function send(path, recording) {
  const [from, to] = [recording.sent, recording.size];
  const refuse = (/** @type {unknown} */ cause) => {
    recording.sent = recording.kept;
    listener.onRefusal(cause);
  };
  if (from === to) return;
  try {
    const store = pieces("readwrite");
    store.put(recording.bytes.slice(from), [path, from]);
    recording.sent = to;
    store.transaction.onabort = () => refuse(store.transaction.error);
    store.transaction.oncomplete = () => {
      if (from <= recording.kept) recording.kept = Math.max(recording.kept, to);
      if (recording.kept === recording.size) listener.onRecovery();
    };
    // The tab may be closing.
    store.transaction.commit();
  } catch (error) {
    refuse(error);
  }
}

/** @param {string} path */
export function read(path) {
  return inMemory.get(path)?.bytes;
}

/** @param {string} path */
export function isKept(path) {
  const recording = inMemory.get(path);
  return recording !== undefined && recording.kept === recording.size;
}

/** The path of the one that this tab made last. */
export function latest() {
  return own[0];
}
