// What both transports share about TLS and tokens.

import { checkKeys, mismatch } from "../checks.js";
import { invalid } from "../errors.js";
import type { ConnectOptions } from "../types/connection.js";

export function checkConnection(address: unknown, options: ConnectOptions): void {
  if (typeof address !== "string") throw mismatch("address", address, "a string");
  checkKeys(options, "", ["token", "tls"]);
  const { token = "", tls = false } = options;
  // The message leaves the token out, since errors are logged.
  if (typeof token !== "string" || !/^[!-~]*$/.test(token)) {
    throw invalid("token", "must be a string of printable ASCII characters, with no spaces");
  }
  if (typeof tls !== "boolean") checkKeys(tls, "tls", ["ca", "cert", "key"]);
}

export function isLoopback(host: string): boolean {
  return /^(localhost|\[::1\]|127(\.(25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)){3})$/i.test(host);
}

export function headersOf({ token }: ConnectOptions): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}
