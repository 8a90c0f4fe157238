// Browsers and hosts that are not all that the game would like.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Rig } from "./rig.js";
import { Visitor } from "./visitor.js";

const rig = await Rig.open();
after(() => rig.close());
const browser = await rig.launch("webgl2");
const SAVE = rig.write("carried.toml", 'format = 2\r\nsolved = ["gap", "of-another-pack"]\r\n');

/** @param {Visitor} visitor */
async function progressOf(visitor, ask = () => visitor.chooses("Download the progress")) {
  return rig.read(await visitor.downloads(rig.path("downloaded.toml"), ask));
}

/** @param {Visitor} visitor */
async function pausesInGap(visitor) {
  await visitor.chooses("Levels", "Gap");
  await visitor.reaches("gap");
  await visitor.walksTo(7);
  await visitor.presses("Escape");
  await visitor.frames(10);
}

test("a bar shows at once, and at most 6 MB come before the title", async (t) => {
  const visitor = await Visitor.arrive(t, browser);
  /** @type {Promise<import("playwright-core").Route>} */
  const held = new Promise((hold) => visitor.page.route("**/game.wasm.lz", hold));
  await visitor.page.goto(rig.address, { waitUntil: "commit" });
  const route = await held;
  assert.ok(await visitor.page.getByRole("progressbar").isVisible());
  await route.continue();
  await visitor.page.locator("#loading").waitFor({ state: "hidden" });
  await visitor.reaches("garden");
  const bytes = await visitor.page.evaluate(() =>
    performance.getEntries().reduce((sum, entry) => sum + (entry instanceof PerformanceResourceTiming ? entry.encodedBodySize : 0), 0),
  );
  assert.ok(bytes > 1e6 && bytes <= 6e6, String(bytes));
});

test("a game that does not arrive whole is told of", async (t) => {
  const visitor = await Visitor.arrive(t, browser);
  await visitor.page.route("**/game.wasm.lz", async (route) => route.fulfill({ body: (await (await route.fetch()).body()).subarray(0, 99_999) }));
  await visitor.page.goto(rig.address);
  await visitor.isTold("The game cannot be fetched");
});

test("with storage refused, progress lasts for the tab, and is carried to another browser as a file", async (t) => {
  const visitor = await Visitor.arrive(t, browser);
  await visitor.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("access is denied", "SecurityError");
    };
    Object.defineProperties(window, { localStorage: { get }, indexedDB: { get } });
  });
  await visitor.open(rig.address);
  await visitor.isTold("refuses to store it");
  await visitor.drops(SAVE);
  await visitor.isTold("Your progress is not being stored");
  await visitor.screenshot("storage-refused");
  const carried = await progressOf(visitor, () => visitor.page.getByRole("button", { name: "Download the progress" }).click());
  assert.match(carried, /solved = \["gap"\]/);

  await visitor.page.close();

  let other = await (await Visitor.arrive(t, browser)).open(rig.address);
  await other.drops(rig.write("carried-on.toml", carried));
  await other.isTold("1 of its solved levels");
  other = await other.comeBack();
  assert.match(await progressOf(other), /solved = \["gap"\]/);
  assert.deepEqual(visitor.errors, []);
});

test("with the database full, solved levels are still stored, and Continue goes to the last place that was", async (t) => {
  let visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
  await pausesInGap(visitor);
  await visitor.page.evaluate(() => {
    const put = IDBObjectStore.prototype.put;
    IDBObjectStore.prototype.put = function (/** @type {unknown} */ value, /** @type {IDBValidKey} */ key) {
      const request = put.call(this, value, key);
      Object.defineProperty(this.transaction, "error", { value: new DOMException("", "QuotaExceededError") });
      this.transaction.commit = this.transaction.abort;
      return request;
    };
  });
  await visitor.drops(SAVE);
  await visitor.isTold("storage is full");
  await visitor.chooses("Levels", "Fall");
  await visitor.reaches("fall");

  visitor = await visitor.comeBack();
  assert.equal((await visitor.status()).level, "gap");
  assert.ok(await visitor.holds("players[0].position.z < 7.3"));
  assert.match(await progressOf(visitor), /solved = \["gap"\]/);
});

test("with local storage full, progress is stored as soon as there is room", async (t) => {
  let visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
  await visitor.page.evaluate(() => {
    for (let size = 1 << 22, filler = ""; size > 0; size >>= 1) {
      try {
        localStorage.setItem("filler", filler + "x".repeat(size));
        filler += "x".repeat(size);
      } catch {
        continue;
      }
    }
  });
  await visitor.drops(SAVE);
  await visitor.isTold("storage is full");
  await visitor.page.evaluate(() => localStorage.removeItem("filler"));
  await visitor.chooses("Levels", "Gap");
  await visitor.page.getByText("storage is full").waitFor({ state: "hidden" });
  visitor = await visitor.comeBack();
  assert.match(await progressOf(visitor), /solved = \["gap"\]/);
});

test("a device with only a touch screen is told what it lacks, and can watch a recording", async (t) => {
  const visitor = await Visitor.arrive(t, browser, { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true });
  rig.run("run", "fall", "--solution", "-o", "fall.ttr");
  await visitor.open(`${rig.address}#open=fall.ttr&tick=0`);
  await visitor.isTold("needs a keyboard and a mouse, or a gamepad");
  await visitor.page.getByRole("button", { name: "Play", exact: true }).tap();
  await visitor.page.waitForFunction(() => (tintype.status()?.playhead?.tick ?? 0) > 10);
  await visitor.screenshot("touch");
});

test("if the game traps, the page says so, gives the recording, and continues after a reload", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
  await pausesInGap(visitor);
  await visitor.page.evaluate(() => {
    performance.now = () => {
      Reflect.deleteProperty(performance, "now");
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await visitor.isTold("The game has stopped");
  await visitor.downloads(rig.path("trapped.ttr"), () => visitor.page.getByRole("button", { name: "Download the recording" }).click());
  rig.run("verify", "trapped.ttr", "--allow-partial");
  await Promise.all([visitor.page.waitForEvent("load"), visitor.page.getByRole("button", { name: "Reload" }).click()]);
  await visitor.page.locator("#loading").waitFor({ state: "hidden" });
  assert.ok(await visitor.holds("players[0].position.z < 7.3"));
});
