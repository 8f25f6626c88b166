// The scene on the page, and those before and after it. Every change to a scene comes through here.

import { bytesIn } from "./scene.js";

/**
 * @import { Story } from "./examples.js"
 * @import { Scene } from "./scene.js"
 */

/**
 * @typedef {{scene: Scene, story?: Story}} Sheet a scene, and its story if it is an untouched example
 * @typedef {(scene: Scene) => unknown} Change alters a scene in place, and returns false if it found nothing to alter
 */

const MAX_STEPS = 500;
const MAX_BYTES = 256 << 20;

export class UndoStack {
  /** @type {Sheet[]} */
  #past = [];
  /** @type {Sheet[]} */
  #future = [];
  /** @type {{gesture: unknown, future: Sheet[]} | undefined} the last step, while it can grow or be abandoned */
  #open;
  #placeholder;

  /** @param {Sheet} placeholder stands in while there is nothing to show. Opening a sheet over it is no step. */
  constructor(placeholder) {
    this.current = this.#placeholder = placeholder;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /**
   * @param {Sheet} sheet
   * @param {unknown} [gesture]
   */
  push(sheet, gesture) {
    this.#open = gesture ? { gesture, future: this.#future } : undefined;
    if (gesture || this.current !== this.#placeholder) this.#past.push(this.current);
    this.#future = [];
    this.current = sheet;
    let bytes = this.#past.reduce((sum, { scene }) => sum + bytesIn(scene), 0);
    while (this.#past.length > MAX_STEPS || (bytes > MAX_BYTES && this.#past.length > 1)) bytes -= bytesIn(this.#past.splice(0, 1)[0].scene);
  }

  /**
   * @param {Change} change
   * @param {unknown} [gesture] changes in a row with the same one, such as a stroke's, are undone together
   * @returns {boolean} whether anything changed
   */
  edit(change, gesture) {
    if (this.#isOpen(gesture)) return change(this.current.scene) !== false;
    const scene = structuredClone(this.current.scene);
    if (change(scene) === false) return false;
    this.push({ scene }, gesture);
    return true;
  }

  /**
   * Takes back a gesture as if it had never begun.
   * @param {unknown} gesture
   */
  abandon(gesture) {
    const future = this.#isOpen(gesture) && this.#open?.future;
    if (!future) return false;
    this.undo();
    this.#future = future;
    return true;
  }

  undo() {
    return this.#shift(this.#past, this.#future);
  }

  redo() {
    return this.#shift(this.#future, this.#past);
  }

  /** @param {unknown} gesture */
  #isOpen(gesture) {
    return this.#open !== undefined && this.#open.gesture === gesture;
  }

  /** @type {(from: Sheet[], to: Sheet[]) => boolean} */
  #shift(from, to) {
    const sheet = from.pop();
    if (!sheet) return false;
    to.push(this.current);
    this.current = sheet;
    this.#open = undefined;
    return true;
  }
}
