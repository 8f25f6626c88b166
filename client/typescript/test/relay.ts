// A TCP relay that can lose what a server sends.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

export async function startRelay(target: string) {
  const [host, port] = target.split(":");
  const links = new Map<Socket, Socket>();
  const listener = createServer((caller) => {
    const server = connect(Number(port), host);
    links.set(caller, server);
    for (const socket of [caller, server]) socket.on("error", () => {}).unref();
    caller.pipe(server).pipe(caller);
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return {
    address: `127.0.0.1:${(listener.address() as AddressInfo).port}`,
    /** Open connections carry no more replies. */
    mute() {
      for (const server of links.values()) server.unpipe();
    },
    /** Open connections break. */
    cut() {
      for (const socket of [...links].flat()) socket.destroy();
    },
  };
}
