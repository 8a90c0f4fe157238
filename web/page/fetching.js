// Downloads: the page's own large files, and those that a link names.

import { causeOf } from "./dom.js";
import startUnpacker, { Unpacker } from "./unpacker.js";

export const MAX_FILE_BYTES = 512 * 2 ** 20;

/** @param {string} name */
export function tooLarge(name) {
  return new Error(`${name}: it is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the most that the page opens`);
}

/** @param {Response} response */
function bodyOf(response) {
  if (!response.ok || !response.body) throw new Error(`the server answers ${response.status} ${response.statusText}`.trim());
  return response.body;
}

/**
 * @param {(bytes: number) => void} heard is told how many have come so far
 * @returns {TransformStream<Uint8Array<ArrayBuffer>, Uint8Array<ArrayBuffer>>}
 */
function counting(heard) {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, onward) {
      heard((bytes += chunk.length));
      onward.enqueue(chunk);
    },
  });
}

/** @param {string} name */
function fetchOwn(name) {
  return fetch(new URL(name, import.meta.url));
}

/** @returns {Promise<TransformStream<Uint8Array, Uint8Array>>} */
async function unpacking() {
  // Given as bytes, it needs no type from the host.
  await startUnpacker({ module_or_path: await new Response(bodyOf(await fetchOwn("unpacker_bg.wasm"))).arrayBuffer() });
  const unpacker = new Unpacker();
  return new TransformStream({
    transform: (chunk, onward) => onward.enqueue(unpacker.push(chunk)),
    flush: (onward) => onward.enqueue(unpacker.finish()),
  });
}

/**
 * One of the page's own files. They are unpacked here, so they travel compressed from any host.
 * @param {string} name
 * @param {(bytes: number) => void} heard
 */
export async function fetchPacked(name, heard = () => {}) {
  const [response, unpacked] = await Promise.all([fetchOwn(`${name}.lz`), unpacking()]);
  return bodyOf(response).pipeThrough(counting(heard)).pipeThrough(unpacked);
}

/**
 * @param {string} address
 * @param {(name: string, share: number | undefined) => void} heard
 */
export async function fetchNamed(address, heard) {
  // No host is ever sent a fragment, so a `#` is part of the name.
  const escaped = address.replaceAll("#", "%23");
  const url = URL.canParse(escaped, location.href) ? new URL(escaped, location.href) : undefined;
  if (url?.protocol !== "https:" && url?.protocol !== "http:") throw new Error(`${address}: it is no web address`);
  const last = url.pathname.split("/").pop() ?? "";
  const name = new URLSearchParams(`name=${last.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("name") || "file";
  let isTooLarge = false;
  try {
    heard(name, undefined);
    // Whoever made the link must not get at what only this visitor may see.
    const response = await fetch(url, { credentials: "omit" }).catch(() => {
      throw new Error("it cannot be reached, or its host does not let other sites read it (CORS); download it, and drop it here");
    });
    const total = Number(response.headers.get("Content-Length"));
    const hear = (/** @type {number} */ bytes) => {
      if ((isTooLarge = Math.max(bytes, total) > MAX_FILE_BYTES)) throw tooLarge(address);
      heard(name, total ? bytes / total : undefined);
    };
    return new File([await new Response(bodyOf(response).pipeThrough(counting(hear))).arrayBuffer()], name);
  } catch (error) {
    throw isTooLarge ? tooLarge(address) : new Error(`${address}: ${causeOf(error)}`);
  }
}
