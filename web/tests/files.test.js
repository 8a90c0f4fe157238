// Recordings, packs and scenes, dropped on the page or named in its link.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";

import { PROJECT, Rig, TARGET } from "./rig.js";
import { Visitor } from "./visitor.js";

const rig = await Rig.open();
after(() => rig.close());
const browser = await rig.launch("webgl2");
const ROOMY = { viewport: { width: 1000, height: 700 } };

rig.run("run", "fall", "--solution", "-o", "fall.ttr");
rig.run("run", "gap", "--solution", "-o", "a.ttr");
rig.write("b.script", fs.readFileSync(path.join(PROJECT, "levels/gap.script"), "utf8").replace("walk to 0 4", "walk to 0.3 4"));
rig.run("run", "gap", "--script", "b.script", "-o", "b.ttr");
const tickOf = (/** @type {string} */ file, /** @type {string} */ name) => JSON.parse(rig.run("dump", file, "--tick", name, "--json")).tick;

test("a link opens a recording at a mark, which is scrubbed, linked to, and taken over", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser, ROOMY)).open(`${rig.address}#open=fall.ttr&tick=edge`);
  const { page } = visitor;
  await visitor.seesTick(tickOf("fall.ttr", "edge"));
  const course = (/** @type {string} */ kind) => page.locator(`#course .${kind}`).getAttribute("d");
  const [edge, fallen] = ["edge", "fallen"].map((mark) => tickOf("fall.ttr", mark));
  assert.match((await course("kept")) ?? "", new RegExp(`^M0 0L${edge} -${edge}M\\d+ -${edge}L`));
  assert.equal(await course("abandoned"), `M${edge} -${edge}L${fallen} -${fallen}`);
  assert.match((await course("rewind")) ?? "", new RegExp(`^M${fallen} -${fallen}L\\d+ -${edge}$`));
  assert.ok((await page.locator("#landmarks .moment").count()) > 0);
  await visitor.screenshot("player");

  await page.locator("#timeline").click({ position: { x: 0, y: 40 } });
  await visitor.seesTick(0);
  await visitor.presses("ArrowRight", "Period");
  await visitor.seesTick(61);
  await page.getByRole("button", { name: "Copy a link" }).click();
  assert.equal(await page.evaluate(() => location.hash), "#open=fall.ttr&tick=61");
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: /^fallen/ }).click();
  await visitor.seesTick(tickOf("fall.ttr", "fallen"));

  await page.getByRole("button", { name: "Take over" }).click();
  await visitor.reaches("fall");
  await visitor.holdsUntil("KeyR", "players[0].grounded");
  await visitor.presses("Escape");
  await visitor.downloads(rig.path("mine.ttr"), () => visitor.chooses("Download the recording"));
  rig.run("verify", "mine.ttr");
  const hashAt = (/** @type {string} */ file) => JSON.parse(rig.run("dump", file, "--tick", "fallen", "--json")).hash;
  assert.equal(hashAt("mine.ttr"), hashAt("fall.ttr"));
  assert.deepEqual(visitor.errors, []);
});

test("two recordings open at their first difference, on one playhead with the inspector, and nothing is sent", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser, { viewport: { width: 900, height: 600 }, permissions: ["clipboard-write"] })).open(rig.address);
  const inspector = visitor.page.locator("#lines");
  visitor.requests.length = 0;
  await visitor.drops(rig.path("a.ttr"), rig.path("b.ttr"));
  await visitor.page.getByText("They first differ at tick 31").waitFor();
  await visitor.seesTick(31);
  await inspector.getByText("inputs differ at 31").waitFor();
  await inspector.getByText("Fields").waitFor();
  await visitor.screenshot("pair");
  await visitor.presses(".", ".");
  await visitor.seesTick(33);
  await visitor.presses("Control+c", ":");
  await visitor.page.evaluate(() => navigator.clipboard.writeText("33"));
  await visitor.presses("Control+v");
  await inspector.getByText(/: 33/).waitFor();
  await visitor.presses("Escape");
  await visitor.page.getByRole("button", { name: "B: b.ttr" }).click();
  await visitor.seesTick(33);
  await visitor.presses("End");
  await visitor.seesTick(tickOf("b.ttr", "end"));
  await inspector.getByText(new RegExp(`tick +${tickOf("b.ttr", "end")} of`)).waitFor();
  assert.deepEqual([visitor.requests, visitor.errors], [[], []]);
});

