import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { choose, click, copiedCommand, field, grid, linkedRequest, openBoard, openExample, pointAt, request, takeTool, unfold } from "./board.js";
import { centreOf, chooseFiles, drag, expectText, expectVerdict, fragmentOf, openPage, picture, press, startServer } from "./rig.js";

const { url } = await startServer();
const takeMoreTool = (page, tool) => field(page, "More tools").selectOption(tool);

test("each further example shows what it says, and the page's own settings survive a link", async (t) => {
  const page = await openPage(t, url);
  for (const [name, verdict, account] of [
    ["Hexes", "Cost 20", /20 moves/],
    ["Wrap-around", "Cost 19.31", /16 moves/],
    ["Links", "Cost 34", /32 moves/],
    ["One-way", "Cost 20", /20 moves/],
    ["Heights", "Cost 42.7", /31 moves/],
    ["Bodies", "Cost 30.73", /27 moves/],
    ["Run limits", "Cost 43", /length of run/],
    ["Any angle", "Cost 28.84", /4 straight lines with 3 bends/],
    ["Smoothing", "Cost 31.14", /Smoothing makes that 3 straight lines/],
    ["Movement range", "Costs up to 6", /from S for at most 6/],
    ["Flow field", "Costs up to 33.56", /can reach G/],
    ["Crowd", "All have a path", /in one call/],
  ]) {
    await openExample(page, name);
    await expectVerdict(page, verdict);
    await expectText(page, "#narration", account);
    if (!["One-way", "Smoothing", "Movement range"].includes(name)) continue;
    await page.evaluate((hash) => (location.hash = hash), fragmentOf(await linkedRequest(page)));
    await expectText(page, "#story h2", "Your board");
    await expectVerdict(page, verdict);
  }
});

test("links are drawn by pointer and by keys, and erased", async (t) => {
  const page = await openBoard(t, url);
  await takeMoreTool(page, "link");
  await field(page, "Link cost").fill("2");
  await drag(page, grid, [2, 1], [2, 5]);
  await expectVerdict(page, "Cost 4");
  await expectText(page, "#cell-states", /by a link\s+from \(2,\s1\)/);
  await pointAt(page, grid, [2, 0]);
  for (const key of ["Enter", "ArrowRight", "Shift+ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 2");
  await takeTool(page, "Erase");
  await click(page, [2, 5]);
  await expectText(page, "#overrides span", "1 link");
});

test("one-way cells are painted, and leave no rule behind when erased", async (t) => {
  const page = await openBoard(t, url);
  await takeMoreTool(page, "one-way");
  await field(page, "Direction").selectOption("0,-1");
  await drag(page, grid, [0, 3], [3, 3]);
  await expectVerdict(page, "Cost 10");
  await expectText(page, "#cell-title", /weight 1 · only ←/);
  await choose(page, "moveSet", "MOVE_SET_KNIGHT");
  await expectText(page, "#problem", /A one-way cell points where no move goes/);
  await takeTool(page, "Erase");
  await drag(page, grid, [0, 3], [3, 3]);
  await expectVerdict(page, "Cost 4");
});

test("ground is raised, and climbing priced and limited", async (t) => {
  const page = await openBoard(t, url);
  await unfold(page, "World");
  await field(page, "Cost to rise 1").fill("5");
  await takeMoreTool(page, "raise");
  for (const cost of [11, 16]) {
    await drag(page, grid, [0, 3], [4, 3]);
    await expectVerdict(page, `Cost ${cost}`);
  }
  await field(page, "Steepest rise").fill("1");
  await expectVerdict(page, "No path");
  await takeMoreTool(page, "lower");
  await click(page, [2, 3]);
  await expectVerdict(page, "Cost 11");
});

test("a board wraps, and turns to hexes that are painted where they are seen", async (t) => {
  const page = await openBoard(t, url);
  await unfold(page, "World");
  await field(page, "Wrap left and right").check();
  await expectVerdict(page, "Cost 1");
  await field(page, "Wrap left and right").uncheck();
  await choose(page, "moveSet", "MOVE_SET_KING");

  for (const layout of ["ODD_ROWS", "EVEN_ROWS", "ODD_COLS", "EVEN_COLS"]) {
    await choose(page, "layout", `LAYOUT_HEX_${layout}`);
    await expectVerdict(page, "Cost 6");
    await page.mouse.click(...(await centreOf(page, grid, 2, 3)));
    await expectText(page, "#cell-title", /^\(2,\s3\) · wall/);
    await press(page, "Undo");
  }
  await choose(page, "layout", "LAYOUT_HEX_ODD_ROWS");
  await page.mouse.click(...(await centreOf(page, grid, 2, 3)));
  await expectVerdict(page, "Cost 7"); // a square board would need 8
});

test("a file of real weights loads, is painted, and keeps its frame", async (t) => {
  const page = await openBoard(t, url);
  await chooseFiles(page, { "costs.asc": "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n1 0.25 1.5\n" });
  await expectVerdict(page, "Cost 1.75");
  await takeTool(page, "Terrain");
  await field(page, "Weight").fill("0.5");
  await drag(page, { width: 3, height: 1 }, [0, 1], [0, 1]);
  await expectVerdict(page, "Cost 2");
  const { weights, frame } = (await linkedRequest(page)).grid;
  assert.deepEqual([weights, frame.cellSize], [[1, 0.5, 1.5], 30]);
});

test("a range and a flow field give each cell's cost and its way", async (t) => {
  const page = await openPage(t, url + fragmentOf({ grid: { ...grid, wrapCols: true }, query: { ...request.query, maxCost: 2 }, view: "range" }));
  await expectText(page, ".count", "13 in reach");
  await pointAt(page, grid, [2, 5]);
  await expectText(page, "#cell-states", /^Costs 2 from S, by way of \(2,\s6\)/);
  await choose(page, "view", "flow");
  await pointAt(page, grid, [2, 1]);
  await expectText(page, "#cell-states", /^Costs 2 to G, by way of \(2,\s0\)/);
  await click(page, [2, 0]);
  await pointAt(page, grid, [2, 1]);
  await expectText(page, "#cell-states", "Out of reach.");
  const { costs } = JSON.parse(execFileSync("sh", { input: await copiedCommand(page, "SolveField"), encoding: "utf8" }));
  assert.equal(costs.filter(Number.isFinite).length, 11);
  await field(page, "Turn cost").fill("1");
  await expectText(page, "#narration", /no one best move/);
});

test("a crowd walks, is cut off by a wall, and finds new paths when it opens", async (t) => {
  const page = await openPage(t, url + fragmentOf({ ...request, view: "crowd" }));
  await expectVerdict(page, "All have a path");
  await expectText(page, ".count:last-of-type", "300 paths found");
  await drag(page, grid, [0, 3], [4, 3]);
  await expectVerdict(page, /^\d+ cut off$/);
  await click(page, [4, 3]);
  await expectVerdict(page, "All have a path");

  const printed = execFileSync("sh", { input: await copiedCommand(page, "SolveBatch"), encoding: "utf8" });
  assert.equal(printed.match(/OUTCOME_FOUND/g).length, 300);

  const [still, found] = [await picture(page), await page.locator(".count").nth(1).innerText()];
  await press(page, "Play");
  await expectText(page, ".count:last-of-type", new RegExp(`^(?!${found})`)); // some have arrived, and set off again
  assert.notEqual(await picture(page), still);
});
