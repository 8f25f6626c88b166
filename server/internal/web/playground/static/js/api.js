// A client of GridPathService, over the Connect protocol with JSON.

/** @import { Cell, Offset } from "./scene.js" */

/**
 * @typedef {Cell & {move: number, cost: number}} Discovery
 * @typedef {Cell & {move?: number, cost: number, estimate: number, parentStep: number,
 *   frontierSize: number, discovered: Discovery[]}} Expansion
 * @typedef {{outcome: string, partial: boolean, noRoom?: boolean, cost?: number, steps: number, turns: number,
 *   path: Cell[], stats: {expanded: number}}} Result
 * @typedef {{started?: {moves: Offset[]}, batch?: {expansions: Expansion[]}, result?: Result}} TraceResponse
 * @typedef {{grid: {width: number, height: number, cells: string}, firstRow: number, totalHeight: number}} GridBand
 */

const SERVICE = "gridpath.v1.GridPathService";
const ENVELOPE_BYTES = 5;
const END_OF_STREAM = 2;

export class ServiceError extends Error {
  /** @param {{code: string, message?: string}} error as Connect sends it */
  constructor({ code, message }) {
    super(message || code.replaceAll("_", " "));
    this.code = code;
  }
}

// Kept in memory alone, so that it reaches no link, command or disk.
let token = "";

/** @param {string} value */
export function useToken(value) {
  token = value;
}

export const hasToken = () => token !== "";

/** @type {(request: object, signal: AbortSignal) => AsyncGenerator<TraceResponse>} */
export const trace = (request, signal) => stream("Trace", request, signal);

/** @type {(id: string) => AsyncGenerator<GridBand>} */
export const getGrid = (id) => stream("GetGrid", { id });

/** @type {(request: object, signal: AbortSignal) => Promise<Result>} */
export async function solve(request, signal) {
  const response = await post(`${SERVICE}/Solve`, JSON.stringify(request), { signal, contentType: "application/json" });
  return (await response.json()).result;
}

/**
 * @template Message
 * @param {string} method
 * @param {object} request
 * @param {AbortSignal} [signal]
 * @returns {AsyncGenerator<Message>}
 */
async function* stream(method, request, signal) {
  const response = await post(`${SERVICE}/${method}`, envelop(request), { signal, contentType: "application/connect+json" });
  for await (const { flags, text } of envelopes(response)) {
    const message = JSON.parse(text);
    if (flags !== END_OF_STREAM) yield message;
    else if (message.error) throw new ServiceError(message.error);
    else return;
  }
  throw new Error("The server's answer was cut short.");
}

/**
 * @param {string} path
 * @param {BodyInit} body
 * @param {{signal?: AbortSignal, contentType: string}} options
 */
export async function post(path, body, { signal, contentType }) {
  const headers = new Headers({ "Content-Type": contentType });
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { method: "POST", headers, body, signal })
    .catch((cause) => {
      throw new Error("The server cannot be reached. Is it still running?", { cause });
    });
  if (response.ok) return response;
  if (response.headers.get("Content-Type") === "application/json") throw new ServiceError(await response.json());
  throw new Error(`The server answered ${response.status}: ${(await response.text()).slice(0, 300)}`);
}

/** @param {object} message */
function envelop(message) {
  const json = new TextEncoder().encode(JSON.stringify(message));
  const bytes = new Uint8Array(ENVELOPE_BYTES + json.length);
  new DataView(bytes.buffer).setUint32(1, json.length);
  bytes.set(json, ENVELOPE_BYTES);
  return bytes;
}

/** @param {Response} response */
async function* envelopes(response) {
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.body).getReader();
  const decoder = new TextDecoder();
  let pending = new Uint8Array();
  try {
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const joined = new Uint8Array(pending.length + chunk.value.length);
      joined.set(pending);
      joined.set(chunk.value, pending.length);
      pending = joined;
      while (pending.length >= ENVELOPE_BYTES) {
        const end = ENVELOPE_BYTES + new DataView(pending.buffer, pending.byteOffset).getUint32(1);
        if (pending.length < end) break;
        yield { flags: pending[0], text: decoder.decode(pending.subarray(ENVELOPE_BYTES, end)) };
        pending = pending.subarray(end);
      }
    }
  } finally {
    await reader.cancel(); // a caller that stops early stops the search too
  }
}
