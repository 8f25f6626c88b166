// A cost for every cell: a movement range from the start, or a flow field to the goals.

import { Answer } from "./answer.js";
import { solveField } from "./api.js";
import { make } from "./dom.js";
import { indexOf, moved } from "./geometry.js";
import { fieldJson, worldJson } from "./request.js";
import { turnsMatter } from "./scene.js";
import { formatCell, formatCost, formatShort, plural } from "./words.js";

/**
 * @import { Summary } from "./answer.js"
 * @import { Cell, Offset } from "./geometry.js"
 * @import { Drawing } from "./pane.js"
 * @import { Scene } from "./scene.js"
 */

export class Field extends Answer {
  /** @type {Offset[]} */
  #moveList = [];
  #costs;
  #moves;
  #flows;
  #links;
  #reached = 0;
  #dearest = 0;

  /**
   * @param {Scene} scene
   * @param {string} title
   */
  constructor(scene, title) {
    super(scene, title);
    this.#flows = scene.view === "flow";
    this.#links = [...scene.board.links];
    this.#costs = new Float64Array(scene.board.cells.length).fill(Infinity);
    this.#moves = new Int32Array(scene.board.cells.length).fill(-1);
  }

  /** @type {Answer["ask"]} */
  async ask(signal) {
    for await (const { firstRow, firstCol, width, costs, moves, moveList } of solveField({ ...worldJson(this.scene), ...fieldJson(this.scene) }, signal)) {
      this.#moveList = moveList;
      costs.forEach((cost, i) => {
        if (typeof cost !== "number") return; // JSON spells Infinity as a string
        const index = indexOf(this.scene.board, { row: firstRow + Math.floor(i / width), col: firstCol + (i % width) });
        this.#costs[index] = cost;
        this.#moves[index] = moves[i] ?? -1;
        this.#reached++;
        this.#dearest = Math.max(this.#dearest, cost);
      });
    }
  }

  /** @returns {Summary} */
  summarise() {
    if (this.status !== "done") return { counts: [], verdict: "" };
    const blocked = `The ${this.#flows ? "goal" : "start"} is blocked`;
    return { counts: [[this.#reached, this.#flows ? "lead to G" : "in reach"]], verdict: this.#reached ? `Costs up to ${formatCost(this.#dearest)}` : blocked };
  }

  narrate() {
    if (this.status !== "done") return this.status === "failed" ? "There is no field to show." : "Waiting for the server…";
    const limit = this.scene.query.maxCost === undefined ? "" : ` for at most ${formatCost(this.scene.query.maxCost)}`;
    const unguided = turnsMatter(this.scene.rules) ? " Turns matter, so a cell has no one best move to show." : "";
    return `${plural(this.#reached, "cell")} can ${this.#flows ? "reach G" : "be reached from S"}${limit}.${unguided}`;
  }

  /** @param {Cell} cell */
  describe(cell) {
    if (this.status !== "done") return [];
    const cost = this.#costs[indexOf(this.scene.board, cell)];
    if (cost === Infinity) return [make("p", {}, "Out of reach.")];
    const next = this.#towardsOrigin(cell);
    return [make("p", {}, `Costs ${formatCost(cost)} ${this.#flows ? "to G" : "from S"}${next ? `, by way of ${formatCell(next)}` : ""}.`)];
  }

  /** @type {(cell: Cell) => Cell | undefined} */
  #towardsOrigin(cell) {
    const { board } = this.scene;
    const move = this.#moves[indexOf(board, cell)];
    if (move < 0) return undefined;
    if (move < this.#moveList.length) return moved(board, cell, this.#moveList[move], this.#flows ? 1 : -1);
    return this.#links[move - this.#moveList.length][this.#flows ? "to" : "from"];
  }

  /** @param {Drawing} drawing */
  draw({ marks, layers, theme, pointed }) {
    if (this.status !== "done") return marks.scenery();
    const { board } = this.scene;
    marks.cover(layers.shade.paint(this.#costs, board, theme, (cost) => 1 - cost / (this.#dearest || 1)));
    marks.scenery();
    if (this.#flows) marks.arrows((cell) => [this.#moveList[this.#moves[indexOf(board, cell)]]].filter(Boolean), "flow");

    const route = [];
    for (let cell = pointed; cell; cell = this.#towardsOrigin(cell)) route.push(cell);
    marks.route(this.#flows ? route : route.reverse(), "path");
    if (this.#flows && this.#moveList.length) return;
    marks.labels((cell) => {
      const cost = this.#costs[indexOf(board, cell)];
      return { lines: cost === Infinity ? [] : [{ text: formatShort(cost) }] };
    });
  }
}
