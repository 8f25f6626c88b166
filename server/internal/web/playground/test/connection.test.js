import assert from "node:assert/strict";
import { test } from "node:test";
import { field, openBoard } from "./board.js";
import { expectText, expectVerdict, fragmentOf, openPage, startServer } from "./rig.js";

test("a server that stops in mid-stream is reported, and asked again when it is back", async (t) => {
  const server = await startServer();
  const page = await openPage(t, server.url + fragmentOf({ grid: { width: 1200, height: 1200 }, options: { algorithm: "ALGORITHM_DIJKSTRA" } }));
  await expectText(page, "#counter", /^[1-9].*…$/);
  await server.kill();
  await expectText(page, "#problem", /stopped before it had finished.*reconnect/);
  await expectText(page, "#counter", /, cut short$/);
  await expectVerdict(page, "Cut short");
  await server.restart();
  await expectText(page, "#counter", /^[1-9].*…$/);
  assert.ok(await page.locator("#problem").isHidden());
});

test("a server that has gone or frozen is reported, and asked again when it is back", async (t) => {
  const server = await startServer();
  const page = await openBoard(t, server.url);
  for (const [lose, regain, message, stepCost] of [[server.stop, server.restart, /cannot be reached/, 2], [server.freeze, server.thaw, /stopped answering/, 3]]) {
    await lose();
    await field(page, "Step cost").fill(String(stepCost));
    await expectText(page, "#problem", message);
    await expectVerdict(page, "No answer");
    await regain();
    await expectVerdict(page, `Cost ${6 * stepCost}`);
  }
});
