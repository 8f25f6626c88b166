import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { copiedCommand } from "./board.js";
import { copied, expectText, expectVerdict, fragmentOf, openPage, press, requestOf, startServer, startView, tempFile } from "./rig.js";

const { url } = await startServer();

/** Runs a copied grpcurl command in a shell, and returns the cost in its last message. */
function costFrom(command, env) {
  const output = execFileSync("sh", { input: command, encoding: "utf8", env: { ...process.env, ...env } });
  return JSON.parse(output.slice(output.lastIndexOf("\n{") + 1)).result.cost;
}

function storeGrid(grid) {
  const flags = ["-plaintext", "-d", JSON.stringify({ grid }), new URL(url).host, "gridpath.v1.GridPathService/PutGrid"];
  return JSON.parse(execFileSync("grpcurl", flags, { encoding: "utf8" })).id;
}

test("a link carries every part of a request", async (t) => {
  const request = {
    grid: { width: 3, height: 2, cells: Buffer.from([1, 200, 1, 7, 0, 1]).toString("base64") },
    rules: {
      moves: [{ dRow: 0, dCol: 1, cost: 2, clear: [{ dRow: 0, dCol: 1 }] }, { dRow: 1, dCol: 0, clear: [] }],
      stepCost: 3,
      turns: { cost: 5, costPer90: 1, maxAngle: 135 },
      terrain: [{ value: 7, wall: true }, { value: 1, weight: 0 }],
      blocked: [{ row: 1, col: 1 }],
      agentRadius: 0.5,
    },
    query: { start: { row: 0, col: 0 }, goals: [{ row: 1, col: 2 }, { row: 1, col: 0 }], startHeading: { dRow: 0, dCol: 2 }, maxCost: 5000, closest: true },
    options: { algorithm: "ALGORITHM_BFS" },
    compareWith: "ALGORITHM_DIJKSTRA",
  };
  const page = await openPage(t, url + fragmentOf(request));
  await expectVerdict(page, "Cost 1,206"); // 3 × 2 × 200 for the heavy cell, and 6 for the turn
  assert.deepEqual(requestOf(await copied(page, "Copy link")), request);
  for (const method of ["Solve", "Trace"]) {
    const command = await copiedCommand(page, method);
    assert.ok(command.includes(`GridPathService/${method} `));
    assert.equal(costFrom(command), 1206);
  }
});

test("the copied command runs for a board too large to be an argument", async (t) => {
  const page = await openPage(t, url + fragmentOf({ grid: { width: 512, height: 512 }, query: { goal: { col: 9 } } }));
  await expectVerdict(page, "Cost 9");
  assert.equal(costFrom(await copiedCommand(page, "Solve")), 9);
});

test("a bad link names its fault, and none of it becomes markup", async (t) => {
  const grid = { width: 2, height: 2 };
  const markup = "<img src=x id=injected>";
  const page = await openPage(t, url);
  for (const [fragment, message] of [
    [fragmentOf({ grid }).slice(0, -6), /damaged/],
    [fragmentOf({ grid, options: { algorithm: markup } }), /algorithm is not valid/],
    [fragmentOf({ grid, query: { start: { row: 2 } } }), /query.start is not valid/],
    [fragmentOf({ grid, rules: { stepCost: "$(id)" } }), /rules.stepCost is not valid/],
    [fragmentOf({ grid, rules: { [markup]: 1 } }), /rules is not valid/],
    [fragmentOf({ grid: { ...grid, cells: "AQ==" } }), /grid.cells is not valid/],
    [fragmentOf({ grid: { width: 60000, height: 60000 } }), /cannot show a board of 60000/],
    [fragmentOf({ grid: { id: markup } }), /\bid\b/],
    [fragmentOf("x".repeat(40 << 20)), /damaged/],
  ]) {
    await page.goto(url + fragment);
    await expectText(page, "#problem", message);
  }
  assert.equal(await page.locator("#injected").count(), 0);
});

test("a server that needs a token gets a field for it, and nothing copied holds the token", async (t) => {
  const token = "playground-test-token-0123456789";
  const server = await startServer("--token-file", tempFile("tokens", `${token} read\n`));
  const page = await openPage(t, server.url + fragmentOf({ grid: { width: 3, height: 3 } }));
  await expectText(page, "#problem", /needs a token/);
  await page.getByLabel("Token").fill("wrong");
  await press(page, "Connect");
  await expectText(page, "#problem", /refused that token/);
  await page.getByLabel("Token").fill(token);
  await press(page, "Connect");
  await expectVerdict(page, "Cost 4");

  const command = await copiedCommand(page, "Solve");
  assert.ok(!(command + JSON.stringify(requestOf(await copied(page, "Copy link")))).includes(token));
  assert.equal(costFrom(command, { GRIDPATH_TOKEN: token }), 4);
});

