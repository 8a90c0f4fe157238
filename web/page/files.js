// The files that the game sees. Those that the page is given go by their bare names, and are never stored or sent.

import { causeOf, element } from "./dom.js";
import { MAX_FILE_BYTES, tooLarge } from "./fetching.js";
import * as recordings from "./recordings.js";
import * as texts from "./texts.js";

/** As `src/platform/browser/files.rs` has it. */
const STORED = "storage/";

/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
let given = new Map();

/** @param {string} path */
export function read(path) {
  // A scene names its textures with their folders, which a drop does not have.
  if (!path.startsWith(STORED)) return given.get(path.slice(path.lastIndexOf("/") + 1));
  const text = texts.read(path);
  return text === undefined ? recordings.read(path) : new TextEncoder().encode(text);
}

/**
 * Puts files in place of those that were given before, unless `use` fails on them.
 * @template T
 * @param {File[]} files
 * @param {(names: string[]) => T} use
 */
export async function give(files, use) {
  const [before, next] = [given, new Map()];
  for (const file of files) {
    if (file.size > MAX_FILE_BYTES) throw tooLarge(file.name);
    const bytes = await file.arrayBuffer().catch((error) => {
      throw new Error(`${file.name}: it cannot be read, and may be a folder (${causeOf(error)})`);
    });
    const name = file.name.replaceAll("/", "-");
    next.set(next.has(name) ? name.replace(/(\.[^.]*)?$/, ` (${next.size + 1})$1`) : name, new Uint8Array(bytes));
  }
  given = next;
  try {
    return use([...next.keys()]);
  } catch (error) {
    given = before;
    throw error;
  }
}

/** @returns {Promise<File[]>} */
export function choose() {
  const input = Object.assign(element("input"), { type: "file", multiple: true });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/**
 * @param {string} path
 * @param {Uint8Array} bytes
 */
export function download(path, bytes) {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  Object.assign(element("a"), { href, download: path.slice(path.lastIndexOf("/") + 1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
