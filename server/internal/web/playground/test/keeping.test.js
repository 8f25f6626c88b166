import assert from "node:assert/strict";
import { test } from "node:test";
import { click, drawWall, field, grid, openBoard, request } from "./board.js";
import { copied, drag, expectText, expectVerdict, fragmentOf, openPage, press, startServer } from "./rig.js";

const { url } = await startServer();
const go = (page, steps) => page.evaluate((delta) => history.go(delta), steps);
const asksBeforeLeaving = (page) => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

test("strokes, dragged ends, typing and examples are each one step to undo and redo", async (t) => {
  const page = await openBoard(t, url);
  assert.ok(await field(page, "Undo").isDisabled());
  await drawWall(page);
  await drag(page, grid, [2, 6], [4, 6]);
  await expectVerdict(page, "Cost 8");
  await field(page, "Step cost").selectText();
  await page.keyboard.type("25");
  await expectVerdict(page, "Cost 200");
  await press(page, "Race track");
  await expectVerdict(page, "Cost 2,800");

  for (const cost of [200, 8, 10, 6]) {
    await page.keyboard.press("Control+z");
    await expectVerdict(page, `Cost ${cost}`);
  }
  assert.equal(await field(page, "Step cost").inputValue(), "1");
  await page.keyboard.press("Control+Shift+z");
  await expectVerdict(page, "Cost 10");
  await page.keyboard.press("Control+y");
  await expectVerdict(page, "Cost 8");
  await press(page, "Redo");
  await expectVerdict(page, "Cost 200");
  await press(page, "Undo");
  await expectVerdict(page, "Cost 8");
  await click(page, [4, 3]);
  await expectVerdict(page, "No path");
  assert.ok(await field(page, "Redo").isDisabled());
});

test("a drawing survives a reload, and the address becomes its link", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await page.reload();
  await expectVerdict(page, "Cost 10");
  await page.waitForFunction((link) => location.href === link, await copied(page, "Copy link"));
});

test("Back and Forward return each board as it was last left", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await press(page, "Race track");
  await field(page, "Turn cost").fill("0");
  await expectVerdict(page, "Cost 1,200");
  await go(page, -1);
  await expectVerdict(page, "Cost 10");
  await click(page, [4, 3]);
  await go(page, 1);
  await expectVerdict(page, "Cost 1,200");
  await go(page, -1);
  await expectVerdict(page, "No path");
});

test("Back returns to a drawing from another link, a damaged one and another page", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  for (const [fragment, verdict] of [[fragmentOf({ grid: { width: 2, height: 1 } }), "Cost 1"], ["#damaged", "No board"]]) {
    await page.evaluate((hash) => (location.hash = hash), fragment);
    await expectVerdict(page, verdict);
    await go(page, -1);
    await expectVerdict(page, "Cost 10");
  }
  await page.goto(`${url}?elsewhere${fragmentOf(request)}`);
  await expectVerdict(page, "Cost 6");
  await Promise.all([page.waitForURL((address) => address.search === "", { waitUntil: "commit" }), go(page, -1).catch(() => {})]);
  await expectVerdict(page, "Cost 10");
});

test("a mistyped field costs no drawing, and makes no link", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await field(page, "Step cost").fill("-5");
  await press(page, "Copy link");
  await expectText(page, "#problem", /Nothing was copied. Correct “Step cost” first/);
  await press(page, "Undo");
  await expectVerdict(page, "Cost 10");

  await field(page, "Step cost").fill("-5");
  await press(page, "New…");
  await press(page, "Create");
  await expectVerdict(page, "Cost 54");
  await go(page, -1);
  await expectVerdict(page, "Cost 10");
});

test("a link with a number out of range opens with its board", async (t) => {
  const page = await openPage(t, url + fragmentOf({ ...request, rules: { stepCost: -5 } }));
  await expectVerdict(page, "Check “Step cost”");
  await field(page, "Step cost").fill("5");
  await expectVerdict(page, "Cost 30");
});

test("a board too large for the browser's history says so, Undo has it, and leaving is questioned", async (t) => {
  const page = await openPage(t, url + fragmentOf({ grid: { width: 3600, height: 3600 }, query: { goal: { col: 2 } } }));
  await expectVerdict(page, "Cost 2");
  assert.ok(!(await asksBeforeLeaving(page)));
  await field(page, "Step cost").fill("2");
  assert.ok(await asksBeforeLeaving(page));
  await press(page, "Race track");
  await expectVerdict(page, "Cost 2,800");
  assert.ok(await asksBeforeLeaving(page));
  await go(page, -1);
  await expectText(page, "#problem", /too large for the browser to keep/);
  await press(page, "Undo");
  await press(page, "Undo");
  await expectVerdict(page, "Cost 4");
});

test("undoing or redoing to another board leaves the present one in the history", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await press(page, "Race track");
  await field(page, "Turn cost").fill("0");
  await go(page, -1);
  await expectVerdict(page, "Cost 10");
  await press(page, "Undo");
  await expectVerdict(page, "Cost 1,200");
  await press(page, "Redo");
  await expectVerdict(page, "Cost 10");
  await page.reload();
  await expectVerdict(page, "Cost 10");
  for (const cost of ["1,200", "10"]) {
    await go(page, -1);
    await expectVerdict(page, `Cost ${cost}`);
  }
});

test("a board opens, and the last one is kept, while the browser refuses writes to the history", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  await page.evaluate(() => {
    history.pushState = history.replaceState = () => {
      throw new DOMException("Too many calls", "SecurityError");
    };
  });
  await press(page, "Race track");
  await expectVerdict(page, "Cost 2,800");
  assert.ok(await asksBeforeLeaving(page));
  await page.evaluate(() => delete history.pushState && delete history.replaceState);
  await page.waitForFunction(() => history.state.sheet.story);
  assert.ok(!(await asksBeforeLeaving(page)));
  await go(page, -1);
  await expectVerdict(page, "Cost 10");
});

test("the valid beginning of a mistyped number is not kept", async (t) => {
  const page = await openBoard(t, url);
  await drawWall(page);
  for (const recover of [() => press(page, "Undo"), () => page.reload()]) {
    await field(page, "Sharpest turn, °").selectText();
    await page.keyboard.type("200");
    await expectVerdict(page, "Check “Sharpest turn”");
    await recover();
    await expectVerdict(page, "Cost 10");
    assert.equal(await field(page, "Sharpest turn, °").inputValue(), "180");
  }
});
