import assert from "node:assert/strict";
import { after, test } from "node:test";

import { Rig, solutions } from "./rig.js";
import { Visitor } from "./visitor.js";

const rig = await Rig.open();
after(() => rig.close());

test("every built-in solution ends with the desktop's hash", async (t) => {
  const { page } = await (await Visitor.arrive(t, await rig.launch("none"))).open(rig.address);
  const [expected, found] = [solutions(), new Map()];
  for (const level of expected.keys()) found.set(level, await page.evaluate((level) => tintype.runSolution(level).hash, level));
  assert.ok(found.size > 100);
  assert.deepEqual(found, expected);
});
