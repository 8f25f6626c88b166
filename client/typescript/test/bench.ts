// Times large calls through the package, against the gridpathd on the PATH: the best of three.

import { connect, type Query } from "gridpath";
import { addressesOf, startServer } from "./server.js";

async function time(name: string, work: () => Promise<unknown>): Promise<void> {
  let [wall, cpu] = [Infinity, Infinity];
  for (let round = 0; round < 3; round++) {
    const [began, used] = [performance.now(), process.cpuUsage()];
    await work();
    const { user, system } = process.cpuUsage(used);
    wall = Math.min(wall, performance.now() - began);
    cpu = Math.min(cpu, (user + system) / 1000);
  }
  console.log(`${name}: ${wall.toFixed(0)} ms, with ${cpu.toFixed(0)} ms of the client's CPU`);
}

async function drain(items: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of items);
}

const weights = Float32Array.from({ length: 2000 * 2000 }, (_, index) => 1 + ((index * 7919) % 13) / 4);
const queries = Array.from({ length: 100_000 }, (_, index): Query => ({ start: [index % 8, 0], goal: [4, 7] }));

const server = await startServer();
try {
  const uploader = connect(server.grpc);
  const terrain = { width: 2000, height: 2000, weights };
  await time("gRPC, upload of 2000² weights", () => uploader.putGrid(terrain));
  const grid = { id: await uploader.putGrid(terrain) };
  const small = { width: 8, height: 8 };
  for (const [transport, address] of addressesOf(server)) {
    const client = connect(address);
    await time(`${transport}, field of 2000² with moves`, () =>
      client.field({ grid, origins: [[0, 0]], includeMoves: true }),
    );
    await time(`${transport}, batch of 100,000 short paths`, () => drain(client.batch({ grid: small, queries })));
    await time(`${transport}, trace of 250,000 expansions`, () =>
      drain(
        client.trace({ grid: { width: 500, height: 500 }, start: [0, 0], goal: [499, 499], algorithm: "dijkstra" }),
      ),
    );
    await time(`${transport}, 1,000 small solves in turn`, async () => {
      for (const query of queries.slice(0, 1000)) await client.solve({ grid: small, ...query });
    });
  }
} finally {
  await server.stop();
}
