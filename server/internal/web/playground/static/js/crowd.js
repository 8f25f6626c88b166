// Units that walk to the goal, then to some open cell, and back. They only follow what SolveBatch returns.

import { Answer } from "./answer.js";
import { solveBatch } from "./api.js";
import { make } from "./dom.js";
import { cellAt, contains, indexOf, sameCell } from "./geometry.js";
import { worldJson } from "./request.js";
import { weigher } from "./scene.js";
import { formatCount, plural } from "./words.js";

/**
 * @import { Summary } from "./answer.js"
 * @import { Result } from "./api.js"
 * @import { Cell } from "./geometry.js"
 * @import { Drawing } from "./pane.js"
 * @import { Scene } from "./scene.js"
 */

/**
 * @typedef {object} Unit
 * @property {Cell[]} route what is left of its path, from the cell that it is leaving
 * @property {number} progress how far it is towards the next cell, from 0 to 1
 * @property {number} pace in moves a second
 * @property {Cell | undefined} errand where it is going, if not to the goal
 * @property {"asking" | "walking" | "stuck"} state
 */

// A unit that is built over steps out to an open cell this near.
const SNAP = 3;
// Units that arrive within this long of each other share a call.
const GATHER_MS = 120;
const MAX_PLACING_TRIES = 50;

export class Crowd extends Answer {
  /** @type {Unit[]} */
  #units;
  /** How many routes cross each cell, or Infinity for none. A new array marks a change. */
  #traffic = new Float64Array();
  #busiest = 1;
  #paths = 0;
  #weigh;
  /** @type {(value?: unknown) => void} */
  #wake = () => {};

  /**
   * @param {Scene} scene
   * @param {string} title
   * @param {Crowd} [earlier] whose units carry on from where they are
   */
  constructor(scene, title, earlier) {
    super(scene, title);
    this.#weigh = weigher(scene);
    const isOnBoard = (/** @type {Cell | undefined} */ cell) => !cell || contains(scene.board, cell);
    const kept = (earlier ? earlier.#units : []).filter(({ route, errand }) => [route[0], route[1], errand].every(isOnBoard));
    this.#units = Array.from({ length: scene.units }, (_, i) => {
      const unit = kept[i] ?? { route: [this.#someOpenCell()], progress: 0, pace: 3.5 + 2.5 * Math.random(), errand: undefined };
      // It finishes the move that it is making, unless that is now into a wall.
      const carriesOn = unit.progress > 0 && this.#isOpen(unit.route[1]);
      return { ...unit, route: unit.route.slice(0, carriesOn ? 2 : 1), progress: carriesOn ? unit.progress : 0, state: "asking" };
    });
    if (earlier) this.#paths = earlier.#paths;
    if (earlier && earlier.#traffic.length === scene.board.cells.length) [this.#traffic, this.#busiest] = [earlier.#traffic, earlier.#busiest];
  }

  /** @param {Cell} cell */
  #isOpen(cell) {
    return this.#weigh(this.scene.board.cells[indexOf(this.scene.board, cell)]) < Infinity;
  }

  #someOpenCell() {
    const { board, query } = this.scene;
    for (let i = 0; i < MAX_PLACING_TRIES; i++) {
      const cell = cellAt(board, Math.floor(Math.random() * board.cells.length));
      if (this.#isOpen(cell)) return cell;
    }
    return query.goals[0];
  }

  /**
   * Goes on for as long as the crowd is shown.
   * @type {Answer["ask"]}
   */
  async ask(signal, onProgress) {
    const world = worldJson(this.scene);
    signal.addEventListener("abort", () => this.#wake());
    while (!signal.aborted) {
      const asking = this.#units.filter(({ state }) => state === "asking");
      if (asking.length === 0) {
        await new Promise((resolve) => (this.#wake = resolve));
        await new Promise((resolve) => setTimeout(resolve, GATHER_MS));
        continue;
      }
      const queries = asking.map((unit) => this.#queryFor(unit, unit.route[unit.route.length - 1]));
      for await (const { firstIndex, results } of solveBatch({ ...world, queries }, signal)) {
        results.forEach((result, i) => this.#follow(asking[firstIndex + i], result));
      }
      this.status = "done";
      this.#countTraffic();
      onProgress();
    }
  }

  /** Every unit's question, from where it is now. */
  get queries() {
    return this.#units.map((unit) => this.#queryFor(unit, unit.route[0]));
  }

  /** @type {(unit: Unit, start: Cell) => object} */
  #queryFor({ errand }, start) {
    return { start, goals: errand ? [errand] : this.scene.query.goals, snap: SNAP };
  }

  /** @type {(unit: Unit, result: Result) => void} */
  #follow(unit, { path }) {
    if (path.length) {
      this.#paths++;
      unit.route = [...unit.route.slice(0, -1), ...path];
      unit.state = "walking";
    } else if (unit.errand) {
      unit.errand = undefined;
    } else {
      unit.state = "stuck";
    }
  }

  #countTraffic() {
    const { board } = this.scene;
    const traffic = new Float64Array(board.cells.length);
    this.#busiest = 1;
    for (const { route } of this.#units) {
      for (const cell of route) this.#busiest = Math.max(this.#busiest, ++traffic[indexOf(board, cell)]);
    }
    this.#traffic = traffic.map((count) => count || Infinity);
  }

  /** @param {number} seconds */
  walk(seconds) {
    for (const unit of this.#units) {
      unit.progress += unit.pace * seconds;
      for (; unit.progress >= 1 && unit.route.length > 1; unit.progress--) unit.route.shift();
      if (unit.route.length > 1) continue;
      unit.progress = 0;
      if (unit.state !== "walking") continue;
      unit.errand = unit.errand ? undefined : this.#someOpenCell();
      unit.state = "asking";
      this.#wake();
    }
  }

  get #stuck() {
    return this.#units.filter(({ state }) => state === "stuck").length;
  }

  /** @returns {Summary} */
  summarise() {
    const verdict = this.#stuck ? `${formatCount(this.#stuck)} cut off` : "All have a path";
    return { counts: [[this.#units.length, "units"], [this.#paths, "paths found"]], verdict: this.status === "done" ? verdict : "" };
  }

  narrate() {
    if (this.status === "failed") return "The units have no new paths to follow.";
    return "Each edit asks for every unit's path again, in one call. Units pass through each other.";
  }

  /** @param {Cell} cell */
  describe(cell) {
    const coming = this.#units.filter(({ route }) => route.some((step) => sameCell(step, cell)));
    return [make("p", {}, `On the path of ${plural(coming.length, "unit")}.`)];
  }

  /** @param {Drawing} drawing */
  draw({ marks, layers, theme }) {
    if (this.#traffic.length) marks.cover(layers.shade.paint(this.#traffic, this.scene.board, theme, (count) => Math.sqrt(count / this.#busiest)));
    marks.scenery();
    const colourOf = (/** @type {Unit} */ { state, errand }) => (state === "stuck" ? theme.frontier : errand ? theme.link : theme.ink);
    for (const colour of [theme.link, theme.ink, theme.frontier]) {
      marks.walkers(this.#units.filter((unit) => colourOf(unit) === colour), colour);
    }
  }
}
