// A pad of buttons that shows the moves in use. Pressing one makes the set a custom one.

import { find, make, setText } from "./dom.js";
import { isHex, lengthOf, sameOffset, vectorOf } from "./geometry.js";
import { OFFSETS, REACH, cutsOneCorner, isPricedByLength, movesOf, toggled } from "./moves.js";
import { plural } from "./words.js";

/**
 * @import { Offset, Shape } from "./geometry.js"
 * @import { Host } from "./rules-form.js"
 * @import { Scene } from "./scene.js"
 */

const SIDE = 2 * REACH + 1;
const CENTRE = (SIDE * SIDE - 1) / 2;
const HINT = "Click to add or drop a move.";

/** @type {(shape: Shape, offset: Offset) => boolean} */
const isOnPad = (shape, offset) => (isHex(shape) ? lengthOf(shape, offset) : Math.max(Math.abs(offset.dRow), Math.abs(offset.dCol))) <= REACH;

/**
 * A link can bring moves that the pad has no button or price for.
 * @param {Scene} scene
 */
function describeUnshown(scene) {
  const moves = movesOf(scene);
  const longer = moves.filter((move) => !isOnPad(scene.board, move)).length;
  const costs = isPricedByLength(scene) ? 0 : moves.filter(({ cost = 1 }) => cost !== 1).length;
  const unshown = [longer && plural(longer, "longer move"), costs && plural(costs, "cost")].filter(Boolean);
  return unshown.length ? ` Not shown: ${unshown.join(", ")}.` : "";
}

export class MovePad {
  #pad = find("#move-pad", HTMLElement);
  #hint = find("#pad-hint", HTMLElement);
  #buttons;
  #host;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    this.#buttons = OFFSETS.map((offset, i) => make("button", {
      type: "button",
      tabIndex: i === CENTRE ? 0 : -1, // one tab stop; the arrow keys do the rest
      className: i === CENTRE ? "piece" : "",
      ariaLabel: i === CENTRE ? "The piece. Arrow keys choose a move." : `Move by ${offset.dRow}, ${offset.dCol}`,
      onclick: () => i !== CENTRE && this.#toggle(offset),
      onkeydown: (event) => {
        const jump = { ArrowUp: -SIDE, ArrowDown: SIDE, ArrowLeft: -1, ArrowRight: 1 }[event.key];
        if (jump === undefined) return;
        event.preventDefault();
        this.#buttons[i + jump]?.focus();
      },
    }));
    this.#pad.append(...this.#buttons);
  }

  /** @param {Offset} offset */
  #toggle(offset) {
    const moves = toggled(this.#host.scene(), offset);
    if (moves.length === 0) return this.#warn("The last move has to stay. Add another first.");
    this.customise(moves);
  }

  /** @param {Scene["rules"]["moves"]} moves */
  customise(moves) {
    const tightens = cutsOneCorner(this.#host.scene());
    this.#host.edit(({ rules }) => Object.assign(rules, { moves, moveSet: undefined }));
    if (tightens) this.#warn("Corners are no longer cut: a custom diagonal needs both sides open, or neither.");
  }

  /** @param {string} text */
  #warn(text) {
    setText(this.#hint, text);
    this.#hint.className = "fault";
  }

  /** @param {Scene} scene */
  show(scene) {
    const { board } = scene;
    const moves = movesOf(scene);
    setText(this.#hint, HINT + describeUnshown(scene));
    this.#hint.className = "hint";
    this.#pad.classList.toggle("hex", isHex(board));
    OFFSETS.forEach((offset, i) => {
      const button = this.#buttons[i];
      const { x, y } = vectorOf(board, offset);
      button.style.setProperty("--x", String(x));
      button.style.setProperty("--y", String(y));
      button.hidden = !isOnPad(board, offset);
      if (i !== CENTRE) button.ariaPressed = String(moves.some((move) => sameOffset(move, offset)));
    });
  }
}
