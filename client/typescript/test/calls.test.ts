// Every call and rule, over both transports.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { connect, costAt, type FetchedGrid, moveAt, reached, type SolveRequest } from "gridpath";
import { addressesOf, collect, startServer } from "./server.js";

const server = await startServer();
after(server.stop);

const track = ["..#.", "....", ".#.#", "#..."];
const board = { width: 5, height: 5 };
const across = { grid: board, start: [0, 0], goal: [4, 4] } as const;
const along = { grid: { width: 3, height: 1 }, start: [0, 0], goal: [0, 2] } as const;
const strip = (contents: object) => ({ ...along, grid: { ...along.grid, ...contents } });
const endless = {
  grid: { width: 2000, height: 2000 },
  start: [0, 0],
  goal: [1999, 1999],
  algorithm: "dijkstra",
} as const;

const costs: [string, SolveRequest, number | undefined][] = [
  ["turn costs", { grid: track, start: [0, 0], goal: [3, 3], stepCost: 100, turns: { cost: 500 } }, 2100],
  ["a free path", { ...across, stepCost: 0 }, 0],
  ["king", { ...across, moves: "king" }, 4],
  ["death knight", { grid: { width: 7, height: 7 }, moves: "death-knight", start: [6, 6], goal: [0, 1] }, 4],
  ["own moves", { ...across, moves: [[1, 1], { offset: [2, 2], cost: 0.5 }] }, 1],
  ["clear", { ...along, grid: [".#."], moves: [{ offset: [0, 2], clear: [[0, 1]] }] }, undefined],
  ["corners", { grid: [".#", "#."], start: [0, 0], goal: [1, 1], moves: "king", corners: "any" }, 1],
  ["a legend", { ...along, grid: { rows: [".🌲."], legend: { "🌲": 7 } } }, 8],
  ["terrain", { ...along, grid: [".#."], terrain: [{ value: 0, weight: 3 }] }, 4],
  ["exits", { ...along, terrain: [{ value: 1, exits: [[0, -1]] }] }, undefined],
  ["cells in a view", strip({ cells: Uint8Array.of(0, 1, 2, 3).subarray(1) }), 5],
  ["cells in an array", strip({ cells: [1, 2, 3] }), 5],
  ["Float32 weights", strip({ weights: Float32Array.of(1, 0.5, 0.25) }), 0.75],
  ["Float64 weights", { ...strip({ weights: Float64Array.of(9, 1, 2, 4).subarray(1) }), charge: "mean" }, 4.5],
  ["NaN as a wall", strip({ weights: [1, Number.NaN, 1] }), undefined],
  ["climb", { ...strip({ heights: Float32Array.of(0, 2, 1) }), climb: { costUp: 10, costDown: 1 } }, 23],
  ["wrapping", strip({ wrapCols: true }), 1],
  ["links", strip({ links: [{ from: [0, 0], to: [0, 2], cost: 0.5 }] }), 0.5],
  ["edits", strip({ edits: [{ at: [0, 1], width: 2, cells: [4, 5] }] }), 9],
  ["edited weights", strip({ weights: [1, 1, 1], edits: [{ at: [0, 1], weights: [0.5] }] }), 1.5],
  ["hexes", { ...across, grid: { ...board, layout: "hex-odd-rows" } }, 6],
  ["blocked", { ...along, blocked: [[0, 1]] }, undefined],
  ["occupied", { ...along, occupied: [[0, 0]] }, 2],
  ["a square body", { ...across, agentSize: 2 }, undefined],
  ["a margin", { ...along, margin: { distance: 1, weight: 2 } }, 4],
  ["runs", { ...along, turns: { maxRun: 1, maxAngle: 90 } }, undefined],
  ["headings", { ...along, turns: { costPer90: 10 }, startHeading: [1, 0], goalHeading: [0, -1] }, 32],
  ["goals", { grid: board, start: [0, 0], goals: [across.goal, [1, 0]] }, 1],
  ["snap", { ...along, grid: ["#.."], snap: 1 }, 1],
  ["maxCost", { ...across, maxCost: 7 }, undefined],
];

