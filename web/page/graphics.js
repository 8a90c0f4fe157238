// The canvas: WebGPU, or else WebGL2, and a new one whenever that is lost.

import { byId, causeOf, element } from "./dom.js";
import { state } from "./host.js";
import { retract, tell } from "./notices.js";
import { openCanvas } from "./tintype.js";

/** A dense screen is not worth more than this. */
const MOST_PIXELS = 2560 * 1440;
const RETRY_MS = 1000;
const MAX_RETRIES = 10;
const [NONE, LOST, UNDRAWN] = ["There are no graphics", "The graphics were lost", "The view cannot be drawn"];

export class Graphics {
  /** @type {HTMLCanvasElement | undefined} */
  #canvas;
  /** @type {("webgpu" | "webgl2")[]} */
  #backends = ["webgpu", "webgl2"];
  /** @type {string | null} */
  #undrawn = null;
  #advice = "This browser gives the page neither WebGPU nor WebGL2. Turn on its hardware acceleration, or try another.";
  #app;

  /**
   * @param {import("./tintype.js").App} app
   * @param {string | undefined} only the one back end that may be used
   */
  constructor(app, only) {
    this.#app = app;
    if (only !== "webgpu" && only !== "webgl2") return;
    this.#backends = [only];
    this.#advice = `The link has graphics=${only}, which this browser does not give the page. Leave that out, and reload.`;
  }

  get isOpen() {
    return this.#canvas !== undefined;
  }

  /** The picture's width and height in pixels, and how many of them one of the page's has. */
  get size() {
    const { clientWidth, clientHeight } = byId("view");
    const most = Math.sqrt(MOST_PIXELS / Math.max(clientWidth * clientHeight, 1));
    const scale = Math.min(devicePixelRatio, Math.max(most, 1));
    return { width: Math.round(clientWidth * scale), height: Math.round(clientHeight * scale), scale };
  }

  /** @param {number} retries */
  async open(retries = 0) {
    const causes = [];
    for (const backend of this.#backends.filter((it) => it !== "webgpu" || "gpu" in navigator)) {
      // A canvas keeps the first kind of context that it is asked for.
      const canvas = element("canvas");
      try {
        this.#app.drawInto(await openCanvas(canvas, backend === "webgpu"));
      } catch (error) {
        causes.push(`${backend}: ${causeOf(error)}`);
        continue;
      }
      byId("view").replaceChildren((this.#canvas = canvas));
      document.body.dataset.graphics = state.backend = backend;
      return retract(NONE);
    }
    if (retries > 0) return void setTimeout(() => this.open(retries - 1), RETRY_MS);
    console.warn(causes.join("\n"));
    retract(LOST);
    tell(
      NONE,
      `${this.#advice} Your progress is kept, and a recording that is dropped here still opens in the inspector.`,
      { "Try again": () => this.open() },
    );
  }

  /** Is called before each frame, since WebGL tells of a loss only after it has failed to draw. */
  check() {
    if (state.backend === "webgl2" && this.#canvas?.getContext("webgl2")?.isContextLost()) this.#recover();
  }

  /** @param {import("./types.js").Status} status */
  follow({ undrawn, isDriverBroken, isCanvasLost }) {
    if (isDriverBroken && this.#backends.length > 1 && state.backend === "webgpu") {
      console.warn(undrawn);
      this.#backends = ["webgl2"];
      this.#recover();
    } else if (isCanvasLost) {
      this.#recover();
    } else if (undrawn && undrawn !== this.#undrawn) {
      tell(UNDRAWN, undrawn, isDriverBroken ? { "Start the graphics again": () => (retract(UNDRAWN), this.open()) } : {});
    }
    this.#undrawn = undrawn;
  }

  #recover() {
    this.#canvas = undefined;
    this.#app.drawInto(undefined);
    this.#app.pause();
    tell(LOST, "The browser or the driver has reset them, and they are being started again. The game is paused where it was.");
    setTimeout(() => this.open(MAX_RETRIES), RETRY_MS);
  }
}