test("another game's recording is read in the inspector, even with no graphics", async (t) => {
  const visitor = await (await Visitor.arrive(t, await rig.launch("none"), ROOMY)).open(rig.address);
  await visitor.isTold("neither WebGPU nor WebGL2");
  await visitor.page.getByRole("button", { name: "Dismiss" }).click();
  // It records two games, and then fails for want of a terminal.
  spawnSync(path.join(TARGET, "debug/examples/warehouse"), { cwd: rig.folder });
  await visitor.drops(rig.path("warehouse-a.ttr"));
  await visitor.page.locator("#lines").getByText("Tables").waitFor();
  await visitor.presses("End");
  await visitor.page.locator("#lines").getByText(new RegExp(`${tickOf("warehouse-a.ttr", "end")} of`)).first().waitFor();
  assert.ok(await visitor.page.getByRole("button", { name: "Take over" }).isHidden());
  await visitor.screenshot("another-game");
  assert.deepEqual(visitor.errors, []);
});

test("what the released program recorded is opened and taken over", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
  await visitor.drops(path.join(PROJECT, "tests/fixtures/released/recordings/ladder.ttr"));
  await visitor.page.locator("#player").waitFor();
  await visitor.presses("End", "Comma");
  await visitor.frames(3);
  await visitor.presses("KeyT");
  await visitor.reaches("ladder");
  assert.deepEqual(visitor.errors, []);
});

test("a pack has its own title, a scene is played, and their text stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  fs.mkdirSync(rig.path("set"));
  rig.run("new", "set/one");
  rig.write("set/pack.toml", `title = "${markup}"\n[[chapter]]\nlevels = ["one"]\n`);
  rig.run("pack", "set", "-o", "Set.TTP");
  const visitor = await (await Visitor.arrive(t, browser, ROOMY)).open(`${rig.address}#open=Set.TTP`);
  assert.deepEqual((await visitor.status()).menu, [markup, "Begin"]);
  await visitor.chooses("Begin");
  await visitor.reaches("one");

  rig.run("export", "a.ttr", "--tick", "placed", "-o", "scene.glb");
  await visitor.drops(rig.path("scene.glb"));
  await visitor.reaches("scene");
  assert.ok(await visitor.holds("count(objects) > 20"));
  await visitor.screenshot("scene");

  rig.write("marked.script", `mark ${markup.replaceAll(" ", "/")}\nwait 30\n`);
  rig.run("run", "gap", "--script", "marked.script", "-o", `${markup}.ttr`);
  await visitor.drops(rig.path(`${markup}.ttr`));
  await visitor.page.locator("#sides").getByText(markup).waitFor();
  await visitor.page.locator("#landmarks").getByText("<img/src").waitFor();
  await visitor.presses("KeyI");
  await visitor.page.locator("#lines").getByText("<img").first().waitFor();
  await visitor.drops(rig.write(`${markup}.txt`, "hello"));
  await visitor.isTold(`${markup}.txt: it is no recording`);
  assert.equal(await visitor.page.locator("img").count(), 0);
  assert.deepEqual(visitor.errors, []);
});

