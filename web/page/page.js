// The page once the game has come: what is open, and each frame.

import { Devices } from "./devices.js";
import { byId, causeOf, setText } from "./dom.js";
import { fetchNamed, fetchPacked } from "./fetching.js";
import * as files from "./files.js";
import { Graphics } from "./graphics.js";
import { state } from "./host.js";
import { KEYS, forgetLink, readLink } from "./link.js";
import { hideWaiting, offerCancel, retract, showWaiting, tell } from "./notices.js";
import { Player } from "./player.js";
import * as recordings from "./recordings.js";
import { watchStorage } from "./safekeeping.js";
import { App, completed } from "./tintype.js";

const [UNOPENED, TOUCH_ONLY] = ["That cannot be opened", "Tintype needs a keyboard and a mouse, or a gamepad"];

export class Page {
  app = new App();
  /** @type {import("./types.js").Status | undefined} */
  status;
  #graphics = new Graphics(this.app, readLink().graphics);
  #devices = new Devices(this.app, this.#graphics);
  #player = new Player(this.app, {
    close: () => this.#goHome(),
    takeOver: (names, addresses) => this.#takeOver(names, addresses),
    compare: (name) => this.#compare(name),
  });
  #onDownloaded = watchStorage(() => this.#downloadProgress());
  /** How many changes of what is open are under way. Each waits for the last. */
  #changes = 0;
  #changed = Promise.resolve();
  #hasAskedForFont = false;
  #isHome = false;

  async start() {
    showWaiting("Starting the graphics…", 1);
    await this.#graphics.open();
    this.#listen();
    await this.#followLink();
    requestAnimationFrame(() => this.#frame());
  }

  #listen() {
    addEventListener("hashchange", () => this.#followLink());
    document.addEventListener("visibilitychange", () => document.hidden && this.app.pause());
    addEventListener("pagehide", () => this.app.pause());

    const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files") ?? false;
    addEventListener("dragover", (event) => {
      byId("drop").hidden = !hasFiles(event);
      if (hasFiles(event)) event.preventDefault();
    });
    addEventListener("dragleave", () => (byId("drop").hidden = true));
    addEventListener("drop", (event) => {
      event.preventDefault();
      byId("drop").hidden = true;
      this.#openFiles([...(event.dataTransfer?.files ?? [])]);
    });

    if (matchMedia("(any-pointer: coarse)").matches && !matchMedia("(any-pointer: fine)").matches) {
      tell(TOUCH_ONLY, "It cannot be played by touch. A recording can be watched here all the same.");
      addEventListener("gamepadconnected", () => retract(TOUCH_ONLY));
    }
  }

  /**
   * Opens something else. If that fails, what was open stays, or else the title opens.
   * @param {() => Promise<unknown>} open
   * @param {string[]} addresses those that it is fetched from
   */
  #change(open, addresses = []) {
    this.#changes += 1;
    const change = async () => {
      retract(UNOPENED);
      try {
        await recordings.refresh();
        await open();
        this.#isHome = open === this.#home;
        this.#player.follow(addresses, this.#graphics.isOpen);
      } catch (error) {
        if (error instanceof WebAssembly.RuntimeError) throw error;
        tell(UNOPENED, causeOf(error));
        this.app.pause();
        if (!this.app.isOpen()) this.app.home();
      } finally {
        this.#changes -= 1;
      }
    };
    return (this.#changed = this.#changed.then(change));
  }

  #followLink() {
    const { unknown, open, tick, level } = readLink();
    if (unknown.length > 0) tell("Part of the link is not understood", `It has ${unknown.join(", ")}, and the keys are ${KEYS.join(", ")}.`);
    if (open.length === 0 && !level) return this.#change(this.#home);
    const follow = async () => {
      if (open.length === 0) return this.app.home(level);
      const fetched = [];
      for (const address of open) fetched.push(await fetchNamed(address, (name, share) => showWaiting(`Fetching ${name}…`, share)));
      await this.#give(fetched, tick, level);
    };
    return this.#change(follow, open);
  }

  #home = async () => this.app.home();

  #goHome() {
    forgetLink();
    return this.#change(this.#home);
  }

  /**
   * @param {string[]} names those of the recordings that are open
   * @param {string[]} addresses
   */
  #takeOver(names, addresses) {
    const tick = String(this.app.tick() ?? 0);
    return this.#change(async () => {
      this.app.takeOver();
      forgetLink();
      offerCancel(() => this.#change(async () => this.app.open(names, tick), addresses));
    });
  }

  /** @param {File[]} chosen */
  #openFiles(chosen) {
    if (chosen.length > 0) this.#change(() => this.#give(chosen).then(forgetLink));
  }

  /**
   * @param {File[]} given
   * @param {string} [tick]
   * @param {string} [level]
   */
  async #give(given, tick, level) {
    showWaiting("Opening…");
    const open = (/** @type {string[]} */ names) => {
      try {
        return this.app.open(names, tick, level);
      } catch (error) {
        if (!tick || error instanceof WebAssembly.RuntimeError) throw error;
        this.app.open(names, undefined, level);
        return tell("The link's tick is not in the recording", causeOf(error));
      }
    };
    const told = await files.give(given, open);
    if (told) tell("A saved game", told);
  }

  /** @param {string} name */
  async #compare(name) {
    const chosen = await files.choose();
    if (chosen.length > 0) this.#openFiles([new File([files.read(name) ?? ""], name), ...chosen]);
  }

  #frame() {
    if (state.panic) return;
    this.#graphics.check();
    const { width, height } = this.#graphics.size;
    /** @type {import("./types.js").Status} */
    let status;
    try {
      status = JSON.parse(this.app.frame(width, height, document.hasFocus(), this.#devices.hasMouse));
    } catch (error) {
      // Whatever is thrown through the game leaves it halfway, as a panic does.
      state.panic ??= causeOf(error);
      throw error;
    }
    this.status = status;
    this.#graphics.follow(status);
    this.#devices.follow(status);
    this.#player.draw(status.playhead);
    if (this.#changes === 0 && !status.isStarting) hideWaiting();
    if (status.missesFont && !this.#hasAskedForFont) this.#fetchFont();
    if (status.request) this.#grant(status.request);
    setText(byId("spoken"), status.menu?.join(": ") ?? "");
    requestAnimationFrame(() => this.#frame());
  }

  /** @param {import("./types.js").Request} request */
  async #grant(request) {
    switch (request.kind) {
      case "chooseFiles":
        return this.#openFiles(await files.choose());
      case "goHome":
        return this.#goHome();
      case "downloadProgress":
        return this.#downloadProgress();
      case "downloadRecording": {
        const bytes = files.read(request.path) ?? new Uint8Array();
        return files.download(request.path, request.isComplete ? bytes : completed(bytes));
      }
      case "tell":
        tell("The game has broken off", request.trouble, this.#isHome ? { Reload: () => location.reload() } : {});
        return this.#isHome || this.#goHome();
    }
  }

  #downloadProgress() {
    const path = this.app.progressPath() ?? "";
    files.download(path, files.read(path) ?? new Uint8Array());
    this.#onDownloaded();
  }

  /** @returns {Promise<void>} */
  async #fetchFont() {
    this.#hasAskedForFont = true;
    /** @type {ArrayBuffer} */
    let font;
    try {
      font = await new Response(await fetchPacked("chinese.otf")).arrayBuffer();
    } catch (error) {
      const title = "The font for Chinese cannot be fetched";
      return tell(title, causeOf(error), { "Try again": () => (retract(title), this.#fetchFont()) });
    }
    this.app.lendFont(new Uint8Array(font));
  }
}
