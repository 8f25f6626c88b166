// A trace kept in typed arrays, so that any moment of it can be shown at once.

import { cellAt, indexOf, turnsMatter } from "./scene.js";

/**
 * @import { Expansion, Result } from "./api.js"
 * @import { Algorithm, Cell, Offset, Scene } from "./scene.js"
 */

/**
 * One way of standing on a cell, as known at some step.
 * @typedef {object} State
 * @property {Offset | undefined} heading the move that arrived; absent at the start
 * @property {number} cost
 * @property {number} parentStep the expansion that found this cost
 * @property {number} expandedAt 0 while it waits on the frontier
 */

const NO_MOVE = -1;
// At 24 bytes each. A longer search is recorded only this far.
const MAX_EVENTS = 4_000_000;

/** Numbers in a typed array that grows. Index 0 is unused, so that 0 can mean "none". */
class Column {
  length = 1;

  /** @param {Int32ArrayConstructor | Float64ArrayConstructor} type */
  constructor(type) {
    this.type = type;
    this.values = new type(1024);
  }

  /** @param {number} value */
  push(value) {
    if (this.length === this.values.length) {
      const grown = new this.type(2 * this.length);
      grown.set(this.values);
      this.values = grown;
    }
    this.values[this.length] = value;
    return this.length++;
  }
}

export class Recording {
  /** @type {Offset[]} */
  moves = [];
  /** @type {Result | undefined} */
  result;
  finished = false;

  // An event is a state being expanded or discovered. Each cell's events are chained, latest first.
  #events = {
    cell: new Column(Int32Array),
    move: new Column(Int32Array),
    step: new Column(Int32Array),
    previous: new Column(Int32Array),
    cost: new Column(Float64Array),
  };
  #steps = {
    event: new Column(Int32Array),
    parent: new Column(Int32Array),
    frontierSize: new Column(Int32Array),
    estimate: new Column(Float64Array),
  };
  #latestEvent;

  /**
   * @param {Scene} scene
   * @param {Algorithm} algorithm
   */
  constructor({ board, rules }, algorithm) {
    this.algorithm = algorithm;
    this.width = board.width;
    this.height = board.height;
    this.hasHeadings = turnsMatter(rules);
    this.#latestEvent = new Int32Array(board.cells.length);
    /** The step at which each cell was first on the frontier, or 0. */
    this.firstSeen = new Int32Array(board.cells.length);
    /** The step at which each cell was first expanded, or 0. */
    this.firstExpanded = new Int32Array(board.cells.length);
  }

  get length() {
    return this.#steps.event.length - 1;
  }

  get full() {
    return this.#events.cell.length >= MAX_EVENTS;
  }

  /** @param {Expansion} expansion */
  add(expansion) {
    const step = this.#steps.parent.push(expansion.parentStep);
    this.#steps.frontierSize.push(expansion.frontierSize);
    this.#steps.estimate.push(expansion.estimate);
    this.#steps.event.push(this.#addEvent(expansion, step));
    this.firstExpanded[indexOf(this, expansion)] ||= step;
    for (const discovery of expansion.discovered) this.#addEvent(discovery, step);
  }

  /**
   * @param {Cell & {move?: number, cost: number}} state
   * @param {number} step
   */
  #addEvent(state, step) {
    const cell = indexOf(this, state);
    this.#events.move.push(state.move ?? NO_MOVE);
    this.#events.step.push(step);
    this.#events.cost.push(state.cost);
    this.#events.previous.push(this.#latestEvent[cell]);
    this.firstSeen[cell] ||= step;
    return (this.#latestEvent[cell] = this.#events.cell.push(cell));
  }

  /** @param {number} step */
  #eventAfter(step) {
    return step < this.length ? this.#steps.event.values[step + 1] : this.#events.cell.length;
  }

  /**
   * The indexes of the cells touched after one step, up to and including a later one.
   * @param {number} from
   * @param {number} to
   */
  cellsTouched(from, to) {
    return this.#events.cell.values.subarray(this.#eventAfter(from), this.#eventAfter(to));
  }

  /** @param {number} step */
  frontierSize(step) {
    return this.#steps.frontierSize.values[step];
  }

  /** @param {number} step from 1 to length */
  expansion(step) {
    const event = this.#steps.event.values[step];
    return {
      cell: cellAt(this, this.#events.cell.values[event]),
      heading: this.moves[this.#events.move.values[event]],
      cost: this.#events.cost.values[event],
      estimate: this.#steps.estimate.values[step],
      discovered: this.#eventAfter(step) - event - 1,
    };
  }

  /**
   * A cell's states just after a step, cheapest first.
   * @param {Cell} cell
   * @param {number} step
   */
  statesAt(cell, step) {
    /** @type {Map<number, State>} */
    const states = new Map();
    const events = this.#events;
    for (let event = this.#latestEvent[indexOf(this, cell)]; event; event = events.previous.values[event]) {
      const when = events.step.values[event];
      const move = events.move.values[event];
      const key = this.hasHeadings ? move : NO_MOVE;
      if (when > step || states.has(key)) continue;
      const expanded = this.#steps.event.values[when] === event;
      states.set(key, {
        heading: this.moves[move],
        cost: events.cost.values[event],
        parentStep: expanded ? this.#steps.parent.values[when] : when,
        expandedAt: expanded ? when : 0,
      });
    }
    return [...states.values()].sort((a, b) => a.cost - b.cost);
  }

  /**
   * The cells by which the search reached an expansion, from the start.
   * @param {number} step
   */
  routeTo(step) {
    const route = [];
    for (; step > 0; step = this.#steps.parent.values[step]) {
      route.push(cellAt(this, this.#events.cell.values[this.#steps.event.values[step]]));
    }
    return route.reverse();
  }
}
