// Saves and settings, in `localStorage`. That is written at once, so closing the tab loses nothing, and it has room of its
// own, which recordings cannot fill. What the browser refuses stays in memory.

/** Each folder of a host is a game of its own. */
export const NAMESPACE = `tintype:${new URL(".", location.href).pathname}`;

/** @type {Map<string, string>} */
const refused = new Map();

/** Is told whenever a text could not be stored, and with nothing once all are. */
export const listener = { onRefusal: (/** @type {unknown} */ _cause) => {}, onRecovery: () => {} };

/** A browser that refuses storage throws as soon as it is asked for it. */
function storage() {
  try {
    return window.localStorage;
  } catch {
    return undefined;
  }
}

/** @param {string} path */
export function read(path) {
  return refused.get(path) ?? storage()?.getItem(NAMESPACE + path) ?? undefined;
}

export function all() {
  const keys = Object.keys(storage() ?? {}).filter((key) => key.startsWith(NAMESPACE));
  return [...keys.map((key) => storage()?.getItem(key) ?? ""), ...refused.values()];
}

/**
 * @param {string} path
 * @param {string} text
 */
export function write(path, text) {
  const hadRefusals = refused.size > 0;
  try {
    for (const [waiting, content] of refused.set(path, text)) {
      window.localStorage.setItem(NAMESPACE + waiting, content);
      refused.delete(waiting);
    }
    if (hadRefusals) listener.onRecovery();
  } catch (error) {
    listener.onRefusal(error);
  }
}

/** @param {string} path */
export function remove(path) {
  refused.delete(path);
  storage()?.removeItem(NAMESPACE + path);
}
