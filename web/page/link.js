// What the page's address asks for. It is all after the `#`, which a browser never sends to the host.

export const KEYS = ["open", "tick", "level", "graphics"];

export function readLink() {
  const keys = new URLSearchParams(location.hash.slice(1));
  const value = (/** @type {string} */ key) => keys.get(key)?.trim() || undefined;
  const unknown = [...keys.keys()].filter((key) => !KEYS.includes(key));
  return { unknown, open: keys.getAll("open"), tick: value("tick"), level: value("level"), graphics: value("graphics")?.toLowerCase() };
}

/**
 * @param {string[]} addresses
 * @param {number} tick
 */
export function linkTo(addresses, tick) {
  const legible = (/** @type {string} */ address) => encodeURIComponent(address).replace(/%2F|%3A/g, decodeURIComponent);
  return new URL(`#${addresses.map((address) => `open=${legible(address)}&`).join("")}tick=${tick}`, location.href).href;
}

/** Once something else is open, a reload must not go back to what the link named. The Back button does. */
export function forgetLink() {
  const { graphics } = readLink();
  const hash = graphics ? `#${new URLSearchParams({ graphics })}` : "";
  if (hash !== location.hash) history.pushState(null, "", location.pathname + location.search + hash);
}
