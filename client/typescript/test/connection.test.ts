// TLS, tokens, replicas, retries, and letting the process go.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { connect } from "gridpath";
import { startRelay } from "./relay.js";
import { addressesOf, collect, startServer } from "./server.js";

const folder = mkdtempSync(join(tmpdir(), "gridpath-"));
const [certFile, keyFile, tokenFile] = ["tls.crt", "tls.key", "tokens"].map((name) => join(folder, name));
const [reader, writer] = ["r".repeat(32), "w".repeat(32)];
writeFileSync(tokenFile, `${reader} read\n${writer} write\n`, { mode: 0o600 });
const selfSigned = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=gridpath".split(" ");
execFileSync(
  "openssl",
  [...selfSigned, "-addext", "subjectAltName=DNS:localhost", "-keyout", keyFile, "-out", certFile],
  {
    stdio: "ignore",
  },
);

const server = await startServer();
const direct = connect(server.grpc);
after(async () => {
  await server.stop();
  rmSync(folder, { recursive: true });
});

test("tokens are sent over both transports", async (t) => {
  const guarded = await startServer("--token-file", tokenFile);
  t.after(guarded.stop);
  for (const [, address] of addressesOf(guarded)) {
    await assert.rejects(connect(address).limits(), { code: "unauthenticated" });
    await assert.rejects(connect(address, { token: reader }).putGrid(["."]), { code: "permission-denied" });
    assert.ok(await connect(address, { token: writer }).putGrid(["."]));
  }
});

test("mutual TLS needs both sides to be trusted", async (t) => {
  const secure = await startServer("--tls-cert", certFile, "--tls-key", keyFile, "--tls-client-ca", certFile);
  t.after(secure.stop);
  const address = secure.grpc.replace("127.0.0.1", "localhost");
  const [cert, key] = [readFileSync(certFile), readFileSync(keyFile, "utf8")];
  assert.ok(await connect(address, { tls: { ca: cert, cert, key } }).limits());
  await assert.rejects(connect(address, { tls: { ca: cert } }).limits(), { code: "unavailable" });
  await assert.rejects(connect(address, { tls: true }).limits(), /self.signed/);
});

test("an address that is not known to be local gets TLS unless the caller declines", async () => {
  const disguised = server.grpc.replace("127.0.0.1", "[::ffff:127.0.0.1]");
  await assert.rejects(connect(disguised, { token: reader }).limits(), /SSL|TLS/);
  assert.ok(await connect(disguised, { token: reader, tls: false }).limits());
});

test("replicas take turns, and one that dies is passed over", async (t) => {
  const other = await startServer();
  t.after(other.stop);
  const client = connect(`${server.grpc}, ${other.grpc}`);
  const stored = () => collect(connect(other.grpc).listGrids());
  while ((await stored()).length === 0) await client.putGrid(["."]);
  await other.stop();
  const results = await Promise.all(
    [1, 2, 3, 4].map(() => client.solve({ grid: [".."], start: [0, 0], goal: [0, 1] })),
  );
  assert.ok(results.every(({ cost }) => cost === 1));
  await assert.rejects(connect(other.grpc).limits(), {
    message: `cannot reach the server: connect ECONNREFUSED ${other.grpc}`,
  });
});

const relays = { gRPC: await startRelay(server.grpc), web: await startRelay(server.http) };

for (const [transport, address] of addressesOf({ grpc: relays.gRPC.address, http: relays.web.address })) {
  const relay = relays[transport as keyof typeof relays];
  const client = connect(address);

  /** Breaks the connection once the call has taken effect, and before its reply. */
  async function losingReply<Answer>(call: () => Promise<Answer>, applied: () => Promise<boolean>) {
    await client.limits();
    await new Promise(setImmediate); // Fetch takes a turn to free its connection.
    relay.mute();
    const calling = call();
    while (!(await applied()));
    relay.cut();
    return calling;
  }

  test(`${transport}: a write whose reply is lost is sent again, and applies once`, async () => {
    const name = "keep";
    const before = await direct.putMap({ name, grid: ["."] });
    const current = async () => (await direct.getMap({ name })).revision;
    const edit = () => client.editMap({ name, edits: [{ at: [0, 0], value: 2 }] });
    assert.equal(await losingReply(edit, async () => (await current()) > before), before + 1);
    assert.equal(await current(), before + 1);
  });

  test(`${transport}: deleteGrid is not sent again`, async () => {
    const id = await direct.putGrid(["#."]);
    const gone = async () => (await collect(direct.listGrids())).every((grid) => grid.id !== id);
    await assert.rejects(
      losingReply(() => client.deleteGrid(id), gone),
      { code: "unavailable" },
    );
  });

  test(`${transport}: a stream that breaks delivers nothing twice`, async () => {
    const grid = { width: 2000, height: 2000 };
    const trace = client.trace({ grid, start: [0, 0], goal: [1999, 1999], algorithm: "dijkstra" });
    await trace.next();
    relay.cut();
    await assert.rejects(collect(trace), { code: "unavailable" });
  });
}

test("a busy server is tried five times, and its advice is passed on", async (t) => {
  const oneMillisecond = Buffer.from("0a0410c0843d", "hex").toString("base64");
  const details = [{ type: "google.rpc.RetryInfo", value: oneMillisecond }];
  let attempts = 0;
  const busy = createServer((_, response) => {
    attempts++;
    response
      .writeHead(503, { "content-type": "application/json" })
      .end(JSON.stringify({ code: "unavailable", details }));
  });
  await once(busy.listen(0, "127.0.0.1"), "listening");
  t.after(() => busy.close());
  const client = connect(`http://127.0.0.1:${(busy.address() as AddressInfo).port}`);
  await assert.rejects(client.limits(), { code: "unavailable", retryAfterMs: 1 });
  assert.equal(attempts, 5);
});

for (const [transport, address] of addressesOf(server)) {
  test(`${transport}: a program that leaves a trace early exits without closing`, async () => {
    const program = `
      import { connect } from "gridpath";
      const request = { grid: { width: 4000, height: 4000 }, start: [0, 0], goal: [3999, 3999], algorithm: "dijkstra" };
      for await (const { step } of connect("${address}").trace(request, { timeoutMs: 3_600_000 })) if (step === 3) break;
      console.log("done");`;
    const { stdout, stderr } = await promisify(execFile)(process.execPath, ["--input-type=module", "--eval", program]);
    assert.deepEqual([stdout, stderr], ["done\n", ""]);
  });
}
