// The package, bundled for browsers, in headless Chromium on another origin than the server's.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { chromium } from "playwright-core";
import { startServer } from "./server.js";

// A Node import anywhere in the package would fail this.
const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL("page.js", import.meta.url))],
  bundle: true,
  platform: "browser",
  globalName: "bundle",
  write: false,
});

const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end());
await once(site.listen(0, "127.0.0.1"), "listening");
const { port } = site.address() as AddressInfo;
const server = await startServer("--http-origin", `http://localhost:${port}`);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
after(() => Promise.all([browser.close(), server.stop(), site.close()]));

async function visitFrom(host: string) {
  const page = await browser.newPage();
  await page.goto(`http://${host}:${port}`);
  await page.addScriptTag({ content: outputFiles[0].text });
  return page.evaluate(`bundle.visit("http://${server.http}")`);
}

test("a page uploads, solves, reads a field, stops a trace and is told its mistake", async () => {
  const seen = ["started", "expansion", "AbortError"];
  assert.deepEqual(await visitFrom("localhost"), { cost: 2, farthest: 399, seen, fault: "agentRadius" });
});

test("a page of an unlisted origin is told of the flag", async () => {
  await assert.rejects(visitFrom("127.0.0.1"), /--http-origin/);
});
