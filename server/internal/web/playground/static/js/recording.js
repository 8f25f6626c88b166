// A trace kept in typed arrays, so that any moment of it can be shown at once.

import { cellAt, indexOf } from "./geometry.js";
import { isAnyAngle, turnsMatter } from "./scene.js";

/**
 * @import { Discovery, Expansion } from "./api.js"
 * @import { Cell, Offset } from "./geometry.js"
 * @import { Scene } from "./scene.js"
 */

/**
 * One way of standing on a cell.
 * @typedef {object} Arrival
 * @property {Cell} point the cell, or under any-angle perhaps its top left corner
 * @property {Offset | undefined} heading the move that arrived, if one did
 * @property {boolean} byLink
 * @property {number} run
 * @property {number} cost
 *
 * @typedef {object} Progress what is known of an arrival at some step
 * @property {number} parentStep the expansion that found this cost
 * @property {number} expandedAt 0 while it waits on the frontier
 * @property {number | undefined} estimate the server sends one only with an expansion
 * @typedef {Arrival & Progress} State
 */

const NO_MOVE = -1;
const AT_CORNER = -2;
// At 25 bytes each. A longer search is recorded only this far.
const MAX_EVENTS = 4_000_000;

/** Numbers in a typed array that grows. Index 0 is unused, so that 0 can mean "none". */
class Column {
  length = 1;

  /** @param {Uint8ArrayConstructor | Int32ArrayConstructor | Float64ArrayConstructor} type */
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

  // An event is a state being expanded or discovered. Each cell's events are chained, latest first.
  #events = {
    cell: new Column(Int32Array),
    move: new Column(Int32Array),
    run: new Column(Uint8Array),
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

  /** @param {Scene} scene */
  constructor({ board, rules }) {
    this.anyAngle = isAnyAngle(rules);
    this.width = board.width;
    this.height = board.height;
    this.hasHeadings = turnsMatter(rules);
    this.#latestEvent = new Int32Array(board.cells.length);
    /** The step at which each cell was first on the frontier, if it ever was. */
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
    if (this.length === 0) this.#addEvent(expansion, 0); // the start waits before the first step
    const step = this.#steps.parent.push(expansion.parentStep);
    this.#steps.frontierSize.push(expansion.frontierSize);
    this.#steps.estimate.push(expansion.estimate);
    this.#steps.event.push(this.#addEvent(expansion, step));
    this.firstExpanded[indexOf(this, expansion)] ||= step;
    for (const discovery of expansion.discovered) this.#addEvent(discovery, step);
  }

  /**
   * @param {Discovery} state
   * @param {number} step
   */
  #addEvent(state, step) {
    const cell = indexOf(this, state);
    const move = this.anyAngle ? NO_MOVE : (state.move ?? NO_MOVE);
    this.#events.move.push(state.corner ? AT_CORNER : move);
    this.#events.run.push(state.run);
    this.#events.step.push(step);
    this.#events.cost.push(state.cost);
    this.#events.previous.push(this.#latestEvent[cell]);
    if (!this.#latestEvent[cell]) this.firstSeen[cell] = step;
    return (this.#latestEvent[cell] = this.#events.cell.push(cell));
  }

  /** @param {number} step */
  #eventAfter(step) {
    if (step < 0) return 1;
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
    return step === 0 ? Math.min(this.length, 1) : this.#steps.frontierSize.values[step];
  }

  /** @type {(event: number) => Arrival} */
  #arrival(event) {
    const { row, col } = cellAt(this, this.#events.cell.values[event]);
    const move = this.#events.move.values[event];
    return {
      point: move === AT_CORNER ? { row: row - 0.5, col: col - 0.5 } : { row, col },
      heading: this.moves[move],
      byLink: move >= this.moves.length,
      run: this.#events.run.values[event],
      cost: this.#events.cost.values[event],
    };
  }

  /** @param {number} step from 1 to length */
  expansion(step) {
    const event = this.#steps.event.values[step];
    return {
      ...this.#arrival(event),
      estimate: this.#steps.estimate.values[step],
      parentStep: this.#steps.parent.values[step],
      discovered: this.#eventAfter(step) - event - 1,
    };
  }

  /**
   * The points that a step put on the frontier.
   * @param {number} step from 1 to length
   */
  discoveredAt(step) {
    const first = this.#steps.event.values[step] + 1;
    return Array.from({ length: this.#eventAfter(step) - first }, (_, i) => this.#arrival(first + i).point);
  }

  /**
   * What tells apart the states of one cell. A link leaves no heading, as at the start.
   * @param {number} event
   */
  #stateKey(event) {
    const move = this.#events.move.values[event];
    if (move === AT_CORNER) return AT_CORNER;
    return this.hasHeadings && move >= 0 && move < this.moves.length ? move * 256 + this.#events.run.values[event] : NO_MOVE;
  }

  /**
   * A cell's states just after a step, cheapest first.
   * @param {Cell} cell
   * @param {number} step
   */
  statesAt(cell, step) {
    /** @type {Map<number, State>} */
    const states = new Map();
    /** @type {Map<number, number>} a state's estimate never changes, so a later expansion tells it too */
    const estimates = new Map();
    for (let event = this.#latestEvent[indexOf(this, cell)]; event; event = this.#events.previous.values[event]) {
      const when = this.#events.step.values[event];
      const key = this.#stateKey(event);
      const expanded = this.#steps.event.values[when] === event;
      if (expanded) estimates.set(key, this.#steps.estimate.values[when]);
      if (when > step || states.has(key)) continue;
      states.set(key, {
        ...this.#arrival(event),
        parentStep: expanded ? this.#steps.parent.values[when] : when,
        expandedAt: expanded ? when : 0,
        estimate: estimates.get(key),
      });
    }
    return [...states.values()].sort((a, b) => a.cost - b.cost);
  }

  /**
   * The points by which the search reached an expansion, from the start.
   * @param {number} step
   */
  routeTo(step) {
    const route = [];
    for (; step > 0; step = this.#steps.parent.values[step]) route.push(this.#arrival(this.#steps.event.values[step]).point);
    return route.reverse();
  }
}