test("a file that cannot be opened is named with its cause, and the game stays as it was", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser)).open(`${rig.address}#level=gap`);
  await visitor.walksTo(8);
  const whole = fs.readFileSync(rig.path("a.ttr"));
  const lone = {
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, type: "VEC3", count: 3 }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: "lone.bin", byteLength: 36 }],
  };
  /** @type {[string, string | Uint8Array, string][]} */
  const cases = [
    ["empty.ttr", "", "empty.ttr: "],
    ["head.ttr", whole.subarray(0, 40), "head.ttr: "],
    ["bad.ttp", whole, "bad.ttp: it is damaged, or is no pack"],
    ["bad.glb", "glTF", "bad.glb"],
    ["lone.gltf", JSON.stringify(lone), "lone.bin is missing; it must come with the model"],
    ["room.blend", "BLENDER", "export the scene as .glb"],
    ["slip.toml", "name = 'a'\r\nobjekt = []", "slip.toml:2"],
    ["lacks.toml", "include = 'kit.toml'", "open it together with the others"],
  ];
  for (const [name, content, told] of cases) {
    await visitor.drops(rig.write(name, content));
    await visitor.isTold(told);
  }
  await visitor.drops(rig.path("a.ttr"), rig.path("b.ttr"), rig.path("fall.ttr"));
  await visitor.isTold("these are 3 recordings");
  assert.ok(await visitor.holds("players[0].position.z < 8.3"));

  await visitor.drops(rig.write("cut", whole.subarray(0, whole.length - 400)));
  await visitor.isTold("cut: it is cut off after tick");
  await visitor.page.locator("#player").waitFor();
  assert.deepEqual(visitor.errors, []);
});

test("a link that cannot be followed says why, and the title opens", async (t) => {
  const [visitor, elsewhere] = [await Visitor.arrive(t, browser), await rig.serve()];
  const links = {
    "open=gone.ttr": "gone.ttr: the server answers 404",
    [`open=${elsewhere}a.ttr`]: "CORS",
    "open=javascript:alert(1)": "it is no web address",
    "opne=a.ttr": "It has opne",
    "level=gapp": "`gap`",
  };
  for (const [link, told] of Object.entries(links)) {
    await visitor.page.goto(`${rig.address}#${link}`);
    await visitor.isTold(told);
    await visitor.reaches("garden");
  }
});

test("a link takes any file's name, and a wrong tick costs only the tick", async (t) => {
  rig.write("Bug #3 a+b & é.TTR", fs.readFileSync(rig.path("a.ttr")));
  const visitor = await (await Visitor.arrive(t, browser)).open(`${rig.address}#open=Bug %233 a%2Bb %26 é.TTR&tick=99999`);
  await visitor.isTold("99999");
  assert.equal(await visitor.page.title(), "Bug #3 a+b & é.TTR · Tintype");
});

test("a level is dropped with those that it includes, in any order and letter case", async (t) => {
  const visitor = await (await Visitor.arrive(t, browser)).open(rig.address);
  const floor = rig.write("Parts.TOML", "object = [{ name = 'floor', box = [9, 1, 9], position = [0, -0.5, 0] }]");
  await visitor.drops(floor, rig.write("whole.toml", "include = 'kit/parts.toml'"));
  await visitor.reaches("whole");
  assert.ok(await visitor.holds("objects[floor].position.y == -0.5"));
  await visitor.drops(floor, rig.write("apart.toml", "name = 'Apart'"));
  await visitor.isTold("no one alone leads to the others");
});

test("damaged ticks are shown and cannot be taken over, and taking over a long past can be cancelled", async (t) => {
  rig.run("run", "gap", "--ticks", "100000", "-o", "long.ttr");
  const flipped = fs.readFileSync(rig.path("long.ttr"));
  flipped.writeUInt32LE(0, flipped.lastIndexOf("TICK") + 44);
  const visitor = await (await Visitor.arrive(t, browser, ROOMY)).open(`${rig.address}#open=long.ttr&tick=99000`);
  await visitor.presses("KeyT");
  await visitor.page.getByRole("button", { name: "Cancel" }).click();
  await visitor.seesTick(99_000);

  await visitor.drops(rig.write("flipped.ttr", flipped));
  await visitor.isTold("Part of the recording is missing");
  assert.match((await visitor.page.locator("#course .lost").getAttribute("d")) ?? "", /^M\d+ 0L\d+ 0$/);
  await visitor.presses("End");
  await visitor.page.locator("#take-over:disabled").waitFor();
  assert.deepEqual(visitor.errors, []);
});
