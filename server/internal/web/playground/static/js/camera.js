// Which part of the board is on screen. Panes share one camera, so they move together.

import { cellUnder, centreOf, clamp, extentOf, nearestOn } from "./geometry.js";

/** @import { Cell, Shape } from "./geometry.js" */

const MAX_CELL_PIXELS = 128;
const MARGIN_PIXELS = 14;

export class Camera {
  /** Pixels a cell. */
  scale = 1;
  /** Where the board's top left corner is, in pixels. */
  left = 0;
  top = 0;
  /** The size of a pane, in pixels. */
  width = 1;
  height = 1;
  /** @type {Shape} */
  #board = { width: 1, height: 1, layout: "LAYOUT_SQUARE", wrapRows: false, wrapCols: false };

  /** The board's size, in pixels. */
  get span() {
    const { x, y } = extentOf(this.#board);
    return { x: x * this.scale, y: y * this.scale };
  }

  /**
   * Keeps the view, unless the board has another shape than the last.
   * @param {Shape} board
   */
  follow(board) {
    const { width, height, layout } = this.#board;
    this.#board = board;
    if (board.width !== width || board.height !== height || board.layout !== layout) this.fit();
  }

  /** Shows the whole board. */
  fit() {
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
    const extent = extentOf(this.#board);
    return Math.min(room(this.width) / extent.x, room(this.height) / extent.y, MAX_CELL_PIXELS);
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
    this.left = place(this.left + dx, this.width - this.span.x);
    this.top = place(this.top + dy, this.height - this.span.y);
  }

  /** @param {Cell} cell */
  reveal(cell) {
    const { x, y } = this.centreOf(cell);
    this.pan(clamp(x, this.scale, this.width - this.scale) - x, clamp(y, this.scale, this.height - this.scale) - y);
  }

  /** @param {Cell} cell */
  centreOf(cell) {
    const { x, y } = centreOf(this.#board, cell);
    return { x: this.left + x * this.scale, y: this.top + y * this.scale };
  }

  /**
   * The cell under a point, which may be off the board.
   * @param {number} x
   * @param {number} y
   * @returns {Cell}
   */
  cellUnder(x, y) {
    return cellUnder(this.#board, { x: (x - this.left) / this.scale, y: (y - this.top) / this.scale });
  }

  /** The corners of the block of cells on screen, and one more each way for the tips of hexes. */
  visible() {
    const first = this.cellUnder(-this.scale, -this.scale);
    const last = this.cellUnder(this.width + this.scale, this.height + this.scale);
    return { first: nearestOn(this.#board, first), last: nearestOn(this.#board, last) };
  }

  *visibleCells() {
    const { first, last } = this.visible();
    for (let row = first.row; row <= last.row; row++) {
      for (let col = first.col; col <= last.col; col++) yield { row, col };
    }
  }
}