test("gridpath view loads a 512 × 512 map with its ends and rules", async (t) => {
  const rows = Array.from({ length: 512 }, (_, row) => (row === 100 ? `${"T".repeat(511)}.` : ".".repeat(512)));
  const map = tempFile("wall.map", `type octile\nheight 512\nwidth 512\nmap\n${rows.join("\n")}\n`);
  const page = await openPage(t, await startView(map, "--from", "99,0", "--to", "101,0", "--moves", "octile", "--step-cost", "2"));
  await expectVerdict(page, "Cost 2,048"); // 511 out, 2 through the gap and 511 back
  assert.equal(await page.getByLabel("Move set").inputValue(), "MOVE_SET_OCTILE");
});

test("a body, a margin, occupied cells and a snap reach the server from gridpath view, and come back in a link", async (t) => {
  const flags = ["6x5", "--from", "4,0", "--to", "3,4", "--size", "2", "--margin", "1", "--margin-weight", "2", "--occupied", "3,2", "--snap", "1"];
  const { cost } = JSON.parse(execFileSync("gridpath", ["solve", ...flags, "--json"], { encoding: "utf8" }));
  const page = await openPage(t, await startView(...flags));
  await expectVerdict(page, `Cost ${cost}`);
  await expectText(page, "#overrides", /1 occupied cell/);
  const { rules, query } = requestOf(await copied(page, "Copy link"));
  assert.deepEqual(rules, { agentSize: 2, margin: { distance: 1, weight: 2 }, occupied: [{ row: 3, col: 2 }] });
  assert.equal(query.snap, 1);
  await page.getByLabel("Snap start within").fill("");
  await expectVerdict(page, "The start is blocked, as the agent does not fit there");
});

test("a stored grid opens with its shape, and comes back whole in a link and a command", async (t) => {
  const grid = {
    width: 4,
    height: 2,
    weights: [1, 0.5, "Infinity", 1, 2, 2, 2, 2],
    heights: [0, 1, 0, 0, 0, 0, 0, 3],
    layout: "LAYOUT_HEX_EVEN_ROWS",
    wrapCols: true,
    links: [{ from: { row: 0, col: 0 }, to: { row: 1, col: 2 }, cost: 9 }],
    frame: { cellSize: 2, x: 1, y: 0, yaw: 0, projection: "EPSG:4326\nJSON\n$(exit 1)" },
  };
  const rules = { charge: "CHARGE_MEAN", climb: { costUp: 2 }, turns: { maxRun: 3 } };
  const page = await openPage(t, url + fragmentOf({ grid: { id: storeGrid(grid) }, rules }));
  await expectVerdict(page, "Cost 8.5"); // 1 round the edge, 1.5 down, and 6 for the rise
  const linked = requestOf(await copied(page, "Copy link"));
  assert.deepEqual([linked.grid, linked.rules], [grid, rules]);
  assert.equal(costFrom(await copiedCommand(page, "Solve")), 8.5);
});

test("a link's edits are made", async (t) => {
  const edits = [{ at: { col: 1 }, width: 2, value: 5 }, { at: { col: 2 }, cells: "Bw==" }];
  await expectVerdict(await openPage(t, url + fragmentOf({ grid: { width: 4, height: 1, edits } })), "Cost 13");
});

test("the page needs none of the byte methods that browsers gained in 2025", async (t) => {
  const page = await openPage(t, url);
  await page.addInitScript(() => {
    for (const owner of [Uint8Array, Uint8Array.prototype, Response.prototype, Blob.prototype]) {
      for (const name of ["toBase64", "fromBase64", "toHex", "fromHex", "bytes"]) delete owner[name];
    }
  });
  await page.goto(`${url}?afresh${fragmentOf({ grid: { width: 2, height: 1, cells: "Af8=" } })}`);
  await expectVerdict(page, "Cost 255");
  assert.equal(await page.evaluate(() => typeof Uint8Array.fromBase64), "undefined");
  assert.equal(requestOf(await copied(page, "Copy link")).grid.cells, "Af8=");
});

test("gridpath view opens other worlds at the cost that solve gives", async (t) => {
  for (const flags of [
    ["9x6", "--from", "0,0", "--to", "5,8", "--layout", "hex-odd-cols", "--wrap", "rows", "--link", "0,1:3,6:cost=2", "--max-run", "2"],
    [tempFile("rock.txt", "S#..\n...G\n"), "--moves", "any-angle"],
    [tempFile("aisle.txt", "S2..G\n.....\n"), "--legend", "2=2", "--exits", "2=left"],
  ]) {
    const { cost } = JSON.parse(execFileSync("gridpath", ["solve", ...flags, "--json"], { encoding: "utf8" }));
    const page = await openPage(t, await startView(...flags));
    await expectVerdict(page, `Cost ${Number(cost.toFixed(2))}`);
  }
});
