// What browser.test.ts bundles and runs in a page.

import { connect, costAt, GridpathError } from "gridpath";

export async function visit(address: string) {
  const client = connect(address);
  const id = await client.putGrid({ width: 300, height: 500, weights: new Float32Array(150_000).fill(0.5) });
  const revision = await client.putMap({ name: "page", grid: { id } });
  const grid = { name: "page", revision };
  const { cost } = await client.solve({ grid, start: [0, 0], goal: [4, 4], moves: "king" });
  const field = await client.field({ grid, origins: [[0, 0]] });

  const controller = new AbortController();
  const seen: string[] = [];
  try {
    const request = { grid, start: [0, 0], goal: [499, 299], algorithm: "dijkstra" } as const;
    for await (const { type } of client.trace(request, { signal: controller.signal })) {
      if (seen.push(type) === 2) controller.abort();
    }
  } catch (error) {
    seen.push((error as Error).name);
  }

  const failure = await client.solve({ grid, start: [0, 0], goal: [4, 4], agentRadius: -1 }).catch((error) => error);
  return { cost, farthest: costAt(field, [499, 299]), seen, fault: failure instanceof GridpathError && failure.field };
}
