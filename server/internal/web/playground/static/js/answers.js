// Asks the server a scene's questions, drops those that an edit has overtaken, and asks again when a lost server returns.

import { Answer } from "./answer.js";
import { hasCode, serverAnswers } from "./api.js";
import { Crowd } from "./crowd.js";
import { Field } from "./field.js";
import { ALGORITHMS } from "./scene.js";
import { Search } from "./search.js";

/** @import { Scene } from "./scene.js" */

// During a stroke the old picture stays this long, so that a quick search does not flicker.
const LINGER_MS = 150;
const RECONNECT_MS = 1000;

/** @type {(scene: Scene) => string[]} */
function titlesOf({ view, algorithms }) {
  return { search: algorithms.map((name) => ALGORITHMS[name]), range: ["Movement range"], flow: ["Flow field"], crowd: ["Crowd"] }[view];
}

export class Answers {
  /** @type {Answer[]} */
  shown = [];
  /** Whether those shown are for the scene before the last edit, so that their costs must not be told. */
  stale = false;
  /** Why nothing has been asked, if so. */
  refusal = "";
  /** @type {Crowd | undefined} the latest, whose units the next one takes over */
  #crowd;
  #running = new AbortController();
  #listener;

  /** @param {{onProgress: () => void, onError: (error: unknown) => void, onReconnect: () => void}} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  get length() {
    return Math.max(0, ...this.shown.map((answer) => answer.length));
  }

  get finished() {
    return this.shown.every(({ status }) => status !== "asking");
  }

  /** The crowd on show, if there is one. */
  get crowd() {
    return this.shown.find((answer) => answer instanceof Crowd);
  }

  /** Makes the next crowd a new one. */
  disperse() {
    this.#crowd = undefined;
  }

  /**
   * Shows a scene with no answer.
   * @param {Scene} scene
   * @param {string} reason
   */
  refuse(scene, reason) {
    this.#supersede();
    this.#show(titlesOf(scene).map((title) => Object.assign(new Answer(scene, title), { status: "done" })));
    this.refusal = reason;
  }

  /** @param {Scene} scene */
  ask(scene) {
    const answers = this.#answersTo(scene);
    this.#show(answers);
    this.#run(answers, this.#supersede());
  }

  /**
   * Asks in the middle of a stroke.
   * @param {Scene} scene
   */
  askSoon(scene) {
    if (scene.view === "crowd") return this.ask(scene); // its units must stop short of a new wall at once
    const signal = this.#supersede();
    this.stale = true;
    // A large board is dear to send, so wait for a pause in the painting.
    setTimeout(() => {
      if (signal.aborted) return;
      const answers = this.#answersTo(scene);
      const show = () => signal.aborted || this.#show(answers);
      setTimeout(show, LINGER_MS);
      this.#run(answers, signal).then(show);
    }, Math.min(scene.board.cells.length / 4000, 400));
  }

  /** @type {(scene: Scene) => Answer[]} */
  #answersTo(scene) {
    const titles = titlesOf(scene);
    if (scene.view === "search") return scene.algorithms.map((algorithm, i) => new Search(scene, titles[i], algorithm));
    if (scene.view !== "crowd") return [new Field(scene, titles[0])];
    return [(this.#crowd = new Crowd(scene, titles[0], this.#crowd))];
  }

  /** @param {Answer[]} answers */
  #show(answers) {
    Object.assign(this, { shown: answers, stale: false, refusal: "" });
    this.#listener.onProgress();
  }

  #supersede() {
    this.#running.abort();
    this.#running = new AbortController();
    return this.#running.signal;
  }

  /** @type {(answers: Answer[], signal: AbortSignal) => Promise<unknown>} */
  #run(answers, signal) {
    return Promise.all(answers.map(async (answer) => {
      try {
        await answer.ask(signal, this.#listener.onProgress);
        answer.status = "done";
      } catch (error) {
        if (signal.aborted) return;
        answer.status = "failed";
        this.#listener.onError(error);
        if (hasCode(error, "unavailable")) this.#reconnect(signal);
      }
      this.#listener.onProgress();
    }));
  }

  /** @param {AbortSignal} signal */
  #reconnect(signal) {
    setTimeout(async () => {
      const isBack = !signal.aborted && (await serverAnswers());
      if (signal.aborted) return;
      if (isBack) this.#listener.onReconnect();
      else this.#reconnect(signal);
    }, RECONNECT_MS);
  }
}
