// Someone at the page, with real keys and a real mouse.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { PNG } from "pngjs";

import { TARGET } from "./rig.js";

/** Every frame is drawn in software, on a machine that may be busy. */
const PATIENCE_MS = 90_000;
const SCREENSHOTS = path.join(TARGET, "web-screenshots");
const DEGREES_PER_COUNT = 0.1;

export class Visitor {
  /** What the page has thrown, or the browser has logged as an error. @type {string[]} */
  errors = [];
  /** The method and the address of each. @type {string[]} */
  requests = [];
  #mouse = { x: 0, y: 0 };

  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && !message.text().includes("Failed to load") && this.errors.push(message.text()));
    page.on("request", (request) => this.requests.push(`${request.method()} ${request.url()}`));
  }

  /**
   * One with a new profile, who leaves when a test ends.
   * @param {import("node:test").TestContext} test
   * @param {import("playwright-core").Browser} browser
   * @param {import("playwright-core").BrowserContextOptions} options
   */
  static async arrive(test, browser, options = {}) {
    const context = await browser.newContext({ viewport: { width: 640, height: 400 }, ...options });
    test.after(() => context.close());
    return new Visitor(await context.newPage());
  }

  /** Closes the tab, and opens another. */
  async comeBack(address = this.page.url()) {
    assert.deepEqual(this.errors, []);
    const context = this.page.context();
    await Promise.all([this.page.waitForEvent("close"), this.page.close({ runBeforeUnload: true })]);
    return new Visitor(await context.newPage()).open(address);
  }

  /** @param {string} address */
  async open(address) {
    await this.page.goto(address);
    await this.page.locator("#loading").waitFor({ state: "hidden" });
    return this;
  }

  async status() {
    await this.frames(2);
    const status = await this.page.evaluate(() => tintype.status());
    assert.ok(status);
    return status;
  }

  /** @param {number} count */
  frames(count) {
    return this.page.evaluate(async (count) => {
      while (count-- > 0) await new Promise(requestAnimationFrame);
    }, count);
  }

  /** @param {string} condition */
  holds(condition) {
    return this.page.evaluate((condition) => tintype.holds(condition), condition);
  }

  /** @param {string} condition */
  async awaits(condition) {
    await this.page.waitForFunction((condition) => tintype.holds(condition), condition).catch((cause) => {
      throw new Error(`\`${condition}\` never held`, { cause });
    });
  }

  /** @param {string} level */
  async reaches(level) {
    await this.page.waitForFunction((level) => tintype.status()?.level === level, level);
  }

  /** @param {number} tick */
  async seesTick(tick) {
    await this.page.waitForFunction((tick) => tintype.status()?.playhead?.tick === tick, tick);
  }

  /** @param {string | RegExp} text */
  async isTold(text) {
    await this.page.locator(".notice", { hasText: text }).waitFor();
  }

  /** @param {string[]} keys */
  async presses(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /**
   * @param {string} key
   * @param {string} condition
   */
  async holdsUntil(key, condition) {
    await this.page.keyboard.down(key);
    await this.awaits(condition);
    await this.page.keyboard.up(key);
  }

  /**
   * Walks along the z axis, facing north, in steps that no slow frame can make too long.
   * @param {number} z
   */
  async walksTo(z) {
    for (let steps = 0; steps < 600; steps++) {
      const isShort = await this.holds(`players[0].position.z > ${z + 0.25}`);
      if (!isShort && (await this.holds(`players[0].position.z > ${z - 0.25}`))) return;
      await this.presses(...Array(5).fill(isShort ? "KeyW" : "KeyS"));
      await this.page.waitForTimeout(200);
      await this.frames(2);
    }
    assert.fail(`${z} was never reached`);
  }

  /** @param {number} degrees to the right */
  async turns(degrees) {
    await this.points(this.#mouse.x + degrees / DEGREES_PER_COUNT, this.#mouse.y);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  async points(x, y) {
    this.#mouse = { x, y };
    await this.page.mouse.move(x, y);
  }

  /** @param {string} label */
  async lights(label) {
    const seen = new Set();
    for (let row = (await this.status()).menu?.[1]; row !== label; row = (await this.status()).menu?.[1]) {
      assert.ok(!seen.has(row), `the menu has no ${label}, but ${[...seen]}`);
      seen.add(row);
      await this.presses("ArrowDown");
    }
  }

  /** @param {string[]} labels */
  async chooses(...labels) {
    for (const label of labels) {
      await this.lights(label);
      await this.presses("Enter");
    }
  }

  /** @param {string[]} files */
  async drops(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    for (const type of /** @type {const} */ (["dragEnter", "dragOver", "drop"])) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 50, y: 50, data: { items: [], files, dragOperationsMask: 1 } });
    }
  }

  /**
   * @param {string} file
   * @param {() => Promise<unknown>} ask
   */
  async downloads(file, ask) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), ask()]);
    await download.saveAs(file);
    return file;
  }

  /**
   * The page's pixels, which are also left in `target/web-screenshots`.
   * @param {string} name
   */
  async screenshot(name) {
    assert.equal((await this.status()).undrawn, null);
    fs.mkdirSync(SCREENSHOTS, { recursive: true });
    return PNG.sync.read(await this.page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) }));
  }
}

/**
 * The mean difference of two pictures of one width, from 0 to 255, over the rows that both have.
 * @param {PNG} a
 * @param {PNG} b
 */
export function distance(a, b) {
  assert.equal(a.width, b.width);
  const count = Math.min(a.data.length, b.data.length);
  return a.data.subarray(0, count).reduce((sum, value, index) => sum + Math.abs(value - (b.data[index] ?? 0)), 0) / (0.75 * count);
}
