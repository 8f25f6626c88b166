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

const load = (page, name, text) => page.locator("#file").setInputFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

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

test("maps load as people save them", async (t) => {
  const page = await openBoard(t);
  for (const [name, text, verdict] of [
    ["windows.txt", "\uFEFFS#E \r\n...\r\n\r\n", "Cost 4"],
    ["weights.csv", '1, 5,"1"\n0,9,1\n', "Cost 7"],
    ["numpy.txt", "1.0e+00 2.0e+01\n", "Cost 20"],
    ["rows.json", "[\n[1,9],\n[2,1]]", "Cost 3"],
    ["arena.map", "type octile\nheight 2\nwidth 3\nmap\nT..\nT..", "Cost 2"],
  ]) {
    await load(page, name, text);
    await expectVerdict(page, verdict);
  }
});

test("masks and mazes ask which is the wall", async (t) => {
  const page = await openBoard(t);
  for (const [text, wall, verdict] of [
    ["[[0,0,0],[1,1,0]]", 1, "Cost 3"],
    ["0,100,0\n0,0,0\n0,100,0\n", 100, "Cost 4"],
    ["255,0\n255,255\n", 0, "Cost 510"],
    ["2,0\n1,0\n0,3\n", 1, "Cost 5"],
  ]) {
    await load(page, "mask.txt", text);
    await press(page, `${wall} is the wall`);
    await expectVerdict(page, verdict);
  }
});

test("a bad map is reported as text, with its line, and the board is kept", async (t) => {
  const page = await openBoard(t);
  for (const [text, message] of [
    ["\n...\n..\n", /line 3 has 2 cells/],
    ["..\n.<\n", /line 2 has the unknown character "<"/],
    ["1,2\n3,256", /line 2 has "256"/],
    ["0,1,2\n5,5,5\n", /labels or cells/],
    ['1,"1,000"\n2,1,1\n', /line 1 has/],
    ["0,5\n1,6\n2,7\n", /labels or cells/],
    [" \n", /empty/],
  ]) {
    await load(page, "<b>map.txt", text);
    assert.match(await expectText(page, "#problem", message), /^Cannot load <b>map.txt/);
  }
  await expectVerdict(page, "Cost 6");
});

test("a new board has the size asked for", async (t) => {
  const page = await openBoard(t);
  await press(page, "New…");
  await page.getByLabel("Width").fill("11");
  await page.getByLabel("Height").fill("3");
  await press(page, "Create");
  await expectVerdict(page, "Cost 12");
});
