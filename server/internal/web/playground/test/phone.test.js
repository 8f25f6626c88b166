import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, expectOnScreen, field, grid, openBoard, request, takeTool } from "./board.js";
import { PHONE, centreOf, expectText, expectVerdict, fragmentOf, openPage, picture, pinch, press, startServer, swipe, tap, touch } from "./rig.js";

const { url } = await startServer();
const expectUntouched = async (page) => assert.ok(await field(page, "Undo").isDisabled());

test("a tap inspects and a swipe scrolls, until a tool is chosen", async (t) => {
  const page = await openBoard(t, url, PHONE);
  await tap(page, await centreOf(page, grid, 2, 3));
  await expectOnScreen(page, "#inspector", /\(2,\s3\) · weight 1[^]*from \(2,\s2\)/);
  await press(page, "Close the inspector");
  await expectText(page, "#cell-title", "Point at a cell");
  await page.evaluate(() => scrollTo(0, 0));
  await swipe(page, await centreOf(page, grid, 3, 3), await centreOf(page, grid, 0, 3));
  assert.ok((await page.evaluate(() => scrollY)) > 0);
  await expectUntouched(page);

  await page.evaluate(() => scrollTo(0, 0));
  await takeTool(page, "Wall");
  await swipe(page, await centreOf(page, grid, 0, 3), await centreOf(page, grid, 3, 3));
  await expectVerdict(page, "Cost 10");
});

test("a pinch zooms, and paints nothing even with a tool in hand", async (t) => {
  const page = await openBoard(t, url, PHONE);
  await takeTool(page, "Wall");
  const [middle, beside] = [await centreOf(page, grid, 2, 3), await centreOf(page, grid, 2, 5)];
  const fitted = await picture(page);
  await pinch(page, middle, 70, 140);
  await expectVerdict(page, "Cost 6");
  await expectUntouched(page);
  assert.notEqual(await picture(page), fitted);
  await takeTool(page, "Look");
  await touch(page, [[beside]]);
  await expectText(page, "#cell-title", /^\(2,\s4\)/); // cells are twice as large
});

test("two fingers paint nothing when one lands on the other board, or beside it", async (t) => {
  const page = await openPage(t, url + fragmentOf({ ...request, compareWith: "ALGORITHM_BFS" }), PHONE);
  await expectText(page, ".pane:nth-of-type(2) .verdict", "Cost 6");
  await takeTool(page, "Wall");
  await page.evaluate(() => scrollTo(0, 0));
  const cell = await centreOf(page, grid, 2, 3);
  for (const other of [".pane:nth-of-type(2) canvas", ".pane:nth-of-type(2) header"]) {
    const { x, y, width, height } = await page.locator(other).boundingBox();
    const beside = [x + width / 2, y + height / 2];
    for (const fingers of [[cell, beside], [beside, cell]]) {
      await touch(page, fingers.map((finger) => [finger]));
      await expectUntouched(page);
    }
  }
  await tap(page, cell);
  await expectVerdict(page, "Cost 8");
});

test("compared boards stack, nothing overflows, and a fault is on screen", async (t) => {
  const page = await openBoard(t, url, PHONE);
  await choose(page, "compareWith", "ALGORITHM_BFS");
  await expectText(page, ".pane:nth-of-type(2) .verdict", "Cost 6");
  const [upper, lower] = [await page.locator(".pane").first().boundingBox(), await page.locator(".pane").last().boundingBox()];
  assert.ok(lower.y >= upper.y + upper.height && lower.width > 350 && upper.height > 200);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await field(page, "Turn cost").evaluate((input) => input.scrollIntoView({ block: "end" }));
  await field(page, "Turn cost").fill("-500");
  await expectOnScreen(page, "#turnCost-fault", /0 or more/);
});
