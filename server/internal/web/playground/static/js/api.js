// A client of GridPathService, over the Connect protocol with JSON.

/** @import { Cell, Offset } from "./geometry.js" */

/**
 * @typedef {Cell & {move?: number, cost: number, run: number, corner: boolean}} Discovery
 * @typedef {Discovery & {estimate: number, parentStep: number, frontierSize: number, discovered: Discovery[]}} Expansion
 * @typedef {{outcome: string, partial: boolean, noRoom?: boolean, cost?: number, steps: number, turns: number,
 *   path: Cell[], points: Cell[], stats: {expanded: number}}} Result
 * @typedef {{started?: {moves: Offset[]}, batch?: {expansions: Expansion[]}, result?: Result}} TraceResponse
 * @typedef {{grid: {width: number, height: number}, firstRow: number, totalHeight: number}} GridBand
 * @typedef {{firstRow: number, firstCol: number, width: number, costs: (number | string)[], moves: number[], moveList: Offset[]}} FieldBand
 */

const SERVICE = "gridpath.v1.GridPathService";
const ENVELOPE_BYTES = 5;
const END_OF_STREAM = 2;
// A call that is silent for this long makes the page check on the server, which then has as long again to answer.
const SILENCE_MS = 3000;

export class ServiceError extends Error {
  /** @param {{code: string, message?: string}} error as Connect sends it */
  constructor({ code, message }) {
    super(message || code.replaceAll("_", " "));
    this.code = code;
  }
}

/** @type {(message: string) => ServiceError} */
const unavailable = (message) => new ServiceError({ code: "unavailable", message });

/**
 * @param {unknown} error
 * @param {string} code
 * @returns {error is ServiceError}
 */
export const hasCode = (error, code) => error instanceof ServiceError && error.code === code;

// Kept in memory alone, so that it reaches no link, command or disk.
let token = "";

/** @param {string} value */
export function useToken(value) {
  token = value;
}

export const hasToken = () => token !== "";

/** @type {(request: object, signal: AbortSignal) => AsyncGenerator<TraceResponse>} */
export const trace = (request, signal) => stream("Trace", request, signal);

/** @type {(request: object, signal: AbortSignal) => AsyncGenerator<FieldBand>} */
export const solveField = (request, signal) => stream("SolveField", request, signal);

/** @type {(request: object, signal: AbortSignal) => AsyncGenerator<{firstIndex: number, results: Result[]}>} */
export const solveBatch = (request, signal) => stream("SolveBatch", request, signal);

/** @type {(request: object) => AsyncGenerator<GridBand>} */
export const getGrid = (request) => stream("GetGrid", request);

/** @type {(request: object, signal: AbortSignal) => Promise<Result>} */
export async function solve(request, signal) {
  const response = await post(`${SERVICE}/Solve`, JSON.stringify(request), { signal, contentType: "application/json" });
  return (await whileServerLives(response.json())).result;
}

export async function serverAnswers() {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: "{}", signal: AbortSignal.timeout(SILENCE_MS) };
  return fetch(`${SERVICE}/GetLimits`, request).then(({ status }) => status < 500, () => false);
}

/**
 * Calls the page's own server, with the token if there is one. Any answer but success is thrown.
 * @param {string} path
 * @param {BodyInit} body
 * @param {{signal?: AbortSignal, contentType?: string}} [options]
 */
export async function post(path, body, { signal, contentType } = {}) {
  const headers = new Headers();
  if (contentType) headers.set("Content-Type", contentType);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await whileServerLives(fetch(path, { method: "POST", headers, body, signal }), "The server cannot be reached. Is it still running?");
  if (response.ok) return response;
  if (response.headers.get("Content-Type") === "application/json") throw new ServiceError(await response.json());
  const message = `The server answered ${response.status}: ${(await response.text()).slice(0, 300)}`;
  throw response.status > 501 ? unavailable(message) : new Error(message); // from a proxy, whose server is away
}

const CUT_SHORT = "The server stopped before it had finished its answer.";

/**
 * Waits on the network for as long as the server shows signs of life, since a hard search may be slow.
 * @template T
 * @param {Promise<T>} waiting
 * @returns {Promise<T>}
 */
function whileServerLives(waiting, ifBroken = CUT_SHORT) {
  return new Promise((resolve, reject) => {
    const watch = setInterval(async () => {
      if (await serverAnswers()) return;
      clearInterval(watch);
      reject(unavailable("The server has stopped answering."));
    }, SILENCE_MS);
    waiting.then(resolve, () => reject(unavailable(ifBroken))).finally(() => clearInterval(watch));
  });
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
    signal?.throwIfAborted();
    const message = JSON.parse(text);
    if (flags !== END_OF_STREAM) yield message;
    else if (message.error) throw new ServiceError(message.error);
    else return;
  }
  throw unavailable(CUT_SHORT);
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
    for (let chunk; !(chunk = await whileServerLives(reader.read())).done;) {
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
    // A caller that stops early stops the search too. A broken stream refuses, having already thrown.
    reader.cancel().catch(() => {});
  }
}
