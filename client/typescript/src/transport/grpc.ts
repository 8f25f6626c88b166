// gRPC to a server's main port, for Node.

import { type DescMethod, fromBinary, type Message, toBinary } from "@bufbuild/protobuf";
import { Metadata, type ServiceError, status } from "@grpc/grpc-js";
import type { GridpathError } from "../errors.js";
import { StatusSchema } from "../gen/status_pb.js";
import type { ConnectOptions } from "../types/connection.js";
import { errorOf } from "../wire/status.js";
import { Replicas } from "./replicas.js";
import { headersOf } from "./security.js";
import type { Bounds, Transport } from "./transport.js";

/** Picks the cause out of the words that each of grpc-js's layers adds. */
const connectionFailure = /^.*Last error: (?:Error: )?(.*?)(?:\. Resolution note: *)?$/s;

export class GrpcTransport implements Transport {
  readonly streamsRequests = true;
  readonly #replicas: Replicas;
  readonly #headers: Metadata;

  constructor(address: string, options: ConnectOptions) {
    this.#replicas = new Replicas(address, options);
    this.#headers = Metadata.fromHttp2Headers(headersOf(options));
  }

  async *send(method: DescMethod, requests: Message[], { signal, deadline }: Bounds): AsyncIterable<Message> {
    const replica = await this.#replicas.next(signal);
    signal.throwIfAborted();
    // Every kind of call is the same on the wire as a stream both ways.
    const call = replica.makeBidiStreamRequest(
      `/${method.parent.typeName}/${method.name}`,
      (request: Message) => asBuffer(toBinary(method.input, request)),
      (reply: Buffer) => reply,
      this.#headers,
      { deadline },
    );
    const cancel = () => call.cancel();
    signal.addEventListener("abort", cancel);
    call.on("error", () => {}); // A cancelled call reports it after the loop has gone.
    try {
      for (const request of requests) call.write(request);
      call.end();
      for await (const reply of call) yield fromBinary(method.output, reply);
    } catch (thrown) {
      throw thrown instanceof Error && "metadata" in thrown ? failureOf(thrown as ServiceError) : thrown;
    } finally {
      signal.removeEventListener("abort", cancel);
      cancel();
    }
  }

  close(): void {
    this.#replicas.close();
  }
}

function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function failureOf({ code, details: message, metadata }: ServiceError): GridpathError {
  const [encoded] = metadata.get("grpc-status-details-bin");
  const details = Buffer.isBuffer(encoded) ? fromBinary(StatusSchema, encoded).details : [];
  // grpc-js has these two more ways to report a lost connection. The caller's own cancelling is told by its signal.
  const cutOff = code === status.CANCELLED || (code === status.INTERNAL && message.includes("RST_STREAM"));
  return errorOf(
    cutOff ? status.UNAVAILABLE : code,
    message.replace(connectionFailure, "cannot reach the server: $1"),
    details.map(({ typeUrl, value }) => ({ type: typeUrl, value })),
  );
}
