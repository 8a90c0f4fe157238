// What is round the view while a recording is open: the timeline, the buttons and the inspector.

import { button, byId, causeOf, element, setText } from "./dom.js";
import { Inspector } from "./inspector.js";
import { linkTo } from "./link.js";
import { mention, tell } from "./notices.js";
import { Timeline } from "./timeline.js";

/**
 * @typedef {object} Exits
 * @property {() => unknown} close
 * @property {(names: string[], addresses: string[]) => unknown} takeOver
 * @property {(name: string) => unknown} compare is given the recording in view
 */

export class Player {
  /** @type {import("./types.js").Outline | null} */
  #outline = null;
  #side = 0;
  #hasGraphics = true;
  /** Where the recordings came from, if they can be linked to. @type {string[]} */
  #addresses = [];
  #app;
  #timeline;
  #inspector;

  /**
   * @param {import("./tintype.js").App} app
   * @param {Exits} exits
   */
  constructor(app, { close, takeOver, compare }) {
    this.#app = app;
    this.#timeline = new Timeline((tick) => app.goTo(tick));
    this.#inspector = new Inspector(app, () => (this.#hasView ? this.#inspect(false) : close()));
    const actions = {
      play: () => app.playOrPause(),
      "take-over": () => takeOver(this.#outline?.sides.map((side) => side.name) ?? [], this.#addresses),
      inspect: () => this.#inspect(!this.#inspector.isShown),
      compare: () => compare(this.#outline?.sides[this.#side]?.name ?? ""),
      "copy-link": () => this.#copyLink(),
      close,
    };
    for (const [id, action] of Object.entries(actions)) byId(id).onclick = action;
    // After a click the keys stay the view's, and Space does not press that button again.
    byId("player").addEventListener("mousedown", (event) => {
      event.preventDefault();
      (this.#hasView ? byId("view") : byId("inspector")).focus();
    });
    document.addEventListener("keydown", (event) => {
      if (!this.#outline || event.defaultPrevented || event.repeat || event.ctrlKey || event.metaKey) return;
      const shortcuts = new Map([
        ["t", () => byId("take-over").click()],
        ["i", () => byId("inspect").click()],
        ["x", () => this.#showSide(1 - this.#side)],
      ]);
      const shortcut = shortcuts.get(event.key.toLowerCase());
      if (shortcut) event.preventDefault();
      shortcut?.();
    });
  }

  get isOpen() {
    return this.#outline !== null;
  }

  get #hasView() {
    return this.#hasGraphics && (this.#outline?.sides[this.#side]?.isDrawable ?? true);
  }

  /**
   * Shows the recordings that the game has open, or goes away if it has none.
   * @param {string[]} addresses
   * @param {boolean} hasGraphics
   */
  follow(addresses, hasGraphics) {
    /** @type {import("./types.js").Outline | null} */
    const outline = JSON.parse(this.#app.outline());
    [this.#outline, this.#side, this.#addresses, this.#hasGraphics] = [outline, 0, addresses, hasGraphics];
    byId("player").hidden = !outline;
    document.title = [...(outline?.sides.map((side) => side.name) ?? []), "Tintype"].join(" · ");
    byId("copy-link").hidden = addresses.length === 0;
    const isPair = outline?.sides.length === 2;
    byId("compare").hidden = isPair;
    const flaws = outline?.sides.flatMap(({ name, flaws }) => flaws.map((flaw) => `${name}: ${flaw}`)) ?? [];
    if (flaws.length > 0) tell("Part of the recording is missing", `${flaws.join("\n")}\nThe rest is shown.`);
    this.#layOut();
    this.#inspect(isPair || !this.#hasView);
  }

  /** @param {import("./types.js").Playhead | null} playhead */
  draw(playhead) {
    if (!this.#outline) return;
    this.#inspector.draw();
    if (!playhead) return;
    this.#timeline.moveTo(playhead.tick);
    const side = this.#outline.sides[this.#side];
    const damage = side?.lost.find(([first]) => first <= playhead.tick);
    const obstacle = side?.unplayable ?? (damage && `Tick ${damage[0]} is damaged, so it can be taken over only before that`);
    Object.assign(byId("take-over"), { disabled: Boolean(obstacle), title: obstacle ?? "T" });
    setText(byId("position"), `Tick ${playhead.tick} of ${playhead.last}`);
    setText(byId("play"), playhead.isPlaying && playhead.tick < playhead.last ? "Pause" : "Play");
  }

  /** @param {boolean} isShown */
  #inspect(isShown) {
    if (!isShown && !this.#hasView) return;
    this.#inspector.isShown = isShown;
    byId("inspect").ariaPressed = String(isShown);
  }

  /** @param {number} side */
  #showSide(side) {
    if (!this.#outline?.sides[side]) return;
    this.#app.showSide((this.#side = side));
    this.#layOut();
    if (!this.#hasView) this.#inspect(true);
  }

  #layOut() {
    for (const id of ["view", "timeline", "play", "position", "take-over", "inspect"]) byId(id).hidden = !this.#hasView;
    const [sides, side] = [this.#outline?.sides ?? [], this.#outline?.sides[this.#side]];
    if (!side) return;
    const chooser = (/** @type {import("./types.js").Side} */ { name }, /** @type {number} */ index) =>
      Object.assign(button(`${"AB"[index]}: ${name}`, () => this.#showSide(index)), {
        title: "X shows the other",
        ariaPressed: String(index === this.#side),
      });
    byId("sides").replaceChildren(...(sides.length > 1 && this.#hasView ? sides.map(chooser) : [element("span", sides.map((it) => it.name).join(" and "))]));
    const differs = sides.some((it) => it.firstDifference !== null);
    const verdict = side.firstDifference === null ? "This one has ended where they first differ" : `They first differ at tick ${side.firstDifference}`;
    setText(byId("verdict"), sides.length < 2 ? "" : differs ? verdict : "They do not differ");
    this.#timeline.show(side);
  }

  async #copyLink() {
    const link = linkTo(this.#addresses, this.#app.tick() ?? 0);
    history.replaceState(null, "", link);
    try {
      await navigator.clipboard.writeText(link);
      mention("The link is copied", link);
    } catch (error) {
      console.warn(causeOf(error));
      tell("The link is in the address bar", link);
    }
  }
}
