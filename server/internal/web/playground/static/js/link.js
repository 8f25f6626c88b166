// Scenes as links. The fragment is a request in JSON, deflated, in base64url; `gridpath view` writes the same.

import { fromBase64, toBase64Url } from "./base64.js";
import { readScene } from "./read-scene.js";
import { sceneJson } from "./request.js";

/** @import { Scene } from "./scene.js" */

const MAX_JSON_BYTES = 32 << 20;
// Firefox opens no address of over 1 MiB.
const MAX_FRAGMENT_LENGTH = 1_000_000;

/** @param {Scene} scene */
export async function toLink(scene) {
  const deflated = new Blob([JSON.stringify(sceneJson(scene))]).stream().pipeThrough(new CompressionStream("deflate"));
  const fragment = toBase64Url(new Uint8Array(await new Response(deflated).arrayBuffer()));
  if (fragment.length > MAX_FRAGMENT_LENGTH) throw new Error("This board is too large for a link. Copy the grpcurl command instead.");
  return new URL(`#${fragment}`, location.href).href;
}

/** @type {(fragment: string) => Promise<Scene>} */
export async function fromLink(fragment) {
  return readScene(await inflate(fragment).catch((cause) => {
    throw new Error("This link is damaged. Was all of it copied?", { cause });
  }));
}

/** @type {(fragment: string) => Promise<unknown>} */
async function inflate(fragment) {
  let size = 0;
  const bounded = new TransformStream({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_JSON_BYTES) throw new RangeError("too large");
      output.enqueue(chunk);
    },
  });
  const deflated = new Blob([fromBase64(fragment)]).stream();
  return new Response(deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).json();
}
