// Which part of the board is on screen. Panes share one camera, so they move together.

/** @import { Cell } from "./scene.js" */

const MAX_CELL_PIXELS = 128;
const MARGIN_PIXELS = 14;

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export class Camera {
  /** Pixels a cell. */
  scale = 1;
  /** Where the board's top left corner is, in pixels. */
  left = 0;
  top = 0;
  /** The size of a pane, in pixels. */
  width = 1;
  height = 1;
  #board = { width: 1, height: 1 };

  /**
   * Shows the whole board.
   * @param {{width: number, height: number}} board
   */
  fit(board = this.#board) {
    this.#board = board;
    this.scale = this.#fittingScale();
    this.pan(0, 0);
  }

  /**
   * @param {number} width
   * @param {number} height
   */
  resize(width, height) {
    if (width === this.width && height === this.height) return;
    const zoom = this.scale / this.#fittingScale();
    Object.assign(this, { width, height });
    this.zoom((zoom * this.#fittingScale()) / this.scale);
  }

  #fittingScale() {
    const room = (/** @type {number} */ pixels) => Math.max(pixels - 2 * MARGIN_PIXELS, 1);
    return Math.min(room(this.width) / this.#board.width, room(this.height) / this.#board.height, MAX_CELL_PIXELS);
  }

  /** @param {number} factor about the point (x, y), which stays where it is */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const scale = clamp(this.scale * factor, this.#fittingScale(), MAX_CELL_PIXELS);
    const shrink = 1 - scale / this.scale;
    this.scale = scale;
    this.pan((x - this.left) * shrink, (y - this.top) * shrink);
  }

  /**
   * Keeps the board centred along an axis where it fits, and in view where it does not.
   * @param {number} dx
   * @param {number} dy
   */
  pan(dx, dy) {
    /** @type {(offset: number, slack: number) => number} */
    const place = (offset, slack) => (slack >= 2 * MARGIN_PIXELS ? slack / 2 : clamp(offset, slack - MARGIN_PIXELS, MARGIN_PIXELS));
    this.left = place(this.left + dx, this.width - this.#board.width * this.scale);
    this.top = place(this.top + dy, this.height - this.#board.height * this.scale);
  }

  /** @param {Cell} cell */
  reveal(cell) {
    const { x, y } = this.centreOf(cell);
    this.pan(clamp(x, this.scale, this.width - this.scale) - x, clamp(y, this.scale, this.height - this.scale) - y);
  }

  /** @param {Cell} cell */
  centreOf({ row, col }) {
    return { x: this.left + (col + 0.5) * this.scale, y: this.top + (row + 0.5) * this.scale };
  }

  /**
   * The cell under a point, which may be off the board.
   * @param {number} x
   * @param {number} y
   * @returns {Cell}
   */
  cellUnder(x, y) {
    return { row: Math.floor((y - this.top) / this.scale), col: Math.floor((x - this.left) / this.scale) };
  }

  /** @type {(cell: Cell) => Cell} */
  nearestOnBoard({ row, col }) {
    return { row: clamp(row, 0, this.#board.height - 1), col: clamp(col, 0, this.#board.width - 1) };
  }

  /** The corners of the block of cells on screen. */
  visible() {
    return { first: this.nearestOnBoard(this.cellUnder(0, 0)), last: this.nearestOnBoard(this.cellUnder(this.width, this.height)) };
  }
}
