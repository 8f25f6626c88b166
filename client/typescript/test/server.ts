// Starts the gridpathd on the PATH.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Server {
  /** HOST:PORT of each port. */
  grpc: string;
  http: string;
  stop(): Promise<void>;
}

export async function startServer(...flags: string[]): Promise<Server> {
  const ports = ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"];
  const child = spawn("gridpathd", [...ports, "--store", "mem://", "--drain-delay", "0", ...flags], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  const log: string[] = [];
  for await (const line of createInterface(child.stderr)) {
    log.push(line);
    const [grpc, http] = log.join("\n").match(/127\.0\.0\.1:[1-9]\d*/g) ?? [];
    if (grpc && http) {
      setImmediate(() => child.stderr.resume());
      return { grpc, http, stop };
    }
  }
  await exited;
  throw new Error(`gridpathd did not start:\n${log.join("\n")}`);
}

/** The address that `connect` takes for each transport. */
export function addressesOf({ grpc, http }: Pick<Server, "grpc" | "http">) {
  return Object.entries({ gRPC: grpc, web: `http://${http}` });
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
