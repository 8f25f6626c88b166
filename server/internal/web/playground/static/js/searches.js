// Runs a scene's searches on the server, and drops those that an edit has overtaken.

import { solve, trace } from "./api.js";
import { Recording } from "./recording.js";
import { toRequest } from "./scene.js";

/** @import { Scene } from "./scene.js" */

// Small enough that parsing one batch never costs a frame.
const BATCH_SIZE = 500;
// After an edit the old picture stays this long, so that a quick search does not flicker.
const LINGER_MS = 150;

/** @type {(scene: Scene) => Recording[]} */
const emptyRecordings = (scene) => scene.algorithms.map((algorithm) => new Recording(scene, algorithm));

/**
 * Lets the browser draw between batches that have already arrived. A timer would
 * do, but is slowed to one a second in a hidden tab.
 */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = () => resolve(port1.close())));
}

export class Searches {
  /** @type {Recording[]} */
  shown = [];
  #running = new AbortController();
  #listener;

  /** @param {{onProgress: () => void, onError: (error: unknown) => void}} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get length() {
    return Math.max(0, ...this.shown.map((recording) => recording.length));
  }

  get finished() {
    return this.shown.every((recording) => recording.finished);
  }

  /** @param {Scene} scene a new one, to show without searching */
  clear(scene) {
    this.#supersede();
    this.shown = emptyRecordings(scene);
    for (const recording of this.shown) recording.finished = true;
  }

  /** @param {Scene} scene a new one */
  start(scene) {
    this.shown = emptyRecordings(scene);
    this.#record(scene, this.shown, this.#supersede());
  }

  /** @param {Scene} scene the same one, edited */
  update(scene) {
    const signal = this.#supersede();
    // A large board is dear to send, so wait for a pause in the painting.
    const pause = Math.min(scene.board.cells.length / 4000, 400);
    setTimeout(() => {
      if (signal.aborted) return;
      const recordings = emptyRecordings(scene);
      const show = () => {
        if (signal.aborted) return;
        this.shown = recordings;
        this.#listener.onProgress();
      };
      setTimeout(show, LINGER_MS);
      this.#record(scene, recordings, signal).then(show);
    }, pause);
  }

  #supersede() {
    this.#running.abort();
    this.#running = new AbortController();
    return this.#running.signal;
  }

  /**
   * @param {Scene} scene
   * @param {Recording[]} recordings
   * @param {AbortSignal} signal
   */
  #record(scene, recordings, signal) {
    const request = toRequest(scene);
    return Promise.all(recordings.map(async (recording) => {
      try {
        await this.#fill(recording, { ...request, options: { algorithm: recording.algorithm } }, signal);
      } catch (error) {
        if (!signal.aborted) this.#listener.onError(error);
      }
      recording.finished = true;
      this.#listener.onProgress();
    }));
  }

  /**
   * @param {Recording} recording
   * @param {object} request
   * @param {AbortSignal} signal
   */
  async #fill(recording, request, signal) {
    for await (const { started, batch, result } of trace({ ...request, batchSize: BATCH_SIZE }, signal)) {
      if (started) recording.moves = started.moves;
      for (const expansion of batch?.expansions ?? []) recording.add(expansion);
      recording.result = result;
      this.#listener.onProgress();
      if (recording.full) break;
      if (batch) await nextTask();
    }
    // With a named algorithm, Solve gives the result that the rest of the trace would have.
    recording.result ??= await solve(request, signal);
  }
}
