// Repeats the calls that are safe to repeat, as the Go client does.

import type { DescMethod, Message } from "@bufbuild/protobuf";
import { GridpathError } from "../errors.js";
import { pause } from "../pause.js";
import type { Bounds, Transport } from "./transport.js";

const maxAttempts = 5;
const firstBackoffMs = 50;

/** A repeat of a DeleteGrid that took effect would report "not-found". A write to a map has its request id. */
const repeatable = new Set([
  ...["Solve", "Trace", "SolveBatch", "SolveMatrix", "SolveField", "WatchPrepare", "GetLimits"],
  ...["PutGrid", "GetGrid", "ListGrids", "PutMap", "EditMap", "ListMaps", "DeleteMap"],
]);

export async function* sendWithRetries(
  transport: Transport,
  method: DescMethod,
  requests: Message[],
  bounds: Bounds,
): AsyncIterable<Message> {
  for (let attempt = 1; ; attempt++) {
    let delivered = false;
    try {
      let onlyReply: Message | undefined;
      for await (const reply of transport.send(method, requests, bounds)) {
        if (method.methodKind === "server_streaming") {
          // Progress may be told twice, but nothing else.
          delivered = method.name !== "WatchPrepare";
          yield reply;
        } else {
          onlyReply = reply;
        }
      }
      if (onlyReply) yield onlyReply;
      return;
    } catch (error) {
      const unavailable = error instanceof GridpathError && error.code === "unavailable";
      if (!unavailable || delivered || !repeatable.has(method.name) || attempt === maxAttempts) throw error;
      const backoffMs = firstBackoffMs * 2 ** (attempt - 1) * (0.8 + 0.4 * Math.random());
      await pause(error.retryAfterMs ?? backoffMs, bounds.signal);
    }
  }
}
