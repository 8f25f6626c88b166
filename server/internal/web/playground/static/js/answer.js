// What a pane shows: a search, a field or a crowd.

/**
 * @import { Cell } from "./geometry.js"
 * @import { Drawing } from "./pane.js"
 * @import { Scene } from "./scene.js"
 */

/** @typedef {{counts: [number, string][], verdict: string}} Summary up to two labelled counts, and the outcome once it is known */

/** The parts that every kind of answer has. This one stands in for a question that has not been asked. */
export class Answer {
  /** @type {"asking" | "done" | "failed"} */
  status = "asking";

  /**
   * @param {Scene} scene
   * @param {string} title
   */
  constructor(scene, title) {
    this.scene = scene;
    this.title = title;
  }

  /** How many steps there are to play. */
  get length() {
    return 0;
  }

  /** @type {(signal: AbortSignal, onProgress: () => void) => Promise<void>} */
  async ask() {}

  /** @type {(step: number) => Summary} */
  summarise() {
    return { counts: [], verdict: "" };
  }

  /** @type {(step: number) => string} */
  narrate() {
    return "There is no answer to show.";
  }

  /** @type {(cell: Cell, step: number) => HTMLElement[]} */
  describe() {
    return [];
  }

  /** @type {(drawing: Drawing) => void} */
  draw() {}
}
