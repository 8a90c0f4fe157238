// The inspector's cells, as text that can be selected and searched.

import { byId, element, modifiersOf, notchesOf } from "./dom.js";
import { MouseDeed } from "./tintype.js";

export class Inspector {
  #panel = byId("inspector");
  /** Each line as it was last given. @type {string[]} */
  #shown = [];
  #app;

  /**
   * @param {import("./tintype.js").App} app
   * @param {() => void} quit
   */
  constructor(app, quit) {
    this.#app = app;
    const panel = this.#panel;
    panel.addEventListener("keydown", (event) => {
      const isBrowsers = event.metaKey || /^F\d/.test(event.key) || (event.ctrlKey && /^[-+=0cflrtvw]$/.test(event.key));
      if (isBrowsers) return;
      event.preventDefault();
      if (!app.inspectorKey(event.key, modifiersOf(event))) quit();
    });
    document.addEventListener("paste", (event) => this.isShown && app.inspectorPaste(event.clipboardData?.getData("text") ?? ""));
    const give = (/** @type {MouseDeed} */ deed, /** @type {MouseEvent} */ event) => {
      const [{ left, top }, { width, height }] = [byId("lines").getBoundingClientRect(), this.#cell];
      const [column, row] = [(event.clientX - left) / width, (event.clientY - top) / height];
      app.inspectorMouse(deed, Math.max(column, 0), Math.max(row, 0), modifiersOf(event));
    };
    panel.addEventListener("mousedown", (event) => {
      // As in a terminal, Shift selects text.
      if (event.button !== 0) return;
      if (event.shiftKey) return void getSelection()?.removeAllRanges();
      event.preventDefault();
      panel.focus();
      give(MouseDeed.Down, event);
      const dragging = new AbortController();
      addEventListener("mousemove", (moved) => give(MouseDeed.Drag, moved), dragging);
      addEventListener("mouseup", (released) => (give(MouseDeed.Up, released), dragging.abort()), dragging);
    });
    let notches = 0;
    const scroll = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      notches += notchesOf(event);
      if (Math.abs(notches) < 1) return;
      give(notches > 0 ? MouseDeed.ScrollUp : MouseDeed.ScrollDown, event);
      notches = 0;
    };
    panel.addEventListener("wheel", scroll, { passive: false });
  }

  get isShown() {
    return !this.#panel.hidden;
  }

  set isShown(isShown) {
    this.#panel.hidden = !isShown;
    (isShown ? this.#panel : byId("view")).focus();
  }

  get #cell() {
    const probe = byId("cell");
    return { width: probe.getBoundingClientRect().width / probe.textContent.length, height: parseFloat(getComputedStyle(probe).lineHeight) };
  }

  draw() {
    if (!this.isShown) return;
    const [{ clientWidth, clientHeight }, { width, height }] = [this.#panel, this.#cell];
    const changed = this.#app.inspectorLines(clientWidth / width, clientHeight / height);
    if (changed === undefined) return;
    /** @type {import("./types.js").Run[][]} */
    const lines = JSON.parse(changed);
    const [holder, given] = [byId("lines"), lines.map((runs) => JSON.stringify(runs))];
    while (holder.children.length > lines.length) holder.lastChild?.remove();
    while (holder.children.length < lines.length) holder.append(element("div"));
    lines.forEach((runs, row) => {
      if (given[row] !== this.#shown[row]) holder.children[row]?.replaceChildren(...runs.map((run) => span(run, width)));
    });
    this.#shown = given;
  }
}

/**
 * @param {import("./types.js").Run} run
 * @param {number} cellWidth
 */
function span({ text, width, ink, paper, manner }, cellWidth) {
  const span = element("span", text, manner);
  span.style.width = `${width * cellWidth}px`;
  for (const [property, color] of Object.entries({ "--before": ink, "--behind": paper })) {
    if (color !== "reset") span.style.setProperty(property, color.startsWith("#") ? color : `var(--${color}, ${color})`);
  }
  return span;
}
