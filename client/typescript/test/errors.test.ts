// Bad input, as plain JavaScript might give it, is refused by the name that the caller wrote.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { connect, GridpathError } from "gridpath";
import { addressesOf, collect, startServer } from "./server.js";

const server = await startServer();
after(server.stop);
const client = connect(server.grpc);

const board = { width: 3, height: 1 };
const good = { grid: board, start: [0, 0], goal: [0, 2] } as const;

function refusal(field: string, words: RegExp) {
  return (error: unknown) => {
    assert.ok(error instanceof GridpathError);
    assert.deepEqual([error.code, error.field], ["invalid-argument", field]);
    assert.ok(error.message.startsWith(`${field}: `));
    assert.match(error.message, words);
    return true;
  };
}

const mistakes: [change: object, field: string, words: RegExp][] = [
  [{ stepcost: 2 }, "stepcost", /did you mean stepCost/],
  [{ rules: {} }, "rules", /not an option.*agentRadius/],
  [{ turns: { max_angle: 2 } }, "turns.max_angle", /did you mean maxAngle/],
  [{ moves: "octil" }, "moves", /"octile"/],
  [{ moves: [] }, "moves", /empty/],
  [{ moves: [{ dRow: 1 }] }, "moves[0].dRow", /offset/],
  [{ start: { row: 0, col: 0 } }, "start", /\[row, col\]/],
  [{ start: [0, 0.5] }, "start[1]", /whole number/],
  [{ start: [2 ** 32, 0] }, "start[0]", /32 bits/],
  [{ stepCost: "2" }, "stepCost", /must be a number/],
  [{ maxCost: null }, "maxCost", /is null/],
  [{ closest: 1 }, "closest", /true or false/],
  [{ grid: [[1, 1, 1]] }, "grid", /width, height, cells/],
  [{ grid: { ...board, cells: [1, 256, 1] } }, "grid.cells[1]", /0 to 255/],
  [{ grid: { ...board, cells: new Float32Array(3) } }, "grid.cells", /Float32Array.*Uint8Array/],
  [{ grid: { ...board, cells: new Uint8Array() } }, "grid.cells", /empty/],
  [{ grid: { ...board, weights: [1, null, 1] } }, "grid.weights[1]", /a number/],
  [{ grid: { name: "keep", revision: -1 } }, "grid.revision", /from 0/],
  // The server finds the rest.
  [{ start: undefined }, "start", /required/],
  [{ goal: [9, 9] }, "goal", /off the grid/],
  [{ grid: ["...", ".."] }, "grid[1]", /2 characters/],
  [{ grid: { rows: ["...", ".."] } }, "grid.rows[1]", /2 characters/],
  [{ grid: { rows: ["..."], legend: { a_b: 1 } } }, 'grid.legend["a_b"]', /one Unicode/],
  [{ grid: { ...board, weights: [1, -1, 1] } }, "grid.weights[1]", /-1/],
  [{ grid: { ...board, layout: "hex-odd-rows" }, moves: "king" }, "moves", /hex/],
  [{ moves: [[0, 1], { offset: [1, 0], cost: -1 }] }, "moves[1].cost", /-1/],
  [{ turns: { minRun: 3, maxRun: 2 } }, "turns.minRun", /than maxRun/],
  [{ turns: { costPer90: -1 } }, "turns.costPer90", /-1/],
  [{ smooth: true, moves: "knight" }, "smooth", /this moves or corners/],
];

for (const [transport, address] of addressesOf(server)) {
  const caller = connect(address);
  for (const [change, field, words] of mistakes) {
    test(`${transport} names ${field}: ${words.source}`, async () => {
      await assert.rejects(caller.solve({ ...good, ...change }), refusal(field, words));
    });
  }

  test(`${transport} names a query of a batch`, async () => {
    const queries = [{ start: good.start, goal: good.goal, maxCost: -1 }];
    await assert.rejects(collect(caller.batch({ grid: board, queries })), refusal("queries[0].maxCost", /-1/));
  });

  test(`${transport} places a fault in the whole of a large upload`, async () => {
    const grid = { width: 1000, height: 500, weights: new Float64Array(500_000) };
    grid.weights[400_007] = -1;
    await assert.rejects(caller.putGrid(grid), refusal("grid.weights[400007]", /in row 400 and column 7/));
    await assert.rejects(caller.putGrid({ ...grid, height: 499 }), refusal("grid.weights", /need 499000/));
    const rows = Array<string>(1500).fill(".".repeat(1000));
    await assert.rejects(caller.putGrid(rows.with(1400, "..")), refusal("grid[1400]", /2 characters/));
    await assert.rejects(caller.putGrid(rows.with(1048, "..")), refusal("grid[1048]", /first row/));
  });
}

test("a call's options are checked", async () => {
  await assert.rejects(client.limits({ timeout: 5 } as never), refusal("timeout", /timeoutMs/));
  await assert.rejects(client.limits({ timeoutMs: Number.NaN }), refusal("timeoutMs", /above 0/));
  await assert.rejects(client.limits({ signal: new AbortController() as never }), refusal("signal", /AbortSignal/));
  await assert.rejects(client.limits(AbortSignal.abort() as never), refusal("options", /an object/));
  await assert.rejects(client.solve(undefined as never), refusal("request", /an object/));
  const request = { grid: board, origins: [good.start], headings: [good.goal] };
  await assert.rejects(client.field(request), refusal("headings", /fieldsByHeading/));
});

test("a connection's options are checked", () => {
  assert.throws(() => connect("localhost"), refusal("address", /HOST:PORT/));
  assert.throws(() => connect(undefined as never), refusal("address", /a string/));
  assert.throws(() => connect(server.grpc, { tokn: "" } as never), refusal("tokn", /token/));
  assert.throws(() => connect(server.grpc, { token: "secret\n" }), refusal("token", /^(?!.*secret)/));
  assert.throws(() => connect(server.grpc, { tls: { ca: "ca.pem" } }), refusal("tls.ca", /contents/));
  assert.throws(() => connect(`http://${server.http}`, { tls: true }), refusal("tls", /http:/));
  assert.throws(() => connect("http://maps.invalid", { token: "secret" }), refusal("token", /unencrypted/));
});
