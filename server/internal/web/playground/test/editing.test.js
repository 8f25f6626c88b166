import assert from "node:assert/strict";
import { test } from "node:test";
import { click, drawWall, field, grid, linkedRequest, openBoard, pointAt, takeTool } from "./board.js";
import { drag, expectText, expectVerdict, press, startServer } from "./rig.js";

const { url } = await startServer();

test("walls and terrain are painted, and the ends dragged", async (t) => {
  const page = await openBoard(t, url);
  await drag(page, grid, [0, 3], [3, 3]);
  await expectVerdict(page, "Cost 10");
  await drag(page, grid, [4, 3], [4, 3]);
  await expectVerdict(page, "No path");
  await takeTool(page, "Terrain");
  await field(page, "Weight").fill("3");
  await drag(page, grid, [2, 3], [2, 3]);
  await expectVerdict(page, "Cost 8");
  await drag(page, grid, [2, 6], [0, 1]);
  await expectVerdict(page, "Cost 3");
  await drag(page, grid, [2, 0], [0, 3]);
  await expectVerdict(page, "The start is blocked");
});

test("the board works from the keyboard", async (t) => {
  const page = await openBoard(t, url);
  await page.getByRole("button", { name: "Fit" }).focus();
  for (const key of ["Tab", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 8");
  for (const key of ["Shift+ArrowUp", "g"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 3");
  await page.keyboard.press("s");
  await expectVerdict(page, "Cost 0");
});

test("moves are picked, or clicked out", async (t) => {
  const page = await openBoard(t, url);
  await page.getByLabel("Move set").selectOption("MOVE_SET_DEATH_KNIGHT");
  await expectVerdict(page, "Cost 3");
  await page.getByRole("button", { name: "The piece" }).focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Space"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 2");
  assert.equal(await page.getByLabel("Move set").inputValue(), "");
  await page.getByLabel("A move costs its length").check();
  await expectVerdict(page, "Cost 6");
  await press(page, "Move by 0, 2");
  assert.equal((await linkedRequest(page)).rules.moves.length, 6);
});

test("turns and headings are priced", async (t) => {
  const page = await openBoard(t, url);
  await page.getByLabel("Turn cost").fill("10");
  await page.getByLabel("Start heading").selectOption("-1,0");
  await expectVerdict(page, "Cost 16");
  await page.getByLabel("Goal heading").selectOption("1,0");
  await expectVerdict(page, "Cost 26");
  await page.getByLabel("Sharpest turn").fill("45");
  await expectVerdict(page, "No path");
});

test("a new board has the size asked for", async (t) => {
  const page = await openBoard(t, url);
  await press(page, "New…");
  await page.getByLabel("Width", { exact: true }).fill("11");
  await page.getByLabel("Height", { exact: true }).fill("3");
  await press(page, "Create");
  await expectVerdict(page, "Cost 12");
});

test("a drag from a wall's end extends it, and only a click rubs out", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await drag(page, grid, [3, 3], [4, 3]);
  await expectVerdict(page, "No path");
  await click(page, [2, 3]);
  await expectVerdict(page, "Cost 6");
});

test("the keyboard's cursor stays put while the mouse crosses the board and leaves", async (t) => {
  const page = await openBoard(t, url);
  await page.locator(".pane canvas").first().focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowUp"]) await page.keyboard.press(key);
  await pointAt(page, grid, [4, 5]);
  await expectText(page, "#cell-title", /^\(4,\s5\)/);
  await page.mouse.move(5, 5);
  await expectText(page, "#cell-title", /^\(1,\s2\)/);
  await page.keyboard.press("ArrowRight");
  await expectText(page, "#cell-title", /^\(1,\s3\)/);
});
