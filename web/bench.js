// How soon the title comes, and the simulation's speed beside the desktop's. It needs `scripts/web` and `npm ci` to have run.
// Usage: TINTYPE=/path/to/a/release/build node web/bench.js

import { Rig, solutions } from "./tests/rig.js";

const ROUNDS = 3;
const LINES = [
  { name: "loopback", megabits: undefined, latency: 0 },
  { name: "50 Mbit/s, 20 ms", megabits: 50, latency: 20 },
  { name: "10 Mbit/s, 40 ms", megabits: 10, latency: 40 },
];

const median = (/** @type {number[]} */ times) => times.toSorted((a, b) => a - b)[times.length >> 1] ?? NaN;
const seconds = (/** @type {number[]} */ times) => `${(median(times) / 1000).toFixed(2)} s`;

const rig = await Rig.open();

/**
 * The milliseconds until a new profile has the bar, and the title.
 * @param {import("playwright-core").Browser} browser
 * @param {typeof LINES[number]} line
 */
async function visit(browser, { megabits, latency }) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  const devtools = await page.context().newCDPSession(page);
  const downloadThroughput = megabits ? (megabits * 1e6) / 8 : -1;
  await devtools.send("Network.enable");
  await devtools.send("Network.emulateNetworkConditions", { offline: false, latency, downloadThroughput, uploadThroughput: -1 });
  await page.goto(rig.address, { waitUntil: "commit" });
  await page.waitForFunction(() => "tintype" in window && tintype.status()?.menu && !tintype.status()?.isStarting);
  const times = await page.evaluate(() => ({
    bar: performance.getEntriesByName("first-contentful-paint")[0]?.startTime ?? NaN,
    title: performance.now(),
  }));
  await page.close();
  return times;
}

console.log("| graphics | line | the bar | the title |\n| --- | --- | --- | --- |");
for (const graphics of /** @type {const} */ (["webgl2", "webgpu"])) {
  const browser = await rig.launch(graphics);
  for (const line of LINES) {
    const visits = [];
    for (let round = 0; round < ROUNDS; round++) visits.push(await visit(browser, line));
    console.log(`| ${graphics} | ${line.name} | ${seconds(visits.map((it) => it.bar))} | ${seconds(visits.map((it) => it.title))} |`);
  }
  await browser.close();
}

const page = await (await rig.launch("none")).newPage();
await page.goto(rig.address);
await page.waitForFunction(() => "tintype" in window);
const levels = [...solutions().keys()];
const [inPage, onDesktop] = /** @type {[number[], number[]]} */ ([[], []]);
let ticks = 0;
for (let round = 0; round < ROUNDS; round++) {
  const start = performance.now();
  ticks = await page.evaluate((levels) => levels.reduce((sum, level) => sum + tintype.runSolution(level).ticks, 0), levels);
  const middle = performance.now();
  for (const level of levels) rig.run("run", level, "--solution", "--threads", "1");
  inPage.push(middle - start);
  onDesktop.push(performance.now() - middle);
}
const ratio = (median(inPage) / median(onDesktop)).toFixed(2);
console.log(`\n${levels.length} solutions, of ${Math.round(ticks / 60)} s: ${seconds(inPage)} in the page, ${seconds(onDesktop)} on the desktop; ratio ${ratio}`);
await rig.close();
