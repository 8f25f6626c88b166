// A small open board, and ways to work it, for tests of the page.

import assert from "node:assert/strict";
import { centreOf, copied, drag, expectText, expectVerdict, fragmentOf, openPage, press, requestOf } from "./rig.js";

export const grid = { width: 7, height: 5 };
/** Six moves along the middle row. */
export const request = { grid, query: { start: { row: 2 }, goal: { row: 2, col: 6 } } };

export async function openBoard(t, url, options) {
  const page = await openPage(t, url + fragmentOf(request), options);
  await expectVerdict(page, "Cost 6");
  return page;
}

/** Draws a wall that leaves only the bottom row open. */
export async function drawWall(page) {
  await drag(page, grid, [0, 3], [3, 3]);
  await expectVerdict(page, "Cost 10");
}

export const click = (page, cell) => drag(page, grid, cell, cell);
export const pointAt = async (page, board, cell) => page.mouse.move(...(await centreOf(page, board, ...cell)));
export const field = (page, label) => page.getByLabel(label, { exact: true });
export const choose = (page, name, value) => page.locator(`select[name=${name}]`).selectOption(value);
export const takeTool = (page, name) => page.getByRole("radio", { name }).click();
export const unfold = (page, name) => page.locator("summary", { hasText: name }).click();
export const linkedRequest = async (page) => requestOf(await copied(page, "Copy link"));

export async function openExample(page, name) {
  await press(page, "More examples");
  await press(page, name);
  await page.locator("#examples-dialog").waitFor({ state: "hidden" });
}

export async function copiedCommand(page, method) {
  await press(page, "Copy grpcurl");
  return copied(page, method);
}

/** Waits for a text, and checks that all of it is in the window. */
export async function expectOnScreen(page, selector, expected) {
  await expectText(page, selector, expected);
  const box = await page.locator(selector).first().boundingBox();
  const { width, height } = page.viewportSize();
  assert.ok(box.x >= 0 && box.y >= 0 && box.x + box.width <= width && box.y + box.height <= height, `${selector} is at ${JSON.stringify(box)}`);
}
