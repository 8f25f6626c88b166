import type { DescMethod, Message } from "@bufbuild/protobuf";

/** When a call must stop. */
export interface Bounds {
  signal: AbortSignal;
  /** In milliseconds since the epoch, or Infinity. The server is told it. */
  deadline: number;
}

/** A way to reach a server. */
export interface Transport {
  /** Whether a call may send more than one message. */
  readonly streamsRequests: boolean;
  /** Makes one attempt at a call. A lost connection is a GridpathError of "unavailable". */
  send(method: DescMethod, requests: Message[], bounds: Bounds): AsyncIterable<Message>;
  close(): void;
}
