// What the game asks of the page. `src/platform/browser/host.rs` declares these.

import { element } from "./dom.js";
import * as files from "./files.js";
import { showWaiting, tell } from "./notices.js";

export { read as readFile } from "./files.js";
export { append as appendRecording, claim as claimRecording, isKept } from "./recordings.js";
export { loadSound, playSound } from "./sound.js";
export { remove as removeText, write as writeText } from "./texts.js";

export const state = {
  /** @type {"webgpu" | "webgl2" | undefined} */
  backend: undefined,
  /** @type {string | undefined} */
  panic: undefined,
};

/** @param {string} path */
export function fileSize(path) {
  return files.read(path)?.length;
}

export function isWebGpu() {
  return state.backend === "webgpu";
}

export function spareCanvas() {
  return element("canvas");
}

/** @param {HTMLCanvasElement} canvas */
export function pixelsOf(canvas) {
  const { width, height } = canvas;
  const copy = Object.assign(element("canvas"), { width, height }).getContext("2d");
  copy?.drawImage(canvas, 0, 0);
  return copy ? new Uint8Array(copy.getImageData(0, 0, width, height).data.buffer) : undefined;
}

/** @param {string} text */
export function print(text) {
  tell("To copy", text.trim());
}

/** @param {number | undefined} share */
export function showProgress(share) {
  if (share !== undefined) showWaiting("Playing the past again…", share);
}

/** @param {string} message */
export function reportPanic(message) {
  state.panic = message;
}