for (const [transport, address] of addressesOf(server)) {
  describe(transport, () => {
    const client = connect(address);
    after(() => client.close());

    for (const [name, request, cost] of costs) {
      test(`solve honours ${name}`, async () => assert.equal((await client.solve(request)).cost, cost));
    }

    test("a result is plain data", async () => {
      const { stats, ...result } = await client.solve({ ...along, pathFormat: "waypoints", draw: true });
      assert.deepEqual(JSON.parse(JSON.stringify({ ...result, drawing: result.drawing.trim() })), {
        ...{ outcome: "found", cost: 2, path: [along.start, along.goal], points: [], steps: 2, turns: 0 },
        ...{ partial: false, noRoom: false, drawing: "S*G" },
      });
      assert.ok(stats.engine);
    });

    test("a result says why there is no path", async () => {
      const cramped = await client.solve({ ...across, agentRadius: 1.5 });
      assert.deepEqual([cramped.outcome, cramped.noRoom], ["start-blocked", true]);
      const short = await client.solve({ ...along, maxCost: 1, closest: true });
      assert.deepEqual([short.outcome, short.partial, short.path.at(-1)], ["none-within-max-cost", true, [0, 1]]);
    });

    test("lines come as points", async () => {
      const line = await client.solve({ grid: [".#", ".."], start: [0, 0], goal: [1, 1], moves: "any-angle" });
      assert.deepEqual([line.points.flat(), line.path], [[0, 0, 1, 1], []]);
      assert.deepEqual((await client.solve({ ...across, smooth: true })).points, [across.start, across.goal]);
    });

    test("the caller may change its arrays once a call has begun", async () => {
      const cells = Uint8Array.of(1, 1, 1);
      const solving = client.solve(strip({ cells }));
      cells.fill(0);
      assert.equal((await solving).cost, 2);
    });

    test("a reply may be over 4 MiB", async () => {
      const [width, height] = [1501, 999];
      const gapOf = (row: number) => (row % 4 === 1 ? width - 1 : 0);
      const snake = new Uint8Array(width * height).fill(1);
      for (let row = 1; row < height; row += 2)
        snake.fill(0, row * width, (row + 1) * width)[row * width + gapOf(row)] = 1;
      const { path } = await client.solve({
        grid: { width, height, cells: snake },
        start: [0, 0],
        goal: [height - 1, 0],
      });
      assert.equal(path.length, 500 * width + 499);
    });

    test("a trace has its start, every expansion and its result", async () => {
      const [started, first, ...rest] = await collect(client.trace({ ...along, batchSize: 2 }));
      assert.ok(started.type === "started" && first.type === "expansion");
      assert.deepEqual([started.width, started.algorithm], [3, "a-star"]);
      assert.deepEqual([first.step, first.cell, first.move, first.estimate], [1, [0, 0], undefined, 2]);
      assert.deepEqual(started.moveList[first.discovered[0].move], [0, 1]);
      const summary = rest.map((event) => event.type !== "started" && `${event.type} ${event.cost}`);
      assert.deepEqual(summary, ["expansion 1", "expansion 2", "result 2"]);
    });

    test("a batch keeps the order of its queries", async () => {
      const queries = Array.from({ length: 3000 }, (_, index) => ({
        start: across.start,
        goal: [0, index % 5] as const,
      }));
      const results = await collect(client.batch({ grid: board, queries }));
      assert.deepEqual(
        results.map(({ cost }) => cost),
        queries.map(({ goal }) => goal[1]),
      );
    });

    test("a matrix has a row for each source", async () => {
      const ends = { sources: [along.start, along.goal], targets: [along.start, [0, 1], along.goal] } as const;
      const { costs } = await client.matrix({ grid: along.grid, ...ends, maxCost: 1 });
      assert.deepEqual(costs, [Float64Array.of(0, 1, Infinity), Float64Array.of(Infinity, 1, 0)]);
    });

    test("a field of many bands is joined, with its moves", async () => {
      const grid = { width: 700, height: 600 };
      const field = await client.field({ grid, origins: [[0, 0]], direction: "to-origins", includeMoves: true });
      assert.equal(field.costs.length, 700 * 600);
      assert.ok(field.costs.every((cost, index) => cost === Math.floor(index / 700) + (index % 700)));
      assert.deepEqual([moveAt(field, [0, 0]), field.moveList[moveAt(field, [599, 0])]], [-1, [-1, 0]]);
    });

    test("a field numbers links after the moves", async () => {
      const links = Array.from({ length: 300 }, (_, index) => ({ from: along.start, to: [0, index + 2] as const }));
      const field = await client.field({
        grid: { width: 302, height: 1, links },
        origins: [[0, 0]],
        includeMoves: true,
      });
      assert.equal(moveAt(field, [0, 301]), field.moveList.length + 299);
    });

    test("a cropped field is read by the grid's rows and columns", async () => {
      const field = await client.field({ grid: board, origins: [[4, 3]], maxCost: 1, crop: true });
      assert.deepEqual([field.firstRow, field.firstCol, field.height, field.width], [3, 2, 2, 3]);
      assert.deepEqual([costAt(field, [4, 3]), costAt(field, [3, 3]), costAt(field, [3, 5])], [0, 1, Infinity]);
      assert.deepEqual(
        [...reached(field)].map(({ cell, cost }) => `${cell}:${cost}`),
        ["3,3:1", "4,2:1", "4,3:0", "4,4:1"],
      );
      assert.throws(() => moveAt(field, [4, 3]), { field: "includeMoves" });
      assert.equal((await client.field({ grid: ["#"], origins: [[0, 0]], crop: true })).costs.length, 0);
    });

    test("each heading gets a field", async () => {
      const [east, west] = [
        [0, 1],
        [0, -1],
      ] as const;
      const request = { grid: along.grid, origins: [along.start], turns: { cost: 10 }, originHeading: east };
      const fields = await client.fieldsByHeading({ ...request, headings: [east, west] });
      assert.deepEqual(
        fields.map((field) => costAt(field, [0, 1])),
        [1, 13],
      );
    });

    test("a stored grid of many bands comes back whole", async () => {
      const ramp = Float64Array.from({ length: 500 * 400 }, (_, index) => index / 8);
      const grid: FetchedGrid = {
        ...{ width: 500, height: 400, weights: ramp, heights: ramp.toReversed(), wrapRows: true },
        layout: "hex-even-cols",
        links: [{ from: [0, 0], to: [399, 1], cost: 2 }],
        frame: { cellSize: 0.5, x: 1, y: 2, yaw: 0.25, projection: "EPSG:32633" },
      };
      const id = await client.putGrid(grid);
      assert.deepEqual(await client.getGrid(id), grid);
      await client.deleteGrid(id);
      await assert.rejects(client.getGrid(id), { code: "not-found" });
    });

    test("text and bytes of the same grid have one id", async () => {
      const rows = Array<string>(1200).fill("é".repeat(1000));
      const id = await client.putGrid({ rows, legend: { é: 2 } });
      assert.equal(await client.putGrid({ width: 1000, height: 1200, cells: new Uint8Array(1.2e6).fill(2) }), id);
    });

    test("listing reads every page", async () => {
      const ids = await Promise.all(
        Array.from({ length: 120 }, (_, index) => client.putGrid({ width: index + 1, height: 1 })),
      );
      const listed = new Map((await collect(client.listGrids())).map(({ id, width }) => [id, width]));
      assert.ok(ids.every((id, index) => listed.get(id) === index + 1));
    });

    test("a map is put, edited, read and deleted", async () => {
      const name = transport.toLowerCase();
      const first = await client.putMap({ name, grid: along.grid, ifRevision: 0 });
      const edit = { name, edits: [{ at: [0, 1], value: 9 }], ifRevision: first } as const;
      const revision = await client.editMap(edit);
      await assert.rejects(client.editMap(edit), { code: "aborted" });
      const result = await client.solve({ ...along, grid: { name, revision } });
      assert.deepEqual([result.cost, result.revision], [10, first + 1]);
      assert.deepEqual(await client.getMap({ name }), {
        grid: { ...along.grid, cells: Uint8Array.of(1, 9, 1) },
        revision,
      });
      assert.deepEqual(await collect(client.listMaps()), [{ name, revision, ...along.grid }]);
      assert.equal(await client.deleteMap({ name }), revision + 1);
    });

    test("prepare reports its progress", async () => {
      const cells = Uint8Array.from({ length: 200 * 200 }, (_, index) => (index % 7 ? 1 : 0));
      const grid = { id: await client.putGrid({ width: 200, height: 200, cells }) };
      const shares: number[] = [];
      const { index } = await client.prepare({ grid, moves: "octile" }, { onProgress: (done) => shares.push(done) });
      assert.ok(index);
      assert.equal(shares.at(-1), 1);
    });

    test("limits are numbers", async () => {
      const { maxGridSide, defaultDeadlineMs } = await client.limits();
      assert.deepEqual([maxGridSide, defaultDeadlineMs], [65_536, 300_000]);
    });

    test("a signal stops a trace at once, and a paused trace holds up no other call", async () => {
      const controller = new AbortController();
      const trace = client.trace(endless, { signal: controller.signal });
      await trace.next();
      await trace.next();
      assert.equal((await client.solve(along)).cost, 2);
      controller.abort(new RangeError("enough"));
      await assert.rejects(trace.next(), RangeError);
    });

    test("a signal stops a call before or after it starts", async () => {
      const controller = new AbortController();
      const solving = client.solve(endless, { signal: controller.signal });
      controller.abort();
      await assert.rejects(solving, { name: "AbortError" });
      await assert.rejects(client.limits({ signal: controller.signal }), { name: "AbortError" });
    });

    test("a timeout ends a call", async () => {
      await assert.rejects(collect(client.trace(endless, { timeoutMs: 20 })), { code: "deadline-exceeded" });
    });

    test("closing ends running calls and refuses new ones", async () => {
      const doomed = connect(address);
      const trace = doomed.trace(endless);
      await trace.next();
      doomed.close();
      await assert.rejects(trace.next(), { code: "cancelled" });
      await assert.rejects(doomed.limits(), { code: "cancelled" });
    });
  });
}

test("gRPC stores a map that is over the limit of one request, and the web port says why it cannot", async () => {
  const [grpc, web] = addressesOf(server).map(([, address]) => connect(address));
  const large = { width: 2000, height: 1500, weights: new Float32Array(3e6).fill(2) };
  await grpc.putMap({ name: "large", grid: { ...large, edits: [{ at: [0, 1], weight: 0.5 }] } });
  assert.equal((await web.solve({ ...along, grid: { name: "large" } })).cost, 2.5);
  await assert.rejects(grpc.solve({ ...along, grid: large }), /putGrid/);
  await assert.rejects(web.putGrid(large), /gRPC/);
});
