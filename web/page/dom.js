// Text from a file reaches the page only through `textContent` and attributes, never as markup.

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} text
 */
export function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
export function button(label, action, className = "") {
  return Object.assign(element("button", label, className), { onclick: action });
}

/**
 * Leaves it alone if it has that text, so that a selection and a screen reader are not disturbed.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {unknown} error */
export function causeOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/**
 * The bits of the inspector's `KeyModifiers`.
 * @param {KeyboardEvent | MouseEvent} event
 */
export function modifiersOf(event) {
  return (event.shiftKey ? 1 : 0) | (event.ctrlKey ? 2 : 0) | (event.altKey ? 4 : 0);
}

/**
 * Notches upwards. With Shift, some systems turn the wheel into a sideways one.
 * @param {WheelEvent} event
 */
export function notchesOf(event) {
  const pixelsPerNotch = 50;
  const delta = event.shiftKey && Math.abs(event.deltaX) > Math.abs(event.deltaY) ? event.deltaX : event.deltaY;
  const notches = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? -delta / pixelsPerNotch : -Math.sign(delta);
  // A wheel's notch is 50 to 120 pixels, by the browser, and comes as one event.
  return Math.max(-1, Math.min(1, notches));
}
