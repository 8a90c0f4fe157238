// The game itself, on both back ends.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, describe, test } from "node:test";
import { PNG } from "pngjs";

import { Rig } from "./rig.js";
import { Visitor, distance } from "./visitor.js";

const rig = await Rig.open();
after(() => rig.close());

const PLACED = "count(photos) == 0 and count(lights) == 2";

for (const graphics of /** @type {const} */ (["webgl2", "webgpu"])) {
  describe(graphics, async () => {
    const browser = await rig.launch(graphics);

    test("a level is played, rewound, continued in another tab and solved, and its recording verifies", async (t) => {
      let visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
      assert.equal(await visitor.page.locator("body").getAttribute("data-graphics"), graphics);
      assert.deepEqual((await visitor.status()).menu, ["Tintype", "Begin"]);
      await visitor.screenshot(`${graphics}-title`);
      await visitor.points(20, 200);
      await visitor.chooses("Levels", "Gap");
      await visitor.reaches("gap");
      await visitor.page.waitForFunction(() => document.pointerLockElement);

      await visitor.walksTo(7.5);
      await visitor.turns(55);
      await visitor.awaits("players[0].yaw < -50");
      await visitor.presses("KeyE");
      await visitor.turns(-55);
      await visitor.walksTo(4);
      await place(visitor, `${graphics}-raised`);
      await visitor.holdsUntil("KeyR", "count(photos) == 1");
      await visitor.walksTo(4);
      await place(visitor, `${graphics}-raised-again`);
      await visitor.presses("Escape");
      assert.deepEqual((await visitor.status()).menu, ["Paused", "Resume"]);
      assert.equal(await visitor.page.evaluate(() => document.pointerLockElement), null);

      visitor = await visitor.comeBack();
      await visitor.chooses("Continue");
      assert.equal((await visitor.status()).level, "gap");
      assert.ok(await visitor.holds(PLACED));
      await visitor.screenshot(`${graphics}-continued`);
      await visitor.holdsUntil("KeyW", "solved");
      await visitor.page.waitForFunction(() => tintype.status()?.level !== "gap");
      await visitor.presses("Escape");
      await visitor.downloads(rig.path("solved.ttr"), () => visitor.chooses("Download the last level's"));
      await visitor.downloads(rig.path("unfinished.ttr"), () => visitor.chooses("Download the recording"));
      rig.run("verify", "solved.ttr", "unfinished.ttr");
      const { solved, rewinds } = JSON.parse(rig.run("info", "solved.ttr", "--json"));
      assert.ok(solved && rewinds > 0);

      visitor = await visitor.comeBack();
      const save = await visitor.downloads(rig.path("save.toml"), () => visitor.chooses("Download the progress"));
      assert.match(fs.readFileSync(save, "utf8"), /solved = \["gap"\]/);
      assert.deepEqual(visitor.errors, []);
    });

    test("a recording is drawn as the desktop draws it, at the best quality", async (t) => {
      const visitor = await Visitor.arrive(t, browser, { viewport: { width: 800, height: 560 } });
      await visitor.open(`${rig.address}#level=gap`);
      await visitor.presses("Escape");
      await visitor.chooses("Settings");
      await visitor.lights("Quality");
      await visitor.presses("ArrowLeft");
      for (const [name, tick] of [["gap", "placed"], ["lamps", "30"], ["looking-glass", "30"]]) {
        rig.run("run", `${name}`, "--solution", "-o", "seen.ttr");
        await visitor.page.goto(`${rig.address}#open=seen.ttr?${name}&tick=${tick}`);
        await visitor.page.locator("#player").waitFor();
        await visitor.page.locator("#loading").waitFor({ state: "hidden" });
        const [seen, view] = [await visitor.screenshot(`${graphics}-${name}`), await visitor.page.locator("#view").boundingBox()];
        rig.run("shot", "seen.ttr", "--tick", `${tick}`, "--size", `800x${Math.round(view?.height ?? 0)}`, "-o", "seen.png");
        // The caption, which only the page has, is most of the difference.
        const apart = distance(seen, PNG.sync.read(fs.readFileSync(rig.path("seen.png"))));
        assert.ok(apart < 6, `${name}: ${apart}`);
      }
      assert.equal(await visitor.page.locator("body").getAttribute("data-graphics"), graphics);
      assert.deepEqual(visitor.errors, []);
    });

    test("after the context is lost, the same picture comes back, and the game is paused where it was", async (t) => {
      const visitor = await Visitor.arrive(t, browser);
      await visitor.page.addInitScript(() => {
        const prototype = Reflect.get(window, "GPUAdapter").prototype;
        const request = prototype.requestDevice;
        prototype.requestDevice = async function (/** @type {unknown} */ wishes) {
          return Object.assign(window, { device: await request.call(this, wishes) }).device;
        };
      });
      await visitor.open(`${rig.address}#level=gap`);
      await visitor.walksTo(7);
      const before = await visitor.screenshot(`${graphics}-before-loss`);
      const canvas = await visitor.page.locator("#view canvas").elementHandle();
      await canvas?.evaluate((/** @type {HTMLCanvasElement} */ canvas) => {
        const context = canvas.getContext("webgl2");
        return context ? context.getExtension("WEBGL_lose_context")?.loseContext() : Reflect.get(window, "device").destroy();
      });
      await visitor.isTold("The graphics were lost");
      await canvas?.waitForElementState("hidden");
      await visitor.page.getByRole("button", { name: "Dismiss" }).click();
      await visitor.chooses("Resume");
      const apart = distance(before, await visitor.screenshot(`${graphics}-after-loss`));
      assert.ok(apart < 3, String(apart));
      assert.deepEqual(visitor.errors, []);
    });
  });
}

