// Telling a player whose progress the browser will not store, and letting them take it along.

import { causeOf } from "./dom.js";
import { retract, tell } from "./notices.js";
import * as recordings from "./recordings.js";
import * as texts from "./texts.js";

const [UNSAVED, UNRECORDED] = ["Your progress is not being stored", "Your place in this level is not being stored"];

/** @param {unknown} cause */
function reason(cause) {
  const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
  return isFull ? "The browser's storage is full." : `The browser refuses to store it (${causeOf(cause)}).`;
}

/**
 * Gives a function to call once the progress has been downloaded.
 * @param {() => unknown} downloadProgress
 */
export function watchStorage(downloadProgress) {
  /** Each is told once, until it has mended. @type {Set<string>} */
  const told = new Set();
  let isAtRisk = false;
  texts.listener.onRefusal = (cause) => {
    isAtRisk = true;
    if (told.has(UNSAVED)) return;
    told.add(UNSAVED);
    retract(UNRECORDED);
    const advice = "It lasts while this tab is open. Download it before you leave, here or at the title, and drop that file on the page next time.";
    tell(UNSAVED, `${reason(cause)} ${advice}`, { "Download the progress": downloadProgress });
  };
  texts.listener.onRecovery = () => {
    isAtRisk = false;
    if (told.delete(UNSAVED)) retract(UNSAVED);
  };
  recordings.listener.onRefusal = (cause) => {
    if (told.has(UNRECORDED) || told.has(UNSAVED)) return;
    told.add(UNRECORDED);
    const advice = "Continue will go on from the last place that was stored. To keep this one, download the recording from the menu.";
    tell(UNRECORDED, `${reason(cause)} ${advice}`);
  };
  recordings.listener.onRecovery = () => {
    if (told.delete(UNRECORDED)) retract(UNRECORDED);
  };
  addEventListener("beforeunload", (event) => isAtRisk && event.preventDefault());
  return () => void (isAtRisk = false);
}
