// The Connect protocol over fetch, to a server's web port.

import type { DescMethod, DescMethodServerStreaming, DescMethodUnary, Message } from "@bufbuild/protobuf";
import { ConnectError, type Transport as ConnectTransport } from "@connectrpc/connect";
import { createConnectTransport } from "@connectrpc/connect-web";
import { mismatch } from "../checks.js";
import { GridpathError, invalid } from "../errors.js";
import type { ConnectOptions } from "../types/connection.js";
import { type Detail, errorOf } from "../wire/status.js";
import { headersOf, isLoopback } from "./security.js";
import type { Bounds, Transport } from "./transport.js";

export function isUrl(address: string): boolean {
  return /^https?:\/\//i.test(address);
}

function checkUrl(address: string, { token, tls }: ConnectOptions): void {
  if (!isUrl(address) || !URL.canParse(address)) {
    throw mismatch("address", address, 'the URL of gridpathd --http, such as "http://localhost:8080"');
  }
  const { protocol, hostname } = new URL(address);
  const encrypted = protocol === "https:";
  if (typeof tls === "object") throw invalid("tls", "certificates are for gRPC; fetch uses those of its platform");
  if (tls !== undefined && tls !== encrypted)
    throw invalid("tls", `is ${tls}, but the address starts with ${protocol}`);
  if (token && !encrypted && tls === undefined && !isLoopback(hostname)) {
    throw invalid("token", `would go to ${hostname} unencrypted; use https, or allow it with tls: false`);
  }
}

export class WebTransport implements Transport {
  readonly streamsRequests = false;
  readonly #address: string;
  readonly #headers: Record<string, string>;
  readonly #connect: ConnectTransport;

  constructor(address: string, options: ConnectOptions) {
    checkUrl(address, options);
    this.#address = address;
    this.#headers = headersOf(options);
    this.#connect = createConnectTransport({ baseUrl: address, useBinaryFormat: true });
  }

  async *send(method: DescMethod, [request]: Message[], { signal, deadline }: Bounds): AsyncIterable<Message> {
    const timeoutMs = deadline === Infinity ? undefined : Math.max(1, Math.ceil(deadline - Date.now()));
    try {
      if (method.methodKind === "unary") {
        yield (await this.#connect.unary(method as DescMethodUnary, signal, timeoutMs, this.#headers, request)).message;
      } else {
        // Fetch cannot stream a request, but an upload of one message is the same on the wire as a download's request.
        const download = { ...method, methodKind: "server_streaming" } as DescMethodServerStreaming;
        yield* (await this.#connect.stream(download, signal, timeoutMs, this.#headers, just(request))).message;
      }
    } catch (thrown) {
      throw this.#errorOf(ConnectError.from(thrown));
    }
  }

  close(): void {
    // The platform owns the connections.
  }

  #errorOf({ code, rawMessage, details, cause }: ConnectError): GridpathError {
    // This is all that fetch says of a lost connection, or a refused origin.
    if (cause instanceof TypeError) {
      const advice = "it must be the port of gridpathd --http, with a page's origin in --http-origin";
      return new GridpathError("unavailable", `no answer from ${this.#address} (${rawMessage}); ${advice}`);
    }
    return errorOf(code, rawMessage, details as Detail[]);
  }
}

async function* just<Item>(item: Item): AsyncIterable<Item> {
  yield item;
}
