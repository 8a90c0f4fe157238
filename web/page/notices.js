// What the page has to say: the progress bar, and messages that stay until they are dismissed.

import { button, byId, element, setText } from "./dom.js";

/** @type {Map<string, HTMLElement>} */
const shown = new Map();

const BRIEF_MS = 6000;

/**
 * Shows a message, in place of any other with its title.
 * @param {string} title
 * @param {string} text
 * @param {Record<string, () => unknown>} actions by their labels
 */
export function tell(title, text, actions = {}) {
  retract(title);
  const notice = element("div", "", "notice");
  const buttons = Object.entries({ ...actions, Dismiss: () => retract(title) }).map(([label, act]) => button(label, act));
  notice.append(element("h2", title), element("p", text), ...buttons);
  shown.set(title, byId("notices").appendChild(notice));
}

/**
 * Shows a message that goes by itself.
 * @param {string} title
 * @param {string} text
 */
export function mention(title, text) {
  tell(title, text);
  const notice = shown.get(title);
  setTimeout(() => shown.get(title) === notice && retract(title), BRIEF_MS);
}

/** @param {string} title */
export function retract(title) {
  shown.get(title)?.remove();
  shown.delete(title);
}

export function isTelling() {
  return shown.size > 0;
}

/**
 * Covers the page while something is under way.
 * @param {string} activity
 * @param {number} [share] from 0 to 1, if that is known
 */
export function showWaiting(activity, share) {
  byId("loading").hidden = false;
  setText(byId("activity"), activity);
  if (share === undefined) byId("progress").removeAttribute("value");
  else byId("progress").setAttribute("value", String(share));
}

export function hideWaiting() {
  byId("loading").hidden = true;
  offerCancel(undefined);
}

/** @param {(() => unknown) | undefined} cancel ends what is being waited for */
export function offerCancel(cancel) {
  Object.assign(byId("cancel"), { hidden: !cancel, onclick: cancel ?? null });
}