describe("devices and settings", async () => {
  const browser = await rig.launch("webgl2");

  test("a gamepad steers the menus and walks, and its steps are heard", async (t) => {
    const visitor = await Visitor.arrive(t, browser);
    await visitor.page.addInitScript(() => {
      const made = (/** @type {Function} */ kind, /** @type {object} */ fields) => Object.setPrototypeOf(fields, kind.prototype);
      const state = { axes: [0, 0, 0, 0], pressed: -1, loudest: 0 };
      const button = (/** @type {unknown} */ _, /** @type {number} */ index) =>
        made(GamepadButton, { pressed: index === state.pressed, value: Number(index === state.pressed) });
      const pad = () => ({ id: "pad", index: 0, connected: true, mapping: "standard", timestamp: performance.now() });
      navigator.getGamepads = () => [made(Gamepad, { ...pad(), axes: [...state.axes], buttons: Array.from({ length: 17 }, button) })];
      const start = AudioBufferSourceNode.prototype.start;
      AudioBufferSourceNode.prototype.start = function () {
        state.loudest = this.buffer?.getChannelData(0).reduce((most, sample) => Math.max(most, sample), state.loudest) ?? 0;
        start.call(this);
      };
      Object.assign(window, { state });
    });
    const does = async (/** @type {object} */ deed) => {
      await visitor.page.evaluate((deed) => Object.assign(Reflect.get(window, "state"), deed), deed);
      return (await visitor.status()).menu;
    };
    await visitor.open(`${rig.address}#level=gap`);
    await visitor.presses("ShiftRight");
    assert.deepEqual(await does({ pressed: 9 }), ["Paused", "Resume"]);
    assert.equal(await does({ pressed: 0 }), null);
    await does({ pressed: -1, axes: [0, -1, 0, 0] });
    await visitor.awaits("players[0].position.z < 6");
    await visitor.page.waitForFunction(() => Reflect.get(window, "state").loudest > 0.01);
    assert.deepEqual(visitor.errors, []);
  });

  test("the font comes only when Chinese is chosen, and the choice outlasts the tab", async (t) => {
    let visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
    await visitor.chooses("Settings");
    await visitor.lights("Language");
    assert.ok(!visitor.requests.some((request) => request.includes("chinese")));
    await visitor.presses("Enter");
    await visitor.page.waitForFunction(() => tintype.status()?.menu?.[0] === "设置");
    visitor = await visitor.comeBack();
    await visitor.page.waitForFunction(() => tintype.status()?.menu?.[1] === "开始");
    await visitor.screenshot("chinese");
  });

  test("the title offers neither the editor nor co-op, and a lit level has its picture", async (t) => {
    const visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
    const rows = [];
    for (let count = 0; count < 6; count++) {
      rows.push((await visitor.status()).menu?.[1]);
      await visitor.presses("ArrowDown");
    }
    assert.deepEqual(rows, ["Begin", "Levels", "Settings", "Open a file…", "Download the progress", "Begin"]);
    await visitor.chooses("Levels");
    await visitor.presses("ArrowUp");
    const bare = await visitor.screenshot("levels-bare");
    await visitor.presses("ArrowDown");
    for (let tries = 0; distance(bare, await visitor.screenshot("levels")) < 6; tries++) assert.ok(tries < 60);
    await assert.rejects(visitor.lights("After You"), /the menu has no After You/);
  });

  test("of several tabs, Continue leads to the one that was played last, and one at its title counts for nothing", async (t) => {
    const first = await (await Visitor.arrive(t, browser)).open(rig.address);
    const another = async () => new Visitor(await first.page.context().newPage()).open(rig.address);
    await first.chooses("Levels", "Gap");
    await first.reaches("gap");
    await first.presses("Escape");
    const second = await another();
    await second.chooses("Levels", "Fall");
    await second.reaches("fall");
    await second.page.waitForFunction(() => Object.values(localStorage).some((text) => text.includes("fall.toml")));
    // It deletes what no save names, which is now the first one's recording.
    await (await second.comeBack()).page.close();

    await first.chooses("Resume");
    await first.walksTo(8);
    await first.presses("Escape");
    await (await another()).page.close();
    await first.chooses("Resume");
    await first.walksTo(7);
    await first.presses("Escape");
    await first.frames(10);
    const last = await first.comeBack();
    assert.equal((await last.status()).level, "gap");
    assert.ok(await last.holds("players[0].position.z < 7.3"));
  });

  test("a hidden tab pauses, and what was played until then is stored", async (t) => {
    let visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
    await visitor.chooses("Levels", "Gap");
    await visitor.reaches("gap");
    await visitor.walksTo(7);
    await visitor.page.evaluate(() => {
      Object.defineProperty(document, "hidden", { value: true });
      document.dispatchEvent(new Event("visibilitychange"));
    });
    assert.deepEqual((await visitor.status()).menu, ["Paused", "Resume"]);
    visitor = await visitor.comeBack();
    assert.ok(await visitor.holds("players[0].position.z < 7.3"));
  });
});

/**
 * @param {Visitor} visitor
 * @param {string} screenshot
 */
async function place(visitor, screenshot) {
  await visitor.page.mouse.down({ button: "right" });
  await visitor.awaits("hands[0].raised");
  await visitor.screenshot(screenshot);
  await visitor.page.mouse.down();
  await visitor.page.mouse.up();
  await visitor.awaits(PLACED);
  await visitor.page.mouse.up({ button: "right" });
}
