// Real programs from PATH, and a real browser, for the tests beside this file.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { deflateSync, inflateSync } from "node:zlib";
import { closeBrowsers, newPage } from "./browser.js";

export { browserName } from "./browser.js";
export { PHONE, pinch, swipe, tap, touch } from "./touch.js";

const folder = mkdtempSync(join(tmpdir(), "gridpath-playground-"));
const running = new Set();

after(async () => {
  await closeBrowsers();
  await Promise.all([...running].map((child) => stop(child)));
  rmSync(folder, { recursive: true });
});

export function tempFile(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function stop(child, signal = "SIGINT") {
  if (!running.delete(child)) return;
  child.kill(signal);
  child.kill("SIGCONT"); // in case it is frozen
  await once(child, "exit");
}

/** Starts a program, and resolves once it has printed something that matches. */
function start(program, args, pattern) {
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "pipe"] });
  running.add(child);
  return new Promise((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        const match = (output += chunk).match(pattern);
        if (match) resolve({ found: match[1], child });
      });
    }
    child.on("error", reject).on("exit", () => {
      running.delete(child);
      reject(new Error(`${program} exited: ${output}`));
    });
  });
}

/** Starts gridpathd. `stop` lets its calls finish, `kill` cuts them off, and `restart` keeps its port. */
export async function startServer(...flags) {
  const listenOn = (address) =>
    start("gridpathd", ["--listen", "127.0.0.1:0", "--http", address, "--store", "mem://", "--drain-delay", "0", ...flags], /for=web address=(\S+)\s/);
  let server = await listenOn("127.0.0.1:0");
  return {
    url: `http://${server.found}/`,
    stop: () => stop(server.child),
    kill: () => stop(server.child, "SIGKILL"),
    freeze: () => server.child.kill("SIGSTOP"),
    thaw: () => server.child.kill("SIGCONT"),
    async restart() {
      await stop(server.child, "SIGKILL");
      server = await listenOn(server.found);
    },
  };
}

export async function startView(...args) {
  return (await start("gridpath", ["view", "--no-browser", ...args], /(http:\S+)\n/)).found;
}

/** Opens a page, and fails the test if it throws, breaks its security policy or calls another host. */
export async function openPage(t, url, options) {
  const page = await newPage({ viewport: { width: 1360, height: 820 }, reducedMotion: "reduce", ...options });
  const faults = [];
  // Firefox reports a stream that fails even where the page catches it.
  page.on("pageerror", (error) => /Failed to read data from the ReadableStream/.test(error.stack) || faults.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(url).origin && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

export const fragmentOf = (request) => `#${deflateSync(JSON.stringify(request)).toString("base64url")}`;
export const requestOf = (link) => JSON.parse(inflateSync(Buffer.from(new URL(link).hash.slice(1), "base64url")));

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Waits until the first element that matches has this text, or text that fits this pattern. */
export async function expectText(page, selector, expected) {
  const matches = (text) => (expected instanceof RegExp ? expected.test(text) : text === expected);
  const deadline = Date.now() + 60_000;
  let text;
  while (!matches((text = await page.locator(`${selector} >> visible=true`).first().innerText()))) {
    assert.ok(Date.now() < deadline, `${selector} says ${JSON.stringify(text)}, not ${expected}`);
    await page.waitForTimeout(30);
  }
  return text;
}

export const expectVerdict = (page, expected) => expectText(page, ".verdict", expected);

export const clipboardText = (page) => page.evaluate(() => navigator.clipboard.readText());

export async function copied(page, button) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await press(page, button);
  for (;;) {
    const text = await clipboardText(page);
    if (text) return text;
  }
}

/** Gives files, as {name: text or bytes}, to the page's file input. */
export function chooseFiles(page, files) {
  const chosen = Object.entries(files).map(([name, content]) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) }));
  return page.locator("input[type=file]").setInputFiles(chosen);
}

/** Drops files, as {name: text or bytes}, on the page. */
export function dropFiles(page, files) {
  return page.evaluate((dropped) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of dropped) dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
    const target = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
    for (const type of ["dragenter", "dragover", "drop"]) target.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  }, Object.entries(files).map(([name, content]) => [name, [...Buffer.from(content)]]));
}

/** Where the centre of a cell is in the window, for a board that is fitted to its pane. */
export async function centreOf(page, { width, height }, row, col) {
  const box = await page.locator(".pane canvas").first().boundingBox();
  const scale = Math.min((box.width - 28) / width, (box.height - 28) / height, 128);
  return [box.x + box.width / 2 + (col + 0.5 - width / 2) * scale, box.y + box.height / 2 + (row + 0.5 - height / 2) * scale];
}

export async function drag(page, grid, from, to) {
  await page.mouse.move(...(await centreOf(page, grid, ...from)));
  await page.mouse.down();
  await page.mouse.move(...(await centreOf(page, grid, ...to)));
  await page.mouse.up();
}

/** What the first pane has drawn, once it has had a frame to draw in. */
export function picture(page) {
  return page.evaluate(async () => {
    await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    return document.querySelector(".pane canvas").toDataURL();
  });
}
