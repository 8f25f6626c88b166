// The package as Node gets it: index.ts, with gRPC.

import { Client } from "./client.js";
import { GrpcTransport } from "./transport/grpc.js";
import { checkConnection } from "./transport/security.js";
import { isUrl, WebTransport } from "./transport/web.js";
import type { ConnectOptions } from "./types/connection.js";

export * from "./index.js";

export function connect(address: string, options: ConnectOptions = {}): Client {
  checkConnection(address, options);
  return new Client(isUrl(address) ? new WebTransport(address, options) : new GrpcTransport(address, options));
}
