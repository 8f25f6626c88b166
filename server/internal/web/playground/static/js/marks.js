// What is drawn over the bitmaps: lines, costs, routes and the ends.

import { clamp } from "./camera.js";
import { indexOf, weights } from "./scene.js";
import { arrow, formatShort } from "./words.js";

/**
 * @import { Camera } from "./camera.js"
 * @import { Recording } from "./recording.js"
 * @import { Cell, Offset, Query, Scene } from "./scene.js"
 * @import { Theme } from "./theme.js"
 */

// The size of cell, in pixels, from which each detail is legible.
const LINES_FROM = 9;
const COSTS_FROM = 34;
const HEADINGS_FROM = 60;
const MAX_COSTS_IN_CELL = 4;

/** @type {(scale: number) => number} */
export const endRadius = (scale) => clamp(scale * 0.42, 9, 20);

/** @type {(cell: Cell) => string} */
const keyOf = ({ row, col }) => `${row},${col}`;

export class Marks {
  /** @type {Map<string, string>} the colour of the route through each cell */
  #crossed = new Map();
  /** @type {Set<string>} the moves of those routes */
  #taken = new Set();

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Camera} camera
   * @param {Theme} theme
   */
  constructor(context, camera, theme) {
    this.context = Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
    this.camera = camera;
    this.theme = theme;
  }

  *#visibleCells() {
    const { first, last } = this.camera.visible();
    for (let row = first.row; row <= last.row; row++) {
      for (let col = first.col; col <= last.col; col++) yield { row, col };
    }
  }

  /**
   * Rules the board, and hatches terrain so that it does not rely on colour.
   * @param {Scene} scene
   */
  lines({ board, rules }) {
    const { context, camera, theme } = this;
    const { scale, left, top } = camera;
    const [width, height] = [board.width * scale, board.height * scale];
    Object.assign(context, { strokeStyle: theme.ink, fillStyle: theme.ink, lineWidth: 1, globalAlpha: 0.2 });
    context.strokeRect(left, top, width, height);
    if (scale >= LINES_FROM) {
      const table = weights(rules);
      context.beginPath();
      for (const cell of this.#visibleCells()) {
        const weight = table[board.cells[indexOf(board, cell)]];
        if (weight === 1 || weight === Infinity) continue;
        context.moveTo(left + cell.col * scale, top + (cell.row + 1) * scale);
        context.lineTo(left + (cell.col + 1) * scale, top + cell.row * scale);
      }
      context.stroke();
      context.globalAlpha = 0.08;
      const { first, last } = camera.visible();
      for (let row = first.row + 1; row <= last.row; row++) context.fillRect(left, Math.round(top + row * scale), width, 1);
      for (let col = first.col + 1; col <= last.col; col++) context.fillRect(Math.round(left + col * scale), top, 1, height);
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Cell[]} cells
   * @param {"path" | "trail" | "dashed"} style
   */
  route(cells, style) {
    const { context, camera, theme } = this;
    const colour = style === "path" ? theme.path : theme.ink;
    const width = clamp(camera.scale * 0.2, 2.5, 5) * (style === "path" ? 1 : 0.5);
    const line = new Path2D();
    for (const cell of cells) {
      const { x, y } = camera.centreOf(cell);
      line.lineTo(x, y);
    }
    if (camera.scale >= COSTS_FROM) this.#noteRoute(cells, colour);
    if (style === "path") {
      Object.assign(context, { strokeStyle: theme.ground, lineWidth: width + 3 });
      context.stroke(line);
    }
    Object.assign(context, { strokeStyle: colour, lineWidth: width });
    context.setLineDash(style === "dashed" ? [width * 2, width * 2.5] : []);
    context.stroke(line);
    context.setLineDash([]);
  }

  /** @type {(cells: Cell[], colour: string) => void} */
  #noteRoute(cells, colour) {
    cells.forEach((cell, i) => {
      if (!this.#crossed.has(keyOf(cell))) this.#crossed.set(keyOf(cell), colour);
      if (i > 0) this.#taken.add(`${keyOf(cells[i - 1])} ${keyOf(cell)}`);
    });
  }

  /** @type {(cell: Cell, heading: Offset) => boolean} */
  #routeArrives(cell, { dRow, dCol }) {
    return this.#taken.has(`${keyOf({ row: cell.row - dRow, col: cell.col - dCol })} ${keyOf(cell)}`);
  }

  /**
   * Writes in each cell but the ends its cost: for each heading if there is room, or else the lowest.
   * @param {Recording} recording
   * @param {number} step
   * @param {Query} query
   */
  costs(recording, step, { start, goals }) {
    const { context, camera, theme } = this;
    if (camera.scale < COSTS_FROM) return;
    const byHeading = recording.hasHeadings && camera.scale >= HEADINGS_FROM;
    const size = Math.min(camera.scale * (byHeading ? 0.16 : 0.28), 15);
    const ends = new Set([start, ...goals].map(keyOf));
    context.font = `500 ${size}px ${theme.font}`;
    for (const cell of this.#visibleCells()) {
      const states = recording.statesAt(cell, step).slice(0, byHeading ? MAX_COSTS_IN_CELL : 1);
      if (states.length === 0 || ends.has(keyOf(cell))) continue;
      const lines = states.map(({ heading, cost }) => (byHeading && heading
        ? { text: `${arrow(heading)} ${formatShort(cost)}`, offRoute: !this.#routeArrives(cell, heading) }
        : { text: formatShort(cost), offRoute: false }));
      const firstExpanded = recording.firstExpanded[indexOf(recording, cell)];
      this.#label(cell, lines, size * 1.2, firstExpanded > 0 && firstExpanded <= step ? theme.ink : theme.onFrontier);
    }
  }

  /**
   * Writes in a cell, on a plate if a route runs through it, where other headings are fainter.
   * @type {(cell: Cell, lines: {text: string, offRoute: boolean}[], lineHeight: number, colour: string) => void}
   */
  #label(cell, lines, lineHeight, colour) {
    const { context, camera, theme } = this;
    const { x, y } = camera.centreOf(cell);
    const routeColour = this.#crossed.get(keyOf(cell));
    if (routeColour) {
      const height = (lines.length + 0.5) * lineHeight;
      const width = Math.max(...lines.map(({ text }) => context.measureText(text).width)) + lineHeight * 0.9;
      Object.assign(context, { fillStyle: theme.ground, strokeStyle: routeColour, lineWidth: 2 });
      context.beginPath();
      context.roundRect(x - width / 2, y - height / 2, width, height, lineHeight * 0.6);
      context.fill();
      context.stroke();
    }
    lines.forEach(({ text, offRoute }, i) => {
      const onPlate = offRoute ? theme.faint : theme.ink;
      context.fillStyle = routeColour ? onPlate : colour;
      context.fillText(text, x, y + 0.5 + (i - (lines.length - 1) / 2) * lineHeight, camera.scale - 4);
    });
  }

  /** @param {Cell} cell */
  outline(cell) {
    const { context, camera, theme } = this;
    const { x, y } = camera.centreOf(cell);
    const side = Math.max(camera.scale, 7);
    for (const [strokeStyle, lineWidth] of [[theme.ground, 4.5], [theme.ink, 2]]) {
      Object.assign(context, { strokeStyle, lineWidth });
      context.strokeRect(x - side / 2, y - side / 2, side, side);
    }
  }

  /**
   * @param {Cell} cell
   * @param {"S" | "G"} letter
   * @param {Offset | undefined} heading
   */
  end(cell, letter, heading) {
    const { context, camera, theme } = this;
    const { x, y } = camera.centreOf(cell);
    const radius = endRadius(camera.scale);
    const shape = new Path2D();
    shape.arc(x, y, radius, 0, 2 * Math.PI);
    if (heading) {
      const angle = Math.atan2(heading.dRow, heading.dCol);
      shape.moveTo(x + radius * Math.cos(angle - 0.8), y + radius * Math.sin(angle - 0.8));
      shape.lineTo(x + radius * 1.8 * Math.cos(angle), y + radius * 1.8 * Math.sin(angle));
      shape.lineTo(x + radius * Math.cos(angle + 0.8), y + radius * Math.sin(angle + 0.8));
    }
    Object.assign(context, { strokeStyle: theme.ground, lineWidth: 4, fillStyle: letter === "S" ? theme.ink : theme.path });
    context.stroke(shape);
    context.fill(shape);
    Object.assign(context, { fillStyle: theme.ground, font: `700 ${radius * 1.15}px ${theme.font}` });
    context.fillText(letter, x, y + radius * 0.07);
  }
}
