// The package as browsers get it. Node gets node.ts, which has the same types.

import { Client } from "./client.js";
import { checkConnection } from "./transport/security.js";
import { WebTransport } from "./transport/web.js";
import type { ConnectOptions } from "./types/connection.js";

export { type ErrorCode, GridpathError } from "./errors.js";
export { costAt, moveAt, reached } from "./field.js";
export type * from "./types/connection.js";
export type * from "./types/grid.js";
export type * from "./types/requests.js";
export type * from "./types/results.js";
export type * from "./types/rules.js";
export type { Client };

/**
 * Returns a client, which connects on its first call.
 *
 * @param address In Node, the gRPC port: "HOST:PORT", several of those with commas between them, or "unix:/PATH".
 * In Node or a browser, the URL of the web port, such as "http://localhost:8080".
 */
export function connect(address: string, options: ConnectOptions = {}): Client {
  checkConnection(address, options);
  return new Client(new WebTransport(address, options));
}
