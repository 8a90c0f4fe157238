// The keyboard, the mouse and the pointer's lock, for the view.

import { byId, modifiersOf, notchesOf } from "./dom.js";
import { isTelling } from "./notices.js";

/** Reloading, the full screen and the developers' tools stay the browser's. */
const BROWSER_KEYS = ["F5", "F11", "F12"];
/** Some browsers also pass on the Esc that has freed the pointer. */
const ESCAPE_ECHO_MS = 200;

export class Devices {
  #view = byId("view");
  #wantsMouse = false;
  #isWatching = false;
  #freedAt = -Infinity;

  /**
   * @param {import("./tintype.js").App} app
   * @param {import("./graphics.js").Graphics} graphics
   */
  constructor(app, graphics) {
    const view = this.#view;
    const point = (/** @type {MouseEvent} */ event) => {
      const [{ left, top }, { scale }] = [view.getBoundingClientRect(), graphics.size];
      if (this.hasMouse) app.look(event.movementX, event.movementY);
      else app.point((event.clientX - left) * scale, (event.clientY - top) * scale);
    };
    view.addEventListener("mousemove", point);
    view.addEventListener("mousedown", (event) => {
      event.preventDefault();
      view.focus();
      if (!this.hasMouse) point(event);
      if (this.#wantsMouse) this.#lock();
      app.click(event.button, true);
    });
    addEventListener("mouseup", (event) => {
      // A mouse's side buttons would leave the page.
      if (event.target === view) event.preventDefault();
      app.click(event.button, false);
    });
    view.addEventListener("contextmenu", (event) => event.preventDefault());
    const scroll = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      app.scroll(notchesOf(event));
    };
    view.addEventListener("wheel", scroll, { passive: false });

    addEventListener("keydown", (event) => {
      if (event.defaultPrevented || !this.#isForTheGame(event)) return;
      event.preventDefault();
      app.key(event.code, event.key, true, event.repeat, modifiersOf(event));
    });
    addEventListener("keyup", (event) => app.key(event.code, event.key, false, false, modifiersOf(event)));
    addEventListener("blur", () => app.letGo());
    document.addEventListener("pointerlockchange", () => {
      // The browser takes Esc for itself while the pointer is locked, so losing the lock is what opens the menu.
      if (this.hasMouse || !this.#wantsMouse || this.#isWatching) return;
      this.#freedAt = performance.now();
      app.pause();
    });

    /** @type {{ keyboard?: { getLayoutMap(): Promise<Map<string, string>> } } & Navigator} */
    const { keyboard } = navigator;
    // Without it, each key's print is learnt as it is pressed.
    keyboard?.getLayoutMap().then((prints) => prints.forEach((print, code) => app.learnKey(code, print)), () => {});
  }

  get hasMouse() {
    return document.pointerLockElement === this.#view;
  }

  /** @param {import("./types.js").Status} status */
  follow({ wantsMouse, playhead }) {
    const isNew = wantsMouse && !this.#wantsMouse;
    [this.#wantsMouse, this.#isWatching] = [wantsMouse, playhead !== null];
    if (isNew && navigator.userActivation?.isActive) this.#lock();
    if (!wantsMouse && this.hasMouse) document.exitPointerLock();
  }

  /** If it is refused, the game says to click. */
  async #lock() {
    if (this.hasMouse) return;
    try {
      await this.#view.requestPointerLock({ unadjustedMovement: true });
    } catch {
      // Not every system can leave out its acceleration.
      await this.#view.requestPointerLock()?.catch(() => {});
    }
  }

  /** @param {KeyboardEvent} event */
  #isForTheGame(event) {
    const { code, target } = event;
    const isShortcut = (event.metaKey || (event.ctrlKey && !event.altKey)) && !this.hasMouse;
    const pressesButton = target instanceof HTMLButtonElement && ["Space", "Enter"].includes(code);
    const movesFocus = code === "Tab" && !this.hasMouse && (this.#isWatching || isTelling());
    const isEcho = code === "Escape" && performance.now() - this.#freedAt < ESCAPE_ECHO_MS;
    return !(isShortcut || pressesButton || movesFocus || isEcho || BROWSER_KEYS.includes(code) || target === byId("inspector"));
  }
}
