// The files that the game sees. Those that the page is given go by their bare names, and are never stored or sent.

import { element } from "./dom.js";
import { MAX_FILE_BYTES, tooLarge } from "./fetching.js";
import * as recordings from "./recordings.js";
import * as texts from "./texts.js";

/** As `src/platform/browser/files.rs` has it. */
const STORED = "storage/";

/** @type {Map<string, Uint8Array<ArrayBuffer>>} */
let given = new Map();

/** @param {string} path */
export function read(path) {
  if (!path.startsWith(STORED)) {
    // A scene names its textures with their folders, which a drop does not have, and on most desktops in any letter case.
    const name = path.slice(path.lastIndexOf("/") + 1);
    return given.get(name) ?? [...given].find(([other]) => other.toLowerCase() === name.toLowerCase())?.[1];
  }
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
    const bytes = await file.arrayBuffer().catch((cause) => {
      throw new Error(`${file.name}: it cannot be read. If it is a folder, drop the files in it, or the pack that is made from it.`, { cause });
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
