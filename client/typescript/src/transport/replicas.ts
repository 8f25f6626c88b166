// gRPC connections to one or more servers, which take turns.

import { Client, type ClientOptions, connectivityState, credentials } from "@grpc/grpc-js";
import { mismatch } from "../checks.js";
import { GridpathError, invalid } from "../errors.js";
import { pause } from "../pause.js";
import type { Certificates, ConnectOptions } from "../types/connection.js";
import { isLoopback } from "./security.js";

/** For each attempt at a call, so that five of them wait as long as gRPC's usual 20 s. */
const connectTimeoutMs = 4_000;
const connectPollMs = 2;

const channelOptions: ClientOptions = {
  // For a DNS name with several addresses.
  "grpc.service_config": JSON.stringify({ loadBalancingConfig: [{ round_robin: {} }], methodConfig: [] }),
  "grpc.service_config_disable_resolution": 1,
  // A path can have millions of cells, and the default stops at 4 MiB.
  "grpc.max_receive_message_length": -1,
  "grpc-node.flow_control_window": 4 << 20,
  // These notice a frozen server.
  "grpc.keepalive_time_ms": 10_000,
  "grpc.keepalive_timeout_ms": 10_000,
  // Soon enough for a call's retries to find a server that has restarted.
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 5_000,
  "grpc.use_local_subchannel_pool": 1,
};

function isLocal(address: string): boolean {
  if (address.startsWith("unix:/")) return true;
  const [, host, port] = address.match(/^(\[[\da-f:.]+\]|[\w.-]+):(\d+)$/i) ?? [];
  if (!host || Number(port) > 65535) throw mismatch("address", address, 'HOST:PORT, such as "localhost:50051"');
  return isLoopback(host);
}

function pemOf(certificates: Certificates, name: keyof Certificates): Buffer | undefined {
  const given = certificates[name];
  if (given === undefined) return undefined;
  const pem = typeof given === "string" || ArrayBuffer.isView(given) ? Buffer.from(given) : undefined;
  if (!pem?.includes("-----BEGIN ")) throw invalid(`tls.${name}`, "must be the contents of a PEM file");
  return pem;
}

function credentialsOf(tls: boolean | Certificates) {
  if (typeof tls === "boolean") return tls ? credentials.createSsl() : credentials.createInsecure();
  const [ca, key, cert] = [pemOf(tls, "ca"), pemOf(tls, "key"), pemOf(tls, "cert")];
  try {
    return credentials.createSsl(ca, key, cert);
  } catch (error) {
    throw invalid("tls", (error as Error).message);
  }
}

export class Replicas {
  readonly #address: string;
  /** The one used longest ago is first. */
  readonly #clients: Client[];

  constructor(address: string, { tls }: ConnectOptions) {
    this.#address = address;
    this.#clients = address.split(",").map((entry) => {
      const replica = entry.trim();
      const local = isLocal(replica);
      // A proxy would take clear text that was meant for this machine to another.
      const options = { ...channelOptions, "grpc.enable_http_proxy": local ? 0 : 1 };
      return new Client(
        replica.startsWith("unix:/") ? replica : `dns:${replica}`,
        credentialsOf(tls ?? !local),
        options,
      );
    });
  }

  /** The next replica that is up. If all are down, one of those, whose call will say why. */
  async next(signal: AbortSignal): Promise<Client> {
    for (const giveUp = Date.now() + connectTimeoutMs; Date.now() < giveUp; await pause(connectPollMs, signal)) {
      const states = this.#clients.map((client) => client.getChannel().getConnectivityState(true));
      const allDown = states.every((state) => state === connectivityState.TRANSIENT_FAILURE);
      const chosen = allDown ? 0 : states.indexOf(connectivityState.READY);
      if (chosen >= 0) {
        const [client] = this.#clients.splice(chosen, 1);
        this.#clients.push(client);
        return client;
      }
    }
    throw new GridpathError("unavailable", `no answer from ${this.#address}`);
  }

  close(): void {
    for (const client of this.#clients) client.close();
  }
}
