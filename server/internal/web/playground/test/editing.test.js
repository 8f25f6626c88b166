import assert from "node:assert/strict";
import { test } from "node:test";
import { copied, drag, expectText, expectVerdict, fragmentOf, openPage, press, requestOf, startServer } from "./rig.js";

const { url } = await startServer();
const grid = { width: 7, height: 5 };

async function openBoard(t) {
  const page = await openPage(t, url + fragmentOf({ grid, query: { start: { row: 2 }, goal: { row: 2, col: 6 } } }));
  await expectVerdict(page, "Cost 6");
  return page;
}

test("walls and terrain are painted, and the ends dragged", async (t) => {
  const page = await openBoard(t);
  await drag(page, grid, [0, 3], [3, 3]);
  await expectVerdict(page, "Cost 10");
  await drag(page, grid, [4, 3], [4, 3]);
  await expectVerdict(page, "No path");
  await page.getByRole("spinbutton", { name: "Weight", exact: true }).fill("3");
  await drag(page, grid, [2, 3], [2, 3]);
  await expectVerdict(page, "Cost 8");
  await drag(page, grid, [2, 6], [0, 1]);
  await expectVerdict(page, "Cost 3");
  await drag(page, grid, [2, 0], [0, 3]);
  await expectVerdict(page, "The start is blocked");
});

test("Back returns to a board that an example replaced", async (t) => {
  const page = await openBoard(t);
  await drag(page, grid, [0, 3], [3, 3]);
  await press(page, "Death knight");
  await expectVerdict(page, "Cost 8");
  await page.waitForURL(url);
  await page.goBack();
  await expectVerdict(page, "Cost 10");
});

test("the board works from the keyboard", async (t) => {
  const page = await openBoard(t);
  await page.getByRole("button", { name: "Fit" }).focus();
  for (const key of ["Tab", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 8");
  for (const key of ["Shift+ArrowUp", "g"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 3");
  await page.keyboard.press("s");
  await expectVerdict(page, "Cost 0");
});

test("moves are picked, or clicked out", async (t) => {
  const page = await openBoard(t);
  await page.getByLabel("Move set").selectOption("MOVE_SET_DEATH_KNIGHT");
  await expectVerdict(page, "Cost 3");
  await page.getByRole("button", { name: "The piece" }).focus();
  for (const key of ["ArrowRight", "ArrowRight", "ArrowRight", "Space"]) await page.keyboard.press(key);
  await expectVerdict(page, "Cost 2");
  assert.equal(await page.getByLabel("Move set").inputValue(), "");
  await page.getByLabel("A move costs its length").check();
  await expectVerdict(page, "Cost 6");
  await press(page, "Move by 0, 2");
  assert.equal(requestOf(await copied(page, "Copy link")).rules.moves.length, 6);
});

test("turns and headings are priced", async (t) => {
  const page = await openBoard(t);
  await page.getByLabel("Turn cost").fill("10");
  await page.getByLabel("Start heading").selectOption("-1,0");
  await expectVerdict(page, "Cost 16");
  await page.getByLabel("Goal heading").selectOption("1,0");
  await expectVerdict(page, "Cost 26");
  await page.getByLabel("Sharpest turn").fill("45");
  await expectVerdict(page, "No path");
});

test("the server's error is shown until its cause is put right", async (t) => {
  const page = await openBoard(t);
  await page.getByLabel("Step cost").fill("-1");
  await expectText(page, "#problem", /step_?cost/i);
  await expectText(page, "#narration", "A* did not run.");
  await page.getByLabel("Step cost").fill("0");
  await expectVerdict(page, "Cost 0");
  assert.ok(await page.locator("#problem").isHidden());
});

test("a new board has the size asked for", async (t) => {
  const page = await openBoard(t);
  await press(page, "New…");
  await page.getByLabel("Width").fill("11");
  await page.getByLabel("Height").fill("3");
  await press(page, "Create");
  await expectVerdict(page, "Cost 12");
});
