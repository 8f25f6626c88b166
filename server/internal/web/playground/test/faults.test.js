import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, click, drawWall, expectOnScreen, field, linkedRequest, openBoard, request, takeTool, unfold } from "./board.js";
import { expectText, expectVerdict, fragmentOf, openPage, press, startServer } from "./rig.js";

const { url } = await startServer();

test("every number field refuses what is not a number, and shows no cost meanwhile", async (t) => {
  const page = await openBoard(t, url);
  for (const section of ["Limits", "World"]) await unfold(page, section);
  const inputs = await page.locator("#rules input[inputmode]:visible").all();
  assert.ok(inputs.length >= 16);
  for (const input of inputs) {
    await input.fill("500-");
    const label = await input.evaluate((element) => element.ariaInvalid && element.labels[0].textContent.replace(", °", "").trim());
    await expectVerdict(page, `Check “${label}”`);
    await input.fill("");
  }
  await expectVerdict(page, "Cost 6");
  assert.equal(await page.locator(".fault:visible").count(), 0);
});

test("a number out of range is marked at its field, through other edits too", async (t) => {
  const page = await openBoard(t, url);
  await field(page, "Step cost").fill("1,5");
  await expectVerdict(page, "Cost 9");
  await field(page, "Step cost").fill("1,000");
  await expectOnScreen(page, "#stepCost-fault", "Step cost must be written without commas.");
  await field(page, "Step cost").fill("1");
  await field(page, "Sharpest turn, °").fill("200");
  await expectOnScreen(page, "#maxAngle-fault", "Sharpest turn must be a number from 0 to 180.");
  await field(page, "Turn cost").fill("-500");
  await expectOnScreen(page, "#turnCost-fault", "Turn cost must be a number, 0 or more.");
  await click(page, [2, 3]);
  await expectText(page, "#cell-title", /wall/);
  await expectVerdict(page, "Check “Turn cost”");
  await expectText(page, "#narration", "There is no answer to show.");
  await field(page, "Turn cost").fill("");
  await expectVerdict(page, "Check “Sharpest turn”");
  await field(page, "Sharpest turn, °").fill("90");
  await expectVerdict(page, "Cost 8");
});

test("a bad weight paints nothing", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await takeTool(page, "Terrain");
  for (const weight of ["-3", "", "2.5"]) {
    await field(page, "Weight").fill(weight);
    await click(page, [2, 3]);
    await expectOnScreen(page, "#weight-fault", "Weight must be a whole number from 1 to 255.");
  }
  await press(page, "Undo");
  await expectVerdict(page, "Cost 6"); // the wall was the only step
});

test("the server's objections come in the page's words", async (t) => {
  const page = await openBoard(t, url);
  await unfold(page, "Limits");
  await field(page, "Shortest run").fill("3");
  await field(page, "Longest run").fill("2");
  await expectText(page, "#minRun-fault", "Shortest run is 3, but cannot be more than Longest run, which is 2.");
  await expectVerdict(page, "Check “Shortest run”");
  for (const name of ["Shortest run", "Longest run"]) await field(page, name).fill("");

  await choose(page, "moveSet", "MOVE_SET_ANY_ANGLE");
  await expectVerdict(page, "Cost 6");
  await takeTool(page, "Terrain");
  await click(page, [0, 3]);
  await expectOnScreen(page, "#problem", /^Move set is any-angle, which cannot be combined with unequal weights/);
  await expectVerdict(page, "Check “Move set”");
  await press(page, "Dismiss");
  assert.ok(await page.locator("#problem").isHidden());
});

test("the pad says why the last move stays", async (t) => {
  const page = await openBoard(t, url);
  for (const move of ["-1, 0", "1, 0", "0, -1", "0, 1"]) await press(page, `Move by ${move}`);
  await expectOnScreen(page, "#pad-hint", /last move has to stay/);
  await expectVerdict(page, "Cost 6");
});

test("octile moves keep out of walls when one is dropped or put back", async (t) => {
  const grid = { rows: ["....#..", "...#...", "..#....", ".#.....", "#......"] };
  const page = await openPage(t, url + fragmentOf({ ...request, grid, rules: { moveSet: "MOVE_SET_OCTILE" } }));
  await expectVerdict(page, "No path");
  for (const moves of [7, 8]) {
    await press(page, "Move by 1, 1");
    assert.equal((await linkedRequest(page)).rules.moves.length, moves);
    await expectVerdict(page, "No path");
  }
  await field(page, "Diagonals never cut corners").uncheck();
  await expectVerdict(page, "Cost 6.83");
});

test("the pad says when a custom set stops cutting corners", async (t) => {
  const grid = { rows: [".#", ".."] };
  const page = await openPage(t, url + fragmentOf({ grid, rules: { moveSet: "MOVE_SET_KING", corners: "CORNERS_ONE_OPEN" } }));
  for (const customise of [() => press(page, "Move by -1, 0"), () => choose(page, "moveSet", "")]) {
    await expectVerdict(page, "Cost 1");
    await customise();
    await expectVerdict(page, "Cost 2");
    await expectOnScreen(page, "#pad-hint", /^Corners are no longer cut/);
    await press(page, "Undo");
  }
});

test("the pad owns up to moves and costs that it cannot show", async (t) => {
  const page = await openPage(t, url + fragmentOf({ ...request, rules: { moves: [{ dCol: 6, cost: 9 }, { dCol: 1, cost: 2 }, { dRow: 1 }] } }));
  await expectVerdict(page, "Cost 9");
  await expectText(page, "#pad-hint", /Not shown: 1 longer move, 2 costs\.$/);
  await choose(page, "moveSet", "MOVE_SET_OCTILE");
  await press(page, "Move by 1, 1");
  await expectText(page, "#pad-hint", "Click to add or drop a move.");
});
