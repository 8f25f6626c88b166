// Calls gridpath from Node. Usage: npm start -- [HOST:PORT]

import { once } from "node:events";
import { type CallOptions, credentials, Metadata, type ServiceError, status } from "@grpc/grpc-js";
import { BadRequest } from "./gen/error_details.js";
import { Algorithm, outcomeToJSON } from "./gen/gridpath/v1/query.js";
import { MoveSet } from "./gen/gridpath/v1/rules.js";
import {
  type DeepPartial,
  GridPathServiceClient,
  PutGridRequest,
  SolveRequest,
  type SolveResponse,
  TraceRequest,
  type TraceResponse,
} from "./gen/gridpath/v1/service.js";
import { Status } from "./gen/status.js";

const address = process.argv[2] ?? "127.0.0.1:50051";
const client = new GridPathServiceClient(address, credentials.createInsecure());

function timeout(): CallOptions {
  return { deadline: Date.now() + 30_000 };
}

function between(start: [number, number], goal: [number, number]) {
  return { start: { row: start[0], col: start[1] }, goal: { row: goal[0], col: goal[1] } };
}

function putGrid(rows: string[]): Promise<string> {
  return new Promise((resolve, reject) => {
    client
      .putGrid(timeout(), (error, response) => (error ? reject(error) : resolve(response.id)))
      .end(PutGridRequest.create({ grid: { rows } }));
  });
}

async function solve(request: DeepPartial<SolveRequest>): Promise<string> {
  const { result } = await new Promise<SolveResponse>((resolve, reject) => {
    client.solve(SolveRequest.create(request), new Metadata(), timeout(), (error, response) =>
      error ? reject(error) : resolve(response),
    );
  });
  if (!result) throw new Error("the response has no result");
  // A cost of 0 is falsy, so compare with undefined.
  return result.cost === undefined
    ? `no path (${outcomeToJSON(result.outcome)})`
    : `cost ${result.cost} in ${result.steps} steps`;
}

/** Reads three expansions of a search that would take millions. */
async function traceBriefly(): Promise<void> {
  const request = TraceRequest.create({
    grid: { width: 2000, height: 2000 },
    query: between([0, 0], [1999, 1999]),
    options: { algorithm: Algorithm.ALGORITHM_DIJKSTRA },
  });
  const call = client.trace(request, timeout());
  // Leaving a loop over a call does not stop the search: only cancel() does.
  const messages: AsyncIterable<TraceResponse> = call.iterator({ destroyOnReturn: false });
  reading: for await (const message of messages) {
    for (const { step, cost } of message.batch?.expansions ?? []) {
      console.log(`trace: step ${step} at cost ${cost}`);
      if (step === 3) break reading;
    }
  }
  call.cancel();
  const [error] = await once(call, "error");
  console.log(`trace: ${status[error.code]}`);
}

function fieldsAtFault(error: ServiceError): string[] {
  const [encoded] = error.metadata?.get("grpc-status-details-bin") ?? [];
  const details = Buffer.isBuffer(encoded) ? Status.decode(encoded).details : [];
  const detail = details.find(({ typeUrl }) => typeUrl.endsWith("/google.rpc.BadRequest"));
  if (!detail) throw error;
  return BadRequest.decode(detail.value).fieldViolations.map(({ field }) => field);
}

try {
  const id = await putGrid(["..#.", "....", ".#.#", "#..."]);
  console.log("stored:", id);
  const racing = { grid: { id }, rules: { stepCost: 100, turns: { cost: 500 } } };
  console.log("race track:", await solve({ ...racing, query: between([0, 0], [3, 3]) }));

  const leaping = {
    grid: { width: 7, height: 7 },
    rules: { moveSet: MoveSet.MOVE_SET_DEATH_KNIGHT },
  };
  console.log("death knight:", await solve({ ...leaping, query: between([6, 6], [0, 1]) }));
  console.log("same square:", await solve({ ...leaping, query: between([6, 6], [6, 6]) }));
  console.log("next square:", await solve({ ...leaping, query: between([6, 6], [6, 5]) }));

  await traceBriefly();

  await solve({ ...leaping, query: between([9, 9], [0, 0]) }).catch((error: ServiceError) =>
    console.log("bad request:", ...fieldsAtFault(error)),
  );
} finally {
  client.close();
}
