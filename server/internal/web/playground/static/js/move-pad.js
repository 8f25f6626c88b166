// A pad of buttons that shows the moves in use. Pressing one makes the set a custom one.

import { find, make } from "./dom.js";
import { MOVE_SETS } from "./scene.js";

/** @import { Move, Offset, Rules } from "./scene.js" */

const REACH = 3;
const SIDE = 2 * REACH + 1;
const CENTRE = (SIDE * SIDE - 1) / 2;
const OFFSETS = Array.from({ length: SIDE * SIDE }, (_, i) => ({ dRow: Math.floor(i / SIDE) - REACH, dCol: (i % SIDE) - REACH }));

/** @type {(a: Offset) => (b: Offset) => boolean} */
const equalTo = (a) => (b) => a.dRow === b.dRow && a.dCol === b.dCol;

/** @type {(offset: Offset, byLength: boolean) => Move} */
export const priced = (offset, byLength) => ({ ...offset, cost: byLength ? Math.hypot(offset.dRow, offset.dCol) : undefined });

/**
 * The moves in use, whether listed or named.
 * @type {(rules: Rules) => Move[]}
 */
export function movesOf({ moveSet, moves }) {
  if (!moveSet) return moves;
  return OFFSETS
    .filter(({ dRow, dCol }) => MOVE_SETS[moveSet](Math.abs(dRow), Math.abs(dCol)))
    .map((offset) => priced(offset, moveSet === "MOVE_SET_OCTILE"));
}

/** @type {(rules: Rules) => boolean} */
export const isPricedByLength = (rules) => movesOf(rules).every(({ dRow, dCol, cost }) => cost === Math.hypot(dRow, dCol));

/**
 * The moves with one added or taken away. The last one stays, as none would mean the default four.
 * @type {(rules: Rules, offset: Offset) => Move[]}
 */
export function toggled(rules, offset) {
  const moves = movesOf(rules);
  if (!moves.some(equalTo(offset))) return [...moves, priced(offset, isPricedByLength(rules))];
  return moves.length > 1 ? moves.filter((move) => !equalTo(offset)(move)) : moves;
}

export class MovePad {
  #buttons;

  /** @param {(offset: Offset) => void} onPress */
  constructor(onPress) {
    this.#buttons = OFFSETS.map((offset, i) => make("button", {
      type: "button",
      tabIndex: i === CENTRE ? 0 : -1, // one tab stop; the arrow keys do the rest
      className: i === CENTRE ? "piece" : "",
      ariaLabel: i === CENTRE ? "The piece. Arrow keys choose a move." : `Move by ${offset.dRow}, ${offset.dCol}`,
      onclick: () => i !== CENTRE && onPress(offset),
      onkeydown: (event) => {
        const jump = { ArrowUp: -SIDE, ArrowDown: SIDE, ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (jump === undefined) return;
        event.preventDefault();
        this.#buttons[i + jump]?.focus();
      },
    }));
    find("#move-pad", HTMLElement).append(...this.#buttons);
  }

  /** @param {Rules} rules */
  show(rules) {
    const moves = movesOf(rules);
    OFFSETS.forEach((offset, i) => {
      if (i !== CENTRE) this.#buttons[i].ariaPressed = String(moves.some(equalTo(offset)));
    });
  }
}
