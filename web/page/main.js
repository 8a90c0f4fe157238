// Fetches the game and starts the page, and says so if either stops.

import { causeOf } from "./dom.js";
import { fetchPacked } from "./fetching.js";
import * as files from "./files.js";
import { state } from "./host.js";
import { hideWaiting, showWaiting, tell } from "./notices.js";
import { Page } from "./page.js";
import * as recordings from "./recordings.js";
import start, { runSolution } from "./tintype.js";

const reload = { Reload: () => location.reload() };
let hasStopped = false;

/**
 * WebAssembly cannot unwind, so after a panic or a lack of memory nothing in the game can be trusted.
 * @param {unknown} error
 */
function stop(error) {
  if (hasStopped || (!state.panic && !(error instanceof WebAssembly.RuntimeError))) return;
  hasStopped = true;
  state.panic ??= causeOf(error);
  document.exitPointerLock?.();
  hideWaiting();
  const path = recordings.latest() ?? "";
  const bytes = files.read(path);
  /** @type {Record<string, () => void>} */
  const keep = bytes ? { "Download the recording": () => files.download(path, bytes) } : {};
  tell("The game has stopped", `Your progress is kept, up to the last second.\n\n${state.panic}`, { ...reload, ...keep });
}

addEventListener("error", (event) => stop(event.error));
addEventListener("unhandledrejection", (event) => stop(event.reason));

async function fetchGame() {
  const total = Number(document.body.dataset.gameBytes);
  const code = await fetchPacked("game.wasm", (bytes) => showWaiting("Fetching the game…", bytes / total));
  await start({ module_or_path: new Response(code, { headers: { "Content-Type": "application/wasm" } }) });
}

async function play() {
  const page = new Page();
  // For the console.
  const tintype = { holds: (/** @type {string} */ condition) => page.app.holds(condition), status: () => page.status, runSolution };
  Object.assign(window, { tintype });
  await page.start();
}

await fetchGame().then(play, (error) => {
  hideWaiting();
  const isTooOld = error instanceof ReferenceError || error instanceof WebAssembly.CompileError;
  tell(isTooOld ? "This browser is too old for the game" : "The game cannot be fetched", causeOf(error), reload);
});
