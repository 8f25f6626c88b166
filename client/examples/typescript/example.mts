// Calls gridpath from Node. Usage: npx tsx example.mts [HOST:PORT]

import { connect } from "gridpath";

const client = connect(process.argv[2] ?? "127.0.0.1:50051");
const grid = { id: await client.putGrid(["..#.", "....", ".#.#", "#..."]) };
const road = await client.solve({ grid, start: [0, 0], goal: [3, 3], stepCost: 100, turns: { cost: 500 } });
console.log(`race track: cost ${road.cost} in ${road.steps} steps`);
