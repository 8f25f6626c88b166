import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, expectOnScreen, field, grid as board, openBoard, pointAt, request } from "./board.js";
import { browserName, centreOf, expectText, expectVerdict, fragmentOf, openPage, picture, press, startServer } from "./rig.js";

const { url } = await startServer();
const count = async (locator) => Number((await locator.innerText()).replaceAll(",", ""));

test("it opens on a worked example that plays by itself, and can be paused", async (t) => {
  const page = await openPage(t, url, { reducedMotion: "no-preference" });
  await expectText(page, "#narration", /^A\* expands .* plus estimate .* is the lowest on the frontier/);
  await press(page, "Pause");
  const paused = await picture(page);
  await picture(page);
  assert.equal(await picture(page), paused);
  await page.getByLabel("Speed").selectOption("10");
  await press(page, "Play");
  await expectVerdict(page, /^Cost \d/);
});

test("the puzzles are one click away", async (t) => {
  const page = await openPage(t, url);
  await press(page, "Death knight");
  await expectVerdict(page, "Cost 8"); // five leaps up, each a column left, and three more sideways
  await press(page, "Race track");
  await expectText(page, "#narration", /Cost 2,800, in 18 moves with 2 turns/);
  await page.getByLabel("Turn cost").fill("0");
  await expectVerdict(page, "Cost 1,200");
});

test("the cheaper arrival loses a step later, at the costs that the story gives", async (t) => {
  const page = await openPage(t, url);
  await press(page, "Cheaper loses");
  await expectVerdict(page, "Cost 3,000");
  await expectText(page, "#cell-states", /right\s+from \(3,\s2\)\s→\S*\s+2,100[^]*down\s+from \(2,\s3\)\s←\S*\s+2,300/);
  await page.mouse.move(...(await centreOf(page, { width: 5, height: 5 }, 4, 3)));
  await expectText(page, "#cell-states", /down\s+from \(3,\s3\)\s↓\S*\s+2,400/);
});

test("stepping shows each state waiting, then expanded", async (t) => {
  const grid = { width: 5, height: 1 };
  const page = await openPage(t, url + fragmentOf({ grid }));
  await expectVerdict(page, "Cost 4");
  await page.mouse.move(...(await centreOf(page, grid, 0, 2)));
  for (const [key, counter, state] of [["[", 0, /Not reached/], [".", 1, /Not reached/], [".", 2, /2\s+2\s+waiting/], [".", 3, /2\s+2\s+step 3/], [",", 2, /waiting/]]) {
    await page.keyboard.press(key);
    await expectText(page, "#counter", `${counter} / 5`);
    assert.match(await page.locator("#cell-states").innerText(), state);
  }
});

test("a step looks the same whether it is scrubbed to from before or after", async (t) => {
  const page = await openPage(t, url);
  await expectVerdict(page, /^Cost/);
  const seek = async (step) => {
    await page.getByRole("slider").fill(String(step));
    return picture(page);
  };
  const fromAfter = await seek(120);
  assert.notEqual(await seek(30), fromAfter);
  assert.equal(await seek(120), fromAfter);
});

test("two algorithms cross 512 × 512 cells side by side, and agree", async (t) => {
  const page = await openPage(t, url);
  await press(page, "A* vs Dijkstra");
  const dijkstra = await expectText(page, ".pane:nth-of-type(2) .verdict", /^Cost/);
  await expectVerdict(page, dijkstra);
  const expanded = page.locator(".count:first-of-type b");
  assert.ok((await count(expanded.first())) < (await count(expanded.last())));
  assert.ok((await count(expanded.last())) > 100_000);
});

test("the board follows the colour scheme", { skip: browserName === "firefox" && "its scheme is fixed at launch" }, async (t) => {
  const page = await openPage(t, url, { colorScheme: "light" });
  await expectVerdict(page, /^Cost/);
  const light = await picture(page);
  await page.emulateMedia({ colorScheme: "dark" });
  // The page hears of the change in one frame, and repaints by the next.
  await page.evaluate(() => new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame)));
  assert.notEqual(await picture(page), light);
});

test("at step 0 the start is waiting", async (t) => {
  const page = await openBoard(t, url);
  await pointAt(page, board, [2, 0]);
  await page.keyboard.press("[");
  await expectText(page, ".pane header", /0 expanded\s+1 waiting/);
  await expectText(page, "#cell-states", /at the start\s+0\s+6\s+waiting/);
});

test("the inspector is beside the board in a narrow window, and turns are accounted for", async (t) => {
  const page = await openBoard(t, url, { viewport: { width: 900, height: 700 } });
  await field(page, "Turn cost").fill("10");
  await choose(page, "goalHeading", "1,0");
  await expectText(page, ".count", /^\d+ headings expanded$/);
  await expectText(page, "#narration", /once for each heading[^]*Cost 16.*arrives for 6, and the last turn, to face ↓\S*\sdown, adds 10/);
  await page.evaluate(() => scrollTo(0, 0));
  await pointAt(page, board, [2, 3]);
  await expectOnScreen(page, "#inspector", /Estimate[^]*right\s+from \(2,\s2\)\s→\S*\s+3\s+\d+\s+step 4/);
});

test("past the recording limit, nothing is said to be unreached", async (t) => {
  const page = await openPage(t, url);
  const script = await (await fetch(`${url}js/recording.js`)).text();
  await page.route("**/recording.js", (route) => route.fulfill({ contentType: "text/javascript", body: script.replace("4_000_000", "100") }));
  const grid = { width: 40, height: 40 };
  await page.goto(`${url}?afresh${fragmentOf({ grid, options: { algorithm: "ALGORITHM_DIJKSTRA" } })}`);
  await expectVerdict(page, "Cost 78");
  await expectText(page, "#counter", /^(\d+) \/ \1 recorded$/);
  await expectText(page, ".pane header", /1,600 expanded\s+\d+ recorded/);
  await pointAt(page, grid, [35, 35]);
  await expectText(page, "#cell-states", /^Unknown: not among the first \d+ steps/);
});

test("Space plays after a click on a button, but presses one that the keyboard reached", async (t) => {
  const page = await openPage(t, url + fragmentOf(request));
  await press(page, "Race track");
  await expectVerdict(page, "Cost 2,800");
  await page.keyboard.press("Space");
  await field(page, "Pause").waitFor();
  await page.getByRole("button", { name: "Death knight" }).focus();
  await page.keyboard.press("Space");
  await expectVerdict(page, "Cost 8");
});
